"""An evaluation as one self-contained page."""

from oracy.evaluation.acceptance import thresholds, verdict
from oracy.evaluation.assessment import Evaluation
from oracy.evaluation.subsets import FEWEST_FOR_A_PROMPT
from oracy.reports import pages, plots

# Each statistic's name, and its decimals.
STATISTICS = {
    "n": ("Pairs of scores", 0),
    "pearson": ("Correlation (r)", 3),
    "qwk_rounded": ("Quadratic kappa, rounded scores", 3),
    "qwk": ("Quadratic kappa, unrounded", 3),
    "kappa_linear": ("Linear kappa", 3),
    "kappa": ("Plain kappa", 3),
    "exact": ("Exact agreement, %", 1),
    "adjacent": ("Within one level, %", 1),
    "rmse": ("Root mean squared error", 3),
    "r2": ("R²", 3),
    "smd": ("Standardised mean difference (SMD)", 3),
    "sd_ratio": ("Ratio of deviations, human to machine", 3),
    "prmse": ("PRMSE: R² for the true score", 3),
    "pearson_disattenuated": ("Correlation, corrected for rater error", 3),
    "human_mean": ("Rater's mean", 2),
    "machine_mean": ("Machine's mean", 2),
    "human_sd": ("Rater's deviation", 2),
    "machine_sd": ("Machine's deviation", 2),
}
_TONES = {
    verdict.ACCEPTED: "good",
    verdict.REJECTED: "bad",
    verdict.INCONCLUSIVE: "warn",
    thresholds.Result.PASS: "good",
    thresholds.Result.FAIL: "bad",
    thresholds.Result.UNCHECKED: "plain",
}


def render_evaluation(evaluation: Evaluation) -> str:
    scores, tables = evaluation.scores, evaluation.tables
    groupings = tables["groups"].groupby("column", sort=False) if "groups" in tables else ()
    pictures = {
        "scatter": plots.scatter(scores.human, scores.machine, scores.step),
        "distributions": plots.distributions(tables["levels"]),
        "errors": plots.error_by_level(tables["levels"]),
        "groups": {name: plots.group_differences(groups) for name, groups in groupings},
    }
    return pages.render(
        "evaluation.html",
        metrics=evaluation.metrics,
        verdict=evaluation.verdict,
        checks=evaluation.checks,
        tables={name: table.to_dict("records") for name, table in tables.items()},
        pictures=pictures,
        statistics=STATISTICS,
        tones=_TONES,
        small_group=thresholds.SMALL_GROUP,
        fewest_for_a_prompt=FEWEST_FOR_A_PROMPT,
        most_points=plots.MOST_POINTS,
    )
