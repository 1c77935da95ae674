"""The shipped models. Their weights are fixed here; only a slope and an intercept are fitted."""

from math import log

import numpy as np

from oracy.fitting.intervals import fit_intervals
from oracy.measures.catalogue import FEATURE_VERSION
from oracy.scoring.intervals import Intervals
from oracy.scoring.model import Model
from oracy.scoring.predictors import TRANSFORMS, Linear, Term, scores_of
from scripts.scoring.corpora import Corpus

CLASS_SCORES = {"1": 1.7, "2": 2.25, "3": 3.3}
"""The corpus's classes paraphrase CEFR A2, B1 and C1."""

DELIVERY, LANGUAGE, TOPIC = "delivery_score", "language_use_score", "topic_development_score"


def term(feature: str, weight: float, **rest: object) -> dict:
    return {"feature": feature, "weight": weight, **rest}


# A term with no mean and deviation takes those of the corpus. docs/scoring.md gives the reasons.
SPEECHRATER = (
    term("amscore", 4, transform="inverse"),
    term("wpsec", 2),
    term("tpsecutt", 2),
    term("wdpchk", 1, transform="log1p"),
    term("lmscore", 1, transform="inverse"),
)
PRACTICE = (
    term("pronunciation", 15, trait=DELIVERY),
    term("fluency", 11, trait=DELIVERY),
    term("prosody", 4, trait=DELIVERY),
    term("phonation_ratio", 20, trait=DELIVERY),
    term("language_use", 22, trait=LANGUAGE),
    term("development", 21, trait=TOPIC),
    # The corpus has no prompts, so these two are placed by judgement. Relevance only ever
    # subtracts, so that giving the prompt raises no score: its small deviation makes it a gate.
    term("key_points", 6, trait=TOPIC, optional=True, mean=0.5, deviation=0.25),
    term(
        "relevance",
        1,
        trait=TOPIC,
        optional=True,
        transform="log",
        mean=log(0.9),
        deviation=0.01,
        limits=(log(0.05), log(0.9)),
    ),
)
# The raters' total is this mix of their three ratings.
RATERS_TOTAL = {"pronunciation": 0.8, "fluency": 0.1, "prosody": 0.1}
POINTS_FOR_THE_WHOLE_TEXT = 8.0
# On top of what the ratings lose. The most, in whole points, that costs no agreement with raters.
POINTS_FOR_MISREADING_IT = 2.0


def class_scores(corpus: Corpus) -> np.ndarray:
    return np.array([CLASS_SCORES[label] for label in corpus.labels("fluency_class")])


def fit_spontaneous(
    name: str, design: tuple[dict, ...], corpus: Corpus, intervals: Intervals | None
) -> Model:
    columns = corpus.columns(tuple(each["feature"] for each in design))
    terms = [
        Term(**(each if "mean" in each else each | _moments(each, columns))) for each in design
    ]
    predictor = Linear(terms=terms, intercept=0, absent="reweigh")
    sums, targets = scores_of(predictor, columns), class_scores(corpus)
    # The sum is regressed on the class, and the line turned round. The usual direction would pull
    # every score towards the middle, and no speaker would reach the ends of the scale.
    slope = 1 / np.polyfit(targets, sums, 1)[0]
    return Model(
        name=name,
        fitted_on=f"{len(targets)} recordings of conversation in three classes of fluency "
        "(Avalinguo Audio Set). Its intervals are simulated from the error in Xi et al. 2008.",
        recognizer=corpus.samples[0].analysis.recognizer,
        feature_version=FEATURE_VERSION,
        scale=(1, 4),
        scripted=False,
        judge=predictor.rescaled(slope, targets.mean() - slope * sums.mean()),
        intervals=intervals,
    )


def _moments(spec: dict, columns: dict[str, np.ndarray]) -> dict[str, float]:
    values = TRANSFORMS[spec.get("transform", "none")](columns[spec["feature"]])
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
        moments = _moments({"feature": name}, columns)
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
