"""Correlations, and the test for the difference of two."""

import math

import numpy as np
from scipy import special

from oracy.scoring.predictors import Vector


def pearson(first: Vector, second: Vector) -> float:
    """Over the pairs in which both are there; NaN if either is constant."""
    both = ~np.isnan(first + second)
    first, second = first[both], second[both]
    if len(first) < 2 or np.ptp(first) == 0 or np.ptp(second) == 0:
        return math.nan
    return float(np.corrcoef(first, second)[0, 1])


def partial(first: Vector, second: Vector, given: Vector) -> float:
    """The correlation that is left when `given` is held constant."""
    first = np.where(np.isnan(first + second + given), np.nan, first)
    second = second + 0 * first
    r, a, b = pearson(first, second), pearson(first, given), pearson(second, given)
    left = (1 - a * a) * (1 - b * b)
    return (r - a * b) / math.sqrt(left) if left > 1e-12 else math.nan


def williams(r1: float, r2: float, between: float, n: int) -> tuple[float, float]:
    """t and two-sided p for r1 - r2, where both are with one criterion on the same n cases."""
    if n < 4 or math.isnan(r1 + r2 + between):
        return math.nan, math.nan
    if between > 1 - 1e-12:
        return 0.0, 1.0
    determinant = max(0.0, 1 - r1**2 - r2**2 - between**2 + 2 * r1 * r2 * between)
    spread = 2 * determinant * (n - 1) / (n - 3) + ((r1 + r2) / 2) ** 2 * (1 - between) ** 3
    if spread <= 0:
        return math.nan, math.nan
    t = (r1 - r2) * math.sqrt((n - 1) * (1 + between) / spread)
    return t, float(2 * special.stdtr(n - 3, -abs(t)))


def compare(criterion: Vector, first: Vector, second: Vector) -> tuple[float, float, float, float]:
    """Each one's correlation with the criterion, then t and p for first minus second."""
    all_there = ~np.isnan(criterion + first + second)
    criterion, first, second = criterion[all_there], first[all_there], second[all_there]
    r1, r2 = pearson(criterion, first), pearson(criterion, second)
    return r1, r2, *williams(r1, r2, pearson(first, second), len(criterion))
