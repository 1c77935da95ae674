"""Content vector analysis: a response's words against those of rated responses to its prompt."""

import math
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence

import numpy as np
from pydantic import BaseModel, ConfigDict

from oracy.language.lexicon.word_classes import content_stems

_FOLDS = 10
_MOST_LEVELS = 6
_MOST_STEMS = 2000
# The share of rated responses that would themselves be called unlike the others.
_UNLIKE = 0.01
_FEWEST_FOR_UNLIKE = 20


class Level(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True)

    score: float
    vector: dict[str, float]


class ContentVectors(BaseModel):
    """A tf-idf vector for each score level of one prompt."""

    model_config = ConfigDict(frozen=True, defer_build=True)

    idf: dict[str, float]
    unseen_idf: float
    levels: tuple[Level, ...]
    """From the lowest score to the highest."""
    unlike_below: float = 0.0

    @classmethod
    def fit(cls, responses: Sequence[Sequence[str]], scores: Sequence[float]) -> "ContentVectors":
        fitted = _fit(responses, scores)
        if len(responses) < _FEWEST_FOR_UNLIKE:
            return fitted
        folds = _out_of_fold(responses, scores, range(len(responses)))
        nearest = [
            max(v.cosines(words), default=0.0) for v, words in zip(folds, responses, strict=True)
        ]
        return fitted.model_copy(update={"unlike_below": float(np.quantile(nearest, _UNLIKE))})

    def cosines(self, words: Sequence[str]) -> list[float]:
        vector = _vector(words, self.idf, self.unseen_idf)
        return [
            sum(weight * level.vector.get(stem, 0.0) for stem, weight in vector.items())
            for level in self.levels
        ]

    def measure(self, words: Sequence[str]) -> dict[str, float | None]:
        """The score of the level that the words are most like, and their cosine with the top."""
        cosines = self.cosines(words)
        if not cosines:
            return {"content_level": None, "content_top": None}
        nearest = self.levels[cosines.index(max(cosines))]
        return {"content_level": nearest.score, "content_top": cosines[-1]}

    def is_unlike(self, words: Sequence[str]) -> bool:
        return max(self.cosines(words), default=0.0) < self.unlike_below


def held_out(
    responses: Sequence[Sequence[str]], scores: Sequence[float], groups: Iterable[Hashable]
) -> list[dict[str, float | None]]:
    """`measure` of each response, by vectors fitted without its group."""
    folds = _out_of_fold(responses, scores, groups)
    return [vectors.measure(words) for vectors, words in zip(folds, responses, strict=True)]


def _out_of_fold(
    responses: Sequence[Sequence[str]], scores: Sequence[float], groups: Iterable[Hashable]
) -> list[ContentVectors]:
    order: dict[Hashable, int] = {}
    folds = [order.setdefault(group, len(order)) % _FOLDS for group in groups]
    fitted = {}
    for fold in set(folds):
        rest = [i for i, each in enumerate(folds) if each != fold]
        fitted[fold] = _fit([responses[i] for i in rest], [scores[i] for i in rest])
    return [fitted[fold] for fold in folds]


def _fit(responses: Sequence[Sequence[str]], scores: Sequence[float]) -> ContentVectors:
    counts = Counter(stem for words in responses for stem in dict.fromkeys(content_stems(words)))
    unseen = math.log(1 + len(responses))
    # A word that one speaker alone used says nothing of the prompt, and may be a name.
    idf = {
        stem: round(math.log(1 + len(responses) / count), 4)
        for stem, count in counts.most_common(_MOST_STEMS)
        if count > 1
    }
    levels = []
    for members in _levels(scores):
        total: defaultdict[str, float] = defaultdict(float)
        for i in members:
            for stem, weight in _vector(responses[i], idf, unseen).items():
                total[stem] += weight
        known = _unit({stem: weight for stem, weight in total.items() if stem in idf})
        score = float(np.mean([scores[i] for i in members]))
        levels.append(Level(score=score, vector={s: round(w, 5) for s, w in known.items()}))
    return ContentVectors(idf=idf, unseen_idf=unseen, levels=tuple(levels))


def _levels(scores: Sequence[float]) -> list[list[int]]:
    """The responses at each score or, on a finer scale, in each sixth of the scores."""
    bands = np.asarray(scores, dtype=float)
    if len(set(scores)) > _MOST_LEVELS:
        bands = np.digitize(bands, np.quantile(bands, np.arange(1, _MOST_LEVELS) / _MOST_LEVELS))
    return [np.flatnonzero(bands == band).tolist() for band in np.unique(bands)]


def _vector(words: Sequence[str], idf: Mapping[str, float], unseen: float) -> dict[str, float]:
    counts = Counter(content_stems(words))
    return _unit({stem: (1 + math.log(n)) * idf.get(stem, unseen) for stem, n in counts.items()})


def _unit(vector: Mapping[str, float]) -> dict[str, float]:
    length = math.hypot(*vector.values()) or 1.0
    return {stem: weight / length for stem, weight in vector.items()}
