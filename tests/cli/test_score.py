import errno
import shutil
from pathlib import Path

import fakes
import pytest
import serving
from fakes import contents, read_rows, record

import oracy


@pytest.fixture(autouse=True)
def _in_a_folder_of_its_own(tmp_path, monkeypatch, heard):
    monkeypatch.chdir(tmp_path)


def responses(out="out"):
    return {row["id"]: row for row in read_rows(Path(out, "responses.csv"))}


def test_one_recording_gets_the_librarys_score_a_row_and_a_report(cli):
    record(Path("answer.wav"))
    result = cli("score", "answer.wav", "-o", "out", "--prompt", "Describe a place that you like.")
    row = responses()["answer"]
    expected = oracy.Engine(listener=fakes.Listener()).score("answer.wav", prompt=row["prompt"])
    assert result.exit_code == 0
    assert list(row)[:10] == [
        *("id", "audio", "test", "task", "status"),
        *("reason", "advisories", "score", "model", "scale"),
    ]
    assert (row["status"], float(row["score"])) == ("scored", expected.score)
    assert {trait: float(row[trait]) for trait in expected.traits} == expected.traits
    assert row["words"] == expected.analysis.recognized
    assert f"{expected.score:.2f}" in result.stdout
    assert Path("out", row["report"]).is_file()
    assert row["report"] in Path("out/index.html").read_text(encoding="utf-8")
    assert read_rows(Path("out/tests.csv")) == []


def test_each_file_that_fails_costs_its_own_row_alone(cli):
    for name, words in {"a": None, "bug": "bug", "crash": "crash", "empty": "", "z": "hi"}.items():
        record(Path(f"in/{name}.wav"), words)
    result = cli("score", "in", "lost.wav", "-o", "out", "--jobs", 1)
    rows = responses()
    assert result.exit_code == 1
    assert {id: row["status"] for id, row in rows.items()} == {"a": "scored", "z": "anomalous"} | (
        dict.fromkeys(("bug", "crash", "empty", "lost"), "unreadable")
    )
    assert rows["empty"]["reason"] == "in/empty.wav: the file is empty."
    assert "crashed" in rows["crash"]["reason"] and "no such file" in rows["lost"]["reason"]
    assert all(row["reason"] in result.stderr for row in rows.values() if row["id"] != "z")


def test_a_form_totals_each_folder_and_skipping_a_task_does_not_pay(cli):
    for test in ("whole", "skipped", "damaged", "retake"):
        for task in range(1, 5):
            record(Path(f"in/{test}/{task}.wav"), fakes.answer(task))
    for name in ("skipped/2", "retake/1", "retake/4"):
        Path(f"in/{name}.wav").unlink()
    record(Path("in/damaged/2.wav"), "")
    Path("form.toml").write_text("version = 1\n" + '[[tasks]]\nprompt = "Speak."\n' * 4)
    result = cli("score", "in", "-o", "out", "--form", "form.toml")
    tests = {row["test"]: row for row in read_rows(Path("out/tests.csv"))}
    assert {test: row["status"] for test, row in tests.items()} == {
        "damaged": "incomplete",
        "retake": "retake",
        "skipped": "incomplete",
        "whole": "scored",
    }
    scores = [float(responses()[f"whole/{task}"]["score"]) for task in range(1, 5)]
    others = sum(scores) - scores[1]
    assert float(tests["whole"]["raw"]) == pytest.approx(sum(scores))
    assert float(tests["skipped"]["raw"]) == pytest.approx(others)
    assert float(tests["damaged"]["raw"]) == pytest.approx(others * 4 / 3)
    assert "Test skipped is 1: skipped/1, 2 missing, 3: skipped/3" in result.stderr
    assert responses()["whole/3"]["report"] == "reports/whole.html"
    assert "duplicate" in responses()["whole/3"]["advisories"]

    engine = oracy.Engine(listener=fakes.Listener())
    total = engine.score_test(sorted(Path("in/skipped").iterdir(), reverse=True), "form.toml")
    assert total.raw == float(tests["skipped"]["raw"])


