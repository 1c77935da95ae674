"""No result is left over from other inputs, or shifted by other settings."""

import gzip
import json
import shutil
from pathlib import Path

import fakes
import numpy as np
import pandas as pd
import pytest
import soundfile
from fakes import read_rows, record

import oracy
from oracy.core.audio import RATE, read_audio
from oracy.formats import analysis_json
from oracy.formats.transcripts import textgrid

PROMPT = "Explain how a nuclear reactor turns uranium into electricity."


@pytest.fixture(autouse=True)
def _in_a_folder_of_its_own(tmp_path, monkeypatch, heard):
    monkeypatch.chdir(tmp_path)


def rows(name="responses"):
    return read_rows(Path(f"out/{name}.csv"))


def cached_words():
    entries = Path("out/.oracy").rglob("*.gz")
    return sorted(json.loads(gzip.decompress(each.read_bytes()))["recognized"] for each in entries)


def test_a_corrected_textgrid_is_aligned_anew_when_its_recordings_file_changes(cli, heard):
    record(Path("in/a.wav"), "I sink")
    cli("transcribe", "in", "-o", "in", "--format", "textgrid", "--no-cache")
    grid = Path("in/a.TextGrid")
    grid.write_text(grid.read_text().replace("sink", "think"))
    cli("score", "in", "-o", "out")
    heard()
    cli("score", "in", "-o", "out")
    assert heard() == []
    record(Path("in/a.wav"), "another take")
    cli("score", "in", "-o", "out")
    assert heard() == ["a"] and cached_words() == ["i think"]


def test_a_textgrid_does_not_lend_its_words_to_a_second_take_of_the_same_length(engine, samples):
    first, second = (read_audio(samples / "fluent" / f"fluent-{n}.opus")[: 5 * RATE] for n in "12")
    soundfile.write("a.wav", first, RATE)
    analysis = engine.analyze("a.wav")
    Path("a.TextGrid").write_text(textgrid.dumps(analysis))
    soundfile.write("a.wav", first / 3, RATE, "OPUS", format="OGG")
    assert len(engine.analyze("a.TextGrid").tokens) == len(analysis.tokens)
    soundfile.write("a.wav", second, RATE)
    with pytest.raises(oracy.UnreadableError, match="not the recording that it was made from"):
        engine.analyze("a.TextGrid")


def test_the_cache_forgets_replaced_and_deleted_recordings_and_no_others(cli, heard):
    for name in ("replaced", "deleted", "renamed"):
        record(Path(f"in/{name}.wav"), name)
    cli(
        "score",
        "in",
        record(Path("away/a.wav"), "away"),
        record(Path("b.wav"), "other"),
        "-o",
        "out",
    )
    record(Path("in/replaced.wav"), "new")
    Path("in/deleted.wav").unlink()
    Path("in/renamed.wav").rename("in/now.wav")
    shutil.rmtree("away")
    heard()
    cli("score", "in", "-o", "out")
    assert heard() == ["replaced"]
    assert cached_words() == ["away", "new", "other", "renamed"]


def test_edited_times_are_used_when_the_folder_is_given(cli, engine, samples, monkeypatch):
    Path("in").mkdir()
    recording = shutil.copy(samples / "anomalous" / "too-brief.opus", "in/a.opus")
    saved = json.loads(analysis_json.dumps(engine.analyze(recording)))
    saved["words"][-1]["end"] += 0.1
    Path("in/a.json").write_text(json.dumps(saved))
    (length,) = oracy.features("in")["globsegdur"]
    assert length == pytest.approx(saved["words"][-1]["end"] - saved["words"][0]["start"])


@pytest.mark.parametrize("format", ["json", "textgrid"])
def test_a_saved_analysis_keeps_what_was_asked(cli, format):
    record(Path("a.wav"))
    table = pd.DataFrame([{"audio": "a.wav", "prompt": PROMPT, "speaking_seconds": 60}])
    table.assign(key_points="Atoms split.\nSteam turns a turbine.").to_csv("m.csv", index=False)
    cli("score", "m.csv", "-o", "out")
    (expected,) = rows()
    cli("transcribe", "m.csv", "-o", "saved", "--format", format)
    cli("score", "saved", "-o", "out")
    assert {"off-topic", "missing-key-concepts"} <= set(expected["advisories"].split(";"))
    for name in ("status", "score", "advisories", "prompt"):
        assert rows()[0][name] == expected[name]
    engine = oracy.Engine(listener=fakes.Listener())
    saved = next(Path("saved").glob("a.*"))
    assert engine.score(saved).task.key_points == ("Atoms split.", "Steam turns a turbine.")
    assert engine.score(saved, prompt="Why?").task == oracy.Task("Why?", speaking_seconds=60)


