import csv
import io
import zipfile

import pytest
from serving import ALERT, SILENT, wait_for, wav

from oracy.formats.tables import read_table


def rows(response):
    assert response.content.startswith(b"\xef\xbb\xbf")
    return list(csv.DictReader(io.StringIO(response.content.decode("utf-8-sig"))))


def rate(teacher, id, score, role="first"):
    return teacher.post(f"/teacher/review/{id}", data={"role": role, "score": score})


def test_uploaded_responses_are_scored_one_by_one(site):
    site.upload({"Zoë 李.WAV": wav(1), "quiet.wav": wav(SILENT)}, class_name="7B")
    table = rows(site.teacher().get("/teacher/export/responses.csv"))
    assert [(row["learner"], row["class"], row["status"], row["model"]) for row in table] == [
        ("Zoë 李", "7B", "scored", "practice"),
        ("quiet", "7B", "anomalous", "practice"),
    ]
    assert table[0]["words"]
    link = f"/t/{site.services.store.sitting(1).token}"
    assert "Your score" in site.client.get(link).text


def test_an_uploaded_test_is_matched_by_number_and_a_gap_shifts_nothing(site):
    site.upload({"task2.wav": wav(1)}, form="short", learner="Ana")
    assert [answer.task for answer in site.answers()] == [2]
    [row] = rows(site.teacher().get("/teacher/export/tests.csv"))
    assert (row["learner"], row["status"], row["model"]) == ("Ana", "incomplete", "practice")


@pytest.mark.parametrize(
    ("files", "fields", "message"),
    [
        ({"1.wav": wav(), "notes.txt": b"hello"}, {}, "notes.txt: this is not a recording"),
        ({"1.wav": wav(), "one.wav": wav()}, {"form": "short", "learner": "A"}, "no task number"),
        ({"1.wav": wav()}, {"form": "short"}, "name of the learner"),
    ],
)
def test_a_faulty_upload_names_the_cause_and_stores_nothing(site, files, fields, message):
    response = site.upload(files, **fields)
    assert response.status_code == 422
    assert message in response.text
    assert not site.services.store.sittings()


def test_the_teacher_hears_every_attempt_with_its_words(site):
    learner = site.learner(class_name="7B")
    learner.answer(1, SILENT)
    learner.answer(1, 1)
    teacher = site.teacher()
    assert "1 of 2 answered" in teacher.get("/teacher", params={"find": "7b"}).text
    assert "/teacher/tests/1" not in teacher.get("/teacher", params={"find": "8"}).text
    page = teacher.get("/teacher/tests/1").text
    assert "not counted" in page
    assert "data-start" in page
    sound = teacher.get("/teacher/answers/2/audio", headers={"Range": "bytes=0-9"})
    assert (sound.status_code, len(sound.content)) == (206, 10)
    assert "incomplete" in teacher.post("/teacher/tests/1/finish").text


def test_deleting_a_learner_leaves_no_trace_and_spares_the_others(serve):
    site = serve(sample=1)
    gone = [site.learner("Zebulon Quux"), site.learner("zebulon  quux")]
    other = site.learner("Ben")
    gone[0].answer(1, ALERT)
    gone[1].answer(1, ALERT)
    other.answer(1, 2)
    teacher = site.teacher()
    teacher.get("/teacher/answers/1/audio")
    rate(teacher, 1, 2)

    def on_disk():
        files = (path for path in site.services.settings.data.rglob("*") if path.is_file())
        return b"".join(path.read_bytes() for path in files).lower()

    traces = [b"zebulon", b"kill myself", wav(ALERT).lower(), gone[0].link[3:].lower().encode()]
    assert all(trace in on_disk() for trace in traces)
    assert teacher.get("/teacher/tests/1/delete").text.count(" checked>") == 2
    teacher.post("/teacher/tests/1/delete", data={"test": [1, 2, 3]})
    assert not any(trace in on_disk() for trace in traces)
    assert site.client.get(gone[0].link).status_code == 404
    assert other.states() == ["done", "todo"]


def test_a_learner_deleted_while_being_scored_leaves_no_file(site):
    site.listener.may_listen.clear()
    site.learner().send(1, wav())
    assert site.listener.listening.wait(60)
    site.teacher().post("/teacher/tests/1/delete", data={"test": 1})
    site.listener.may_listen.set()
    wait_for(lambda: not site.services.jobs.waiting)
    assert not list((site.services.settings.data / "recordings").iterdir())
    assert site.client.get("/health").status_code == 200


