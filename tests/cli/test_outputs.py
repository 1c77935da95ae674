"""A file is replaced only if we wrote it and nobody has changed it since."""

import os
import shutil
from pathlib import Path

import pytest
import serving
from fakes import contents, read_rows, record

RELEASE = Path(__file__).parents[1] / "released" / "0.1.0"
EVALUATE = ("evaluate", "scores.csv", "--machine", "machine", "--human", "human", "-o")
TRAIN = ("train", "scores.csv", "--features", "machine", "-o")
CALLS = [
    (("score", "in", "-o", "out"), "out/responses.csv"),
    (("score", "in", "-o", "out"), "out/index.html"),
    (("score", "in", "-o", "out"), "out/reports/ana.html"),
    (("transcribe", "in", "-o", "out", "--format", "txt"), "out/ana.txt"),
    (("transcribe", "in", "-o", "out", "--format", "ctm"), "out/ana.ctm"),
    (("transcribe", "in", "-o", "out"), "out/ana.json"),
    (("features", "in", "-o", "out/f.csv"), "out/f.csv"),
    ((*EVALUATE, "out"), "out/report.html"),
    ((*EVALUATE, "out"), "out/agreement.csv"),
    ((*TRAIN, "out/m.json"), "out/m.json"),
    (
        ("wer", "scores.csv", "--reference", "human", "--recognized", "machine", "-o", "out/w.csv"),
        "out/w.csv",
    ),
]


@pytest.fixture(autouse=True)
def _in_a_folder_of_its_own(tmp_path, monkeypatch, heard):
    monkeypatch.chdir(tmp_path)
    record(Path("in/ana.wav"))
    shutil.copy(RELEASE / "outputs" / "scores.csv", ".")


def is_refused(cli, heard, *command):
    before, _ = contents(Path("out")), heard()
    result = cli(*command)
    assert (contents(Path("out")), heard()) == (before, [])
    return result.exit_code == 2 and "would replace it" in result.stderr


@pytest.mark.parametrize(("command", "name"), CALLS, ids=[name for _, name in CALLS])
def test_only_our_own_unchanged_file_is_replaced(cli, heard, command, name):
    path = record(Path(name), "ana was absent\n")
    assert is_refused(cli, heard, *command)
    path.unlink()
    assert cli(*command).exit_code == cli(*command).exit_code == 0
    path.write_bytes(path.read_bytes() + b"\n")
    assert is_refused(cli, heard, *command)


def test_calibrate_minds_its_reports_tables_before_it_hears(cli, heard):
    rows = (f"{record(Path(f'in/{n}.wav'), f'take {n}')},{n % 4 + 1}" for n in range(12))
    record(Path("rated.csv"), "\n".join(["audio,human", *rows]))
    record(Path("out/m-evaluation/levels.csv"), "our own levels")
    assert is_refused(cli, heard, "calibrate", "rated.csv", "-o", "out/m.json")


def test_one_learners_transcript_does_not_replace_anothers(cli, heard):
    record(Path("ana/1.wav"))
    record(Path("ben/1.wav"))
    cli("transcribe", "ana", "-o", "out")
    assert is_refused(cli, heard, "transcribe", "ben", "-o", "out")
    Path("ana").rename("moved")
    assert cli("transcribe", "moved", "-o", "out").exit_code == 0
    record(Path("moved/1.wav"), "a second take")
    assert cli("transcribe", "moved", "-o", "out").exit_code == 0
    assert "a second take" in Path("out/1.json").read_text()


def test_a_changed_report_of_an_earlier_run_is_not_removed(cli):
    cli("score", "in", "-o", "out")
    Path("out/reports/ana.html").write_text("With a teacher's notes")
    cli("score", record(Path("ben.wav")), "-o", "out")
    assert Path("out/reports/ana.html").read_text() == "With a teacher's notes"


