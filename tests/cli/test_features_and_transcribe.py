import json
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest
from fakes import read_rows, record

import oracy
from oracy.measures.catalogue import CATALOGUE, FEATURE_VERSION


@pytest.fixture(autouse=True)
def _in_a_folder_of_its_own(tmp_path, monkeypatch, heard):
    monkeypatch.chdir(tmp_path)


def test_the_table_filters_nothing_out_and_leaves_absent_features_empty(cli):
    record(Path("a.wav"), "one two three four five six")
    Path("m.csv").write_text("id,audio,fluency\n01,a.wav,high\n02,lost.wav,low\n")
    result = cli("features", "m.csv", "-o", "f.csv")
    brief, lost = read_rows(Path("f.csv"))
    assert result.exit_code == 1
    assert list(brief) == [
        "id",
        "status",
        "audio",
        "manifest_fluency",
        *CATALOGUE,
        "reason",
        "voice",
    ]
    assert (brief["id"], brief["status"], brief["reason"]) == ("01", "anomalous", "too-brief")
    assert (brief["numwds"], brief["numsil"], brief["relevance"]) == ("6.0", "1.0", "")
    assert (lost["status"], lost["manifest_fluency"], lost["numwds"]) == ("unreadable", "low", "")


def test_the_thresholds_are_options_and_are_written_beside_the_table(cli):
    record(Path("a.wav"), "one two three four five six")
    cli(
        "features", "a.wav", "-o", "f.parquet", "--pause", 0.1, "--chunk", 0.45, "--long-pause", 0.3
    )
    table, about = pd.read_parquet("f.parquet"), json.loads(Path("f.parquet.json").read_text())
    assert table.loc[0, ["numsil", "wdpchk", "longpmn"]].tolist() == [1, 6, 0.4]
    assert about["thresholds"] == {"pause": 0.1, "chunk": 0.45, "long_pause": 0.3}
    assert (about["feature_version"], about["recognizer"]) == (FEATURE_VERSION, "whisper-base")

    frame = oracy.features("a.wav", thresholds=oracy.Thresholds(0.1, 0.45, 0.3))
    pd.testing.assert_frame_equal(frame, table)
    assert frame.attrs == about


def test_a_transcript_is_aligned_and_without_audio_gives_the_features_of_words(heard):
    record(Path("a.wav"), "I sink")
    Path("m.csv").write_text("id,audio,transcript\na,a.wav,I um think so\nb,,I um think so\n")
    frame = oracy.features("m.csv")
    assert frame["numwds"].tolist() == [3, 3]
    assert frame["wpsec"].isna().tolist() == [False, True]
    assert heard() == ["a"]


def test_with_no_file_the_table_is_printed_and_nothing_is_left(cli):
    record(Path("a.wav"))
    assert cli("features", "a.wav").stdout.startswith("id,status,numwds,")
    assert list(Path().iterdir()) == [Path("a.wav")]


def test_the_list_names_every_feature(cli):
    lines = cli("features", "--list").stdout.splitlines()
    assert [line.split()[0] for line in lines[::2]] == list(CATALOGUE)


def test_saved_analyses_give_the_same_features_and_scores_with_nothing_heard(cli, heard):
    record(Path("in/ana/1.wav"))
    record(Path("in/ben/1.wav"))
    cli("transcribe", "in", "-o", "saved")
    assert heard() == ["ana/1", "ben/1"]
    from_saved = oracy.features("saved")
    cli("score", "saved", "-o", "one")
    assert heard() == []
    pd.testing.assert_frame_equal(from_saved, oracy.features("in"), check_exact=True)
    cli("score", "in", "-o", "two")
    one, two = (pd.read_csv(f"{out}/responses.csv").drop(columns="audio") for out in ("one", "two"))
    pd.testing.assert_frame_equal(one, two, check_exact=True)


@pytest.mark.parametrize(
    ("format", "name", "part"),
    [
        ("json", "a.json", '{"text": "um", "kind": "filler", "start": 0.8'),
        ("ctm", "a.ctm", "a 1 0.800 0.300 um 0.900\n"),
        ("TextGrid", "a.TextGrid", 'text = "um"'),
        ("txt", "a.txt", "i um think\n"),
        ("speechrater", "a.speechrater", "CTM a_0 1 0.800 0.300 um 0.900\n"),
    ],
)
def test_transcribe_writes_each_format(cli, format, name, part):
    record(Path("a.wav"), "I um think")
    assert cli("transcribe", "a.wav", "-o", "out", "--format", format).exit_code == 0
    assert part in Path("out", name).read_text()


@pytest.mark.parametrize("name", ["a.json", "a.TextGrid"])
def test_transcribing_again_keeps_a_correction(cli, name):
    record(Path("a.wav"), "I sink")
    command = ("transcribe", "a.wav", "-o", "out", "--format", name[2:])
    cli(*command)
    path = Path("out", name)
    corrected = path.read_text().replace('"sink"', '"think"')
    path.write_text(corrected)
    assert "has been changed since oracy wrote it" in cli(*command).stderr
    assert cli("transcribe", path, *command[2:]).exit_code == 2
    assert path.read_text() == corrected
    cli("transcribe", "out", "-o", "again", "--format", "txt")
    assert Path("again/a.txt").read_text() == "i think\n"


def test_importing_and_asking_for_help_load_nothing_heavy():
    code = (
        "import sys, oracy.cli\n"
        "oracy.cli.app(['score', '--help'], standalone_mode=False)\n"
        "print({'numpy', 'pandas', 'jinja2', 'onnxruntime', 'av'} & set(sys.modules))"
    )
    printed = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout
    assert printed.splitlines()[-1] == "set()"
