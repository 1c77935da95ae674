"""Other code pages and locales, and a cache that another account made."""

import csv
import io
import os
import shutil
import stat
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from oracy.core import hub, runtime
from oracy.core.errors import SetupError
from oracy.core.graph import Graph

ANSWER = Path(__file__).parents[1] / "released" / "0.1.0" / "answer.json"
CP1252 = {"PYTHONIOENCODING": "cp1252"}
ASCII = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
posix = pytest.mark.skipif(os.name != "posix", reason="Windows has no such locale or modes.")


def python(settings, *words, cwd=None):
    words = [sys.executable, *words]
    done = subprocess.run(words, env=os.environ | settings, cwd=cwd, capture_output=True)
    assert done.returncode == 0, done.stderr.decode(errors="replace")
    return done.stdout.decode()


@pytest.mark.parametrize("settings", [CP1252, ASCII], ids=["cp1252", "ascii"])
def test_what_is_printed_to_a_file_is_utf_8(settings, cli, tmp_path):
    listed = python(settings, "-m", "oracy", "features", "--list")
    assert listed == cli("features", "--list").stdout and not listed.isascii()
    shutil.copy(ANSWER, tmp_path / "Zoë 李.json")
    table = python(settings, "-m", "oracy", "features", "Zoë 李.json", cwd=tmp_path)
    assert [row["id"] for row in csv.DictReader(io.StringIO(table))] == ["Zoë 李"]


def test_a_name_in_a_manifest_finds_its_file_and_names_its_report_in_an_ascii_locale(tmp_path):
    shutil.copy(ANSWER, tmp_path / "Zoë.json")
    (tmp_path / "class.csv").write_text("id,audio\nZoë,Zoë.json\n", "utf-8")
    python(ASCII, "-m", "oracy", "score", "class.csv", "-o", "out", cwd=tmp_path)
    assert "Zoë" in (tmp_path / "out" / "reports" / "Zoë.html").read_text("utf-8")


def write_network(folder):
    graph = Graph(quantized=False)
    graph.save(folder / "a.onnx", {"y": graph.op("Add", graph.input("x"), np.ones(500, "f4"))})


@posix
def test_paths_need_not_be_utf_8(tmp_path):
    """In this locale no library can take the paths as UTF-8, as under Windows' code pages."""
    import gruut_lang_en

    (tmp_path / "José").mkdir()
    (tmp_path / "José" / "gruut_lang_en").symlink_to(gruut_lang_en.get_lang_dir())
    for weights in hub.cache_folder().glob("*-*/"):
        (tmp_path / "José" / weights.name).symlink_to(weights)
    code = (
        "import os, sys; sys.path.insert(0, os.environ['ORACY_CACHE']); import oracy;"
        "print(oracy.Engine().score(sys.argv[1], prompt='Describe a place.').status);"
        "from oracy.language.lexicon.pronouncing import pronunciations;"
        "print(*pronunciations('blorfing')[0])"
    )
    settings = ASCII | {"ORACY_CACHE": str(tmp_path / "José")}
    status, phones = python(settings, "-c", code, ANSWER.with_suffix(".opus")).splitlines()
    assert (status, phones[:3]) == ("scored", "B L")


@posix
def test_converted_weights_can_be_read_by_whoever_can_read_other_files(tmp_path):
    write_network(tmp_path)
    (tmp_path / "other").touch()
    assert len({stat.S_IMODE(path.stat().st_mode) for path in tmp_path.iterdir()}) == 1
    assert (tmp_path / "a.weights").stat().st_size == 2000
    (y,) = runtime.session(tmp_path / "a.onnx", 1).run(None, {"x": np.ones(500, "f4")})
    assert y.tolist() == [2] * 500


def test_weights_that_are_closed_to_this_account_are_not_called_damaged(tmp_path, monkeypatch):
    write_network(tmp_path)
    # No mode keeps out root, as whom tests may run.
    (tmp_path / "a.weights").write_bytes(b"")
    monkeypatch.setattr(os, "access", lambda path, _: path.suffix != ".weights")
    with pytest.raises(SetupError, match=r"a\.weights: this account may not read it.*chmod"):
        runtime.session(tmp_path / "a.onnx", 1)
