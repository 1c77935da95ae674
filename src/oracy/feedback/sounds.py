"""The sounds of English as a learner meets them, and the ones most worth practising."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import chain, product
from math import sqrt

from rapidfuzz.distance import Levenshtein

from oracy.core.analysis import Outcome, Phone, Word
from oracy.language.lexicon.offensive import is_offensive
from oracy.language.lexicon.pronouncing import is_listed, pronunciations

WEAK_PHONE = 1.7
"""Raters give 2 to a good phone and 1 to a heavily accented one. Natives are rarely under this."""
_MOST_HEARD = 3

# ARPAbet: its IPA symbol, and how to make it.
SOUNDS = {
    "AA": ("ɑ", "As in “father”. Open your mouth wide, with the tongue low and back."),
    "AE": ("æ", "As in “cat”. Drop your jaw, with the tongue low and forward."),
    "AH": ("ʌ", "As in “cup”. Keep it short, with relaxed lips and tongue."),
    "AO": ("ɔ", "As in “thought”. Make it long, with slightly rounded lips."),
    "AW": ("aʊ", "As in “now”. Start wide open, then round your lips."),
    "AY": ("aɪ", "As in “my”. Start wide open, then glide towards a smile."),
    "B": ("b", "As in “bag”. Close your lips and release them, with the voice on."),
    "CH": ("tʃ", "As in “chair”. Stop the air with your tongue, then let it out as “sh”."),
    "D": ("d", "As in “day”. Tap behind your top teeth with the voice on, and add no vowel."),
    "DH": ("ð", "As in “this”. Touch your top teeth with your tongue and let it buzz."),
    "EH": ("ɛ", "As in “bed”. Keep it short, with your mouth half open."),
    "ER": ("ɝ", "As in “bird”. Hold your tongue in the middle of your mouth, touching nothing."),
    "EY": ("eɪ", "As in “day”. Start half open, then glide towards a smile."),
    "F": ("f", "As in “fish”. Rest your top teeth on your lower lip and blow."),
    "G": ("ɡ", "As in “go”. Close the back of your mouth and release it, with the voice on."),
    "HH": ("h", "As in “hat”. Just breathe out, with no scraping in the throat."),
    "IH": ("ɪ", "As in “sit”. Keep it short and relaxed, unlike “seat”."),
    "IY": ("i", "As in “seat”. Make it long, and spread your lips."),
    "JH": ("dʒ", "As in “job”. It is the sound of “chair”, with the voice on."),
    "K": ("k", "As in “key”. Close the back of your mouth, and release a puff of air."),
    "L": ("l", "As in “light” and “feel”. Touch just behind your top teeth with your tongue."),
    "M": ("m", "As in “map” and “time”. Close your lips fully and hum."),
    "N": ("n", "As in “no” and “ten”. Hold your tongue behind your top teeth and hum."),
    "NG": ("ŋ", "As in “sing”. Raise the back of your tongue and hum."),
    "OW": ("oʊ", "As in “go”. Round your lips more and more as you say it."),
    "OY": ("ɔɪ", "As in “boy”. Start with round lips, then glide towards a smile."),
    "P": ("p", "As in “pen”. Close your lips, and release a puff of air."),
    "R": ("ɹ", "As in “red”. Pull your tongue back, without touching the roof of your mouth."),
    "S": ("s", "As in “sun”. Hiss with your tongue just behind your teeth."),
    "SH": ("ʃ", "As in “ship”. Push your lips forward and let the air out softly."),
    "T": ("t", "As in “top”. Tap behind your top teeth, and add no vowel."),
    "TH": ("θ", "As in “think”. Touch your top teeth with your tongue and blow."),
    "UH": ("ʊ", "As in “book”. Keep it short, with loosely rounded lips."),
    "UW": ("u", "As in “food”. Make it long, with tightly rounded lips."),
    "V": ("v", "As in “very”. Rest your top teeth on your lower lip and let it buzz."),
    "W": ("w", "As in “we”. Round your lips, and keep your teeth away from them."),
    "Y": ("j", "As in “yes”. Start as if to say “ee”, and move quickly on."),
    "Z": ("z", "As in “zoo” and “is”. It is the sound of “sun”, with the voice on."),
    "ZH": ("ʒ", "As in “usual”. It is the sound of “ship”, with the voice on."),
}
_UNSTRESSED = {"AH": "ə", "ER": "ɚ"}
_HOW_UNSTRESSED = {
    "ə": "As in the start of “about”. Make it very short and relaxed.",
    "ɚ": "As in the end of “teacher”. Make it short and light.",
}


@dataclass(frozen=True)
class SoundToPractise:
    ipa: str
    how: str
    examples: tuple[Word, ...]
    """The speaker's own words in which it was weakest."""
    heard: str | None
    """What it mostly sounded like, in IPA, where that is clear."""


