import pytest
from serving import SILENT, wav

from oracy.scoring.model import Model


def test_a_response_gets_the_engines_own_result_and_nothing_is_kept(site, tmp_path):
    (tmp_path / "answer.wav").write_bytes(wav())
    prompt = "Describe a place that you like."
    expected = site.services.engine.score(tmp_path / "answer.wav", prompt)
    files = {"audio": ("answer.wav", wav())}
    found = site.api().post("/api/score", files=files, data={"prompt": prompt}).json()
    assert expected.status == "scored"
    for name in ("id", "status", "score", "low", "high", "model", "traits"):
        assert found[name] == getattr(expected, name)
    assert [word["text"] for word in found["words"]] == [w.text for w in expected.analysis.words]
    assert not site.answers()
    assert not list((site.services.settings.data / "incoming").iterdir())


def test_a_text_makes_the_task_scripted(site):
    fields = {"text": "We call it a bear."}
    found = site.api().post("/api/score", files={"audio": wav()}, data=fields).json()
    assert (found["model"], found["scale"]) == ("read-aloud", [0, 10])


def test_all_voices_are_a_list_and_a_voice_that_is_none_is_refused(site):
    def ask(voice):
        return site.api().post("/api/score", files={"audio": wav()}, data={"voice": voice})

    assert ask("all").json() == [ask("").json()]
    assert (ask("two").status_code, ask("two").json()["code"]) == (422, "invalid")


def test_an_anomalous_response_is_a_result(site):
    found = site.api().post("/api/score", files={"audio": wav(SILENT)}).json()
    assert (found["status"], found["reason"], found["score"]) == ("anomalous", "silence", None)


def test_a_test_is_matched_by_number_and_keeps_an_unreadable_file_as_a_row(site):
    files = [("audio", ("task2.mp3", b"")), ("audio", ("task1.wav", wav()))]
    found = site.api().post("/api/score-test", files=files, data={"form": "short"}).json()
    assert found["status"] == "incomplete"
    assert [each["status"] for each in found["responses"]] == ["scored", "unreadable"]
    assert found["responses"][1]["reason"].startswith("task2.mp3: the file is empty")


@pytest.mark.parametrize(
    ("path", "parts", "code", "words"),
    [
        ("score", {"data": {"prompt": "?"}}, "invalid", "audio"),
        ("score", {"files": {"audio": ("a.json", b"{}")}}, "unreadable", "a.json: this is not"),
        ("score-test", {"files": {"audio": wav()}, "data": {"form": "x"}}, "invalid", "short"),
        (
            "score-test",
            {"files": {"audio": ("a.wav", wav())}, "data": {"form": "short"}},
            "invalid",
            "a.wav has no task number",
        ),
        ("nothing", {}, "not-found", "nothing"),
        ("forms", {}, "wrong-method", "method"),
    ],
)
def test_errors_have_a_code_and_a_message(site, path, parts, code, words):
    problem = site.api().post(f"/api/{path}", **parts).json()
    assert problem["code"] == code
    assert words in problem["message"]
    assert "incoming" not in problem["message"]


def test_a_files_name_cannot_place_it_outside_the_data_folder(site, tmp_path):
    for name, id in (("../../../x.wav", "x"), ("C:\\a\\é.wav", "é"), ("é" * 300, "é" * 300)):
        assert site.api().post("/api/score", files={"audio": (name, wav())}).json()["id"] == id
    assert not list(tmp_path.rglob("*.audio"))


def test_a_model_on_another_scale_serves_the_api_without_the_forms_that_it_does_not_suit(serve):
    site = serve(model=Model.load("practice").model_copy(update={"scale": (0.0, 5.0)}), forms=())
    assert site.api().get("/api/forms").json() == []
    assert site.api().post("/api/score", files={"audio": wav()}).json()["scale"] == [0, 5]
    assert "offers no test" in site.client.get("/").text


def test_the_api_describes_itself(site):
    assert site.client.get("/health").json()["status"] == "ok"
    route = site.client.get("/openapi.json").json()["paths"]["/api/score"]["post"]
    assert route["security"]
    for status in ("401", "413", "422", "429"):
        assert (
            "Problem" in route["responses"][status]["content"]["application/json"]["schema"]["$ref"]
        )
    assert "/api/score-test" in site.client.get("/docs").text
    assert site.api().get("/api/forms").json()[0]["name"] == "short"
