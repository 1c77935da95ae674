"""Words of a text that were said as other words, or left out."""

from collections.abc import Iterator, Sequence
from itertools import groupby

import numpy as np

from oracy.core.analysis import Analysis, Kind, Outcome, Word
from oracy.core.findings import Finding, FindingKind
from oracy.language.lexicon.offensive import is_offensive
from oracy.language.lexicon.pronouncing import pronunciations
from oracy.language.reading.spoken import as_read, spellings
from oracy.speech.align.comparison import compare, sound_alike

MISREAD, OMITTED = "misread", "omitted"

# From docs/validation.md: the pronunciation ratings of its learners and its native readers, and
# for each the share of miscues that are marked, and of right words that are.
_RATINGS = (7.6, 9.5)
_HITS = {MISREAD: (0.82, 0.92), OMITTED: (0.63, 0.91)}
_FALSE_ALARMS = {MISREAD: (0.023, 0.0042), OMITTED: (0.003, 0.0002)}
_PRIOR = 0.025
"""Of each miscue, for each word. It is assumed: one word in twenty is wrong in some way."""


def miscue_findings(analysis: Analysis) -> list[Finding]:
    if analysis.text is None:
        return []
    return list(_marked(analysis) if analysis.timed else _written(analysis.text, analysis.words))


def _marked(analysis: Analysis) -> Iterator[Finding]:
    """Those that the listener found."""
    runs = groupby(enumerate(analysis.words), lambda pair: pair[1].outcome == Outcome.OMITTED)
    for omitted, group in runs:
        run = list(group)
        for at, word in run:
            if omitted:
                sure = _confidence(analysis, OMITTED, len(run))
                yield _finding(OMITTED, at, at, "", word.text, sure, word)
            elif word.heard:
                said = "" if is_offensive(word.heard) else word.heard
                sure = _confidence(analysis, MISREAD, 1)
                yield _finding(MISREAD, at, at + 1, said, word.text, sure, word)


def _confidence(analysis: Analysis, type: str, marks: int) -> float:
    """By Bayes' rule, after so many marks in a row. An accent brings more false alarms."""
    if analysis.recognizer == "transcript":
        return 1.0
    rating = analysis.ratings.pronunciation if analysis.ratings else 0
    hits, alarms = (np.interp(rating, _RATINGS, each[type]) for each in (_HITS, _FALSE_ALARMS))
    odds = _PRIOR / (1 - _PRIOR) * hits / alarms * marks
    return round(float(odds / (1 + odds)), 3)


def _written(text: str, words: Sequence[Word]) -> Iterator[Finding]:
    """Those of a transcript that has no recording."""
    places = [at for at, word in enumerate(words) if word.kind == Kind.WORD]
    said = [words[at].text for at in places]
    wanted = as_read(text, [(word, pronunciations(word)[0]) for word in said])
    blocks = compare(wanted, said)
    if (
        3 * sum(len(block.heard) for block in blocks if block.same)
        < min(len(said), len(wanted)) - 2
    ):
        return  # It is some other sentence.
    for block in blocks:
        ours, theirs = [wanted[n] for n in block.given], [said[n] for n in block.heard]
        meant = [places[n] for n in block.heard if not words[places[n]].disfluency]
        if block.same or not ours or sound_alike(ours, theirs):
            continue
        if not meant:
            at = [*places, len(words)][block.heard.stop]
            yield from (_finding(OMITTED, at, at, "", word) for word in spellings(ours))
        elif len(meant) == len(ours):
            for at, word in zip(meant, ours, strict=True):
                if not sound_alike([word], [words[at].text]):
                    yield _finding(MISREAD, at, at + 1, words[at].text, str(word))
        else:
            start, end = meant[0], meant[-1] + 1
            there = " ".join(word.text for word in words[start:end])
            yield _finding(MISREAD, start, end, there, " ".join(spellings(ours)))


def _finding(
    type: str,
    start: int,
    end: int,
    said: str,
    suggestion: str,
    confidence: float = 1.0,
    word: Word | None = None,
) -> Finding:
    times = (word.start, word.end) if word else (None, None)
    return Finding(FindingKind.WORD, type, start, end, said, suggestion, confidence, *times)
