"""Words that a speaker said again or replaced, found from the words alone."""

from collections.abc import Sequence
from dataclasses import replace

from oracy.analysis import Disfluency, Kind, Outcome, Word

LONGEST = 6


def mark_disfluencies(words: Sequence[Word]) -> tuple[Word, ...]:
    """The same words, with each abandoned copy marked. Marks that are already set stay."""
    marked = list(words)
    live = [
        i
        for i, word in enumerate(words)
        if word.kind == Kind.WORD and not word.disfluency and word.outcome != Outcome.OMITTED
    ]
    texts = [words[i].text for i in live]
    for onset in range(1, len(live)):
        for size in range(1, min(LONGEST, onset) + 1):
            if texts[onset - size : onset] == texts[onset : onset + size]:
                for i in live[onset - size : onset]:
                    if words[i].outcome in (None, Outcome.INSERTED):
                        marked[i] = replace(words[i], disfluency=Disfluency.REPETITION)
    return tuple(marked)
