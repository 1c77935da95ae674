"""A whole evaluation: every analysis that the scores allow."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any

import pandas as pd
from scipy import special

from oracy.evaluation import confusion, fairness, subsets, validity
from oracy.evaluation.acceptance.standards import checklist
from oracy.evaluation.acceptance.thresholds import SOURCES, Check, check_thresholds, overall
from oracy.evaluation.acceptance.verdict import Verdict, reach_verdict
from oracy.evaluation.agreement import agreement
from oracy.evaluation.reliability import reliability
from oracy.evaluation.scores import Labels, Scores
from oracy.evaluation.true_scores import true_scores
from oracy.evaluation.uncertainty import bootstrap
from oracy.evaluation.uses import simulate_uses

# All that an evaluation may have, so that their files can be claimed before a model is fitted.
TABLES = (
    *("agreement", "confusion", "levels", "prompts", "groups", "fairness", "feature_functioning"),
    *("outside", "reliability", "decisions", "uses", "total_decisions", "total_outside"),
    *("thresholds", "standards", "scopes"),
)
_DEGRADED = ("pearson", "qwk", "qwk_rounded", "kappa", "kappa_linear", "exact", "adjacent")


@dataclass(frozen=True)
class Evaluation:
    scores: Scores
    metrics: dict[str, Any]
    """As in `metrics.json`, with NaN for a statistic that is undefined."""
    tables: dict[str, pd.DataFrame]
    checks: list[Check]
    verdict: Verdict


def assess(
    scores: Scores,
    *,
    cuts: Sequence[float] = (),
    total_cuts: Sequence[float] = (),
    about: Mapping[str, Any] | None = None,
) -> Evaluation:
    """`about` says what was evaluated, and joins the metrics."""
    metrics = _metrics(scores) | dict(about or {})
    metrics["speakers"] = None if scores.speakers is None else int(scores.people.max()) + 1
    band = confusion.shown_step(scores)
    matrix = confusion.confusion_matrix(scores.human, scores.machine, band)
    metrics |= {"step": scores.step, "band": band, "symmetry": confusion.symmetry(matrix)}
    tables = {
        "confusion": matrix.reset_index(),
        "levels": confusion.by_level(scores, band),
        "prompts": subsets.by_prompt(scores),
        "groups": _for_each_grouping(fairness.by_group, scores),
        "fairness": _for_each_grouping(fairness.regressions, scores),
        "feature_functioning": _for_each_grouping(fairness.feature_functioning, scores),
        "outside": validity.outside_measures(scores),
        "reliability": reliability(scores),
        "decisions": validity.decisions(scores, cuts),
        "uses": simulate_uses(scores),
    }
    if found := subsets.totals(scores):
        summed, length, others = found
        metrics["totals"] = _metrics(summed) | {"responses": length, "left_out": others}
        tables["total_decisions"] = validity.decisions(summed, total_cuts)
        tables["total_outside"] = validity.outside_measures(summed)
    if covered := validity.coverage(scores):
        metrics["coverage"] = covered
    tables = {name: table for name, table in tables.items() if not table.empty}
    if "groups" in tables:
        decisive = tables["groups"].loc[tables["groups"]["decisive"], "smd"].dropna()
        metrics["group_smd"] = max(decisive, key=abs, default=math.nan)

    checks = check_thresholds(metrics)
    verdict = reach_verdict(metrics, checks, tables)
    metrics["verdict"] = asdict(verdict)
    metrics["sources"] = {s: overall([c for c in checks if s in c.sources]) for s in SOURCES}
    metrics["checks"] = [asdict(check) for check in checks]
    tables["thresholds"] = pd.DataFrame(
        [asdict(check) | {"sources": ", ".join(check.sources)} for check in checks]
    )
    tables["agreement"] = _agreement_table(metrics)
    tables["standards"] = checklist(metrics, tables)
    return Evaluation(scores, metrics, tables, checks, verdict)


def _metrics(scores: Scores) -> dict[str, Any]:
    metrics: dict[str, Any] = agreement(scores.human, scores.machine, scores.step)
    metrics["means_p"] = _paired_p(metrics)
    if scores.second is not None:
        humans = agreement(scores.human, scores.second, scores.step)
        # Neither rater is the standard, so their difference is in pooled deviations.
        humans["smd"] = humans["smd_pooled"]
        metrics |= true_scores(scores.ratings, scores.machine)
        reliable = math.sqrt(humans["pearson"]) if humans["pearson"] > 0 else math.nan
        metrics["pearson_disattenuated"] = metrics["pearson"] / reliable
        metrics["human_human"] = humans
        metrics["degradation"] = {key: metrics[key] - humans[key] for key in _DEGRADED}
    return metrics | {"intervals": bootstrap(scores)}


def _paired_p(metrics: dict[str, Any]) -> float:
    """The two-sided p of the paired t test."""
    n, difference = metrics["n"], abs(metrics["machine_mean"] - metrics["human_mean"])
    variance = metrics["rmse"] ** 2 - difference**2
    if n < 2:
        return math.nan
    if variance < 1e-12:
        return float(difference < 1e-9)
    return float(2 * special.stdtr(n - 1, -difference / math.sqrt(variance / (n - 1))))


def _for_each_grouping(
    analyse: Callable[[Scores, Labels], pd.DataFrame], scores: Scores
) -> pd.DataFrame:
    found = {name: analyse(scores, labels) for name, labels in scores.groups.items()}
    found = {name: table for name, table in found.items() if not table.empty}
    if not found:
        return pd.DataFrame()
    return pd.concat(found, names=["column"]).reset_index(level=0).reset_index(drop=True)


def _agreement_table(metrics: dict[str, Any]) -> pd.DataFrame:
    rows = [
        (
            unit,
            key,
            found[key],
            *found["intervals"].get(key, (math.nan, math.nan)),
            found.get("human_human", {}).get(key, math.nan),
            found.get("degradation", {}).get(key, math.nan),
        )
        for unit, found in (("responses", metrics), ("totals", metrics.get("totals", {})))
        for key in _STATISTICS
        if key in found
    ]
    columns = ["unit", "statistic", "value", "low", "high", "human_human", "degradation"]
    return pd.DataFrame(rows, columns=columns)


_STATISTICS = (
    *("n", "pearson", "qwk_rounded", "qwk", "kappa_linear", "kappa", "exact", "adjacent"),
    *("rmse", "r2", "smd", "sd_ratio", "prmse", "pearson_disattenuated"),
    *("human_mean", "machine_mean", "human_sd", "machine_sd"),
)
