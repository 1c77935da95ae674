"""Whether a word that was said for another was an attempt at it: `ship` for `sheep`."""

from collections.abc import Sequence
from itertools import chain, product

from rapidfuzz.distance import Levenshtein

from oracy.language.lexicon.pronouncing import pronunciations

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
