"""Praat's text format, long or short: a row of values, among which all else is comment.

praatio goes by the lines that Praat happens to write, and reads a cut-off file as far as it goes.
"""

import re
from collections import deque
from typing import TypeVar

Interval = tuple[float, float, str]
Tier = tuple[str, list[Interval]]
_Value = TypeVar("_Value", str, float)

_TOKEN = re.compile(
    r"""!.*
    | "(?P<text>(?:[^"]|"")*+)"(?![^\s!])
    | (?P<number>[+-]?(?:\d++\.?\d*+|\.\d++)(?:[eE][+-]?\d++)?)(?![^\s!])
    | \[[\d ]*+\]
    | [^\s=!"]+
    | (?P<stray>")""",
    re.VERBOSE,
)


def parse_textgrid(text: str) -> tuple[float, list[Tier]]:
    """The end time and the tiers, in which a point is an interval of no length."""
    values = _values(re.sub(r"\r\n?", "\n", text))

    def take(kind: type[_Value]) -> _Value:
        if values and isinstance(value := values.popleft(), kind):
            return value
        raise ValueError("a value is missing")

    if not take(str).startswith("ooTextFile") or take(str) != "TextGrid":
        raise ValueError("this is another kind of file")
    _, end, count = take(float), take(float), take(float) if values else 0
    tiers: list[Tier] = []
    while values or len(tiers) < count:
        kind, name, _, _, size = take(str), take(str), take(float), take(float), take(float)
        if kind not in ("IntervalTier", "TextTier"):
            raise ValueError("this is no tier")
        intervals = []
        # Whoever adds an interval in a text editor seldom corrects the count.
        while values and isinstance(values[0], float):
            start = take(float)
            stop = take(float) if kind == "IntervalTier" else start
            intervals.append((start, stop, take(str).strip()))
        reached = max((stop for _, stop, _ in intervals), default=0)
        if not values and len(intervals) < size and reached < end - 0.001:
            raise ValueError("the last tier ends early")
        tiers.append((name, sorted(intervals)))
    return end, tiers


def _values(text: str) -> deque[str | float]:
    values: deque[str | float] = deque()
    for token in _TOKEN.finditer(text):
        match token.lastgroup:
            case "text":
                values.append(token["text"].replace('""', '"'))
            case "number":
                values.append(float(token["number"]))
            case "stray":
                raise ValueError("a quotation mark is out of place")
    return values
