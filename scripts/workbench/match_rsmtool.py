"""Hold our figures against those that RSMTool computes from the same tables.

python -m scripts.workbench.match_rsmtool DATA
"""

import argparse
import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from oracy.evaluation.confusion import confusion_matrix
from oracy.workbench.evaluation import evaluate
from oracy.workbench.training import train

TOLERANCE = 1e-6
Pairs = Iterator[tuple[str, float, float]]

# RSMTool's name for each of our statistics.
NAMES = {
    "N": "n",
    "corr": "pearson",
    "wtkappa": "qwk",
    "kappa": "kappa",
    "exact_agr": "exact",
    "adj_agr": "adjacent",
    "SMD": "smd",
    "DSM": "dsm",
    "RMSE": "rmse",
    "R2": "r2",
    "h_mean": "human_mean",
    "h_sd": "human_sd",
    "sys_mean": "machine_mean",
    "sys_sd": "machine_sd",
    "h1_mean": "human_mean",
    "h1_sd": "human_sd",
    "h2_mean": "machine_mean",
    "h2_sd": "machine_sd",
    "Variance of errors": "error_variance",
    "True score var": "true_score_variance",
    "MSE true": "true_score_mse",
    "PRMSE true": "prmse",
    "corr_HM": "pearson",
    "corr_disattenuated": "pearson_disattenuated",
}
# RSMTool's own are of unrounded scores on the other rows, where they mean nothing.
ONLY_ROUNDED = {"exact_agr", "adj_agr"}


def comparisons(folder: Path) -> Pairs:
    """The table, RSMTool's figure and ours."""

    def expected(name: str) -> pd.DataFrame:
        return pd.read_csv(folder / "expected" / f"{name}.csv", index_col=0)

    def against(table: str, theirs: pd.Series, ours: dict, *, rounded: bool = True) -> Pairs:
        for name, value in theirs.items():
            if name in NAMES and (rounded or name not in ONLY_ROUNDED):
                yield table, value, ours[NAMES[name]]

    scores = pd.read_csv(folder / "predictions.csv")
    scores["rounded"] = scores["score"].clip(1, 6).round()
    runs = {
        row: evaluate(scores, machine, ["h1", "h2"], scale=scale, group="L1")
        for row, machine, scale in (
            ("scale", "score", None),
            ("scale_trim", "score", (1, 6)),
            ("scale_trim_round", "rounded", (1, 6)),
        )
    }
    for row, run in runs.items():
        rounded = row.endswith("round")
        for table in ("eval", "true_score_eval", "disattenuated_correlations"):
            theirs = expected(f"predictions_{table}").loc[row]
            yield from against(table, theirs, run.metrics, rounded=rounded)
        ours = run.metrics["degradation"] | {
            "smd": run.metrics["smd"] - run.metrics["human_human"]["smd"]
        }
        theirs = expected("predictions_degradation").loc[row]
        yield from against("degradation", theirs, ours, rounded=rounded)

    trimmed = runs["scale_trim"]
    theirs = expected("predictions_eval").loc["scale_trim_round"]
    ours = trimmed.metrics | {"qwk": trimmed.metrics["qwk_rounded"]}
    yield from against("eval", theirs[["exact_agr", "adj_agr", "kappa", "wtkappa"]], ours)
    theirs = expected("predictions_consistency").iloc[0]
    yield from against("consistency", theirs, trimmed.metrics["human_human"])

    for name, theirs in expected("predictions_eval_by_L1").drop("All data").iterrows():
        for heading, value in theirs.items():
            statistic, _, row = heading.partition(".")
            groups = runs[row or "scale_trim"].tables["groups"].set_index("group")
            yield "eval_by_L1", value, groups.loc[name, NAMES[statistic]]

    fairness = trimmed.tables["fairness"].set_index("analysis")
    for analysis, theirs in expected("predictions_fairness_metrics_by_L1").iloc[:, :3].items():
        yield "fairness_metrics_by_L1", theirs["R2"], fairness.loc[analysis.lower(), "r2"]
        yield "fairness_metrics_by_L1", theirs["sig"], fairness.loc[analysis.lower(), "p"]

    matrix = confusion_matrix(trimmed.scores.human, trimmed.scores.machine).to_numpy()
    for pair in zip(expected("predictions_confMatrix").to_numpy().flat, matrix.flat, strict=True):
        yield "confMatrix", *pair

    features = [f"FEATURE{number}" for number in range(1, 9)]
    training = train(folder / "features-train.csv", "score", features=features, as_given=True)
    predictor = training.model.judge
    ours = {"Intercept": predictor.intercept} | {
        t.feature: predictor.slope * t.weight for t in predictor.terms
    }
    theirs = expected("features-train_nnls_coefficients")["coefficient"]
    for name, value in ours.items():
        yield "nnls_coefficients", theirs.get(name, 0.0), value

    four = evaluate(folder / "four-raters.csv", "system", ["h1", "h2", "h3", "h4"]).metrics
    yield "four-raters", 0.5409673, four["prmse"]
    yield "four-raters", 0.509375, four["error_variance"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the data folder, which holds ratings/")
    gaps: dict[str, list[float]] = {}
    for table, theirs, ours in comparisons(parser.parse_args().data / "ratings"):
        gaps.setdefault(table, []).append(abs(theirs - ours))
    print("| Table | Figures | Largest difference |\n| --- | --- | --- |")
    for table, own in gaps.items():
        print(f"| {table} | {len(own)} | {np.max(own):.0e} |")
    if not all(np.max(own) <= TOLERANCE for own in gaps.values()):
        sys.exit(f"Some figures differ by more than {TOLERANCE}.")
    print(f"\nAll {sum(map(len, gaps.values()))} figures agree to {TOLERANCE}.")


if __name__ == "__main__":
    main()
