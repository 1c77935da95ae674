"""Recognised words against a reference transcript."""

import math
from collections import Counter
from dataclasses import astuple, dataclass

from rapidfuzz.distance import Levenshtein

from oracy.language.lexicon.numbers import readings
from oracy.language.lexicon.tokens import as_filler, split_words


@dataclass(frozen=True)
class WordErrors:
    correct: int = 0
    substitutions: int = 0
    deletions: int = 0
    insertions: int = 0

    def __add__(self, other: "WordErrors") -> "WordErrors":
        return WordErrors(*(a + b for a, b in zip(astuple(self), astuple(other), strict=True)))

    @property
    def reference_words(self) -> int:
        return self.correct + self.substitutions + self.deletions

    @property
    def wer(self) -> float:
        """100 (S + D + I) / (C + S + D)"""
        errors = self.substitutions + self.deletions + self.insertions
        return 100 * errors / self.reference_words if self.reference_words else math.nan

    @property
    def word_accuracy(self) -> float:
        """50 (C / (C + S + D) + C / (C + S + I)), as in Xi et al. 2008, Table 7."""
        if not self.correct:
            return 0.0 if any(astuple(self)) else math.nan
        recognised = self.correct + self.substitutions + self.insertions
        return 50 * (self.correct / self.reference_words + self.correct / recognised)


def word_errors(reference: str, recognised: str, *, fillers: bool = False) -> WordErrors:
    """Case, punctuation and digits for words make no error, and by default nor do fillers."""
    said, heard = _words(reference, fillers), _words(recognised, fillers)
    heard = _spelled_out(heard, like=said)
    said = _spelled_out(said, like=heard)
    edits = Counter(edit.tag for edit in Levenshtein.editops(said, heard))
    correct = len(said) - edits["replace"] - edits["delete"]
    return WordErrors(correct, edits["replace"], edits["delete"], edits["insert"])


def _words(writing: str, fillers: bool) -> list[str]:
    words = split_words(writing)
    return [as_filler(word) or word for word in words if fillers or not as_filler(word)]


def _spelled_out(words: list[str], like: list[str]) -> list[str]:
    """A number is read in the way that the other side has it, if that is one of its ways."""
    other = f" {' '.join(like)} "
    spelled = []
    for word in words:
        ways = readings(word) or [[word]]
        found = [way for way in ways if len(ways) > 1 and f" {' '.join(way)} " in other]
        spelled += max(found or ways[:1], key=lambda way: len(way))
    return spelled
