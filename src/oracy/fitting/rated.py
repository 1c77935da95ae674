"""Rated responses, and how a model is to be fitted to them."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from oracy.core.errors import UsageError
from oracy.scoring.predictors import Vector

Rows = NDArray[np.intp]

METHODS = ("fixed", "equal", "ols", "nnls", "tree", "ensemble")
SCOPES = ("generic", "intercept", "prompt")
PRIORS = ("mixed", "equal", "data")
CRITERIA = ("gini", "entropy")


class NoModelError(UsageError):
    """These responses give no model: nothing in them predicts the ratings."""


@dataclass(frozen=True)
class Rated:
    columns: dict[str, Vector]
    """The features, with NaN where one is absent."""
    human: Vector
    people: Rows
    """A code for each response's speaker."""
    prompts: NDArray[Any] | None = None
    families: NDArray[Any] | None = None
    """The group of prompts that each response's prompt shares a model with."""
    words: NDArray[Any] | None = None
    """What was said, with spaces between the words."""

    def __len__(self) -> int:
        return len(self.human)

    def take(self, rows: Rows) -> "Rated":
        labels = (self.prompts, self.families, self.words)
        return Rated(
            {name: values[rows] for name, values in self.columns.items()},
            self.human[rows],
            self.people[rows],
            *(None if each is None else each[rows] for each in labels),
        )

    def sample(self, most: int) -> Rows:
        """The rows of randomly chosen speakers, up to about `most`."""
        rank = np.random.default_rng(0).permutation(self.people.max() + 1)[self.people]
        # No one fills the sample alone.
        last = max(np.sort(rank)[:most][-1], np.unique(rank)[:10][-1])
        return np.flatnonzero(rank <= last)

    def folds(self, count: int) -> Iterator[tuple[Rows, Rows]]:
        """Training and held-out rows. A speaker is in one fold, and each has the whole scale."""
        codes = np.unique(self.people, return_inverse=True)[1]
        means = np.bincount(codes, self.human) / np.bincount(codes)
        count, random = min(count, len(means)), np.random.default_rng(0)
        # Speakers are lined up by their mean rating, and each few are dealt one to a fold.
        order = np.lexsort((random.random(len(means)), means))
        rounds = np.tile(np.arange(count), (-(-len(means) // count), 1))
        dealt = random.permuted(rounds, axis=1).ravel()[: len(means)]
        fold = dealt[np.argsort(order)][codes]
        for held_out in range(count if count > 1 else 0):
            yield np.flatnonzero(fold != held_out), np.flatnonzero(fold == held_out)


@dataclass(frozen=True)
class Recipe:
    method: str = "nnls"
    weights: Mapping[str, float] = field(default_factory=dict)
    """For `fixed`. A weight is negative where less of the feature is better."""
    directions: Mapping[str, int] = field(default_factory=dict)
    """1 or -1, for the features of which it is known whether more is better."""
    as_given: bool = False
    rescale: bool = False
    scope: str = "generic"
    priors: str | tuple[float, ...] = "mixed"
    criterion: str = "gini"
    step: float = 1.0

    def __post_init__(self) -> None:
        choices = {"method": METHODS, "scope": SCOPES, "criterion": CRITERIA}
        choices |= {"priors": PRIORS} if isinstance(self.priors, str) else {}
        for option, known in choices.items():
            if (value := getattr(self, option)) not in known:
                raise UsageError(f"--{option} is one of {', '.join(known)}, and not {value}.")
        if self.method == "fixed" and not any(self.weights.values()):
            raise UsageError("The method fixed needs weights, as in --weights wpsec=2,amscore=-4.")
        if self.method != "fixed" and self.weights:
            raise UsageError(f"--weights is for the method fixed; {self.method} finds its own.")
        if not np.isfinite(list(self.weights.values())).all():
            raise UsageError("Each weight must be a finite number.")
