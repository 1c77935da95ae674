"""People's names: how they are kept, when two are the same, and how they are searched."""

import re
import unicodedata
from functools import lru_cache

from anyascii import anyascii

_APOSTROPHE = re.compile("[’‘ʼ`´]")
# Latin letters, accents and dashes. Other scripts stay, or a search for 李 would find Lisa.
_LATIN = re.compile("[\x80-\u036f\u1e00-\u1eff\u2010-\u2015]+")


def tidy(name: str) -> str:
    """On one line, and with one spelling of each accent: a Mac's file names have the other."""
    return unicodedata.normalize("NFC", " ".join(name.replace("\0", "").split()))


@lru_cache(maxsize=8192)
def identity(name: str) -> str:
    """Equal for one name however it was typed. Accents count: Hoa and Hòa are two people."""
    return _APOSTROPHE.sub("'", tidy(name.casefold()))


@lru_cache(maxsize=8192)
def loose(name: str) -> str:
    """As it is typed in a hurry, with no accents, apostrophes or hyphens."""
    plain = _LATIN.sub(lambda run: anyascii(run[0]), unicodedata.normalize("NFKD", identity(name)))
    return " ".join(re.sub("[-_]", " ", plain.lower().replace("'", "")).split())
