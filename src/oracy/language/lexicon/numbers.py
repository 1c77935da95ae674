"""The ways to say a written number."""

import re
from functools import cache
from itertools import product
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import inflect

_NUMBER = re.compile(r"([$£€]?)(\d[\d.,:]*)'?(.*)")
_CURRENCIES = {"$": "dollar", "£": "pound", "€": "euro"}
_LONGEST_CARDINAL = 15


def readings(token: str) -> list[list[str]]:
    """The word sequences that a token with digits may stand for; none for another token."""
    if not (match := _NUMBER.fullmatch(token)):
        return []
    currency, number, suffix = match.groups()
    number = re.sub(r",(?=\d{3}(?!\d))", "", re.sub(r"\d", lambda d: str(int(d[0])), number))
    ways = _ways(number)
    if currency:
        whole, _, cents = number.partition(".")
        unit = _CURRENCIES[currency] + ("" if whole == "1" else "s")
        ways = [f"{way} {unit}" for way in ways]
        if len(cents) == 2 and whole.isdigit():
            said = f"{_ways(whole)[0]} {unit}"
            small = _ways(str(int(cents)))[0] if cents.isdigit() else ""
            ways = [f"{said} {small}", f"{said} and {small} cents", said, *ways]
    if suffix in {"st", "nd", "rd", "th"}:
        ways = [_inflect().ordinal(way) for way in ways]
    elif suffix == "s":
        ways = [re.sub("y$", "ie", way) + "s" for way in ways]
    elif suffix:
        spoken = {"%": "percent", "am": "a.m.", "pm": "p.m."}.get(suffix, suffix)
        ways = [f"{way} {spoken}" for way in ways]
    return [re.findall(r"(?:[^\W\d]|['.])+", way) for way in dict.fromkeys(ways)]


def _ways(number: str) -> list[str]:
    if clock := re.fullmatch(r"(\d\d?):(\d\d)", number):
        hour, minute = _words(clock[1]), _words(clock[2])
        if clock[2] == "00":
            return [hour, f"{hour} o'clock"]
        return [f"{hour} {'oh ' * (clock[2][0] == '0')}{minute}"]
    if decimal := re.fullmatch(r"(\d+)[.,](\d+)", number):
        wholes, fractions = _ways(decimal[1])[:2], [_digits(decimal[2], "zero")]
        return [f"{whole} point {part}" for whole, part in product(wholes, fractions)]
    if not number.isdigit():
        return [" ".join(_ways(part)[0] for part in re.findall(r"\d+", number))]
    one_by_one = [_digits(number, "zero"), _digits(number, "oh")]
    if number[0] == "0" or len(number) > _LONGEST_CARDINAL:
        return one_by_one
    ways = [_words(number), _words(number, "and")]
    ways += [re.sub("^one (?=hundred|thousand|million)", "a ", way) for way in ways]
    if len(number) == 4 and number[1:] != "000":
        tail = "hundred" if number[2:] == "00" else "oh " * (number[2] == "0") + _words(number[2:])
        ways.insert(0, f"{_words(number[:2])} {tail}")
    return ways + (one_by_one if len(number) > 2 else [])


def _digits(number: str, zero: str) -> str:
    return " ".join(zero if digit == "0" else _words(digit) for digit in number)


def _words(number: str, conjunction: str = "") -> str:
    return str(_inflect().number_to_words(str(int(number)), andword=conjunction))


@cache
def _inflect() -> "inflect.engine":
    import inflect

    return inflect.engine()
