"""The summaries that features share. As in Xi et al. 2008, a zero denominator gives 0."""

from collections.abc import Sequence
from math import fsum, sqrt


def ratio(numerator: float, denominator: float) -> float:
    return numerator / denominator if denominator else 0.0


def mean(values: Sequence[float]) -> float:
    return ratio(fsum(values), len(values))


def mean_deviation(values: Sequence[float]) -> float:
    centre = mean(values)
    return mean([abs(value - centre) for value in values])


def variance(values: Sequence[float]) -> float:
    centre = mean(values)
    return mean([(value - centre) ** 2 for value in values])


def standard_deviation(values: Sequence[float]) -> float:
    return sqrt(variance(values))
