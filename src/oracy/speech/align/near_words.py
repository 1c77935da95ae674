"""The common words that sound nearly like a given one."""

from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from oracy.language.lexicon.near_misses import ACCENTS
from oracy.language.lexicon.pronouncing import PHONES, pronunciations
from oracy.speech.align.segments import phone_class

Sounds = bytes
"""A pronunciation without its stress: the class of each phone."""

CONFUSIONS = frozenset(
    (phone_class(wanted), phone_class(made))
    for wanted in ACCENTS
    for made in ACCENTS[wanted].split()
)
"""The classes of a phone and of one that learners often make of it."""

_EACH_PHONE = [bytes([phone]) for phone in range(len(PHONES))]
_ENDINGS = ("IH Z", "AH Z", "IH D", "AH D", "IH NG", "L IY", "AH S T")
_SHORTEST_PART = 2


class Entry(NamedTuple):
    word: str
    zipf: float


def sounds_of(phones: Iterable[str]) -> Sounds:
    return bytes(map(phone_class, phones))


@lru_cache(maxsize=20_000)
def ways_of(word: str) -> frozenset[Sounds]:
    return frozenset(map(sounds_of, pronunciations(word)))


def one_phone_away(sounds: Sounds) -> set[Sounds]:
    splits = [(sounds[:at], sounds[at:]) for at in range(len(sounds) + 1)]
    return {
        head + phone + rest
        for head, tail in splits
        for rest in (tail, tail[1:])
        for phone in (b"", *_EACH_PHONE)
    } - {sounds}


class NearWords:
    """The dictionary the other way round: the commonest word for each pronunciation."""

    def __init__(self, path: Path) -> None:
        with np.load(path) as stored:
            self._words, self._zipfs = stored["words"], stored["zipfs"]
            # Each class is stored one higher, since NumPy drops a zero at the end.
            lowered = bytes((byte - 1) % 256 for byte in range(256))
            keys = [each.translate(lowered) for each in stored["sounds"].tolist()]
        self._rows = dict(zip(keys, range(len(keys)), strict=True))

    def get(self, sounds: Sounds) -> Entry | None:
        row = self._rows.get(sounds)
        return None if row is None else Entry(self._words[row].decode(), float(self._zipfs[row]))

    def near(self, word: str, sounds: Sounds) -> list[Sounds]:
        """Words a phone or an ending away from this way to say `word`, and those inside it."""
        found = one_phone_away(sounds) | {sounds + sounds_of(each.split()) for each in _ENDINGS}
        for size in range(_SHORTEST_PART, len(sounds)):
            found |= {sounds[:size], sounds[-size:]}
        return sorted((found & self._rows.keys()) - ways_of(word))