def test_the_analysis_of_a_result_keeps_its_prompt_when_it_is_saved():
    engine = oracy.Engine(listener=fakes.Listener())
    result = engine.score(record(Path("a.wav")), prompt=PROMPT)
    assert engine.score(analysis_json.loads(analysis_json.dumps(result.analysis))) == result


@pytest.mark.parametrize("beside", [True, False], ids=["with its json", "copied alone"])
def test_a_model_is_scored_with_the_thresholds_that_it_was_fitted_with(cli, beside):
    lines = ["audio,human"]
    for n in range(12):
        record(Path(f"{n}.wav"), " ".join(fakes.answer(n).split()[: 15 + 2 * n]))
        lines.append(f"{n}.wav,{1 + n // 3}")
    Path("m.csv").write_text("\n".join(lines))
    cli("features", "m.csv", "-o", "f.csv", "--chunk", 0.45)
    cli("features", "m.csv", "-o", "usual.csv")
    if not beside:
        Path("f.csv.json").unlink()
    cli("train", "f.csv", "--features", "wdpchk", "-o", "m.json")
    predicted = cli("predict", "f.csv", "--model", "m.json", "-o", "p.csv")
    cli("score", "m.csv", "--model", "m.json", "-o", "out")
    scores = [float(row["score"]) for row in rows()]
    assert scores == [float(row["predicted"]) for row in read_rows(Path("p.csv"))]
    assert len(set(scores)) > 6 and "Warning" not in predicted.stderr
    refused = cli("predict", "usual.csv", "--model", "m.json", "-o", "q.csv")
    assert refused.exit_code == 2 and "fitted with --pause 0.15 --chunk 0.45" in refused.stderr
    assert oracy.Model.load("m.json").scripted is False


@pytest.mark.parametrize("method", ["nnls", "tree", "ensemble"])
def test_a_model_of_readings_ignores_the_texts_wording_and_charges_for_omissions(cli, method):
    random = np.random.default_rng(0)
    skill, easy = random.normal(size=(2, 200))
    table = pd.DataFrame({"pronunciation": 7 + skill, "mattr": easy, "word_length": easy})
    table = table.assign(numwds=9 + easy, completeness=1.0, human=(6 + skill + easy / 2).round())
    table.assign(human2=table["human"]).to_csv("f.csv", index=False)
    training = oracy.train("f.csv", "human", method, scale=(0, 10))
    assert set(training.model.features) == {"pronunciation", "completeness", "fidelity"}
    assert training.evaluation.metrics["human"] == ["human", "human2"]
    whole, half = (
        training.model.explain({"pronunciation": 8, "completeness": c}) for c in (1, 0.5)
    )
    assert whole.score - half.score == pytest.approx(4)
    assert half.score == pytest.approx(half.baseline + sum(c.points for c in half.contributions))
    misread = training.model.explain({"pronunciation": 8, "completeness": 1, "fidelity": 0.5})
    assert whole.score - misread.score == pytest.approx(1)
    columns = {"pronunciation": np.array([8.0]), "completeness": np.array([0.5])}
    columns["fidelity"] = np.ones(1)
    assert training.model.predict(columns) == pytest.approx([half.score])


def test_a_filter_leaves_the_scale_and_the_level_of_practice():
    types = np.arange(40.0)
    table = pd.DataFrame({"types": types, "bad": (types < 8).astype(int)})
    filtered = oracy.train_filter(table, "bad", features=["types"], output="f.json").model
    files = [record(Path(f"{n}.wav")) for n in range(2)]
    ours, theirs = (
        oracy.Engine(model, listener=fakes.Listener()).score_test(files)
        for model in (None, filtered)
    )
    assert (theirs.scaled, theirs.scale, theirs.cefr) == (ours.scaled, (0, 30), ours.cefr)


@pytest.mark.parametrize(
    ("tests", "short"),
    [
        ({"ana": "123", "ben": "13"}, "ben"),
        ({"ana": "123", "ben": ["Task 1", "task03"]}, "ben"),
        ({"ana": "12", "ben": "13", "cy": "23"}, "ana ben cy"),
        ({"ana": "12", "ben": "34", "cy": "56"}, ""),
    ],
    ids=["one row left out", "spelled otherwise", "each left one out", "drawn from a pool"],
)
def test_leaving_out_a_row_does_not_raise_a_total(cli, tests, short):
    lines = [
        f"{record(Path(test, f'{task}.wav'))},{test},{task}"
        for test in tests
        for task in tests[test]
    ]
    Path("m.csv").write_text("\n".join(["audio,test,task", *lines]))
    cli("score", "m.csv", "-o", "out")
    assert [row["test"] for row in rows("tests") if row["status"] == "incomplete"] == short.split()
    for test in rows("tests"):
        scores = [float(row["score"]) for row in rows() if row["test"] == test["test"]]
        assert float(test["raw"]) == pytest.approx(sum(scores))
