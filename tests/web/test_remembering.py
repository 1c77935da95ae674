import re
import time

import pytest
from serving import ALERT, Learner, rate, wav

from oracy.web.classroom.trend import Change, Point, change, trends


def finished(browser, *codes, name="Ana", **fields):
    learner = Learner(browser, name, **fields)
    for task, code in enumerate(codes, 1):
        learner.answer(task, code)
    learner.finish()
    return learner


def code_of(site, id=1):
    return site.services.store.sitting(id).owner


def test_a_remembered_learner_finds_resumes_and_retakes_their_tests(site):
    browser = site.visitor()
    first = finished(browser, 1, 2, remember="yes", class_name="7B")
    second = Learner(browser, "")
    page = browser.get("/").text
    assert f'href="{first.link}/report"' in page and f'href="{second.link}"' in page
    assert "Not finished" in page and "Take it again" in page
    assert site.services.store.sitting(2).person == ("ana", "7b")


def test_by_default_the_next_pupil_sees_nothing_even_with_the_name_or_the_history(site):
    browser = site.visitor()
    ana = finished(browser, 1, 2)
    assert ana.link in browser.get("/me").text
    for path in ("/", "/me"):
        assert "Ana" not in browser.get(path).text
    for name in ("Ben", "Ana"):
        Learner(browser, name)
        page = browser.get("/me").text
        assert ana.link not in page and code_of(site) not in page
        for path in ("", "/report", "/delete"):
            assert browser.get(ana.link + path).status_code == 403
    typed = code_of(site).lower().replace("-", " ")
    assert ana.link in browser.post("/me", data={"personal_code": typed}).text
    assert browser.get(f"{ana.link}/report").status_code == 200


def test_a_report_closes_once_the_next_pupil_opens_the_start_page(site):
    browser = site.visitor()
    report = f"{finished(browser, 1, 2).link}/report"
    assert browser.get(report).status_code == 200
    browser.get("/")
    assert browser.get(report).status_code == 403
    Learner(browser, "Ana")
    assert browser.get(report).status_code == 403
    site.teacher().post("/teacher/tests/1/code", data={"test": [1]})
    assert browser.get(report).status_code == 403
    assert site.visitor().get(report).status_code == 200


def test_opening_the_class_link_again_does_not_shut_a_pupil_out_of_a_test_under_way(site):
    browser = site.visitor()
    ana = Learner(browser)
    ana.answer(1, 1)
    browser.get("/")
    assert browser.get(ana.link).status_code == 200
    report = ana.finish()
    assert "Your score" in report and code_of(site) not in report


def test_a_visit_ends_by_itself_and_signing_out_ends_even_a_remembered_one(site, monkeypatch):
    shared, own = site.visitor(), site.visitor()
    Learner(shared), Learner(own, remember="yes")
    with monkeypatch.context() as later:
        now = time.time()
        later.setattr("time.time", lambda: now + 3700)
        assert ["Ana" in each.get("/me").text for each in (shared, own)] == [False, True]
    assert "Ana" not in own.post("/me/leave").text + own.get("/me").text


def test_a_tests_link_gives_away_neither_the_code_nor_another_test(site):
    browser = site.visitor()
    first = finished(browser, 1, 2)
    second = finished(browser, 3, 4, name="")
    pages = "".join(site.visitor().get(first.link + p).text for p in ("", "/report", "/delete"))
    assert "Your score" in pages
    assert code_of(site) not in pages and second.link not in pages


@pytest.mark.parametrize("code", ["", "-", "Ana", "None"])
def test_no_code_opens_the_tests_that_have_none(site, code):
    site.upload({"Ana.wav": wav()})
    assert site.visitor().post("/me", data={"personal_code": code}).status_code == 403


def test_the_teacher_gives_one_new_code_for_uploads_and_tests_and_the_old_one_ends(site):
    browser = site.visitor()
    Learner(browser, remember="yes")
    site.upload({"Ana.wav": wav()})
    page = site.teacher().post("/teacher/tests/1/code", data={"test": [1, 2]}).text
    assert code_of(site) == code_of(site, 2) and code_of(site) in page
    assert "Ana" not in browser.get("/").text
    assert "Single response" in browser.post("/me", data={"personal_code": code_of(site)}).text