def written(word: Word) -> str:
    return "(a word)" if is_withheld(word) else _capitalized(word.text)


def heard_instead(word: Word) -> str:
    """What a misread word was heard as, in quotation marks if it is fit to be shown."""
    heard = word.heard or ""
    return "another word" if is_offensive(heard) else f"“{_capitalized(heard)}”"


def is_withheld(word: Word) -> bool:
    """An offensive word that the text lacks may be only the recogniser's guess."""
    return word.outcome == Outcome.INSERTED and is_offensive(word.text)


def _capitalized(words: str) -> str:
    return re.sub(r"(?<!\S)i(?![^\s'])", "I", words)


def ipa(phone: Phone) -> str:
    if phone.stress == 0 and phone.phone in _UNSTRESSED:
        return _UNSTRESSED[phone.phone]
    return symbol(phone.phone)


def symbol(arpabet: str) -> str:
    return SOUNDS[arpabet][0] if arpabet in SOUNDS else arpabet.lower()


def is_weak(phone: Phone) -> bool:
    return phone.score is not None and phone.score < WEAK_PHONE


def was_attempted(word: Word) -> bool:
    """False if another word was said for it, unless that was a near miss: `ship` for `sheep`."""
    if not word.heard:
        return not is_withheld(word)
    ours = [phone.phone for phone in word.phones]
    ways = product(*map(pronunciations, word.heard.split()[:_MOST_HEARD]))
    edits = min(
        Levenshtein.distance(ours, [phone.rstrip("012") for phone in chain(*way)]) for way in ways
    )
    return edits < len(ours) and edits <= max(1, len(ours) // 4)


def sounds_to_practise(words: Iterable[Word], count: int = 3) -> list[SoundToPractise]:
    """The sounds that were weak most often and most badly. Good speech may have none."""
    uses: dict[str, list[tuple[Phone, Word]]] = defaultdict(list)
    # The phones of a word that no dictionary has are a guess, and no model to practise by.
    for word in (each for each in words if is_listed(each.text) and was_attempted(each)):
        for phone in word.phones:
            if phone.score is not None and phone.phone in SOUNDS:
                uses[ipa(phone)].append((phone, word))

    def worth(sound: str) -> float:
        # Between the sum, which would always name the commonest sounds, and the mean, which
        # would name one slip in a rare one.
        lost = sum(2 - (phone.score or 0) for phone, _ in uses[sound] if is_weak(phone))
        return lost / sqrt(len(uses[sound]) + 2)

    ranked = sorted(filter(worth, uses), key=worth, reverse=True)
    return [_describe(sound, uses[sound]) for sound in ranked[:count]]


def _describe(sound: str, uses: list[tuple[Phone, Word]]) -> SoundToPractise:
    weak = sorted((use for use in uses if is_weak(use[0])), key=lambda use: use[0].score or 0)
    examples: dict[str, Word] = {}
    for _, word in weak:
        examples.setdefault(word.text, word)
    heard, times = Counter(phone.heard for phone, _ in weak).most_common(1)[0]
    return SoundToPractise(
        sound,
        _HOW_UNSTRESSED.get(sound, SOUNDS[weak[0][0].phone][1]),
        tuple(examples.values())[:3],
        symbol(heard) if heard and heard in SOUNDS and 2 * times > max(len(weak), 2) else None,
    )
