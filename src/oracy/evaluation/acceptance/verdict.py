"""The sentence that a report opens with, and the cautions that go with it."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import pandas as pd

from oracy.evaluation.acceptance.thresholds import FEWEST_DOUBLE_RATINGS, MIN_QWK, Check, Result

ACCEPTED, REJECTED, INCONCLUSIVE = "accepted", "not accepted", "inconclusive"
# The size of IntelliMetric's validation sets.
FEWEST_RESPONSES = 50


@dataclass(frozen=True)
class Verdict:
    outcome: str
    summary: str
    failures: tuple[str, ...]
    cautions: tuple[str, ...]


def reach_verdict(
    metrics: Mapping[str, Any], checks: list[Check], tables: Mapping[str, pd.DataFrame]
) -> Verdict:
    checks = [check for check in checks if check.decisive]
    failed = [check for check in checks if check.result == Result.FAIL]
    checked = [check for check in checks if check.result != Result.UNCHECKED]
    failures = tuple(f"{c.label}: {c.value:.3f}, and it should be {c.rule}." for c in failed)
    counted = f"{len(checked)} e-rater and ACT thresholds that this data can check"
    if not metrics["human_sd"] > 0:
        outcome = INCONCLUSIVE
        summary = "Every rating is the same, so agreement with the raters cannot be measured."
    elif metrics["n"] < FEWEST_RESPONSES:
        outcome = INCONCLUSIVE
        summary = (
            f"{metrics['n']} responses are too few to accept or reject a model; rate at least "
            f"{FEWEST_RESPONSES}. So far it meets {len(checked) - len(failed)} of the {counted}."
        )
    elif failed:
        outcome, summary = REJECTED, f"The machine's scores miss {len(failed)} of the {counted}."
    else:
        outcome, summary = ACCEPTED, f"The machine's scores meet all {counted}."
    return Verdict(outcome, summary, failures, _cautions(metrics, checks, tables))


def _cautions(
    metrics: Mapping[str, Any], checks: list[Check], tables: Mapping[str, pd.DataFrame]
) -> tuple[str, ...]:
    cautions = []
    if metrics.get("model") and not metrics.get("speakers"):
        cautions.append("No speakers were named. If any gave several responses, this is too good.")
    if not metrics["machine_sd"] > 0:
        cautions.append("The machine gave every response the same score.")
    if close := [check.label.lower() for check in checks if check.close]:
        cautions.append(f"More data could change the result for: {'; '.join(close)}.")
    if "human_human" not in metrics:
        cautions.append("With one rater, the machine was not held against the raters' agreement.")
    elif (pairs := metrics["human_human"]["n"]) < FEWEST_DOUBLE_RATINGS:
        cautions.append(
            f"Only {pairs} responses have two ratings. It takes {FEWEST_DOUBLE_RATINGS} to hold "
            "the machine against the raters' agreement."
        )
    elif metrics["human_human"]["qwk_rounded"] < MIN_QWK:
        kappa = metrics["human_human"]["qwk_rounded"]
        cautions.append(
            f"The raters agree with each other at a quadratic kappa of only {kappa:.2f}, which "
            "limits any machine's agreement with them. PRMSE allows for that."
        )
    if "groups" not in tables:
        cautions.append("Fairness was not checked, since no groups were named.")
    elif len(flagged := tables["groups"][tables["groups"]["flagged"]]):
        for decisive, words in ((True, ""), (False, ", but too small to be sure")):
            rows = flagged[flagged["decisive"] == decisive].head(8).itertuples()
            if names := [f"{row.column} {row.group} ({row.smd:+.2f})" for row in rows]:
                cautions.append(f"Groups past the SMD threshold{words}: {', '.join(names)}.")
    if "prompts" in tables:
        large = tables["prompts"][~tables["prompts"]["small"]]
        if count := large["flagged"].sum():
            cautions.append(f"{count} of the {len(large)} larger prompts miss a threshold alone.")
    return tuple(cautions)
