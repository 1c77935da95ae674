"""The filter: a regression of scorable (1) and anomalous (0) on four features."""

from collections.abc import Sequence

import numpy as np
from sklearn.linear_model import LinearRegression
from sklearn.utils.class_weight import compute_sample_weight

from oracy.measures.sample import Sample
from oracy.scoring.predictors import Linear, Term
from oracy.scoring.screening import FEATURES, Filter, fewest_words, filter_inputs
from scripts.scoring.corpora import Corpora

MOST_TURNED_AWAY = 0.001


def attempts(corpora: Corpora) -> tuple[list[Sample], list[str]]:
    """Real attempts and their speakers. Sentences with no text stand for the shortest answers."""
    short = corpora["read-aloud-no-text"]
    short = short.where([len(s.analysis.spoken) >= fewest_words(s.task) for s in short.samples])
    scripted, native = corpora["read-aloud"], corpora["native"]
    speakers = [*scripted.labels("speaker"), *short.labels("speaker"), *native.labels("id")]
    return scripted.samples + short.samples + native.samples, speakers


def fit_filter(scorable: Sequence[Sample], anomalous: Sequence[Sample]) -> Filter:
    rows = [sample.derived(filter_inputs) for sample in (*scorable, *anomalous)]
    values = np.array([[row[name] for name in FEATURES] for row in rows])
    labels = np.arange(len(rows)) < len(scorable)
    means, deviations = values.mean(axis=0), values.std(axis=0)
    z = (values - means) / deviations
    # The report expects all four to rise with real speech, and so few noises could say otherwise.
    regression = LinearRegression(positive=True)
    regression.fit(z, labels, compute_sample_weight("balanced", labels))
    terms = [
        # No clamp: the anomalous responses are the outliers.
        Term(feature=name, mean=mean, deviation=deviation, weight=weight, limits=(-1e3, 1e3))
        for name, mean, deviation, weight in zip(
            FEATURES, means, deviations, regression.coef_, strict=True
        )
    ]
    has_words = labels & (values[:, 0] > 0)
    return Filter(
        fitted_on=f"{len(scorable):,} attempts by learners (speechocean762) and native speakers, "
        f"and {len(anomalous)} recordings of noise, music and other languages.",
        judge=Linear(terms=terms, intercept=regression.intercept_),
        cutoff=min(0.5, np.quantile(regression.predict(z)[has_words], MOST_TURNED_AWAY)),
    )
