import io
import zipfile

import pytest
from fakes import read_rows
from serving import ALERT, load_listener, rate, rows, wav

from oracy.formats.tables import read_table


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
    site.services.store.database.run("UPDATE answers SET score = 1.234")
    site.services.store.database.run(
        "UPDATE results SET result = json_set(result, '$.score', 1.234)"
    )
    assert [teacher.get(path).text for path in ("/teacher/review", "/teacher/review/1")] == before


@pytest.mark.parametrize(("gap", "disputed"), [(0.5, False), (0.51, True), (None, True)])
def test_only_a_gap_past_the_threshold_goes_to_adjudication(serve, gap, disputed):
    site = serve(sample=1, gap=0.5)
    site.upload({"a.wav": wav(1)})
    machine = site.answers()[0].score
    score = "none" if gap is None else machine + (gap if machine < 2.5 else -gap)
    assert "Adjudicate response 1" not in rate(site.teacher(), 1, score).text
    assert ("Adjudicate response 1" in site.teacher("Bo").get("/teacher/review").text) == disputed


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
    assert rate(teacher, 1, 4, "adjudication").status_code == 409
    rate(site.teacher("Bo"), 1, 3, "adjudication")

    assert "scripted-0-to-10.zip" in teacher.get("/teacher/review").text
    archive = teacher.get("/teacher/export/ratings/spontaneous-1-to-4.zip").content
    zipfile.ZipFile(io.BytesIO(archive)).extractall(tmp_path / "set")
    table = read_table(tmp_path / "set" / "manifest.csv")
    assert list(table["final_rating"]) == ["3.0", "2.0"]
    assert list(table["human"]) == list(table["first_rating"]) == ["1.0", "2.0"]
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


def humans(teacher):
    return [
        (r["human"], r["first_rating"]) for r in rows(teacher.get("/teacher/export/responses.csv"))
    ]


def test_a_slip_is_corrected_and_saving_twice_is_no_failure(serve):
    site = serve(sample=1)
    site.upload({"a.wav": wav(1)})
    teacher = site.teacher()
    assert [rate(teacher, 1, score).status_code for score in (1, 1, 3)] == [200] * 3
    assert 'value="3" required checked' in teacher.get("/teacher/review/1").text
    assert humans(teacher) == [("3.0", "3.0")]


def test_a_chosen_response_is_rated_blind_and_calibrates(site):
    site.upload({"Ana.wav": wav(1), "Ben.wav": wav(2)})
    teacher = site.teacher()
    page = teacher.get("/teacher/review/choose?find=ben").text
    assert "/teacher/review/2" in page and "/teacher/review/1" not in page
    assert f"{site.answers()[1].score:.1f}" not in page.partition("<main")[2]
    assert "Download 1 spontaneous response" in rate(teacher, 2, 3).text
    assert humans(teacher) == [("", ""), ("3.0", "3.0")]


def days_pass(site):
    for table, column in (("scores_shown", "shown"), ("ratings", "rated")):
        earlier = f"strftime('%Y-%m-%dT%H:%M:%S+00:00', {column}, '-2 days')"
        site.services.store.database.run(f"UPDATE {table} SET {column} = {earlier}")


def test_coming_round_to_the_machines_score_does_not_hide_the_disagreement(serve):
    site = serve(sample=1)
    site.upload({"a.wav": wav(1)})
    teacher = site.teacher()
    rate(teacher, 1, 1)
    teacher.get("/teacher/tests/1")
    for score in (3, 4):
        rate(teacher, 1, score)
        assert humans(teacher) == [("1.0", f"{score}.0")]
        assert "agreed with the machine on 0 of 1" in teacher.get("/teacher/monitor").text
        days_pass(site)


