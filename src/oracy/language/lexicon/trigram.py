"""How likely a word is in general English, by the trigram model of PocketSphinx."""

import math
from collections.abc import Sequence
from functools import cache, lru_cache

from oracy.core.files import MODELS
from oracy.language.lexicon.ngrams import Ngrams

PATH = MODELS / "language" / "trigrams.npz"
# A little below the rarest word that the model knows.
UNKNOWN = -17.0
_NATS = math.log(1.0001)  # The model counts in logarithms of this base.
_SPELLINGS = {"ok": "okay", "a.m.": "am", "p.m.": "pm", "u.s.": "us"}


@cache
def _model() -> Ngrams:
    return Ngrams(PATH)


@lru_cache(maxsize=20_000)
def _spelling(word: str) -> str:
    # The model has no digits, and one number is about as grammatical as another.
    return "twenty" if word.lstrip("$£€")[:1].isdigit() else _SPELLINGS.get(word, word)


def log_probability(word: str, history: Sequence[str] = ()) -> float:
    """ln P(word | the last two words of the history)."""
    score = _model().score(_spelling(word), [*map(_spelling, history[-2:])])
    return UNKNOWN if score is None else max(UNKNOWN, score * _NATS)


def log_probabilities(words: Sequence[str]) -> list[float]:
    return [log_probability(word, words[max(0, i - 2) : i]) for i, word in enumerate(words)]


@lru_cache(maxsize=20_000)
def log_frequency(word: str) -> float:
    return log_probability(word)


def is_known(word: str) -> bool:
    return log_frequency(word) > UNKNOWN


def zipf(word: str) -> float:
    """log10 of a word's count in a thousand million words: 7 for `and`, 3 for a rare word."""
    return log_frequency(word) / math.log(10) + 9


def fit(words: Sequence[str], start: int, end: int, filling: Sequence[str]) -> float:
    """ln P of `filling` in place of `words[start:end]`, and of the two words that follow it."""
    history = list(words[max(0, start - 2) : start])
    total = 0.0
    for word in (*filling, *words[end : end + 2]):
        total += log_probability(word, history)
        history.append(word)
    return total