def test_a_learner_deletes_one_test_and_nothing_else(site):
    gone, other = finished(site.client, 1, 2, name="Zebulon"), finished(site.client, 3, 4)
    assert site.client.delete(gone.link, headers={"Origin": "https://x.example"}).status_code == 403
    assert [site.client.delete(gone.link).status_code for _ in range(2)] == [204, 404]
    data = site.services.settings.data
    assert [path.name for path in (data / "recordings").iterdir()] == ["2"]
    assert b"Zebulon" not in (data / "oracy.db").read_bytes()
    assert site.client.get(f"{other.link}/report").status_code == 200


def test_deleting_a_test_does_not_hide_that_it_raised_an_alert(site):
    teacher, data = site.teacher(), site.services.settings.data
    unseen, rated = (finished(site.client, ALERT, name=name) for name in ("Zebulon", "Yolanda"))
    rate(teacher, 2, 2)
    for each in (unseen, rated):
        assert site.client.delete(each.link).status_code == 204
    page, stored = teacher.get("/teacher").text, (data / "oracy.db").read_bytes()
    assert "Zebulon</bdi> deleted a test that had raised an alert" in page
    assert b"Yolanda" not in stored and b"myself" not in stored
    assert not list((data / "recordings").iterdir())
    assert site.client.post("/teacher/alerts/1/delete").status_code == 401
    teacher.post("/teacher/alerts/1/delete").raise_for_status()
    assert b"Zebulon" not in (data / "oracy.db").read_bytes()


@pytest.mark.parametrize(
    ("after", "expected"),
    [
        ((20, 16, 22), Change.CHANCE),
        ((20.1, 16.1, 22), Change.HIGHER),
        ((12, 2, 13), Change.LOWER),
        ((30, None, None), Change.UNKNOWN),
    ],
)
def test_a_change_is_more_than_chance_past_the_ranges_that_face_each_other(after, expected):
    # Upwards the two reach 3 and 4, which together make 5.
    assert change(Point(None, 15, 14, 18), Point(None, *after)) is expected


def test_learner_and_teacher_see_one_trend_of_complete_tests_on_one_scale(site):
    browser = site.visitor()
    finished(browser, 4, 8)
    finished(browser, 1, name="")
    finished(browser, 3, 7, name="")
    site.upload({"Ana.wav": wav(2)})
    store = site.services.store
    single, tests = trends(store, store.sittings())
    assert (single.scale, len(single.points)) == ((1, 4), 1)
    assert [point.score for point in tests.points] == [
        store.sitting(n).total.scaled for n in (1, 3)
    ]
    pages = browser.get("/me").text, site.teacher().get("/teacher/tests/1/learner").text
    own, teachers = (re.search(r'(?s)<div class="trend">.*?</div>', page)[0] for page in pages)
    assert own == teachers and "chance" in own


def test_a_reload_in_the_middle_of_an_answer_is_no_fall_in_the_trend(site):
    for name, again in (("Ana", False), ("", True)):
        learner = site.learner(name)
        learner.answer(1, 1)
        learner.send(2, wav(2), interrupted=True)
        learner.states()
        if again:
            learner.answer(2, 3)
        learner.finish()
    store = site.services.store
    assert [p.sitting.id for each in trends(store, store.sittings()) for p in each.points] == [2]


def test_a_report_has_its_date_and_asks_for_nothing_that_cannot_be_done(site):
    report = finished(site.client, 1).finish()
    started = site.services.store.sitting(1).started
    assert f"{started.day} {started:%B %Y}" in report and 'href="/me"' in report
    assert "Answer it to" not in report and "take the test again" in report


@pytest.mark.parametrize("words", [3, 9])
@pytest.mark.parametrize("interrupted", [False, True])
def test_an_answer_that_a_reload_cut_is_not_called_short(site, monkeypatch, words, interrupted):
    said = ["my", "favourite", "place", "is", "the", "small", "library", "near", "us"]
    monkeypatch.setattr("fakes.answer", lambda code: " ".join(said[:words]))
    learner = site.learner()
    learner.send(1, wav(), interrupted=interrupted)
    learner.states()
    report = learner.finish()
    assert bool(re.search("answer is short|too few words|Say more", report)) != interrupted
    assert ("cut short, by a reload" in report) == interrupted
