"""What the text encoder says of each word."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import accumulate, chain, pairwise
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from oracy.core.hub import cached
from oracy.core.probability import softmax
from oracy.language import stored

Values = NDArray[np.float32]

# It was trained on runs of up to 160 words. A longer text is cut, and each part sees a margin.
LONGEST, MARGIN = 160, 10
# It gives a level as the distance from 5, in twos.
_MIDDLE_LEVEL, _LEVEL_STEP = 5, 2
_CONVERSION_VERSION = 1


@dataclass(frozen=True)
class Encoded:
    """A value or a row for each word. All but the level are probabilities."""

    insertions: Values
    """Of each of `edits.INSERTIONS` before the word."""
    changes: Values
    """Of each of `edits.CHANGES` to it."""
    error: Values
    """That a teacher would correct it, or put in a missing word before it."""
    abandoned: Values
    """That the speaker went on to replace it."""
    nonsense: Values
    """That it is a content word whose meaning is out of place."""
    sentence_end: Values
    level: Values
    """The interview level that the words around it suggest; 10 is a native's."""

    def __getitem__(self, words: slice) -> "Encoded":
        return Encoded(*(values[words] for values in vars(self).values()))


@lru_cache(maxsize=16)
def encode(words: tuple[str, ...]) -> Encoded:
    """The features and the findings of a response ask in turn, and share one run."""
    if not words:
        return encode(("",))[:0]
    parts = [
        [output[kept] for output in load().run(words[seen])] for seen, kept in _parts(len(words))
    ]
    insertions, changes, flags, level = map(np.concatenate, zip(*parts, strict=True))
    error, abandoned, nonsense, sentence_end = (1 + np.tanh(flags.T / 2)) / 2
    level = _MIDDLE_LEVEL + _LEVEL_STEP * level[:, 0]
    return Encoded(
        softmax(insertions), softmax(changes), error, abandoned, nonsense, sentence_end, level
    )


def _parts(size: int) -> Iterator[tuple[slice, slice]]:
    """The words that each run sees, and which of those it answers for."""
    count = 1 if size <= LONGEST else math.ceil(size / (LONGEST - 2 * MARGIN))
    for start, end in pairwise(n * size // count for n in range(count + 1)):
        first = max(0, start - MARGIN)
        yield slice(first, end + MARGIN), slice(start - first, end - first)


class Network:
    def __init__(self, folder: Path) -> None:
        from oracy.core import runtime
        from oracy.language.encoder import pieces

        self._session = runtime.session(folder / "encoder.onnx", 1)
        self._split = pieces.Splitter((folder / "pieces.txt").read_text("utf-8").split("\n"))
        self._edges = pieces.START, pieces.END
        # Mapped, so that only the pieces which are met take up memory.
        self._table = np.load(folder / "pieces.npy", mmap_mode="r")

    def run(self, words: tuple[str, ...]) -> list[Values]:
        by_word = [self._split(word) for word in words]
        ids = [self._edges[0], *chain.from_iterable(by_word), self._edges[1]]
        inputs = {
            "pieces": self._table[ids].astype(np.float32)[None],
            "positions": np.arange(len(ids), dtype=np.int64),
            "places": np.array([*accumulate(map(len, by_word[:-1]), initial=1)], np.int64),
        }
        return [output[0] for output in self._session.run(None, inputs)]


@cache
def load() -> Network:
    """The first call on a machine downloads the published weights, and converts them."""
    table = stored.load("encoder")

    def make(draft: Path) -> None:
        from oracy.language.encoder.conversion import convert

        convert(stored.load_arrays("encoder"), table["heads"], draft)

    return Network(cached(f"text-encoder-{table['checksum']}-{_CONVERSION_VERSION}", make))
