"""The ways to say a written number, the most usual first."""

import re
from collections.abc import Sequence
from itertools import product

MOST_READINGS = 48
# Each sign's unit, then its hundredth.
CURRENCIES = {
    "$": (["dollars", "dollar"], ["cents", "cent"]),
    "£": (["pounds", "pound"], ["pence", "p.", "penny"]),
    "€": (["euros", "euro"], ["cents", "cent"]),
    "¥": (["yen", "yuan"], []),
    "₹": (["rupees", "rupee"], ["paise"]),
    "₩": (["won"], []),
}
_NUMBER = re.compile(r"([$£€]?)(\d[\d.,:]*)'?(.*)")
_SMALL = (
    "zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven",
    "twelve", "thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen",
)  # fmt: skip
_TENS = ("twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety")
_POWERS = {10**12: "trillion", 10**9: "billion", 10**6: "million", 1000: "thousand", 100: "hundred"}
_ORDINALS = {
    "one": "first", "two": "second", "three": "third", "five": "fifth", "eight": "eighth",
    "nine": "ninth", "twelve": "twelfth",
}  # fmt: skip
_PARTS = {"5": "a half", "25": "a quarter", "75": "three quarters"}
_ROMAN = re.compile(r"m{0,3}(?:cm|cd|d?c{0,3})(?:xc|xl|l?x{0,3})(?:ix|iv|v?i{0,3})")
_ROMAN_VALUES = {"i": 1, "v": 5, "x": 10, "l": 50, "c": 100, "d": 500, "m": 1000}
_LONGEST_CARDINAL = 15


def readings(token: str) -> list[list[str]]:
    """The word sequences that a token with digits may stand for; none for another token."""
    if not (match := _NUMBER.fullmatch(token)):
        return []
    currency, number, suffix = match.groups()
    ways = money(currency, number) if currency else amounts(number)
    if suffix in {"st", "nd", "rd", "th"}:
        ways = [ordinal(way) for way in ways]
    elif suffix == "s":
        ways = [re.sub("y$", "ie", way) + "s" for way in ways]
    elif suffix:
        ways = phrases(ways, [{"%": "percent", "am": "a.m.", "pm": "p.m."}.get(suffix, suffix)])
    return [way.split() for way in dict.fromkeys(ways)]


def phrases(*parts: Sequence[str]) -> list[str]:
    """One way of each part, in turn. Where they are too many, the least usual are left out."""
    choices = product(*(enumerate(part[:MOST_READINGS]) for part in parts))
    ranked = sorted(choices, key=lambda choice: sum(rank for rank, _ in choice))
    return [" ".join(way for _, way in choice if way) for choice in ranked[:MOST_READINGS]]


def amounts(number: str) -> list[str]:
    """For digits, with any points, commas or colons among them."""
    number = _plain(number)
    if time := re.fullmatch(r"(\d\d?):(\d\d)", number):
        return clock(int(time[1]), int(time[2]))
    if decimal := re.fullmatch(r"(\d*)[.,](\d+)", number):
        return _decimals(decimal[1], decimal[2])
    if not number.isdigit():
        return [" ".join(amounts(part)[0] for part in re.findall(r"\d+", number))]
    if number[0] == "0" or len(number) > _LONGEST_CARDINAL:
        return _one_by_one(number) + ["nought", "nil", "nothing"] * (number == "0")
    value = int(number)
    ways = [cardinal(value), cardinal(value, "and")]
    ways += [re.sub("^one (?=hundred|thousand|[mb]illion)", "a ", way) for way in ways]
    if len(number) == 4 and number[1:] != "000":
        hundreds = [f"{cardinal(value // 100)} hundred"]
        rest = phrases(hundreds, ["and", ""], [cardinal(value % 100)]) if value % 100 else []
        ways = [_in_pairs(value), *ways, *rest]
    elif len(number) == 3:
        ways.append(_in_pairs(value))
    return list(dict.fromkeys(ways + (_one_by_one(number) if len(number) > 2 else [])))


