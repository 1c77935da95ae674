import os
import subprocess
import sys
from pathlib import Path

import fakes
import httpx
import pytest
import serving
from fakes import read_rows, record

import oracy
from oracy.measures.catalogue import OWN

PLUGIN = '''
import functools
import oracy

print("loading")

@functools.cache
def is_long(word):
    return len(word) >= 7

@oracy.feature(unit="share", better="higher")
def long_words(analysis: oracy.Analysis) -> float:
    """Share of words with seven letters or more."""
    print("measuring")
    return sum(is_long(word.text) for word in analysis.spoken) / len(analysis.spoken)
'''


@pytest.fixture(autouse=True)
def _with_nothing_declared(tmp_path, monkeypatch, heard):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", [*sys.path])
    Path("mine.py").write_text(PLUGIN)
    yield
    OWN.get().clear()


@pytest.fixture
def run(cli):
    """A command that knows no feature of the one before, as in a process of its own."""
    return lambda *words: OWN.get().clear() or cli(*words)


def share(words):
    return sum(len(word) >= 7 for word in words.split()) / len(words.split())


def rated(count):
    """Ratings that follow the share of long words, and nothing else."""
    lines = ["audio,speaker,human"]
    for n in range(count):
        record(Path(f"{n}.wav"), fakes.answer(n))
        lines.append(f"{n}.wav,s{n // 2},{min(1 + 12 * share(fakes.answer(n)), 4):.3f}")
    Path("rated.csv").write_text("\n".join(lines))


def python(code):
    Path("study.py").write_text(code)
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
    return subprocess.run(
        [sys.executable, "study.py"], env=environment, capture_output=True, text=True
    )


@pytest.mark.parametrize("count", [1, 3])
def test_a_feature_declared_in_a_script_is_a_column(count):
    for n in range(count):
        record(Path(f"in/{n}.wav"), "we visited several old towns" if n else "")
    record(Path("in/0.wav"), "yesterday it rained")
    done = python(
        "import fakes, oracy.batch.runner as r; r.load_listener = fakes.load_listener\n"
        f"{PLUGIN}\nprint(list(oracy.features('in', jobs=1)['long_words']))"
    )
    assert done.stdout.splitlines()[-1] == str([1 / 3, 0.4, 0.4][:count]), done.stderr


def test_a_plugin_goes_from_features_through_train_to_score_and_serve(run, tmp_path):
    rated(12)
    run("features", "rated.csv", "-o", "f.csv", "--plugin", "mine.py")
    values = [float(row["long_words"]) for row in read_rows(Path("f.csv"))]
    assert values == [share(fakes.answer(n)) for n in range(12)]
    assert (
        "can be used with --plugin"
        in run("train", "f.csv", "--human", "human", "-o", "no.json", "--method", "equal").stderr
    )

    train = ("train", "f.csv", "--human", "human", "--scale", 1, 4, "-o", "m.json")
    assert run(*train, "--features", "long_words", "--plugin", "mine.py").exit_code == 0
    assert "mine" not in Path("m.json").read_text()
    refused = run("score", "rated.csv", "--model", "m.json", "-o", "out")
    assert refused.exit_code == 2 and "long_words" in refused.stderr
    assert "--plugin" in refused.stderr

    run("score", "rated.csv", "--model", "m.json", "-o", "out", "--plugin", "mine.py")
    rows = read_rows(Path("out/responses.csv"))
    for row in rows:
        assert float(row["score"]) == pytest.approx(float(row["human"]), abs=0.01)
    assert "Long words" in Path("out", rows[0]["report"]).read_text(encoding="utf-8")

    options = ("--model", "m.json", "--plugin", "mine.py")
    with serving.running(tmp_path / "data", *options) as server:
        secret = {"Authorization": f"Bearer {server.secret}"}
        sent = {"audio": ("a.wav", serving.wav(5))}
        reply = httpx.post(f"{server.address}/api/score", files=sent, headers=secret, timeout=60)
    assert reply.json()["score"] == pytest.approx(float(rows[5]["human"]), abs=0.01)


@pytest.mark.parametrize(("count", "is_used"), [(12, False), (104, True)])
def test_calibrate_weights_a_plugin_where_the_data_allows_and_says_if_not(run, count, is_used):
    rated(count)
    base = {"feature": "word_length", "mean": 4, "deviation": 1, "weight": 1}
    judge = {"kind": "linear", "intercept": 2, "terms": [base]}
    oracy.Model(name="base", fitted_on="nothing", scale=(1, 4), judge=judge).save("base.json")
    done = run(
        "calibrate", "rated.csv", "--model", "base.json", "-o", "m.json", "--plugin", "mine.py"
    )
    assert ("long_words" in oracy.Model.load("m.json").features) == is_used
    assert ("long_words has no weight" in done.stderr) != is_used


def test_a_cluster_needs_no_copy_of_the_plugin(heard):
    from distributed import LocalCluster

    rated(3)
    oracy.load_plugin("mine.py")
    Path("mine.py").unlink()

    @oracy.feature
    def prompt_length(analysis, task):
        return len(task.prompt)

    settings = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "scheduler_port": 0}
    with LocalCluster(n_workers=1, scheduler_kwargs={"dashboard": False}, **settings) as cluster:
        table = oracy.features("rated.csv", prompt="Why?", scheduler=cluster.scheduler_address)
    assert list(table["long_words"]) == [share(fakes.answer(n)) for n in range(3)]
    assert list(table["prompt_length"]) == [4] * 3


