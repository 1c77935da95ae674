"""The ten standards of Wood, Yao, Haisfield and Lottridge (2021), and what a table says of each."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

YES, PARTLY, NO = "yes", "in part", "no"


def checklist(
    metrics: Mapping[str, Any], tables: Mapping[str, pd.DataFrame], model_described: bool
) -> pd.DataFrame:
    raters = "human_human" in metrics
    totals = "totals" in metrics
    rows = [
        (
            "Accuracy meets absolute and relative thresholds",
            *(
                (YES, "See the thresholds.")
                if raters
                else (PARTLY, "The relative thresholds need a second rater: --human twice.")
            ),
        ),
        (
            "The engine and its construct are described openly",
            *(
                (PARTLY, "The model is set out here. Describe how the ratings were collected.")
                if model_described
                else (NO, "Publish the model's features and weights, and how it was trained.")
            ),
        ),
        (
            "Scores are fair to every population",
            *(
                (YES, "See fairness, for the groups that were named.")
                if "groups" in tables
                else (NO, "Name a column of groups, such as first language: --group.")
            ),
        ),
        (
            "Scores relate to other measures as they should",
            *(
                (YES, "See the outside measures.")
                if "outside" in tables
                else (NO, "Name related and unrelated measures: --outside.")
            ),
        ),
        (
            "The use suits the stakes and the task",
            PARTLY,
            "The ways to use the machine are simulated. The stakes are yours to weigh.",
        ),
        ("Live scoring is monitored, openly", NO, "This needs scores over time: oracy monitor."),
        (
            "The training data is of good quality",
            PARTLY,
            "See the rows left out and the use of each level"
            + (", and the raters' agreement." if raters else ". Rate some responses twice."),
        ),
        (
            "The effect on reported scores is documented",
            *(
                (YES, "See the test totals and the decisions at cut scores.")
                if totals
                else (PARTLY, "See the decisions at cut scores. Totals need a column of tests.")
            ),
        ),
        (
            "Alerts for cheating or disturbing content reach people",
            NO,
            "This is a procedure: say who reads the alert and duplicate advisories.",
        ),
        ("There is a policy for recalibration", NO, "This is a policy: say when, and who decides."),
    ]
    table = pd.DataFrame(rows, columns=["standard", "evidence", "note"])
    table.insert(0, "number", range(1, len(rows) + 1))
    return table
