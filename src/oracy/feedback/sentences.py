"""Where the sentences of free speech end, from its words and its pauses."""

from oracy.core.analysis import Analysis
from oracy.language.syntax.clauses import find_clauses
from oracy.measures.message import message, message_words
from oracy.measures.sample import Sample


def sentence_ends(analysis: Analysis) -> dict[int, str]:
    """The place in `words` of each sentence's last word, with its stop."""
    if not analysis.spoken:
        return {}
    sample = Sample(analysis, analysis.asked())
    places = {id(word): at for at, word in enumerate(analysis.words)}
    words = message_words(sample)
    ends, last = [], 0
    for clause in find_clauses(message(sample))[1:]:
        if not clause.subordinate and clause.start - last >= 5:
            ends.append(places[id(words[clause.start - 1])])
            last = clause.start
    return dict.fromkeys([*ends, len(analysis.words) - 1], ".")