def test_what_a_plugin_prints_stays_out_of_the_table():
    rated(3)
    for files in (["0.wav"], ["0.wav", "1.wav", "2.wav"]):
        done = python(
            "import fakes, oracy.batch.runner as r; r.load_listener = fakes.load_listener\n"
            f"from oracy.cli import app; app(['features', *{files}, '--plugin', 'mine.py'])"
        )
        lines = done.stdout.splitlines()
        assert len(lines) == len(files) + 1 and lines[0].endswith(",long_words,reason,voice")


def test_each_plugin_has_its_own_neighbours_as_they_are_now():
    def value(name, number):
        record(Path(name, "helper.py"), f"K = {number}")
        code = f"import oracy, helper\n@oracy.feature\ndef {name}(analysis): return helper.K"
        oracy.load_plugin(record(Path(name, "plugin.py"), code))

    value("one", 1)
    value("two", 2)
    value("one", 3000)
    row = oracy.features(record(Path("a.wav"))).iloc[0]
    assert (row["one"], row["two"]) == (3000, 2)


def test_an_imported_modules_feature_goes_with_the_settings_that_it_has_now():
    record(Path("a.wav"))
    Path("module.py").write_text("import oracy\nN = 7\n@oracy.feature\ndef n(analysis): return N")
    done = python(
        "import fakes, oracy.batch.runner as r; r.load_listener = fakes.load_listener\n"
        "import oracy, module; module.N = 5; print(oracy.features('a.wav')['n'][0])"
    )
    assert done.stdout == "5.0\n", done.stderr


def test_a_feature_that_could_work_for_no_response_stops_the_call(run):
    Path("bad.py").write_text("import oracy\n@oracy.feature\ndef bad(a): open('absent.txt')")
    done = run("features", record(Path("a.wav")), "-o", "f.csv", "--plugin", "bad.py")
    assert done.exit_code == 2 and "bad cannot work: FileNotFoundError" in done.stderr


def test_the_list_has_it(run):
    listed = run("features", "--list", "--plugin", "mine.py").stdout
    assert "long_words  (own, share, higher is better)" in listed


@pytest.mark.parametrize(
    ("body", "fault"),
    [("1 / 0", "ZeroDivisionError"), ("'many'", "TypeError"), ("float('inf')", "infinity")],
)
def test_a_feature_that_fails_names_itself_and_gives_no_value(run, body, fault):
    Path("bad.py").write_text(f"import oracy\n@oracy.feature\ndef bad(analysis):\n return {body}")
    done = run("features", record(Path("a.wav")), "-o", "f.csv", "--plugin", "bad.py")
    (row,) = read_rows(Path("f.csv"))
    assert (done.exit_code, row["status"], row["bad"]) == (1, "unreadable", "")
    assert row["reason"].startswith("a.wav: Your feature bad failed") and fault in row["reason"]


def test_it_is_not_called_without_what_it_needs():
    @oracy.feature(needs="speech")
    def start(analysis):
        return analysis.spoken[0].start / analysis.duration

    Path("m.csv").write_text("id,transcript\na,hello there\n")
    row = oracy.features("m.csv").iloc[0]
    assert row["numwds"] == 2 and row.isna()["start"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (None, "no such plug-in"),
        ("def forgotten(analysis): ...", "declares no feature"),
        ("\nimport absent_module", "ModuleNotFoundError: No module named 'absent_module' (line 2)"),
        ("def (", "SyntaxError"),
        ("import oracy\n@oracy.feature\ndef Wpsec(a): ...", "there is a column wpsec"),
        ("import oracy\n@oracy.feature\ndef status(a): ...", "there is a column status"),
        (PLUGIN, "long_words is declared in"),
        ("import oracy\n" + "@oracy.feature\ndef rate(a): ...\n" * 2, "line 2 and in"),
        ("import oracy\n@oracy.feature\ndef rate(a, prompt): ...", "must take (analysis)"),
    ],
)
def test_a_plugin_that_cannot_be_used_is_a_wrong_call(run, heard, content, message):
    if content:
        Path("other.py").write_text(content)
    done = run("features", record(Path("a.wav")), "--plugin", "mine.py", "--plugin", "other.py")
    assert (done.exit_code, heard()) == (2, []) and message in done.stderr


def test_a_waiting_answer_whose_model_needs_an_absent_plugin_waits_and_is_not_lost(tmp_path):
    term = {"feature": "long_words", "mean": 0, "deviation": 1, "weight": 1}
    judge = {"kind": "linear", "intercept": 2, "terms": [term]}
    oracy.Model(name="m", fitted_on="nothing", scale=(1, 4), judge=judge).save("m.json")
    data, sent = tmp_path / "data", {"audio": ("a.wav", serving.wav(5))}
    options = ("--model", "m.json", "--plugin", "mine.py")
    with serving.running(data, *options, listener="stuck") as server:
        secret = {"Authorization": f"Bearer {server.secret}"}
        httpx.post(f"{server.address}/teacher/upload", files=sent, headers=secret)
    with serving.running(data) as server:
        serving.wait_for(lambda: "--plugin" in server.log.read_text())
        serving.wait_for(lambda: httpx.get(f"{server.address}/health").status_code == 503)
    with serving.running(data, "--plugin", "mine.py") as server:
        address = f"{server.address}/teacher/export/responses.csv"
        serving.wait_for(lambda: ",scored," in httpx.get(address, headers=secret).text)
