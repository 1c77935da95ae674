"""What a researcher asks of a set of features before modelling with them."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from oracy.evaluation.correlations import partial, pearson
from oracy.fitting.preparation import TWIN_CORRELATION
from oracy.scoring.predictors import CLAMP_DEVIATIONS, Vector


@dataclass(frozen=True)
class FeatureStudy:
    values: pd.DataFrame
    summary: pd.DataFrame
    """A row for each feature: its distribution, and how it goes with ratings and length."""
    correlations: pd.DataFrame
    twins: pd.DataFrame
    """The pairs so alike that training keeps only one."""

    @property
    def tables(self) -> dict[str, pd.DataFrame]:
        matrix = self.correlations.rename_axis("feature").reset_index()
        return {"distributions": self.summary, "correlations": matrix, "twins": self.twins}


def study_features(columns: dict[str, Vector], human: Vector, length: Vector) -> FeatureStudy:
    values = pd.DataFrame(columns)
    summary = pd.DataFrame(
        {
            "n": values.count(),
            "empty": values.isna().sum(),
            "mean": values.mean(),
            "sd": values.std(),
            "min": values.min(),
            "median": values.median(),
            "max": values.max(),
            "skewness": values.skew(),
            "kurtosis": values.kurt(),
            "outliers": ((values - values.mean()).abs() > CLAMP_DEVIATIONS * values.std()).sum(),
            "r_human": [pearson(each, human) for each in columns.values()],
            "r_length": [pearson(each, length) for each in columns.values()],
            "partial_r": [partial(each, human, length) for each in columns.values()],
        }
    )
    correlations = values.corr()
    first, second = np.nonzero(np.triu(correlations.abs() >= TWIN_CORRELATION, 1))
    twins = pd.DataFrame(
        {
            "feature": values.columns[first],
            "other": values.columns[second],
            "r": correlations.to_numpy()[first, second],
        }
    )
    return FeatureStudy(values, summary.rename_axis("feature").reset_index(), correlations, twins)
