"""Calibration's learning curve, and a full evaluation, on the read-aloud corpus.

python -m scripts.workbench.read_aloud DATA FEATURES [--docs docs] [--report DIR]

FEATURES is the corpus's table of features. Each row must come from networks that never heard
its speaker, or every figure is too good.
"""

import argparse
import re
from collections import Counter
from pathlib import Path

import numpy as np
import pandas as pd

from oracy.evaluation.agreement import agreement
from oracy.formats import tables
from oracy.measures.catalogue import CATALOGUE
from oracy.workbench.calibration import calibrate
from oracy.workbench.evaluation import evaluate
from oracy.workbench.prediction import predict

HUMAN, SCALE = "human_total", (0, 10)
SIZES = (15, 30, 60, 100, 300, 1000, 1900)
FOLDS = 5
ADULT_AGE = 18


def load(data: Path, features: Path) -> pd.DataFrame:
    measured = tables.typed(tables.read_table(features))
    kept = ["id", *(name for name in ("status", *CATALOGUE) if name in measured.columns)]
    corpus = tables.typed(tables.read_table(data / "read-aloud/manifest.csv"))
    ratings = tables.typed(tables.read_table(data / "read-aloud/ratings.csv"))
    slots = ratings.pivot(index="id", columns="slot", values="total").add_prefix("rater")
    table = corpus.merge(measured[kept], on="id", validate="1:1").join(slots, on="id")
    return table.assign(age_group=np.where(table["age"] < ADULT_AGE, "children", "adults"))


def markdown(header: list[str], rows: list[list[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in [header, ["---"] * len(header), *rows])


def learning_curve(table: pd.DataFrame, draws: int) -> str:
    """Each fold of speakers is scored by models calibrated on random responses of the others."""
    random = np.random.default_rng(0)
    speakers = random.permutation(table["speaker"].unique().tolist())
    folds = [table["speaker"].isin(speakers[fold::FOLDS]) for fold in range(FOLDS)]
    rows = []
    for size in (each for each in SIZES if each <= min((~fold).sum() for fold in folds)):
        runs, methods = [], Counter()
        for fold in folds * (draws if size <= 100 else 1):
            rated = table[~fold].sample(size, random_state=random)
            model = calibrate(rated, HUMAN, scale=SCALE).model
            methods[model.method] += 1
            new = predict(table[fold], model).dropna(subset="predicted")
            covered = new[HUMAN].between(new["predicted_low"], new["predicted_high"]).mean()
            runs.append(agreement(new[HUMAN], new["predicted"]) | {"covered": 100 * covered})
        found = pd.DataFrame(runs)
        rows.append(
            [
                f"{size:,}",
                methods.most_common(1)[0][0],
                f"{found['pearson'].mean():.3f}",
                f"{found['rmse'].mean():.2f}",
                f"{found['rmse'].max():.2f}",
                f"{found['smd'].abs().mean():.2f}",
                f"{found['covered'].mean():.0f}%",
            ]
        )
    header = ["Rated responses", "Usual method", "r", "RMSE", "Worst RMSE", "Size of SMD"]
    return markdown([*header, "90% intervals cover"], rows)


def evaluation(table: pd.DataFrame, report: Path | None) -> str:
    groups = ["age_group", "gender"]
    training = calibrate(table, HUMAN, scale=SCALE, group=groups, report=report)
    mean = training.evaluation
    scored = table.iloc[training.rated.rows].assign(machine=training.held_out)
    raters = [name for name in table.columns if name.startswith("rater")]
    single = evaluate(scored, "machine", raters, scale=SCALE, group=groups)

    def cell(metrics: dict, key: str, decimals: int) -> str:
        ends = metrics.get("intervals", {}).get(key)
        interval = f" ({ends[0]:.{decimals}f} to {ends[1]:.{decimals}f})" if ends else ""
        return f"{metrics[key]:.{decimals}f}{interval}" if key in metrics else ""

    sides = (mean.metrics, single.metrics, single.metrics["human_human"])
    statistics = (
        ("r", "pearson", 3),
        ("Quadratic kappa, rounded", "qwk_rounded", 3),
        ("Exact agreement, %", "exact", 1),
        ("Within one point, %", "adjacent", 1),
        ("RMSE", "rmse", 2),
        ("SMD", "smd", 2),
        ("Ratio of deviations", "sd_ratio", 2),
        ("PRMSE", "prmse", 3),
    )
    agreement_table = markdown(
        ["", "Machine and the mean of five", "Machine and first rating", "First and second rating"],
        [[label, *(cell(side, key, n) for side in sides)] for label, key, n in statistics],
    )
    group_table = markdown(
        ["Group", "Responses", "r", "RMSE", "SMD against the mean of five"],
        [
            [
                f"{row.column.replace('_', ' ')}: {row.group}",
                f"{row.n:,}",
                f"{row.pearson:.3f}",
                f"{row.rmse:.2f}",
                f"{row.smd:+.2f} ({row.smd_low:+.2f} to {row.smd_high:+.2f})",
            ]
            for row in mean.tables["groups"].itertuples()
        ],
    )
    verdicts = [
        " ".join([f"- Against {side}: **{v.outcome}**.", v.summary, *v.failures])
        for side, v in (("the mean of five", mean.verdict), ("the first rating", single.verdict))
    ]
    summary = (
        f"{mean.metrics['n']:,} of the {len(table):,} responses were scored. {training.notes[0]} "
        f"The 90% intervals cover {mean.metrics['coverage']['covered']:.1f}% of the mean ratings."
    )
    return "\n\n".join([summary, agreement_table, group_table, "\n".join(verdicts)])


def put_in(page: Path, name: str, figures: str) -> None:
    marks = f"<!-- {name} -->", f"<!-- end of {name} -->"
    block = f"{marks[0]}\n{figures}\n{marks[1]}"
    text, count = re.subn("(?s)" + ".*".join(marks), lambda _: block, page.read_text("utf-8"))
    if not count:
        raise SystemExit(f"{page} has no {marks[0]}")
    page.write_text(text, "utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the data folder, which holds read-aloud/")
    parser.add_argument("features", type=Path, help="out-of-fold features, with a column id")
    parser.add_argument("--docs", type=Path, help="update validation.md in this folder too")
    parser.add_argument("--report", type=Path, help="write the full evaluation to this folder")
    parser.add_argument("--draws", type=int, default=4, help="samples a fold, up to 100 responses")
    arguments = parser.parse_args()
    table = load(arguments.data, arguments.features)
    for name, figures in (
        ("learning curve", learning_curve(table, arguments.draws)),
        ("read-aloud evaluation", evaluation(table, arguments.report)),
    ):
        print(f"{name}:\n\n{figures}\n")
        if arguments.docs:
            put_in(arguments.docs / "validation.md", name, figures)


if __name__ == "__main__":
    main()
