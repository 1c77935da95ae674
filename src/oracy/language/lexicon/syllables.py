"""A word's syllables, in its phones and in its letters."""

import re
from collections.abc import Sequence
from itertools import chain, pairwise

from oracy.core.analysis import VOWELS
from oracy.language.lexicon.word_classes import word_set

# The clusters that can begin an English word. Any one consonant but NG can too.
_ONSETS = word_set(
    """P-L P-R P-Y B-L B-R B-Y T-R T-W D-R D-W K-L K-R K-W K-Y G-L G-R G-W G-Y F-L F-R F-Y V-Y TH-R
    SH-R HH-Y M-Y S-P S-T S-K S-M S-N S-L S-W S-F S-P-L S-P-R S-P-Y S-T-R S-K-R S-K-W S-K-Y"""
)
_SPELT_ONSET = re.compile(r"(?:str|s[ptc]|[bcfgp]l|[bcdfgpt]r|[cpstw]h|qu|[^x])$")
_SPELT_VOWEL = re.compile(r"(?:(?<!q)u|[aeio])[aeiou]*[wy]?|(?<=[^aeiou])y")
_SILENT_E = re.compile(
    r"(?<![^aeiouyl]l)e$|(?<![^aeiouyl]l)(?<![td])ed$|(?<![^aeiouyl]l)(?<![cgsxzh])es$"
    r"|e(?:ly|ful|fully|less|ments?|ness|thing|times?|body|where|work)$"
)
_HIATUS = re.compile(r"(?<![cgst])i(?=[aou])|i(?=e[nt])|e(?=[aou])|u(?=[aei])|y(?=ing)")


def syllables(phones: Sequence[str]) -> list[range]:
    """The places of each syllable's phones. Consonants go to the next vowel where they can."""
    vowels = [place for place, phone in enumerate(phones) if phone in VOWELS]
    starts = [
        next(at for at in range(before + 1, vowel + 1) if _is_onset(phones[at:vowel]))
        for before, vowel in pairwise(vowels)
    ]
    return [range(*edges) for edges in pairwise([0, *starts, len(phones)])]


def spelt_syllables(word: str, count: int) -> list[str] | None:
    """The word's letters in so many syllables, or None where the spelling does not show them."""
    vowels = [found.span() for found in _SPELT_VOWEL.finditer(word)]
    vowels[1:] = [(at, end) for at, end in vowels[1:] if not _SILENT_E.match(word, at)]
    splits = [found.end() for found in _HIATUS.finditer(word)]
    if len(vowels) + len(splits) == count:
        edges = sorted([*chain(*vowels), *splits, *splits])
        vowels = list(zip(edges[::2], edges[1::2], strict=True))
    if len(vowels) != count or not word.isalpha() or word.endswith(("eone", "yone")):
        return None
    starts = []
    for (_, before), (vowel, _) in pairwise(vowels):
        between = word[before:vowel]
        onset = None if between == "ck" else _SPELT_ONSET.search(between)
        starts.append(before + onset.start() if onset else vowel)
    return [word[start:stop] for start, stop in pairwise([0, *starts, len(word)])]


def _is_onset(phones: Sequence[str]) -> bool:
    return (len(phones) < 2 and "NG" not in phones) or "-".join(phones) in _ONSETS