@pytest.mark.parametrize("shown", ["", "/report", "/learner"])
def test_a_rating_given_in_sight_of_the_machine_never_calibrates_it(serve, shown):
    site = serve(sample=1, gap=3)
    site.upload({"a.wav": wav(1)})
    teacher = site.teacher()
    teacher.get(f"/teacher/tests/1{shown}")
    rate(teacher, 1, 2)
    days_pass(site)
    rate(teacher, 1, 3)
    assert humans(teacher) == [("", "3.0")]
    assert teacher.get("/teacher/export/ratings/spontaneous-1-to-4.zip").status_code == 404
    assert "no rating to compare with" in teacher.get("/teacher/monitor").text
    rate(site.teacher("Bo"), 1, 4, "second")
    assert humans(teacher) == [("4.0", "3.0")]


def test_the_queue_holds_back_for_a_day_what_this_rater_has_seen_scored(serve):
    site = serve(sample=1)
    site.upload({"a.wav": wav(1), "b.wav": wav(ALERT)})
    teacher = site.teacher()
    for id in (1, 2):
        teacher.get(f"/teacher/tests/{id}")
    page = teacher.get("/teacher/review").text
    assert "Rate response 1" not in page and "Rate response 2" in page
    assert "Rate response 1" in site.teacher("Bo").get("/teacher/review").text
    days_pass(site)
    assert "Rate response 1" in teacher.get("/teacher/review").text


def test_speech_that_runs_into_the_timer_is_not_queued_for_that_alone(site):
    site.upload({"a.wav": wav(1), "b.wav": wav(2)})
    for id, names in ((1, "cut-short"), (2, "cut-short;repetitive")):
        site.services.store.database.run(
            "UPDATE answers SET advisories = ? WHERE id = ?", names, id
        )
    page = site.teacher().get("/teacher/review").text
    assert "Rate response 1" not in page and "Rate response 2" in page


def test_a_wav_with_a_latin_1_tag_is_exported(site):
    plain, tag = wav(1), b"LIST\x10\0\0\0INFOIART\x04\0\0\0Zo\xeb\0"
    body = plain[8:36] + tag + plain[36:]
    site.upload({"a.wav": b"RIFF" + len(body).to_bytes(4, "little") + body})
    teacher = site.teacher()
    rate(teacher, 1, 2)
    archive = teacher.get("/teacher/export/ratings/spontaneous-1-to-4.zip").content
    assert "audio/response-1.wav" in zipfile.ZipFile(io.BytesIO(archive)).namelist()


def test_the_exported_manifest_is_scored_as_it_was_served(site, cli, tmp_path, monkeypatch):
    teacher = site.teacher()
    task = {"words": "Describe the library.", "speaking_seconds": "90"}
    task |= {"passage": "The library is quiet.\r\n\r\nPeople who work there find good books."}
    task |= {"key_points": "- The library is warm, and quiet.\r\nWhales sing; so do birds."}
    teacher.post("/teacher/assignments/new", data={"title": "Library", **task})
    site.upload({"Ana.wav": wav(2)}, "/teacher/assignments/1/upload")
    rate(site.teacher("Bo"), 1, 3)
    archive = teacher.get("/teacher/export/ratings/spontaneous-1-to-4.zip").content
    zipfile.ZipFile(io.BytesIO(archive)).extractall(tmp_path / "set")

    monkeypatch.setattr("oracy.batch.runner.load_listener", load_listener)
    cli("features", tmp_path / "set/manifest.csv", "-o", tmp_path / "f.csv", "--jobs", 1)
    cli("score", tmp_path / "set/manifest.csv", "-o", tmp_path / "out", "--jobs", 1)
    served = site.services.store.result(site.answers()[0])
    [measured], [scored] = read_rows(tmp_path / "f.csv"), read_rows(tmp_path / "out/responses.csv")
    assert 0 < served.features["key_points"] < 1
    cells = {name: float(measured[name]) if measured[name] else None for name in served.features}
    assert cells == pytest.approx(served.features, abs=1e-4)
    assert float(scored["score"]) == pytest.approx(served.score)
