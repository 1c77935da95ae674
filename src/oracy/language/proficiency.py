"""The interview level that a speaker's words suggest."""

import math
from collections.abc import Container, Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import compress
from statistics import fmean
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from oracy.language import lexis, stored
from oracy.language.lexicon import trigram
from oracy.language.lexicon.word_classes import is_content
from oracy.language.meaning.overlap import runs
from oracy.language.syntax.clauses import find_clauses
from oracy.language.syntax.connectedness import connectedness
from oracy.language.syntax.constructions import find_constructions
from oracy.language.syntax.text import WINDOW, Text

LOWEST = 1.0
MIDDLE = 6.0
_FEWEST_WORDS = 12
# A mean over a few words is drawn towards a usual value, as if this many usual ones were added.
_USUAL_WORDS = 15
_USUAL_CHOICES = 5
# A sentence that was learnt by heart has about this many words.
_STRETCH, _FEWEST_LEFT = 25, 25
# What it counts for a stretch to start or stop where a sentence does.
_AT_AN_EDGE = 4
# As the chance that an answer is even rises between these, its best stretch comes to count in full.
_EVEN = (0.4, 0.8)


class Opinion(NamedTuple):
    """Of one run of words."""

    cues: dict[str, float]
    connected: float


@dataclass(frozen=True)
class Scale:
    """A table of patterns, and a blend of their level with the encoder's."""

    name: str
    highest: float

    def __call__(self, text: Text) -> float:
        return self.level(self.opinions(text))

    def opinions(self, text: Text) -> list[Opinion]:
        table = f"{self.name}-patterns"
        return [Opinion(_cues(each, table), connectedness(each)) for each in text.windows]

    def level(self, held: Iterable[Opinion]) -> float:
        """Rare words and long words are no sign of skill, unless they are put together."""
        blend = stored.CueWeights.load(self.name)
        return LOWEST + fmean(
            (min(max(blend(cues), LOWEST), self.highest) - LOWEST) * connected
            for cues, connected in held
        )


LANGUAGE_USE, PROFICIENCY = Scale("language-use", 9.0), Scale("proficiency", 10.0)


def sustained_level(text: Text) -> float:
    """The level of the rest, as far as one stretch seems to be learnt by heart."""
    whole = PROFICIENCY.opinions(text)
    level = PROFICIENCY.level(whole)
    if level <= MIDDLE or not (best := best_stretch(text)).any():
        return level
    rest = PROFICIENCY.opinions(without(text, best))
    even = stored.CueWeights.load("evenness").probability(evenness_cues(text, best, whole, rest))
    lift = max(level - max(PROFICIENCY.level(rest), MIDDLE), 0)
    return level - lift * float(np.interp(even, _EVEN, (1, 0)))


def without(text: Text, stretch: NDArray[np.bool_]) -> Text:
    """It is read afresh, since the encoder takes every word near a fine one for finer."""
    return Text(compress(text.words, ~stretch))


def evenness_cues(
    text: Text, best: NDArray[np.bool_], whole: Sequence[Opinion], rest: Sequence[Opinion]
) -> dict[str, float]:
    """How far the best stretch stands out, and what the answer loses with it."""
    cues = {
        f"{name} lost": fmean(o.cues[name] for o in whole) - fmean(o.cues[name] for o in rest)
        for name in ("patterns", "encoder")
    }
    for name, values in (("level", text.encoded.level), ("word level", _word_levels(text))):
        cues[name] = float(values[best].mean() - values[~best].mean())
    return cues


