"""Numbers, money, measures and fractions."""

import re
import unicodedata

from oracy.language.lexicon import numbers
from oracy.language.lexicon.abbreviations import SCALES, UNITS
from oracy.language.lexicon.numbers import CURRENCIES, amounts, cardinal, phrases
from oracy.language.reading.rules import DASH, END, Place, one_of, rule

VULGAR = "¼-¾⅐-⅞"
_NUMBER = r"(?:\d+(?:[.,]\d+)*|(?<![\w.])\.\d+)"
_SIGN = f"[{''.join(CURRENCIES)}]"
_UNIT = rf"(?P<unit>{one_of(UNITS)})(?P<power>[²³]|(?<=[mt])[23])?"
_POWERS = {"²": ("square", "squared"), "³": ("cubic", "cubed")}
_POWERS |= {"2": _POWERS["²"], "3": _POWERS["³"]}
_COUNT = re.compile(rf".*[\d{VULGAR}]|sq|cu|fl|per|square|cubic|\w+illion|thousand|hundred")
_COUNTRIES = {"US": "u.s.", "A": "australian", "AU": "australian", "C": "canadian"}
_COUNTRIES |= {"CA": "canadian", "NZ": "new zealand", "HK": "hong kong"}


@rule(rf"""(?P<country>{"|".join(_COUNTRIES)})?(?P<sign>{_SIGN})?\ ?(?P<number>{_NUMBER})
           (?:\ ?(?P<scale>{one_of(SCALES)}){END})?""")
def money(match: re.Match[str], place: Place) -> list[str]:
    sign = match["sign"]
    # In "$10-15" the sign is said after the second number.
    if not sign and re.fullmatch(f" ?{DASH} ?", place.gap) and re.match(_SIGN, place.before):
        sign = place.before[0]
    if not sign or (match["country"] and sign != "$"):
        return []
    bare = amounts(match["number"])
    if match["scale"]:
        scales = SCALES[match["scale"].lower()]
        bare += ["a"] * (match["number"] == "1")
        bare = phrases(bare, ["|"], scales) + _half_after(match["number"], scales[0])
        ways = phrases(bare, CURRENCIES[sign][0]) + [b for b in bare if b.endswith(("k.", "grand"))]
    else:
        ways = numbers.money(sign, match["number"])
    if country := _COUNTRIES.get(match["country"]):
        ways = [way.replace("dollar", f"{country} dollar") for way in ways[:16]] + ways
    return bare[:8] * _opens_range(place) + ways


@rule(rf"""(?:(?P<whole>\d{{1,3}})?(?P<vulgar>[{VULGAR}])
           |(?<!/)(?P<above>\d{{1,3}})[/⁄](?P<below>\d{{1,4}})(?:st|nd|rds?|ths?)?(?!\d|[/.,]\d))""")
def fraction(match: re.Match[str], place: Place) -> list[str]:
    parts = match.group("above", "below")
    if match["vulgar"]:
        parts = tuple(unicodedata.normalize("NFKC", match["vulgar"]).split("⁄"))
    above, below = map(int, parts)
    proper = numbers.fractions(above, below) if 0 < above < below else []
    if match["whole"]:
        return phrases([cardinal(int(match["whole"]))], ["and"], proper)
    mixed = place.before.isdigit() and place.gap in {" ", "-"}
    ways = phrases(["and"], proper) * mixed + proper
    if not re.match(r"\s*(?:an?|of|the)\b", place.after):
        ways += phrases(proper, ["a", "an"] if below == 2 else ["of a", "of an"])
    links = ["over"] if match["vulgar"] else ["over", "out of", "", "slash"]
    return ways + phrases([cardinal(above)], links, amounts(parts[1])[:2])


@rule(rf"""(?P<feet>\d)['′]\ ?(?P<inches>\d\d?)(?:["”]|''|′′|{END})""")
def height(match: re.Match[str], place: Place) -> list[str]:
    feet, inches = amounts(match["feet"]), amounts(match["inches"])
    return phrases(feet, ["foot", "feet", ""], inches, ["", "inches"])


