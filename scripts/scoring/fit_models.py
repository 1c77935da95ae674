"""`speechrater` and `read-aloud`. Their weights are fixed; a slope and an intercept are fitted."""

import numpy as np

from oracy.fitting.intervals import fit_intervals
from oracy.measures.catalogue import FEATURE_VERSION
from oracy.scoring.intervals import Intervals
from oracy.scoring.model import Model
from oracy.scoring.predictors import TRANSFORMS, Linear, Term, scores_of
from scripts.scoring.corpora import Corpus

CLASS_SCORES = {"1": 1.7, "2": 2.25, "3": 3.3}
"""The corpus's classes paraphrase CEFR A2, B1 and C1."""


# The report's weights and transforms.
SPEECHRATER = {
    "amscore": (4, "inverse"),
    "wpsec": (2, "none"),
    "tpsecutt": (2, "none"),
    "wdpchk": (1, "log1p"),
    "lmscore": (1, "inverse"),
}
# The raters' total is this mix of their three ratings.
RATERS_TOTAL = {"pronunciation": 0.8, "fluency": 0.1, "prosody": 0.1}
POINTS_FOR_THE_WHOLE_TEXT = 8.0
# On top of what the ratings lose. The most, in whole points, that costs no agreement with raters.
POINTS_FOR_MISREADING_IT = 2.0


def class_scores(corpus: Corpus) -> np.ndarray:
    return np.array([CLASS_SCORES[label] for label in corpus.labels("fluency_class")])


def fit_speechrater(corpus: Corpus, intervals: Intervals | None) -> Model:
    columns = corpus.columns(tuple(SPEECHRATER))
    terms = [
        Term(feature=name, weight=weight, transform=how, **_moments(TRANSFORMS[how](columns[name])))
        for name, (weight, how) in SPEECHRATER.items()
    ]
    predictor = Linear(terms=terms, intercept=0, absent="reweigh")
    sums, targets = scores_of(predictor, columns), class_scores(corpus)
    # The sum is regressed on the class, and the line turned round. The usual direction would pull
    # every score towards the middle, and no speaker would reach the ends of the scale.
    slope = 1 / np.polyfit(targets, sums, 1)[0]
    return Model(
        name="speechrater",
        fitted_on=f"{len(targets)} recordings of conversation in three classes of fluency "
        "(Avalinguo Audio Set). Its intervals are simulated from the error in Xi et al. 2008.",
        recognizer=corpus.samples[0].analysis.recognizer,
        feature_version=FEATURE_VERSION,
        scale=(1, 4),
        scripted=False,
        judge=predictor.rescaled(slope, targets.mean() - slope * sums.mean()),
        intervals=intervals,
    )


def _moments(values: np.ndarray) -> dict[str, float]:
    return {"mean": values.mean(), "deviation": values.std(ddof=1)}


def fit_read_aloud(corpus: Corpus) -> Model:
    """`corpus` holds only sentences that the filter lets through."""
    columns = corpus.columns((*RATERS_TOTAL, "completeness", "fidelity"))
    human = corpus.labels("human_total").astype(float)
    # The corpus's readers omit almost nothing, so it cannot say what an omission costs.
    charge = POINTS_FOR_THE_WHOLE_TEXT * (1 - columns["completeness"])
    mix = sum(share * columns[name] for name, share in RATERS_TOTAL.items())
    slope, intercept = np.polyfit(mix, human + charge, 1)
    terms = []
    for name, share in RATERS_TOTAL.items():
        moments = _moments(columns[name])
        weight = slope * share * moments["deviation"]
        terms.append(Term(feature=name, weight=weight, limits=(0, 10), **moments))
    terms += [
        Term(feature="completeness", mean=1, deviation=1, weight=POINTS_FOR_THE_WHOLE_TEXT),
        Term(
            feature="fidelity", mean=1, deviation=1, weight=POINTS_FOR_MISREADING_IT, optional=True
        ),
    ]
    model = Model(
        name="read-aloud",
        fitted_on=f"{len(human):,} sentences read by Mandarin-speaking learners and rated by five "
        "experts (speechocean762), out of fold.",
        recognizer=corpus.samples[0].analysis.recognizer,
        feature_version=FEATURE_VERSION,
        scale=(0, 10),
        scripted=True,
        judge=Linear(terms=terms, intercept=intercept + slope * mix.mean()),
    )
    intervals = fit_intervals(model.predict(columns), human, corpus.labels("speaker"))
    return model.model_copy(update={"intervals": intervals})
