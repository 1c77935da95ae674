"""Dates and times of day."""

import re

from oracy.language.lexicon.abbreviations import DAYS, MONTHS
from oracy.language.lexicon.numbers import amounts, cardinal, clock, ordinal, phrases
from oracy.language.reading.rules import DASH, END, Place, one_of, rule

_MONTH_NAMES = list(dict.fromkeys(names[0] for names in MONTHS.values()))
NAMES = {*MONTHS, *DAYS, *_MONTH_NAMES, *(names[0] for names in DAYS.values())}
_MONTH = rf"(?=[A-Z])(?P<month>{one_of([*MONTHS, *_MONTH_NAMES])}){END}"
_DAY = rf"(?P<day>3[01]|[12]\d|0?[1-9])(?i:st|nd|rd|th)?{END}(?![.,:/]\d)"
_HALF = rf"(?P<half>(?i:[ap](?:\.m\.?|m{END})))"
_HALVES = {
    "a": ["a.m.", "in the morning"],
    "p": ["p.m.", "in the afternoon", "in the evening", "at night"],
}


@rule(rf"{_DAY}\ {_MONTH}")
def day_and_month(match: re.Match[str], place: Place) -> list[str]:
    return _dates(int(match["day"]), _month(match), place, month_first=False)


@rule(rf"{_MONTH}\.?\ {_DAY}")
def month_and_day(match: re.Match[str], place: Place) -> list[str]:
    return _dates(int(match["day"]), _month(match), place, month_first=True)


@rule(
    rf"{_DAY}(?=\ of\ {_MONTH}|\ ?{DASH}\ ?\d\d?\w{{0,2}}\ {one_of([*MONTHS, *_MONTH_NAMES])}{END})"
)
def day_before_its_month(match: re.Match[str], place: Place) -> list[str]:
    return _days(int(match["day"]))


@rule(_DAY)
def day_ending_a_range(match: re.Match[str], place: Place) -> list[str]:
    after_date = re.fullmatch(rf"{_MONTH}\.? {_DAY}", place.before)
    return _days(int(match["day"])) if after_date and re.search(DASH, place.gap) else []


@rule(r"(\d{4}|\d\d?)([-/.])(\d\d?)\2(\d{4}|\d\d?)(?![-/.]?\d)")
def numeric_date(match: re.Match[str], place: Place) -> list[str]:
    first, _, second, third = match.groups()
    year, orders = third, [(first, second), (second, first)]
    if len(first) == 4:
        year, orders = first, [(third, second)]
    dates = _numeric(orders, place) if len(year) > 1 else []
    years = amounts(year)[:3] + (amounts(f"20{year}")[:3] + amounts(f"19{year}")[:1]) * (
        len(year) == 2
    )
    figures = [
        list(dict.fromkeys([*amounts(str(int(n)))[:1], *amounts(n)[:2]]))
        for n in (first, second, third)
    ]
    return phrases(dates, years)[:40] + phrases(*figures)[:8] if dates else []


@rule(rf"(\d\d?)/(\d\d?){END}(?![/.,]\d)")
def date_without_year(match: re.Match[str], place: Place) -> list[str]:
    """Only where no fraction would stand."""
    first, second = match.groups()
    if first[0] != "0" and second[0] != "0" and place.before.lower() not in {"on", "until", "due"}:
        return []
    dates = _numeric([(first, second), (second, first)], place)
    return dates and dates + phrases(amounts(first)[:2], amounts(second)[:2])


@rule(rf"""(?P<hour>2[0-4]|[01]?\d)(?:(?P<mark>[:.])(?P<minute>[0-5]\d))?(?![.,:]?\d)
           (?:\ ?{_HALF}|{END}(?!\ ?[%°]))""")
def time(match: re.Match[str], place: Place) -> list[str]:
    hour, minute = int(match["hour"]), int(match["minute"] or 0)
    ways = clock(hour, minute)
    if match["half"]:
        halves = _HALVES[match["half"][0].lower()]
        named = {"a": ["twelve | midnight"], "p": ["twelve | noon"]}[match["half"][0].lower()]
        return phrases(ways, ["|"], halves) + named * ((hour, minute) == (12, 0))
    if match["mark"] == ":":
        twelve = phrases(
            [clock(hour % 12 or 12, minute)[0]], _HALVES["p" if hour > 11 else "a"][:1]
        )
        return ways + twelve + phrases([cardinal(hour)], ["to"], [cardinal(minute)])
    timely = place.before.lower() in {"at", "from", "to", "until", "till", "by", "before", "after"}
    timely |= bool(re.search(DASH, place.gap + place.after[:2]))
    return amounts(match[0]) + ways if match["mark"] and timely else []


@rule(r"\d+(?::\d+)+")
def ratio_or_duration(match: re.Match[str], place: Place) -> list[str]:
    parts = [amounts(part)[0] for part in match[0].split(":")]
    ways = [" to ".join(parts), " ".join(parts), *amounts(match[0])[:1]]
    if len(parts) == 3:
        hours, minutes, seconds = (amounts(n.lstrip("0") or "0")[0] for n in match[0].split(":"))
        ways += phrases([f"{hours} hours {minutes} minutes"], ["and", ""], [f"{seconds} seconds"])
    return ways


def _month(match: re.Match[str]) -> str:
    return MONTHS[match["month"][:3].lower()][0]


def _days(day: int) -> list[str]:
    return [f"the {ordinal(cardinal(day))}", ordinal(cardinal(day)), cardinal(day)]


def _dates(day: int, month: str, place: Place, *, month_first: bool) -> list[str]:
    """Either order is read for either, by British and by American readers."""
    the, nth, plain = _days(day)
    days = [nth] if place.before.lower() == "the" else [the, nth]
    british = [*phrases(days, ["of", ""], ["|"], [month]), f"{plain} | {month}"]
    american = phrases([month], ["|"], [nth, the, plain])
    return american + british if month_first else british + american


def _numeric(orders: list[tuple[str, str]], place: Place) -> list[str]:
    ways = [
        _dates(int(day), _MONTH_NAMES[int(month) - 1], place, month_first=False)
        for day, month in orders
        if 1 <= int(day) <= 31 and 1 <= int(month) <= 12
    ]
    usual = [
        [way for way in each if re.search(r" of |\| .*(?:st|nd|rd|th)$", way)] for each in ways
    ]
    return [way.replace("| ", "") for row in zip(*usual, strict=False) for way in row]


RULES = (
    *(numeric_date, date_without_year, day_and_month, month_and_day),
    *(day_before_its_month, day_ending_a_range, time, ratio_or_duration),
)