def test_a_row_whose_file_was_never_handed_in_counts_nothing(cli):
    record(Path("a.wav"))
    Path("m.csv").write_text("audio,test\na.wav,t\nb.wav,t\n")
    assert cli("score", "m.csv", "-o", "out").exit_code == 1
    (test,) = read_rows(Path("out/tests.csv"))
    assert test["status"] == "incomplete"
    assert float(test["raw"]) == pytest.approx(float(responses()["a"]["score"]))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (("--form", "four-task"), "in/intro.wav has no task number"),
        (("--form", "nine-task"), "no such form"),
        (("--model", "best"), "no such model"),
        (("--jobs", "0"), "1 or more"),
    ],
)
def test_a_wrong_call_hears_and_writes_nothing(cli, heard, options, message):
    record(Path("in/intro.wav"))
    result = cli("score", "in", "-o", "out", *options)
    assert (result.exit_code, heard(), Path("out").exists()) == (2, [], False)
    assert message in result.stderr


def test_a_manifests_columns_are_carried_and_never_overwritten(cli):
    record(Path("a.wav"))
    Path("m.csv").write_text("id;audio;L1;score;note\n../../007;a.wav;NA;3,5;=1+1\n")
    cli("score", "m.csv", "-o", "out")
    row = responses()["../../007"]
    assert (row["L1"], row["manifest_score"], row["note"]) == ("NA", "3,5", "'=1+1")
    assert 1 <= float(row["score"]) <= 4
    assert [path.parent for path in Path().rglob("*007.html")] == [Path("out/reports")]


def test_the_output_never_replaces_an_input(cli):
    record(Path("a.wav"))
    Path("responses.csv").write_text("audio\na.wav\n")
    result = cli("score", "responses.csv", "-o", ".")
    assert result.exit_code == 2 and "is an input" in result.stderr
    assert Path("responses.csv").read_text() == "audio\na.wav\n"


def test_only_what_changed_is_heard_again(cli, heard):
    def run(*options):
        assert cli("score", "in", "-o", "in/out", *options).exit_code == 0
        return heard()

    record(Path("in/a.wav"))
    assert run() == ["a"]
    first = contents(Path("in/out"))
    assert (run(), contents(Path("in/out"))) == ([], first)
    record(Path("in/b.wav"))
    assert run() == ["b"]
    assert run("--model", "speechrater", "--prompt", "Why?") == []
    assert responses("in/out")["a"]["model"] == "speechrater"
    record(Path("in/a.wav"), fakes.answer(99))
    assert run() == ["a"]
    assert run("--text", "Read this.") == ["a", "b"]
    assert run("--recognizer", "whisper:small") == ["a", "b"]
    for entry in Path("in/out/.oracy").rglob("*.gz"):
        entry.write_bytes(entry.read_bytes()[:50])
    assert run() == ["a", "b"]
    assert run("--no-cache") == ["a", "b"]


def test_voices_and_reports_of_an_earlier_run_do_not_stay(cli, samples, monkeypatch):
    monkeypatch.setattr("oracy.batch.runner.load_listener", serving.load_listener)
    for name in "ab":
        shutil.copy(samples / "anomalous" / "too-brief.opus", f"{name}.opus")

    def reports(*arguments):
        cli("score", *arguments, "-o", "out")
        return {name: b"data:audio" in page for name, page in contents(Path("out/reports")).items()}

    record(Path("out/reports/mine.html"), "A teacher's own page")
    assert reports("a.opus", "b.opus") == {"a.html": True, "b.html": True, "mine.html": False}
    assert reports("typo.opus") == {"a.html": True, "b.html": True, "mine.html": False}
    assert reports("a.opus", "--no-audio") == {"a.html": False, "mine.html": False}
    assert reports("a.opus", "--no-reports") == {"mine.html": False}


def test_a_saved_analysis_never_brings_another_voice_into_its_report(cli, samples):
    record(Path("1.wav"))
    cli("transcribe", "1.wav", "-o", "saved")
    shutil.copy(samples / "anomalous" / "too-brief.opus", "1.wav")
    assert cli("score", "saved", "-o", "out").exit_code == 0
    assert b"data:audio" not in Path("out/reports/1.html").read_bytes()


def test_a_full_disk_ends_in_one_message_and_leaves_the_old_files(cli, monkeypatch):
    record(Path("a.wav"))
    cli("score", "a.wav", "-o", "out")
    before = contents(Path("out"))

    def write_half(path, text, **_):
        path.write_bytes(text[:10].encode())
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(Path, "write_text", write_half)
    result = cli("score", "a.wav", "-o", "out", "--model", "speechrater")
    assert result.exit_code == 1
    assert result.stderr.endswith("cannot be written (No space left on device).\n")
    assert contents(Path("out")) == before