def test_the_queue_holds_alerts_first_then_advisories_and_the_sample(site):
    for name, code in (("plain", 5), ("first", 1), ("copy", 1), ("alert", ALERT)):
        site.upload({f"{name}.wav": wav(code)})
    teacher = site.teacher()
    assert [each.advisories for each in site.answers()[:3]] == [(), *[("duplicate",)] * 2]
    page = teacher.get("/teacher/review").text
    assert page.index("/teacher/review/4") < page.index("/teacher/review/2")
    assert "/teacher/review/1" not in page
    assert "1 alert." in teacher.get("/teacher").text
    assert "/teacher/review/1" in teacher.post("/teacher/review/draw").text


def test_a_rater_is_shown_the_same_page_whatever_the_machine_scored(serve):
    site = serve(sample=1)
    site.upload({"a.wav": wav(1)})
    teacher = site.teacher()
    before = [teacher.get(path).text for path in ("/teacher/review", "/teacher/review/1")]
    site.services.store._run("UPDATE answers SET score = 1.234")
    site.services.store._run("UPDATE results SET result = json_set(result, '$.score', 1.234)")
    assert [teacher.get(path).text for path in ("/teacher/review", "/teacher/review/1")] == before


@pytest.mark.parametrize(("gap", "disputed"), [(0.5, False), (0.51, True), (None, True)])
def test_only_a_gap_past_the_threshold_goes_to_adjudication(serve, gap, disputed):
    site = serve(sample=1, gap=0.5)
    site.upload({"a.wav": wav(1)})
    machine = site.answers()[0].score
    score = "none" if gap is None else machine + (gap if machine < 2.5 else -gap)
    assert ("Adjudicate response 1" in rate(site.teacher(), 1, score).text) == disputed


def test_a_rating_must_be_on_the_scale_and_replaces_nobody_elses(serve):
    site = serve(sample=1, gap=3)
    site.upload({"a.wav": wav(1)})
    first, second = site.teacher("Ada"), site.teacher("Bo")
    assert [rate(first, 1, bad).status_code for bad in (0, 5, "nan", "x")] == [422] * 4
    assert rate(first, 1, 2).status_code == 200
    assert rate(second, 1, 3).status_code == 409
    assert rate(first, 1, 3, "second").status_code == 409
    assert rate(second, 1, 3, "second").status_code == 200
    assert [each.score for each in site.answers()[0].ratings.values()] == [2, 3]


def test_ratings_export_as_a_manifest_with_its_recordings(serve, tmp_path):
    site = serve(sample=1, gap=0)
    site.upload({"a.wav": wav(1), "b.wav": wav(2)}, learner="Ana", prompt="=Talk about anything")
    site.upload({"c.wav": wav(3)}, text="We call it a bear.")
    teacher = site.teacher()
    for id, score in ((1, 1), (2, 2), (3, 9)):
        rate(teacher, id, score)
    rate(teacher, 1, 3, "adjudication")

    assert "scripted-0-to-10.zip" in teacher.get("/teacher/review").text
    archive = teacher.get("/teacher/export/ratings/spontaneous-1-to-4.zip").content
    zipfile.ZipFile(io.BytesIO(archive)).extractall(tmp_path / "set")
    table = read_table(tmp_path / "set" / "manifest.csv")
    assert list(table["human"]) == ["3.0", "2.0"]
    assert list(table["first_rating"]) == ["1.0", "2.0"]
    assert set(table["speaker"]) == {"speaker-1"}
    assert set(table["prompt"]) == {"=Talk about anything"}
    assert [(tmp_path / "set" / name).read_bytes() for name in table["audio"]] == [wav(1), wav(2)]


def test_the_page_and_the_command_monitor_the_same_data(serve, cli):
    site = serve(sample=1)
    teacher = site.teacher()
    assert "Nothing has been scored yet" in teacher.get("/teacher/monitor").text
    site.upload({f"{code}.wav": wav(code) for code in range(1, 33)}, class_name="7B")
    for answer in site.answers():
        rate(teacher, answer.id, 4 - answer.id % 4)
    assert "Recalibrate this model" in teacher.get("/teacher/monitor").text
    assert "practice: RECALIBRATE" in cli("monitor", "--data", site.services.settings.data).stdout
