"""Totals and averages under a table, which would pass for one more response.

A row sums up the others if each of its numbers is at or near a statistic of the column above it,
and a response would hardly look like that by chance. Its label may say anything, in any language.
"""

import math
import re
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from oracy.formats.tables import numerals

_LAST_ROWS = 6
_NEAR_ROWS = 100
_MOST_CHANCE = 1e-4
# Ratings come in whole points, in halves, or as the mean of a few raters.
_GRIDS = range(1, 7)
_TOP_RATING = 10
_DIGITS = re.compile(r"\d+")


class _Fit(NamedTuple):
    """How a figure stands to the column above it."""

    is_exact: bool
    """If not, it is near a statistic, as when rows were changed after it was pasted in."""
    of_kind: float
    """The chance that a response has such a figure: between whole ratings, or out of range."""
    of_figure: float
    """The chance that it has this very one."""


class _Column:
    """The cells of one column, above the rows in question."""

    def __init__(self, rows: Sequence[Sequence[str]], index: int, decimal_comma: bool) -> None:
        self._rows, self._index, self._decimal_comma = rows, index, decimal_comma
        self.count = len(rows)
        self.near = [row[index].strip() for row in rows[-_NEAR_ROWS:]]

    @cached_property
    def shapes(self) -> set[str]:
        return set(map(_shape, self.near))

    @cached_property
    def is_key(self) -> bool:
        """Each row has a name or a serial number of its own in it."""
        is_measure = any(value % 1 for value in _numbers(self.near, self._decimal_comma))
        return len(set(self.near) - {""}) == len(self.near) and not is_measure

    @cached_property
    def values(self) -> NDArray[np.float64]:
        return _numbers([row[self._index] for row in self._rows], self._decimal_comma)


@np.errstate(all="ignore")
def summary_row(rows: Sequence[Sequence[str]], decimal_comma: bool) -> int | None:
    """The position of a row, at the foot of the table, that sums up the others."""
    for foot in range(max(2, len(rows) - _LAST_ROWS), len(rows)):
        above = rows[:foot]
        columns = [_Column(above, index, decimal_comma) for index in range(len(rows[0]))]
        chances = [_chance(row, columns, decimal_comma) for row in rows[foot:]]
        # The more rows are tried, the likelier it is that one of them fits.
        if min(chances) * len(chances) ** 3 < _MOST_CHANCE:
            return foot + chances.index(min(chances))
    return None


def _chance(row: Sequence[str], columns: list[_Column], decimal_comma: bool) -> float:
    """Roughly how often a response would look as much like a summary as this row does."""
    figures, labels, empty = [], [], []
    for cell, column in zip(map(str.strip, row), columns, strict=True):
        # A formula that is dragged across a column of text gives an error, such as #DIV/0!.
        if cell.casefold() in numerals.MISSING or re.fullmatch(r"#[A-Z/0]+!", cell):
            empty.append(column)
        elif len(value := _numbers([cell], decimal_comma)):
            figures.append((cell, float(value[0]), column))
        elif _shape(cell) in column.shapes:
            return 1.0
        else:
            labels.append((cell, column))
    fits = []
    for cell, figure, column in figures:
        if fit := _fit(cell, figure, column.values):
            fits.append(fit)
        elif len(column.values) or figure != column.count:  # Text can only be counted.
            return 1.0
    is_exact = all(fit.is_exact for fit in fits)
    chances = sorted({fit.of_figure if is_exact else fit.of_kind for fit in fits})
    if not chances or chances[0] == 1:
        return 1.0
    # Ratings of one response go together, so a third column is no more evidence.
    return math.prod(chances[:2]) * _namelessness(labels, empty)


def _fit(cell: str, figure: float, values: NDArray[np.float64]) -> _Fit | None:
    """None if the figure is not even near a statistic of the values."""
    if len(values) < 2 or not np.isfinite(spread := values.std()):
        return None
    decimals = re.search(r"[.,](\d+)$", cell)
    unit = max(10.0 ** -len(decimals[1]) if decimals else 1.0, abs(figure) * 1e-9)
    total = values.sum()
    statistics = np.array([total, values.mean(), np.median(values), spread, values.std(ddof=1)])
    misses = np.abs(statistics - figure)
    is_exact = bool(misses.min() <= 0.55 * unit)
    if (
        not is_exact
        and not (misses <= np.array([abs(total), *[2 * spread] * 2, spread, 0]) / 4).any()
    ):
        return None
    low, high = float(values.min()), float(values.max())
    step = _step(np.append(values, figure))
    # A total stands ever further from the largest value, where a top rating does not.
    largest = max(high, -low, _TOP_RATING)
    of_kind = (largest / max(largest, abs(figure))) ** 4
    if step < _step(values):
        of_kind /= min(len(values), _NEAR_ROWS) * (1 if step else 10)
    elif not low <= figure <= high:
        of_kind /= min(len(values), _NEAR_ROWS)
    step = max(step, unit)
    share = step / (max(high, figure) - min(low, figure) + step)
    seen = float(np.mean(np.abs(values - figure) <= 0.55 * unit))
    return _Fit(is_exact, of_kind, max(seen, share * of_kind))


def _step(values: NDArray[np.float64]) -> float:
    """The step of the rating scale that the values lie on, or 0."""
    fits = (n for n in _GRIDS if np.abs(values * n - np.round(values * n)).max() <= 0.004 * n)
    return 1 / next(fits, math.inf)


def _namelessness(labels: list[tuple[str, _Column]], empty: list[_Column]) -> float:
    """The chance that a response lacks what all those above it have, least of all their name."""
    lacking = [column for column in empty if "" not in column.shapes]
    misnamed = [
        column
        for cell, column in labels
        if not _DIGITS.search(cell) and all("0" in shape for shape in column.shapes)
    ]
    if not (odd := lacking + misnamed) or len(labels) > 1:
        return 1.0
    is_nameless = len(misnamed) == len(labels) and any(column.is_key for column in odd)
    return 1 / (len(odd[0].near) + 1) ** (2 if is_nameless else 1)


def _shape(cell: str) -> str:
    """Equal for `r7` and `r80`."""
    return "" if cell.casefold() in numerals.MISSING else _DIGITS.sub("0", cell)


def _numbers(cells: Sequence[str], decimal_comma: bool) -> NDArray[np.float64]:
    """Those that are not missing; none, if any cell is text."""
    values = np.empty(0)
    try:
        values = np.array(numerals.parse(cells, True) if decimal_comma else cells, float)
    except ValueError:
        with suppress(numerals.NumeralError):
            values = np.array(numerals.parse(cells, decimal_comma), float)
    return values[np.isfinite(values)]
