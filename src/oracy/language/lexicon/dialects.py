"""What native speakers make of the American dictionary's phones and stress, and so is no error."""

from collections.abc import Sequence

from oracy.core.analysis import VOWELS
from oracy.language.lexicon.pronouncing import pronunciations
from oracy.language.lexicon.word_classes import is_content, word_set

NOTHING = ""
# How other countries' vowels sound to an American ear: British trap, bath, lot, thought and goat,
# a fronted goose, the northern strut, and the southern hemisphere's face, price and mouth.
_DIALECT_VOWELS = {
    "AE": "AA AH AY", "AA": "AO AH OW", "AO": "AA OW UH AH", "OW": "AH EH ER AW EY AO",
    "UW": "IY IH UH", "UH": "AH IH ER", "AH": "AA AE UH", "EY": "AY", "AY": "AA OY", "AW": "AE AA",
    "ER": "AH EH UH IH OW",
}  # fmt: skip
_REDUCED = word_set("AH IH UH ER EH") | {NOTHING}
_NASALS = word_set("M N NG")
_VOICELESS = {"Z": "S", "V": "F", "ZH": "SH", "JH": "CH", "DH": "TH"}
_UNASPIRATED = {"P": "B", "T": "D", "K": "G"}
_VOICELESS_STOP = {voiced: plain for plain, voiced in _UNASPIRATED.items()}
_PALATAL = {"T": "CH", "D": "JH", "S": "SH", "Z": "ZH"}
_PLACE_OF = dict.fromkeys("PBM", "M") | dict.fromkeys("KG", "NG")
_EITHER_SOUND = word_set(
    """anti asthma ate been clerk derby dynasty era evolution figure fragile from herb hostile lever
    leisure lieutenant missile mobile multi nephew pasta patent patriot privacy process progress
    project route scone schedule semi shone tomato vase vitamin yogurt yoghurt zebra"""
)
# Stressed otherwise in Britain, or in both ways everywhere.
_EITHER_STRESS = word_set(
    """address adult advertisement aluminium aluminum baton ballet beret brochure buffet cafe
    caffeine capsize caravan cigarette cliche comparable contribute controversy cremate debris debut
    decade defence defense detail dictate distribute donate fiance fifteen fifteenth frontier
    frustrate garage gourmet harass
    hospitable inquiry kilometer kilometre laboratory locate magazine massage mayonnaise migrate
    moustache mustache narrate necessarily ordinarily premiere primarily princess research
    researcher resource resume rotate salon souvenir spectator temporarily translate translator
    vaccine vibrate volatile voluntarily weekend"""
)


def is_native_variant(word: str, phones: Sequence[str], place: int, made: str, after: str) -> bool:
    """Whether natives say `made`, or `NOTHING`, for that phone. `after` begins the next word."""
    if _stems(word) & (_EITHER_SOUND | _EITHER_STRESS):
        return True
    plain = [NOTHING, *(phone.rstrip("012") for phone in phones), after.rstrip("012")]
    before, phone, following = plain[place : place + 3]
    is_last, is_weak = place == len(phones) - 1, not is_content(word)
    if phone in VOWELS:
        stress = phones[place][-1]
        return (
            stress == "0"
            or ((is_weak or stress == "2") and made in _REDUCED)
            or made in _DIALECT_VOWELS.get(phone, "").split()
            # Accents differ most before r and l, and some merge pin with pen.
            or (made in VOWELS and following in ("R", "L") and not is_last)
            or (following in _NASALS and {phone, made} == {"IH", "EH"})
        )
    ends_syllable = is_last or following not in VOWELS
    if phone in ("R", "L") and ends_syllable:
        return made in VOWELS or made in (NOTHING, "W") or (phone == "R" and made == "L")
    if made == NOTHING:
        return _may_go(before, phone, following, is_last=is_last, is_weak=is_weak)
    return (
        (made == _VOICELESS.get(phone) and (ends_syllable or (phone, place) == ("DH", 0)))
        or (made == _UNASPIRATED.get(phone) and before == "S")
        or (made == _PALATAL.get(phone) and following in ("R", "Y", "UW", "SH"))
        or (phone in ("T", "D") and made in ("T", "D", "R", "N") and _is_flap(before, following))
        or (phone == "N" and made == _PLACE_OF.get(following))
        or (phone == "NG" and made == "N" and word.endswith("ing"))
        or (phone == "CH" and made == "SH" and before in ("S", "N"))
        or (made == _VOICELESS_STOP.get(phone) and following in ("S", "Z", "T"))
        or (phone == "DH" and made == before)
        or (phone == "Y" and before in _PALATAL)
    )


def accepted_stresses(word: str, phones: Sequence[str]) -> set[int]:
    """The syllables, from 0, that a native may stress in this way to say the word."""
    count = len(_stresses(phones))
    if _stems(word) & _EITHER_STRESS or not is_content(word) or "1" not in _stresses(phones):
        return set(range(count))
    accepted = set()
    for digits in map(_stresses, (phones, *pronunciations(word))):
        # Stress moves back to a secondary one before another beat: THIRteen MEN.
        last = digits.rfind("1") if len(digits) == count else -1
        accepted |= {number for number in range(last + 1) if digits[number] != "0"}
    return accepted


def _stems(word: str) -> set[str]:
    return {word.removesuffix(end) + e for end in ("", "s", "es", "ed", "ing") for e in ("", "e")}


def _stresses(phones: Sequence[str]) -> str:
    return "".join(phone[-1] for phone in phones if phone[-1].isdigit())


def _is_flap(before: str, following: str) -> bool:
    return following in VOWELS | {"L"} and before in VOWELS | {"R", "N", "L"}


def _may_go(before: str, phone: str, following: str, *, is_last: bool, is_weak: bool) -> bool:
    is_unreleased = following not in VOWELS
    among_consonants = all(each and each not in VOWELS for each in (before, following))
    return (
        phone == following
        or (is_weak and (phone in ("HH", "DH") or (is_last and phone in ("T", "D", "V"))))
        or (phone == "Y" and before in ("T", "D", "N", "S", "Z", "L"))
        or (phone in ("T", "D", "K", "P", "TH", "DH") and among_consonants)
        # Flapped, a glottal stop, or never released.
        or (phone in ("T", "D") and _is_flap(before, following) and not is_last)
        or (phone == "T" and before in VOWELS | {"R", "N", "L"} and (is_last or is_unreleased))
        or (phone in ("P", "B", "D", "K", "G") and is_last and bool(following) and is_unreleased)
    )
