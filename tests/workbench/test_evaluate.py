import json

import fakes
import numpy as np
import pandas as pd
import pytest
from score_tables import rated_table, saved

from oracy.core.errors import UsageError
from oracy.evaluation.assessment import TABLES
from oracy.workbench.evaluation import evaluate


def run(cli, folder, table, *options):
    path = saved(table, folder)
    result = cli(
        "evaluate", path, "--machine", "truth", "--human", "human", *options, "-o", folder / "out"
    )
    assert result.exit_code == 0, result.stderr
    text = (folder / "out/metrics.json").read_text()
    assert "NaN" not in text
    return json.loads(text), (folder / "out/report.html").read_text("utf-8")


def test_the_command_writes_metrics_tables_and_a_report_that_opens_with_the_verdict(cli, tmp_path):
    table = rated_table().rename(columns={"speaker": "test"})
    table["L1"] = np.tile(["<script>alert(1)</script>", "=$中文$"], 200)
    table["prompt"] = np.tile(list("abcd"), 100)
    table.loc[::2, "human2"] = np.nan
    table.loc[[0, 1], "truth"] = table.loc[2, "human"] = np.nan
    options = ["--human", "human2", "--group", "l1", "--outside", "a", "--features", "b"]
    metrics, page = run(cli, tmp_path, table, *options)

    assert (metrics["n"], metrics["human_human"]["n"]) == (397, 199)
    assert metrics["pearson"] == pytest.approx(table["truth"].corr(table["human"]))
    assert metrics["prmse"] == pytest.approx(1, abs=0.05)
    assert metrics["left_out"] == {"no rating in human": 1, "no score in truth": 2}
    assert metrics["totals"]["n"] == 99
    assert set(metrics["tables"]) <= {f"{name}.csv" for name in TABLES}
    assert "no score in truth (rows 2, 3)" in page
    assert "<h1>Accepted</h1>" in page
    assert "<script" not in page and "&lt;script&gt;" in page and 'src="http' not in page
    assert set(pd.read_csv(tmp_path / "out/groups.csv")["group"]) >= {"'=$中文$"}
    assert len(pd.read_csv(tmp_path / "out/standards.csv")) == 10
    assert len(pd.read_csv(tmp_path / "out/prompts.csv")) == 4

    (tmp_path / "out/mine.csv").write_text("kept")
    metrics, _ = run(cli, tmp_path, table)
    assert "prmse" not in metrics
    assert {path.name for path in tmp_path.glob("out/*.csv")} == {*metrics["tables"], "mine.csv"}


@pytest.mark.parametrize(
    ("change", "outcome"),
    [
        ({"truth": 3.1}, "not accepted"),
        ({"human": 3}, "inconclusive"),
        ({"human": 3, "truth": 3, "human2": 3}, "inconclusive"),
    ],
)
@pytest.mark.filterwarnings("error::RuntimeWarning")
def test_a_constant_column_is_said_plainly(cli, tmp_path, change, outcome):
    table = rated_table(80).assign(group=list("ab") * 40, **change)
    metrics, page = run(cli, tmp_path, table, "--human", "human2", "--group", "group")
    assert (metrics["pearson"], metrics["verdict"]["outcome"]) == (None, outcome)
    assert "the same" in page


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("rows", [1, 2, 12])
def test_a_few_rows_give_figures_but_no_verdict(cli, tmp_path, rows):
    metrics, _ = run(cli, tmp_path, rated_table(rows), "--human", "human2", "--group", "speaker")
    assert (metrics["n"], metrics["verdict"]["outcome"]) == (rows, "inconclusive")


def test_an_empty_second_rater_is_noted():
    metrics = evaluate(rated_table(60).assign(human2=np.nan), "truth", ["human", "human2"]).metrics
    assert "prmse" not in metrics
    assert "second rating" in metrics["notes"][0]