def best_stretch(text: Text) -> NDArray[np.bool_]:
    """Whether each word is in it. It may run on from the end to the start, as signposts do."""
    count, size = len(text), min(_STRETCH, (len(text) - _FEWEST_LEFT) // 2)
    if size <= 0:
        return np.zeros(count, bool)
    worth = text.encoded.level + _word_levels(text)
    sums = np.convolve(np.r_[worth, worth[: size - 1]], np.ones(size), "valid")
    ends = np.r_[text.encoded.sentence_end[:-1], 1]
    start = np.argmax(sums + _AT_AN_EDGE * np.maximum(np.roll(ends, 1), np.roll(ends, 1 - size)))
    return np.asarray((np.arange(count) - start) % count < size)


def _word_levels(text: Text) -> NDArray[np.int64]:
    return np.array([min(max(lexis.levels_of([word]), default=1), 4) for word in text.words])


def _cues(text: Text, table: str) -> dict[str, float]:
    """The level by the text's measures and patterns and by the encoder, and how short it is."""
    measured = measures(text)
    evidence = stored.CueWeights.load(table)(measured | patterns(text, _general_words(table)))
    by_patterns = float(curve(evidence)) - MIDDLE
    by_encoder = fmean(text.encoded.level) - MIDDLE
    short = math.log(WINDOW / max(len(text), _FEWEST_WORDS))
    return {
        "patterns": by_patterns,
        "encoder": by_encoder,
        "encoder, above the middle": max(by_encoder, 0.0),
        "errors": _steady(text.encoded.error.tolist(), 0.08, _USUAL_WORDS) * 10,
        "short": short,
        "short, patterns": short * by_patterns,
        "short, encoder": short * by_encoder,
        # A beginner's rare words are the picture's, or the recogniser's. Words that are rarer
        # than a strong speaker's are a list, or nonsense.
        "rare words": min(5 - measured["<frequency>"], 0.15) * min(max(by_encoder, 0.0), 2.0),
    }


def curve(evidence: ArrayLike) -> NDArray[np.float64]:
    """Evidence to level. It is steepest at 6, since levels 2 to 4 differ little in their words."""
    values = np.asarray(evidence, dtype=np.float64)
    return 6.25 + 1.75 * np.tanh(values / 2) + values / 4


def measures(text: Text) -> dict[str, float]:
    """Rates, means and ranges. None counts the words, so saying more of the same earns nothing."""
    size = len(text) + _USUAL_WORDS
    types = list(dict.fromkeys(text.content))
    levels = lexis.levels_of(types)
    subordinate = sum(clause.subordinate for clause in find_clauses(text))
    variety = lexis.moving_type_token_ratio(text.words, 15)
    grammatical = {word for word in text.words if not is_content(word) and word[0].isalpha()}
    return {
        "<variety>": _steady([variety] * len(text), 0.85, _USUAL_WORDS),
        "<function words>": math.log(1 + len(grammatical)),
        "<constructions>": len(find_constructions(text)) / math.sqrt(size),
        "<subordination>": subordinate / size,
        "<word order>": _steady(text.gains, 1.0, _USUAL_WORDS),
        "<likelihood>": _steady(text.log_probabilities, -6.0, _USUAL_WORDS),
        # Each word's credit is capped, so that a few rare ones cannot carry an answer.
        "<word level>": _steady([min(each, 4) for each in levels], 1.3, _USUAL_CHOICES),
        "<word length>": _steady([min(len(word), 9) for word in types], 5.0, _USUAL_CHOICES),
        "<frequency>": _steady([max(trigram.zipf(w), 3.5) for w in types], 5.0, _USUAL_CHOICES),
        "<collocations>": len(set(lexis.find_collocations(text))) / size,
        "<prepositions>": _steady(lexis.preposition_probabilities(text), 0.5, _USUAL_CHOICES),
    }


def patterns(text: Text, general: Container[str]) -> dict[str, float]:
    """Short runs of words and tags, in which any word that could name a topic is only its tag."""
    tagged = list(zip(text.words, text.tags, strict=True))
    frame = [tag if is_content(word) or not word[0].isalpha() else word for word, tag in tagged]
    wording = [w if w in general else shape for w, shape in zip(text.words, frame, strict=True)]
    found = runs(wording, 1) + runs(wording, 2)
    for sequence in (frame, text.tags):
        found += runs(sequence, 2) + runs(sequence, 3)
    names = [" ".join(run) for run in found] + [f"<{c}>" for c in sorted(find_constructions(text))]
    return dict.fromkeys(names, 1 / math.sqrt(len(text) + 10))


def _steady(values: Sequence[float], usual: float, count: int) -> float:
    return (sum(values) + usual * count) / (len(values) + count)


@cache
def _general_words(table: str) -> frozenset[str]:
    return frozenset(stored.load(table)["general_words"].split())
