"""The ten standards of Wood, Yao, Haisfield and Lottridge (2021), and what a table says of each."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

YES, PARTLY, NO = "reported", "some", "none"


def checklist(metrics: Mapping[str, Any], tables: Mapping[str, pd.DataFrame]) -> pd.DataFrame:
    raters = "human_human" in metrics
    totals = "totals" in metrics
    rows = [
        (
            "Accuracy against absolute and relative thresholds",
            *(
                (YES, "See the thresholds.")
                if raters
                else (PARTLY, "The relative thresholds need a second rater: --human twice.")
            ),
        ),
        (
            "An open description of the engine",
            *(
                (PARTLY, "The model is set out here. Describe how the ratings were collected.")
                if "model" in metrics
                else (NO, "Publish the model's features and weights, and how it was trained.")
            ),
        ),
        (
            "Fairness to every population",
            *(
                (YES, "See fairness, for the groups that were named.")
                if "groups" in tables
                else (NO, "Name a column of groups, such as first language: --group.")
            ),
        ),
        (
            "Convergent and discriminant validity",
            *(
                (YES, "See the outside measures.")
                if "outside" in tables
                else (NO, "Name related and unrelated measures: --outside.")
            ),
        ),
        (
            "A use that suits the stakes and the task",
            PARTLY,
            "The ways to use the machine are simulated. The stakes are yours to weigh.",
        ),
        ("Open monitoring of live scoring", NO, "This needs scores over time: oracy monitor."),
        (
            "The quality of the training data",
            PARTLY,
            "See the rows left out and the use of each level"
            + (", and the raters' agreement." if raters else ". Rate some responses twice."),
        ),
        (
            "The effect on reported scores",
            *(
                (YES, "See the test totals and the decisions at cut scores.")
                if totals
                else (PARTLY, "See the decisions at cut scores. Totals need a column of tests.")
            ),
        ),
        (
            "Alerts for cheating or disturbing content",
            NO,
            "This is a procedure: say who reads the alert and duplicate advisories.",
        ),
        ("A policy for recalibration", NO, "This is a policy: say when, and who decides."),
    ]
    table = pd.DataFrame(rows, columns=["standard", "evidence", "note"])
    table.insert(0, "number", range(1, len(rows) + 1))
    return table
