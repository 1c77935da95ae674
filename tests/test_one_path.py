"""The same cases through the library, a batch, the teacher's upload and the HTTP API."""

import csv
import io
import json
from dataclasses import dataclass
from pathlib import Path

import pytest
import serving
from fakes import read_rows
from fastapi.testclient import TestClient
from serving import BUG, SILENT, wav

import oracy
from oracy.web.app import create_app
from oracy.web.services import Services
from oracy.web.settings import Settings

pytestmark = pytest.mark.filterwarnings("ignore:The model")
TEXT = "We call it a bear, and it lives in the woods."


@dataclass
class Outcome:
    responses: list
    """(status, model, score, whether it is a duplicate) for each task that has a file."""
    total: tuple | None = None


def outcome(responses, test=None):
    def number(value):
        return None if value in (None, "") else round(float(value), 6)

    return Outcome(
        [
            (
                each["status"],
                each["model"],
                number(each["score"]),
                "duplicate" in each["advisories"],
            )
            for each in responses
            if each
        ],
        test and (test["status"], number(test["raw"])),
    )


def library(files, cli, model, form, text):
    engine = oracy.Engine(model, listener=serving.Listener())
    if not form:
        return outcome([vars(engine.score(files[0], text=text))])
    test = engine.score_test(files, form)
    return outcome([each and vars(each) for each in test.responses], vars(test))


def batch(files, cli, model, form, text):
    options = {"--model": model, "--form": form, "--text": text}
    words = [word for pair in options.items() if pair[1] for word in pair]
    result = cli("score", *files, "-o", "out", "--jobs", 1, *words)
    if result.exit_code == 2:
        raise oracy.UsageError(result.stderr)
    rows = sorted(read_rows(Path("out/responses.csv")), key=lambda row: row["task"])
    return outcome(rows, *read_rows(Path("out/tests.csv")))


def served(model, form):
    settings = Settings(Path("data").absolute(), forms=(form,) if form else (), workers=1)
    services = Services(settings, oracy.Engine(model, listener=serving.Listener()))
    secret = {"Authorization": f"Bearer {services.access.secret}"}
    return TestClient(create_app(services), "http://127.0.0.1", headers=secret)


def post(client, address, files, form, text):
    fields = {"form": Path(form).stem} if form else {"text": text or ""}
    parts = [("audio", (file.name, file.read_bytes())) for file in files]
    reply = client.post(address, files=parts, data={"learner": "Ana", **fields})
    if reply.status_code == 422:
        raise oracy.UsageError(reply.text)
    return reply.raise_for_status()


def upload(files, cli, model, form, text):
    with served(model, form) as client:
        post(client, "/teacher/upload", files, form, text)
        serving.wait_for(lambda: not client.get("/health").json()["queue"])
        responses, tests = (
            csv.DictReader(io.StringIO(client.get(f"/teacher/export/{name}.csv").text))
            for name in ("responses", "tests")
        )
        return outcome(responses, *tests)


def api(files, cli, model, form, text):
    with served(model, form) as client:
        reply = post(client, "/api/score-test" if form else "/api/score", files, form, text).json()
    return outcome(reply["responses"], reply) if form else outcome([reply])


@pytest.fixture(params=[library, batch, upload, api])
def send(request, cli, tmp_path, monkeypatch):
    """`send({"task1": code}, form=...)` scores recordings of `serving.wav`."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("oracy.batch.runner.load_listener", serving.load_listener)
    Path("ana").mkdir()
    Path("four.toml").write_text("version = 1\n" + '[[tasks]]\nprompt = "Speak."\n' * 4)

    def send(codes, model=None, form=None, text=None):
        files = [Path("ana", f"{name}.wav") for name in codes]
        for file, code in zip(files, codes.values(), strict=True):
            file.write_bytes(wav(code))
        return request.param(files, cli, model, form, text)

    return send


def alone(code, model=None, text=None):
    """What the model gives this recording, by no path at all."""
    from oracy.scoring.scorer import score_response

    Path("alone.wav").write_bytes(wav(code))
    analysis = serving.Listener().listen(Path("alone.wav"), id="", text=text)
    task = oracy.Task(text=text) if text else oracy.Task("Speak.", speaking_seconds=45)
    result = score_response(analysis, task, model and oracy.Model.load(model))
    return ("scored", result.model, round(result.score, 6), False)


def model_file(name, feature, **fields):
    term = {"feature": feature, "mean": 7, "deviation": 1, "weight": 1}
    content = {"format": "oracy-model", "version": 1, "name": name, "fitted_on": "nothing"}
    content |= {"scale": [1, 4], "judge": {"kind": "linear", "intercept": 2, "terms": [term]}}
    Path(f"{name}.json").write_text(json.dumps(content | fields))
    return f"{name}.json"


def test_files_go_to_their_tasks_and_a_missing_one_counts_nothing(send):
    found = send({"task4": 4, "task1": 11, "task2": 2}, form="four.toml")
    assert found.responses == [alone(11), alone(2), alone(4)]
    assert found.total == ("incomplete", pytest.approx(sum(each[2] for each in found.responses)))


def test_a_response_that_oracy_fails_on_is_unreadable_and_estimated(send):
    found = send({"1": 11, "2": BUG, "3": 2, "4": 4}, form="four.toml")
    assert found.responses == [alone(11), ("unreadable", "", None, False), alone(2), alone(4)]
    earned = sum(each[2] or 0 for each in found.responses)
    assert found.total == ("incomplete", pytest.approx(earned * 4 / 3))


@pytest.mark.parametrize(
    "names", [("task4", "task2", "task2 copy", "task1"), ("4", "2", "2 copy", "1")]
)
def test_names_that_claim_one_task_twice_are_refused(send, names):
    with pytest.raises(oracy.UsageError, match="would both be task 2"):
        send(dict(zip(names, (1, 2, 3, 4), strict=True)), form="four.toml")


def test_one_recording_for_two_tasks_marks_both_and_two_silences_mark_neither(send):
    found = send({"1": 11, "2": SILENT, "3": 11, "4": SILENT}, form="four.toml")
    assert [each[3] for each in found.responses] == [True, False, True, False]


@pytest.mark.parametrize("scripted", [False, True])
@pytest.mark.parametrize("text", [None, TEXT], ids=["spontaneous", "read"])
def test_a_model_applies_only_to_its_own_kind_of_task(send, scripted, text):
    model = model_file("school", "pronunciation", scripted=scripted)
    ((status, name, score, _),) = send({"a": 2}, model=model, text=text).responses
    if scripted == bool(text):
        assert (status, name, score) == ("scored", "school", 3.0)
    else:
        assert (status, name) == ("scored", "read-aloud" if text else "practice")


def test_a_model_with_an_unknown_feature_is_refused_at_the_start(send):
    with pytest.raises(oracy.UsageError, match=r"odd needs features .* does not measure: charm"):
        send({"a": 1}, model=model_file("odd", "charm"))
    assert not Path("out").exists() and not Path("data").exists()