def cardinal(value: int, conjunction: str = "") -> str:
    if value < len(_SMALL):
        return _SMALL[value]
    if value < 100:
        return _TENS[value // 10 - 2] + (f" {_SMALL[value % 10]}" if value % 10 else "")
    power = next(each for each in _POWERS if each <= value)
    count, rest = divmod(value, power)
    words = [cardinal(count, conjunction), _POWERS[power]]
    words += [conjunction * (rest < 100), cardinal(rest, conjunction)] if rest else []
    return " ".join(filter(None, words))


def ordinal(words: str) -> str:
    start, space, last = words.rpartition(" ")
    return start + space + _ORDINALS.get(last, re.sub("y$", "ie", last) + "th")


def fractions(above: int, below: int) -> list[str]:
    names = {2: ["half"], 4: ["quarter", "fourth"]}.get(below, [ordinal(cardinal(below))])
    names = [name.removeprefix("one ") for name in names]
    if above != 1:
        return phrases([cardinal(above)], [name.replace("half", "halve") + "s" for name in names])
    return phrases(["an" if names[0][0] == "e" else "a", "one", ""], names)


def clock(hour: int, minute: int) -> list[str]:
    hours = list(dict.fromkeys([cardinal(hour), cardinal(hour % 12 or 12)]))
    padded = [f"{zero} {hours[0]}" for zero in ("oh", "zero") if hour < 10]
    if not minute:
        named = {0: ["midnight"], 12: ["noon", "midday"], 24: ["midnight"]}.get(hour, [])
        military = phrases(padded or hours[:1], ["hundred", "hundred hours"])
        return phrases(hours, ["", "o'clock"]) + named + military
    ways = phrases(hours + padded, ["oh " * (minute < 10) + cardinal(minute)])
    if minute == 30:
        return ways + phrases(["half past", "half"], hours[-1:])
    if minute >= 60:
        return ways
    gap = min(minute, 60 - minute)
    counts = ["a quarter", "quarter"] * (gap == 15) + phrases([cardinal(gap)], ["", "minutes"])
    if minute < 30:
        return ways + phrases(counts, ["past", "after"], hours[-1:])
    return ways + phrases(counts, ["to", "till", "of"], [cardinal(hour % 12 + 1)])


def money(sign: str, number: str) -> list[str]:
    units, hundredths = CURRENCIES[sign]
    whole, _, cents = re.sub(r",(?=\d\d$)", ".", _plain(number)).partition(".")
    units = units[::-1] if whole == "1" else units
    plain = phrases(amounts(number), units)
    if not (len(cents) == 2 and (whole + cents).isdigit() and hundredths):
        return plain + ["a " + units[0]] * (whole == "1")
    large, small = amounts(whole or "0")[:4], [cardinal(int(cents))]
    said = phrases(large + ["a"] * (whole == "1"), units)
    if not int(cents):
        return said + plain
    if not int(whole or "0"):
        return phrases(small, hundredths) + plain
    ways = phrases(said, [*small, *phrases(["and", ""], small, hundredths), f"and {small[0]}"])
    return ways[:32] + phrases(large, ["oh" * (cents[0] == "0")], small) + plain


def roman_value(numeral: str) -> int:
    """Zero for letters that are no Roman numeral."""
    if not _ROMAN.fullmatch(numeral):
        return 0
    values = [_ROMAN_VALUES[letter] for letter in numeral]
    pairs = zip(values, [*values[1:], 0], strict=False)
    return sum(-value if value < following else value for value, following in pairs)


def _plain(number: str) -> str:
    return re.sub(
        r",(?=(?:\d\d,)*\d{3}(?!\d))", "", re.sub(r"\d", lambda d: str(int(d[0])), number)
    )


def _decimals(whole: str, part: str) -> list[str]:
    wholes = amounts(whole)[:4] if whole.strip("0") else ["zero", "nought", "", "oh"]
    parts = [_digits(part, zero) for zero in ("zero", "oh", "nought")]
    parts += [cardinal(int(part))] if len(part) == 2 and part[0] != "0" else []
    ways = phrases(wholes, ["point"], list(dict.fromkeys(parts)))
    if part in _PARTS and whole.strip("0"):
        ways += phrases(wholes[:1], ["and"], [_PARTS[part]])
    elif part in _PARTS:
        ways += [_PARTS[part], *["half", "half a"] * (part == "5")]
    return ways


def _in_pairs(value: int) -> str:
    """As a year or a room is said."""
    first, rest = divmod(value, 100)
    return f"{cardinal(first)} " + ("oh " * (rest < 10) + cardinal(rest) if rest else "hundred")


def _one_by_one(number: str) -> list[str]:
    ways = [_digits(number, "zero"), _digits(number, "oh")]
    return ways + [re.sub(r"\b(\w+) \1\b", r"double \1", way) for way in ways]


def _digits(number: str, zero: str) -> str:
    return " ".join(zero if digit == "0" else _SMALL[int(digit)] for digit in number)