@pytest.mark.parametrize(
    ("column", "value", "message"),
    [
        ("human", "three", 'row 7: "three" in column human is not a number'),
        ("truth", "?", 'row 7: "?" in column truth is not a number'),
        ("human2", "9", 'row 7: "9" in column human2 is outside the scale of 1 to 6'),
        ("id", "0001", 'row 7: "0001" in column id is also in row 3'),
    ],
)
def test_a_bad_cell_is_named_and_nothing_is_written(cli, tmp_path, column, value, message):
    table = rated_table(20).astype(str)
    table.loc[5, column] = value
    options = ["--machine", "truth", "--human", "human", "--human", "human2", "--scale", 1, 6]
    result = cli("evaluate", saved(table, tmp_path), *options, "-o", tmp_path / "out")
    assert result.exit_code == 2 and message in result.stderr
    assert not (tmp_path / "out").exists()


def test_the_scale_trims_machine_scores_as_rsmtool_does():
    table = pd.DataFrame({"m": [-3, 2, 9], "h": [1, 2, 4]})
    evaluation = evaluate(table, "m", "h", scale=(1, 4))
    assert evaluation.scores.machine.tolist() == pytest.approx([0.5002, 2, 4.4998])
    assert evaluation.metrics["exact"] == 100


def test_groups_that_differ_only_in_case_are_one():
    table = rated_table(40).assign(sex=["f", "F ", "m", ""] * 10)
    groups = evaluate(table, "truth", "human", group="sex").tables["groups"]
    assert groups[["group", "n"]].to_numpy().tolist() == [["f", 20], ["m", 10]]


def test_a_long_scale_is_shown_in_bands():
    table = rated_table().eval("human = (truth + junk / 3) * 15 // 1").eval("truth = truth * 15")
    evaluation = evaluate(table, "truth", "human")
    assert evaluation.metrics["band"] == 10
    assert evaluation.tables["levels"]["n"].sum() == 400


def test_no_output_replaces_the_input(tmp_path):
    path = saved(rated_table(20), tmp_path, "agreement.csv")
    before = path.read_bytes()
    with pytest.raises(UsageError, match="is an input"):
        evaluate(path, "truth", "human", output=tmp_path)
    assert path.read_bytes() == before


def test_the_feature_report_describes_each_feature(cli, tmp_path):
    table = rated_table().eval("twin = 2 * a").assign(flat=1, empty=np.nan)
    options = ["--features", "a,twin,junk,flat,empty", "--length", "b"]
    assert cli("feature-report", saved(table, tmp_path), *options, "-o", tmp_path).exit_code == 0
    found = pd.read_csv(tmp_path / "distributions.csv", index_col=0)
    assert found.loc["a", "r_human"] == pytest.approx(table["a"].corr(table["human"]))
    assert found.loc["a", "partial_r"] > found.loc["a", "r_human"]
    assert pd.read_csv(tmp_path / "twins.csv").iloc[:, :2].to_numpy().tolist() == [["a", "twin"]]
    assert (tmp_path / "report.html").read_text("utf-8").count("Histogram and Q-Q plot of") == 3


def test_word_errors_are_pooled_over_the_rows_with_a_reference(cli, tmp_path):
    table = pd.DataFrame(
        {"Reference": ["we call it bear", "yes", ""], "asr": ["we call it", "", "x"]}
    )
    result = cli("wer", saved(table, tmp_path), "--recognized", "asr", "-o", tmp_path / "out.csv")
    assert "Word error rate 40.00%, word accuracy 80.00%" in result.stdout
    assert "Left out 1" in result.stderr
    assert pd.read_csv(tmp_path / "out.csv")["wer"].tolist() == [25, 100]


def test_word_errors_are_of_the_recogniser_even_where_a_transcript_is_given(cli, heard, tmp_path):
    fakes.record(tmp_path / "a.wav", "we call it beer")
    manifest = pd.DataFrame({"audio": ["a.wav", "lost.wav"], "transcript": "we call it bear"})
    result = cli("wer", saved(manifest, tmp_path), "--reference", "transcript")
    assert "Word error rate 25.00%" in result.stdout
    assert result.exit_code == 1 and "lost.wav" in result.stderr
