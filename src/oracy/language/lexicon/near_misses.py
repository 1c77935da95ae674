"""The usual mistakes in a word's sounds, and whether another word was an attempt at it."""

from collections.abc import Sequence
from itertools import chain, product

from rapidfuzz.distance import Levenshtein

from oracy.language.lexicon.pronouncing import pronunciations

# What speakers of many first languages make of a phone.
ACCENTS = {
    "TH": "S T F", "DH": "D Z", "V": "W B F", "W": "V", "R": "L W", "L": "R N", "Z": "S",
    "NG": "N", "SH": "S CH", "JH": "CH Y Z", "CH": "SH", "P": "B F", "D": "T", "G": "K", "B": "P V",
    "IH": "IY", "IY": "IH", "AE": "EH AA", "AH": "AA AO EH", "UH": "UW", "ER": "AA EH AO",
    "EY": "EH", "OW": "AO", "EH": "EY AE",
}  # fmt: skip
_MOST_WORDS = 3


def near_miss(phones: Sequence[str], heard: str) -> list[str] | None:
    """The phones of what was `heard`, if one is wrong, or one in four of a long word."""
    wanted = [phone.rstrip("012") for phone in phones]
    ways = product(*map(pronunciations, heard.split()[:_MOST_WORDS]))
    said = min(
        ([phone.rstrip("012") for phone in chain(*way)] for way in ways),
        key=lambda way: Levenshtein.distance(wanted, way),
    )
    edits = Levenshtein.distance(wanted, said)
    return said if edits < len(wanted) and edits <= max(1, len(wanted) // 4) else None
