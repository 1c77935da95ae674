"""Totals and averages under a table, which would pass for one more response."""

import math
import re
from collections.abc import Sequence
from contextlib import suppress

from oracy.formats.tables import numerals

_LABEL = re.compile(r"((grand|class|overall) )?(total|sum|mean|average)s?:?", re.IGNORECASE)
_LAST_ROWS = 5
_FEWEST_SUMMED = 5
_NEAR_ROWS = 1000


def summary_row(rows: Sequence[Sequence[str]], decimal_comma: bool) -> int | None:
    """The position of a row, at the foot of the table, that sums up the others."""
    for at in range(max(2, len(rows) - _LAST_ROWS), len(rows)):
        (column, label), *others = [(i, c.strip()) for i, c in enumerate(rows[at]) if c.strip()]
        if (
            _LABEL.fullmatch(label)
            and all(_numbers([cell], decimal_comma) for _, cell in others)
            and all(row[column].strip() != label for row in rows[:at])
        ):
            return at
    return len(rows) - 1 if _last_is_a_sum(rows, decimal_comma) else None


def _last_is_a_sum(rows: Sequence[Sequence[str]], decimal_comma: bool) -> bool:
    """Whether each number in the last row is the sum of those above, whatever its label."""
    found = False
    for column, cell in enumerate(rows[-1]):
        last = _numbers([cell], decimal_comma)
        if last and not math.isnan(last[0]):
            # The whole column is read only if the number stands out from those just above it.
            near = _numbers([row[column] for row in rows[-_NEAR_ROWS:-1]], decimal_comma)
            if len(rows) > _NEAR_ROWS and min(near, default=0) <= last[0] <= max(near, default=0):
                return False
            above = _numbers([row[column] for row in rows[:-1]], decimal_comma)
            above = [value for value in above if value and not math.isnan(value)]
            if not math.isclose(sum(above), last[0], rel_tol=1e-4):
                return False
            found |= len(above) >= _FEWEST_SUMMED and abs(last[0]) > max(map(abs, above))
    return found


def _numbers(cells: Sequence[str], decimal_comma: bool) -> list[float]:
    with suppress(numerals.NumeralError):
        return numerals.parse(cells, decimal_comma)
    return []
