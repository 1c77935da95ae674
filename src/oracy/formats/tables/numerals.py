"""Numbers as people write them, in either convention for the decimal mark."""

import math
import re
from collections.abc import Iterable, Sequence

MISSING = frozenset({"", "na", "n/a", "#n/a", "<na>", "nan", "null", "none", ".", "-", "–", "—"})

_PLAIN = re.compile(r"[+-]?(\d+[.,]?\d*|[.,]\d+)([eE][+-]?\d+)?")
# 1,234 and 1.234 are each about one in some countries and about a thousand in others.
_EITHER = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3}")
_GROUPED = re.compile(r"[+-]?[1-9]\d{0,2}([.,\s'’])\d{3}(\1\d{3})*((?!\1)[.,]\d+)?")
_TYPOGRAPHIC = str.maketrans("−－．，", "--.,")


class NumeralError(ValueError):
    def __init__(self, position: int, fault: str) -> None:
        super().__init__(fault)
        self.position = position
        self.fault = fault


def has_decimal_comma(cells: Iterable[str]) -> bool:
    """Whether numbers with a comma that can only be a decimal mark outnumber those with a point."""
    marks = [_decimal_mark(cell.strip()) for cell in cells]
    return marks.count(",") > marks.count(".")


def parse(cells: Sequence[str], decimal_comma: bool = False) -> list[float]:
    """A column's numbers. `decimal_comma` is what the rest of its table suggests."""
    cells = [cell.strip().translate(_TYPOGRAPHIC) for cell in cells]
    marks = set(map(_decimal_mark, set(cells))) - {None}
    thousands = {found[1] for found in map(_GROUPED.fullmatch, cells) if found and found[3]}
    values: dict[str, float] = {}
    for position, cell in enumerate(cells):
        if cell in values:
            continue
        if cell.casefold() in MISSING:
            values[cell] = math.nan
        elif _EITHER.fullmatch(cell) and cell[-4] in thousands and cell[-4] not in marks:
            values[cell] = float(cell.replace(cell[-4], ""))
        elif _EITHER.fullmatch(cell):
            values[cell] = _either(cell, position, marks or {"," if decimal_comma else "."})
        elif _PLAIN.fullmatch(cell):
            values[cell] = float(cell.replace(",", "."))
        elif grouped := _GROUPED.fullmatch(cell):
            values[cell] = float(cell.replace(grouped[1], "").replace(",", "."))
        else:
            raise NumeralError(position, "is not a number.")
    return [values[cell] for cell in cells]


def _either(cell: str, position: int, decimal_marks: set[str | None]) -> float:
    decimal, whole = cell.replace(",", "."), re.sub("[.,]", "", cell)
    if decimal_marks == {cell[-4]}:
        return float(decimal)
    raise NumeralError(
        position, f"could be a decimal or {whole}. Write it as {decimal}0 or as {whole}."
    )


def _decimal_mark(cell: str) -> str | None:
    """The mark that this cell proves to be the decimal one."""
    if _EITHER.fullmatch(cell):
        return None
    if _PLAIN.fullmatch(cell):
        return next((mark for mark in ",." if mark in cell), None)
    grouped = _GROUPED.fullmatch(cell)
    return grouped[3][0] if grouped and grouped[3] else None
