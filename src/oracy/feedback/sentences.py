"""Where the sentences of free speech end, from its words and its pauses."""

from bisect import bisect
from collections.abc import Sequence
from itertools import dropwhile, pairwise

import numpy as np
from numpy.typing import NDArray

from oracy.core.analysis import Analysis
from oracy.language.lexicon.word_classes import CONNECTIVES, SUBJECTS, WH_WORDS, word_set
from oracy.measures.message import message, message_words
from oracy.measures.sample import Sample

# What a gap of so many seconds adds to the log odds that the words give.
_GAPS, _GAINS = (0.1, 0.6), (-2.0, 1.0)
_SHORTEST, _LONGEST = 2, 35
_ASKING = word_set("am is are was were do does did can could will would should don't didn't")


def sentence_ends(analysis: Analysis) -> dict[int, str]:
    """The place in `words` of each sentence's last word, with its stop."""
    if not analysis.spoken:
        return {}
    sample = Sample(analysis)
    words, text = message_words(sample), message(sample)
    chances = text.encoded.sentence_end[:-1].clip(1e-4, 1 - 1e-4)
    odds = np.log(chances / (1 - chances))
    if analysis.timed:
        odds += np.interp([b.start - a.end for a, b in pairwise(words)], _GAPS, _GAINS)
        turns = np.searchsorted(
            [w.end for w in words], [each.start for each in analysis.waits], "right"
        )
        odds[turns[(turns > 0) & (turns < len(words))] - 1] = np.inf
    starts = _starts(odds)
    places = {id(word): at for at, word in enumerate(analysis.words)}
    ends = [*(places[id(words[start - 1])] for start in starts[1:]), len(analysis.words) - 1]
    return {
        end: _stop(text.words[start : start + 5]) for start, end in zip(starts, ends, strict=True)
    }


def _starts(odds: NDArray[np.floating]) -> list[int]:
    """The likeliest breaks first. An unlikely one only cuts a run that is too long to read."""
    starts = [0, len(odds) + 1]
    for start in np.argsort(odds)[::-1] + 1:
        at = bisect(starts, start)
        shorter = min(start - starts[at - 1], starts[at] - start)
        too_long = starts[at] - starts[at - 1] > _LONGEST
        chance = odds[start - 1]
        if chance == np.inf or (shorter >= _SHORTEST and (chance > 0 or too_long)):
            starts.insert(at, int(start))
    return starts[:-1]


def _stop(opening: Sequence[str]) -> str:
    """A question starts as "do you" does, or as "how are" does."""
    first, second, *_ = *dropwhile(CONNECTIVES.__contains__, opening), "", ""
    asks = (first in _ASKING and second in SUBJECTS) or (first in WH_WORDS and second in _ASKING)
    return "?" if asks else "."
