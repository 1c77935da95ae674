import re

import pytest
from serving import ALERT, SILENT, rate, rows, wait_for, wav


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


MAC_ZOE = "Zoe\u0308"


@pytest.mark.parametrize(
    ("query", "learners"),
    [
        ("zoe", ["Zoë"]),
        (MAC_ZOE, ["Zoë"]),
        ("O'Brien", ["Pat O’Brien"]),
        ("obrien 7b", ["Pat O’Brien"]),
        ("lukasz", ["Łukasz Li"]),
        ("李", ["李"]),
        ("", ["Zoë", "Pat O’Brien", "Łukasz Li", "李"]),
    ],
)
def test_find_and_its_exports_agree_however_a_name_is_typed(site, query, learners):
    names = (MAC_ZOE, "Pat O’Brien", "Łukasz Li", "李")
    site.upload({f"{name}.wav": wav(n) for n, name in enumerate(names, 1)}, class_name="7B")
    teacher = site.teacher()
    page = teacher.get("/teacher", params={"find": query}).text
    assert page.count('<td class="first">') == len(learners)
    for address in re.findall(r'href="(/teacher/export/[^"]+)"', page):
        assert [row["learner"] for row in rows(teacher.get(address))] == learners


def test_a_single_response_is_a_row_of_the_tests_table_with_its_own_score(site):
    site.upload({"a.wav": wav(1), "b.wav": wav(SILENT)})
    scored, silent = rows(site.teacher().get("/teacher/export/tests.csv"))
    assert (float(scored["scaled"]), scored["scale"]) == (site.answers()[0].score, "1 to 4")
    assert (silent["status"], silent["scaled"]) == ("retake", "")


def test_delete_ticks_every_spelling_of_one_name_and_offers_the_like(site):
    for name in ("Zoë O'Neil", "zoë o’neil", "Zoe O'Neil", "Ben"):
        site.learner(name)
    # As the first release stored the name of a Mac's file.
    site.services.store.rename([2], f"{MAC_ZOE} O’Neil", "")
    page = site.teacher().get("/teacher/tests/1/delete").text
    assert re.findall(r'value="(\d)"( checked)?', page) == [
        ("3", ""),
        ("2", " checked"),
        ("1", " checked"),
    ]


def test_a_corrected_name_is_everywhere_and_the_old_one_nowhere(site):
    learner = site.learner("Anna Quux", class_name="7b")
    learner.answer(1, 1)
    learner.finish()
    site.learner("Anna Quux")
    teacher = site.teacher()
    teacher.post(
        "/teacher/tests/1/rename", data={"learner": " Ana ", "class_name": "7B", "test": 1}
    )
    table = rows(teacher.get("/teacher/export/tests.csv"))
    assert [(row["learner"], row["class"]) for row in table] == [("Ana", "7B"), ("Anna Quux", "")]
    assert "Quux" not in site.client.get(f"{learner.link}/report").text
    assert teacher.post("/teacher/tests/1/rename", data={"test": 1}).status_code == 422


def test_a_missing_recording_is_added_and_the_test_is_totalled_again(site):
    site.upload({"1.wav": wav(1), "2.wav": wav(SILENT)}, form="short", learner="Ana")
    assert site.services.store.sitting(1).total.status == "incomplete"
    assert site.upload({"x.wav": wav(3)}, "/teacher/tests/1/tasks/1/upload").status_code == 422
    assert site.upload({"x.wav": wav(3)}, "/teacher/tests/1/tasks/3/upload").status_code == 422
    site.upload({"late.wav": wav(2)}, "/teacher/tests/1/tasks/2/upload")
    first, _, late = site.answers()
    total = site.services.store.sitting(1).total
    assert (total.status, total.raw) == ("scored", pytest.approx(first.score + late.score))


def test_a_duplicate_names_its_twins_and_lasts_only_as_long_as_one_does(site):
    site.upload({f"{name}.wav": wav(1) for name in ("Ana", "Ben", "Cem")})
    teacher = site.teacher()
    page = teacher.get("/teacher/tests/2").text
    assert "<bdi>Ana</bdi>, Ana.wav" in page and "<bdi>Cem</bdi>, Cem.wav" in page
    table = rows(teacher.get("/teacher/export/responses.csv"))
    assert table[1]["duplicate_of"] == "response-1;response-3"
    for id, left in ((1, ["duplicate"] * 2), (3, [""])):
        teacher.post(f"/teacher/tests/{id}/delete", data={"test": id})
        table = rows(teacher.get("/teacher/export/responses.csv"))
        assert [row["advisories"] for row in table] == left
    assert "Rate response" not in site.teacher("Bo").get("/teacher/review").text


def test_a_page_past_the_last_is_the_last(site):
    site.learner()
    page = site.teacher().get("/teacher?page=9").text
    assert "/teacher/tests/1" in page and "No tests yet" not in page
