"""The sounds of English as a learner meets them, and the ones most worth practising."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from oracy.core.analysis import Analysis, Phone, Word
from oracy.core.findings import Finding, FindingKind
from oracy.feedback.spelling import is_withheld
from oracy.language.lexicon.near_misses import near_miss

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
    """The speaker's own words in which it was wrong."""
    heard: str | None
    """What was mostly made in its place, in IPA; None if it was left out, or made in many ways."""


def ipa(phone: Phone) -> str:
    if phone.stress == 0 and phone.phone in _UNSTRESSED:
        return _UNSTRESSED[phone.phone]
    return symbol(phone.phone)


def symbol(arpabet: str) -> str:
    return SOUNDS[arpabet][0] if arpabet in SOUNDS else arpabet.lower()


def was_attempted(word: Word) -> bool:
    """False if another word was said for it, unless that was a near miss: `ship` for `sheep`."""
    if not word.heard:
        return not is_withheld(word)
    return near_miss([phone.phone for phone in word.phones], word.heard) is not None


def sound_findings(analysis: Analysis) -> list[Finding]:
    return [
        Finding(
            FindingKind.SOUND,
            "unclear" if phone.made is None else "substitution" if phone.made else "deletion",
            *(at, at + 1),
            symbol(phone.made or ""),
            ipa(phone),
            phone.wrong or 0.0,
            *(phone.start, phone.end),
        )
        for at, word in enumerate(analysis.words)
        for phone in _wrong_phones(word)
    ]


def sounds_to_practise(words: Iterable[Word], count: int = 3) -> list[SoundToPractise]:
    """The sounds that were surely wrong most often. Good speech has none."""
    slips: dict[str, list[tuple[Phone, Word]]] = defaultdict(list)
    for word in words:
        for phone in _wrong_phones(word):
            slips[ipa(phone)].append((phone, word))
    ranked = sorted(slips, key=lambda sound: -sum(p.wrong or 0 for p, _ in slips[sound]))
    return [_describe(sound, slips[sound]) for sound in ranked[:count]]


def _wrong_phones(word: Word) -> list[Phone]:
    wrong = [phone for phone in word.phones if phone.wrong is not None and phone.phone in SOUNDS]
    return wrong if wrong and was_attempted(word) else []


def _describe(sound: str, slips: list[tuple[Phone, Word]]) -> SoundToPractise:
    examples: dict[str, Word] = {}
    for _, word in sorted(slips, key=lambda slip: -(slip[0].wrong or 0)):
        examples.setdefault(word.text, word)
    named = [phone.made for phone, _ in slips if phone.made is not None]
    made, times = Counter(named or [""]).most_common(1)[0]
    return SoundToPractise(
        sound,
        _HOW_UNSTRESSED.get(sound, SOUNDS[slips[0][0].phone][1]),
        tuple(examples.values())[:3],
        symbol(made) if made and 2 * times > len(named) else None,
    )
