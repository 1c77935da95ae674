import json
import os

import fakes
import numpy as np
import pytest

from oracy.formats.tables import write_table


def batch(folder, level=2.0, saved=0, **columns):
    scores = level + np.random.default_rng(saved).normal(0, 0.3, 60)
    fixed = {"status": "scored", "model": "practice", "scale": "1 to 4"}
    write_table([{"score": each} | fixed | columns for each in scores], folder / "responses.csv")
    os.utime(folder / "responses.csv", (1.7e9 + saved,) * 2)


def test_batches_are_followed_in_the_order_in_which_they_were_scored(cli, tmp_path):
    batch(tmp_path / "in" / "winter", 2.0, saved=1, L1="<i>zh")
    batch(tmp_path / "in" / "spring", 3.0, saved=2, L1="<i>zh")
    result = cli("monitor", tmp_path / "in", "--group", "l1", "-o", tmp_path / "out")
    assert result.exit_code == 0
    assert "practice: RECALIBRATE" in result.stdout
    [model] = json.loads((tmp_path / "out" / "monitor.json").read_text())["models"]
    assert (model["baseline"], model["recent"]) == (["winter"], ["spring"])
    assert model["verdict"] == "recalibrate"
    assert model["score"]["after"] == pytest.approx(3, abs=0.1)
    page = (tmp_path / "out" / "monitor.html").read_text(encoding="utf-8")
    assert "&lt;i&gt;zh" in page
    assert "<i>" not in page
    assert len(fakes.read_rows(tmp_path / "out" / "monitor.csv")) == 4


def test_a_date_column_sets_the_periods_and_since_moves_the_baseline(cli, tmp_path):
    for saved, (date, level) in enumerate(
        [("2026-05-04 09:30", 3), ("2026/4/1", 3), ("2026-01-05", 2)]
    ):
        batch(tmp_path / str(saved), level, saved, date=date)
    assert "RECALIBRATE" in cli("monitor", tmp_path).stdout
    text = cli("monitor", tmp_path, "--since", "2026-02-01", "--period", "month").stdout
    assert "TOO LITTLE DATA" in text and "moved" not in text
    assert text.index("2026-04") < text.index("2026-05")


def test_a_group_or_a_scale_is_one_however_it_was_typed(cli, tmp_path):
    batch(tmp_path / "1", saved=1, L1="Korean")
    batch(tmp_path / "2", saved=2, L1="\uff4borean.", scale="1\xa0to 4")
    cli("monitor", tmp_path, "--group", "L1", "-o", tmp_path / "out")
    written = (tmp_path / "out" / "monitor.json").read_text()
    assert len(json.loads(written)["models"]) == 1
    assert written.count("orean") == written.count('"Korean"') > 0


@pytest.mark.parametrize("name", ["monitor.html", "monitor.json", "monitor.csv"])
def test_only_our_own_unchanged_file_is_replaced(cli, tmp_path, name):
    batch(tmp_path)
    call = ("monitor", tmp_path, "-o", tmp_path / "out")
    assert cli(*call).exit_code == cli(*call).exit_code == 0
    (tmp_path / "out" / name).write_text("My notes")
    assert "would replace it" in cli(*call).stderr
    assert (tmp_path / "out" / name).read_text() == "My notes"


def test_the_output_of_score_is_read_as_it_is(cli, heard, tmp_path):
    for name in "abc":
        fakes.record(tmp_path / "class" / f"{name}.wav")
    (tmp_path / "class" / "empty.wav").touch()
    cli("score", tmp_path / "class", "-o", tmp_path / "out", "--no-reports", "--jobs", 1)
    text = cli("monitor", tmp_path / "out").stdout
    assert "practice: TOO LITTLE DATA" in text
    assert "unreadable: 1 of 4" in text


@pytest.mark.parametrize(
    ("columns", "options", "message"),
    [
        ({"date": "03/04/2026"}, [], 'row 2: "03/04/2026" in column date'),
        ({"human": 7}, [], "outside the model's scale, 1 to 4"),
        ({"human": "three"}, [], 'row 2: "three" in column human'),
        ({}, ["--group", "L1"], "column L1"),
        ({}, ["--period", "year"], "day, week, month"),
    ],
)
def test_a_fault_names_its_cause(cli, tmp_path, columns, options, message):
    batch(tmp_path, **columns)
    result = cli("monitor", tmp_path, *options)
    assert result.exit_code == 2
    assert message in result.stderr


def test_a_folder_with_no_results_is_a_wrong_call(cli, tmp_path):
    assert "holds no responses.csv" in cli("monitor", tmp_path).stderr
    assert not list(tmp_path.iterdir())
