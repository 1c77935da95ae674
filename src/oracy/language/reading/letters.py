"""Abbreviations, signs, Roman numerals and initialisms."""

import re

from oracy.language.lexicon import abbreviations as short
from oracy.language.lexicon.numbers import amounts, cardinal, ordinal, roman_value
from oracy.language.lexicon.pronouncing import (
    Pronunciation,
    is_listed,
    letter_names,
    pronunciations,
    with_s,
)
from oracy.language.reading.rules import END, Place, one_of, rule

_NUMBERED = re.compile(
    "act|appendix|article|book|chapter|class|episode|figure|grade|level|mark|page|part|phase|"
    "scene|section|stage|table|title|type|unit|vol|volume|war"
)
# After these "I" may be a numeral.
_RULERS = re.compile(
    "albert|alexander|catherine|charles|constantine|darius|david|edward|elizabeth|ferdinand|"
    "francis|frederick|george|henry|isabella|james|john|leo|leopold|louis|mary|napoleon|nicholas|"
    "otto|paul|peter|philip|ramesses|richard|robert|wilhelm|william"
)
_ARTICLES = {"a", "an", "the"}
# No article stands before the words that these spell.
_NO_NOUNS = {"us", "un", "who", "it"}
_CALENDAR = short.MONTHS | short.DAYS


@rule(rf"{one_of(short.BEFORE_NUMBERS)}(?=\.?\ ?[$£€]?\d)")
def before_a_number(match: re.Match[str], place: Place) -> list[str]:
    name = match[0].lower()
    if name in {"p", "c", "art", "ex"} and not place.after.startswith("."):
        return []
    return short.BEFORE_NUMBERS[name] + [name] * name.isalpha()


@rule(rf"(?:{one_of([*short.WORDS, *short.TITLES, *short.UNITS, *_CALENDAR])}){END}(?!')")
def abbreviation(match: re.Match[str], place: Place) -> list[str]:
    name = match[0].lower()
    ways = short.expansions(name)
    if name == "st" and re.match(r"\.? [A-Z]", place.after):
        ways.reverse()
    if match[0].istitle():
        ways += short.TITLES.get(name, []) if place.after.startswith(".") else []
        if name in _CALENDAR and name != "may":
            return [name, *_CALENDAR[name]]
    if ways and name.isalpha():
        ways += [name] if is_listed(name) else []
        ways += [".".join(name) + "."] if match[0].isupper() or name in short.UNITS else []
    return ways


@rule(one_of(short.SIGNS))
def sign(match: re.Match[str], place: Place) -> list[str]:
    """Not the marks that decorate a text or begin the items of a list."""
    between = place.before and "\n" not in place.gap and re.match(r" ?[\w($£€−-]", place.after)
    return short.SIGNS[match[0]] if between and not place.gap.strip() else []


@rule(rf"(?P<numeral>[IVXLCDM]+|[ivx]{{2,}})(?P<owns>'s)?{END}(?!'|\.[^\W\d])")
def roman_numeral(match: re.Match[str], place: Place) -> list[str]:
    letters, before = match["numeral"].lower(), place.before.lower()
    value, beside = roman_value(letters), place.gap in {" ", ". "}
    numbered, ruler = (beside and bool(each.fullmatch(before)) for each in (_NUMBERED, _RULERS))
    named = place.gap == " " and place.before.istitle() and len(before) > 1
    if letters == "i":
        applies = (numbered and (named or not re.match(" [a-zA-Z]", place.after))) or (
            ruler and named
        )
    elif re.fullmatch("[ivx]+", letters):
        applies = len(letters) > 1 or numbered or ruler or named
    else:
        applies = len(letters) > 3 or (
            len(letters) > 1 and (numbered or named) and not is_listed(letters)
        )
    if not (value and applies):
        return []
    nth = ordinal(cardinal(value))
    ways = [f"the {nth}", nth] if ruler else [*amounts(str(value))[:3], f"the {nth}", nth]
    if not (numbered or ruler) or len(letters) == 1:
        ways += [letters] if is_listed(letters) else [".".join(letters) + "."]
    if (letters == "i" and ruler) or not (numbered or re.fullmatch("[ivx]+|.{4,}", letters)):
        ways.insert(0, ways.pop())
    return [way.rstrip(".") + "'s" for way in ways] if match["owns"] else ways


def initialism(writing: str, before: str, *, cased: bool) -> tuple[Pronunciation, ...]:
    """The sounds of a word in capitals, and none for another. `cased` if capitals stand out."""
    match = re.fullmatch(r"([A-Z][A-Za-z]{0,5}[A-Z])('?s|'S)?", writing)
    if not match:
        return ()
    stem = match[1].lower()
    as_word, as_letters = pronunciations(stem), tuple(letter_names(stem))
    if stem in _NO_NOUNS and before.lower() in _ARTICLES:
        ways = as_letters if cased else as_letters + as_word
    elif not cased and stem not in {"ai", "id", "un"}:
        return ()
    elif is_listed(stem) or (len(stem) > 3 and re.search("[aeiou]", stem)):
        ways = as_word + as_letters
    else:
        ways = as_letters + as_word
    return tuple(dict.fromkeys(with_s(way) if match[2] else way for way in ways))


RULES = (before_a_number, abbreviation, sign, roman_numeral)
