"""A back-off trigram model, in arrays that are searched as they are stored."""

from bisect import bisect_left
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from oracy.core.errors import SetupError

FORMAT_VERSION = 1
LOW_BITS = 16


class _Table:
    """Sorted keys, each with a value.

    Only a key's low bits are stored; `starts` says where those of each high part begin. A value
    is one of at most 65,536 `levels`.
    """

    def __init__(self, arrays: Mapping[str, NDArray[Any]], name: str) -> None:
        self._starts, self._lows = arrays[f"{name}.starts"].data, arrays[f"{name}.lows"].data
        self._codes, self._levels = arrays[f"{name}.codes"].data, arrays[f"{name}.levels"]

    def find(self, key: int) -> int | None:
        high, low = divmod(key, 1 << LOW_BITS)
        stop = self._starts[high + 1]
        place = bisect_left(self._lows, low, self._starts[high], stop)
        return place if place < stop and self._lows[place] == low else None

    def __getitem__(self, place: int) -> Any:
        return self._levels[self._codes[place]]


class Ngrams:
    """A key is its history's number times the size of the vocabulary, plus its word's number."""

    def __init__(self, path: Path) -> None:
        with np.load(path) as arrays:
            if arrays["format_version"] != FORMAT_VERSION:
                raise SetupError(f"{path}: this model is for another version of oracy.")
            words = arrays["words"].tobytes().decode().split()
            self._unigrams, self._backoffs = arrays["unigrams"], arrays["backoffs"]
            self._bigrams, self._trigrams = _Table(arrays, "bigrams"), _Table(arrays, "trigrams")
            # The pairs that a trigram begins with, and the cost of backing off from each.
            self._histories = _Table(arrays, "histories")
        self._numbers = dict(zip(words, range(len(words)), strict=True))

    def score(self, word: str, history: Sequence[str]) -> int | None:
        """log P(word | at most two words before it), to the base 1.0001; None if it is unknown."""
        if (number := self._numbers.get(word)) is None:
            return None
        *_, first, second = None, None, *map(self._numbers.get, history)
        if second is None:
            return int(self._unigrams[number])
        size = len(self._numbers)
        pair = None if first is None else self._histories.find(first * size + second)
        if pair is not None and (found := self._trigrams.find(pair * size + number)) is not None:
            return int(self._trigrams[found])
        if (found := self._bigrams.find(second * size + number)) is not None:
            score = self._bigrams[found]
        else:
            score = self._unigrams[number] + self._backoffs[second]
        return int(score if pair is None else score + self._histories[pair])