@rule(rf"(?P<number>{_NUMBER})(?:\ (?=[%¢]))?{_UNIT}(?:{END}|(?<=x)(?=\d))")
def measure(match: re.Match[str], place: Place) -> list[str]:
    number, name = match["number"], match["unit"].lower()
    if (name == "st" and re.search("(?<!1)1$", number)) or match["unit"] in {"X", "+"}:
        return []
    counts, units = amounts(number), _units(match)
    ways = phrases(counts + ["a", "an"] * (number == "1"), units + SCALES.get(name, []))
    if name == "s" and number.endswith("0"):
        ways = _as_token(match[0]) + (ways if len(number) < 4 else [])
    if name == "x":
        ways += phrases(counts, ["by"])
    return counts[:8] * _opens_range(place) + ways


@rule(rf"(?P<number>{_NUMBER})(?P<scale>{one_of(SCALES)}){END}")
def scaled(match: re.Match[str], place: Place) -> list[str]:
    name = match["scale"].lower()
    return phrases(amounts(match["number"]), [*SCALES[name], _letters(name), *UNITS.get(name, [])])


@rule(rf"(?P<number>{_NUMBER})(?![:\d])(?P<suffix>'?[^\W\d_{VULGAR}²³]+|[²³])?")
def number(match: re.Match[str], place: Place) -> list[str]:
    digits, suffix = match["number"], (match["suffix"] or "").lower()
    if suffix in _POWERS:
        return phrases(amounts(digits), _POWERS[suffix][1:])
    if suffix in {"st", "nd", "rd", "th"} and place.before.lower() != "the":
        return phrases(["", "the"], _as_token(match[0]))
    if suffix:
        spelt = [] if suffix in {"s", "'s"} else [_letters(suffix)]
        return _as_token(match[0]) + phrases(amounts(digits), spelt)
    ways = amounts(digits)
    if digits == "1" and re.match(rf" {one_of([*SCALES, *UNITS])}{END}", place.after):
        ways += ["a", "an"]
    if digits.count(".") > 1:
        ways.append(" point ".join(amounts(part)[0] for part in digits.split(".")))
    return ways


@rule(rf"{_UNIT}(?:{END}|(?<=°)|(?<=x)(?=\d))(?!')")
def unit(match: re.Match[str], place: Place) -> list[str]:
    counted = _COUNT.fullmatch(place.before.lower()) and place.gap in {"", " ", "-", ". "}
    if not (counted or place.gap == "/" or match["power"] in {"²", "³"}):
        return []
    name = match["unit"].lower()
    if name == "in" and not re.match(
        r"[.,;)²³]|$| (?:long|wide|tall|high|deep|thick|x)", place.after
    ):
        return []
    others = {"x": ["by"], "×": ["by"], "st": ["street", "saint"], "+": ["and"]}
    return _units(match) + SCALES.get(name, []) + others.get(name, [])


@rule(rf"{one_of(['bn', 'mn', 'tn'])}{END}")
def scale(match: re.Match[str], place: Place) -> list[str]:
    return SCALES[match[0].lower()] if place.before[-1:].isdigit() else []


def _units(match: re.Match[str]) -> list[str]:
    name = match["unit"].lower()
    ways = UNITS[name] + ([name if name == "in" else _letters(name)] if name.isalpha() else [])
    if not match["power"]:
        return ways
    before, after = _POWERS[match["power"]]
    return phrases([before], ways) + phrases(ways, [after])


def _as_token(writing: str) -> list[str]:
    return [" ".join(way) for way in numbers.readings(writing.lower())]


def _letters(word: str) -> str:
    return "".join(f"{letter}." for letter in word if letter.isalpha())


def _half_after(number: str, scale: str) -> list[str]:
    return [f"a | {scale} and a half"] * (number == "1.5")


def _opens_range(place: Place) -> bool:
    """The unit of "5%-10%" or "$5 to $10" may be said once, at the end."""
    return bool(re.match(rf" ?(?:{DASH}|to|and|or) ?{_SIGN}?\d", place.after))


RULES = (height, fraction, money, measure, scaled, number, unit, scale)