@pytest.mark.parametrize("inputs", [["typo"], ["in", "typo"], ["gone.csv"], ["empty.wav"]])
@pytest.mark.parametrize("command", [("score", "-o", "out"), ("features", "-o", "out/f.csv")])
def test_inputs_that_are_not_there_do_not_cost_the_last_good_run(cli, command, inputs):
    record(Path("more/ben.wav"))
    record(Path("empty.wav"), "")
    record(Path("gone.csv"), "audio\nunplugged/ana.wav\nunplugged/ben.wav")
    cli(*command, "in", "more")
    before = contents(Path("out"))
    result = cli(*command, *inputs)
    assert result.exit_code == 1 and "Nothing was written" in result.stderr
    assert contents(Path("out")) == before


def test_a_missing_input_that_never_had_a_result_stops_nothing(cli):
    for _ in range(2):
        assert "Nothing was written" not in cli("score", "in", "typo", "-o", "out").stderr
        assert len(read_rows(Path("out/responses.csv"))) == 2


@pytest.fixture
def released():
    shutil.copytree(RELEASE / "outputs", "out")
    for path in Path("out").rglob("*"):
        os.utime(path, (1e9, 1e9))
    return shutil.copy(RELEASE / "reading.opus", ".")


def test_the_output_folders_of_the_release_can_be_used_again(cli, released):
    shutil.copy(RELEASE / "models" / "nnls.json", "out")
    old = Path("out/score/responses.csv").read_bytes()
    record(Path("reading.wav"))
    assert cli("score", "reading.wav", "-o", "out/score").exit_code == 0
    assert [path.name for path in Path("out/score/reports").iterdir()] == ["reading.html"]
    assert Path("out/score/.oracy-written/responses.csv.kept").read_bytes() == old
    assert cli("features", "in", "-o", "out/features.csv").exit_code == 0
    assert cli(*EVALUATE, "out/evaluate").exit_code == 0
    assert cli(*TRAIN, "out/nnls.json").exit_code == 0


def test_a_table_of_the_release_that_was_edited_later_is_kept(cli, heard, released):
    with Path("out/score/responses.csv").open("a") as table:
        table.write("a row of the teacher's")
    assert is_refused(cli, heard, "score", "in", "-o", "out/score")


@pytest.mark.parametrize("format", ["json", "textgrid", "ctm", "txt"])
def test_a_transcript_of_the_release_is_replaced_only_by_its_own_recordings(
    cli, heard, released, monkeypatch, format
):
    monkeypatch.setattr("oracy.batch.runner.load_listener", serving.load_listener)
    options = ("-o", "out/transcribe", "--format", format)
    Path("ben").mkdir()
    shutil.copy(RELEASE / "answer.opus", "ben/reading.opus")
    assert is_refused(cli, heard, "transcribe", "ben", *options)
    assert cli("transcribe", released, *options).exit_code == 0


def test_plain_transcripts_of_the_release_are_still_known_after_other_runs(
    cli, released, monkeypatch
):
    monkeypatch.setattr("oracy.batch.runner.load_listener", serving.load_listener)
    for options in (
        ("score",),
        ("transcribe", "--format", "txt"),
        ("transcribe", "--format", "ctm"),
    ):
        assert Path("out/transcribe/.oracy/v1").is_dir()
        assert cli(*options, released, "-o", "out/transcribe").exit_code == 0
    assert not Path("out/transcribe/.oracy/v1").exists()


@pytest.mark.parametrize(
    ("format", "old", "new"),
    [
        ("json", '"kind": "word", "start": 0.', '"kind": "word", "start": 0.0'),
        ("TextGrid", 'name = "pauses"', 'name = "my notes"'),
        ("txt", "city", "sitty"),
    ],
)
def test_an_edited_transcript_of_the_release_is_kept(cli, heard, released, format, old, new):
    path = Path(f"out/transcribe/reading.{format}")
    path.write_text(path.read_text().replace(old, new, 1))
    assert is_refused(cli, heard, "transcribe", released, "-o", path.parent, "--format", format)
