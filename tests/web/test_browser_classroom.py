"""A term in Chromium: the teacher sets work, learners come back, and records are put right."""

import re

import httpx
import pytest
from browsing import (
    PHONE,
    begin,
    fits,
    follow,
    give_name,
    press,
    see,
    sign_in,
    speak,
    stored,
    turn_on,
)
from playwright.sync_api import expect
from serving import FORM, Learner, running, wait_for, wav

QUESTION = "Talk about anything that you like."
LONG = "Pat O’Brien Wolfeschlegelsteinhausenbergerdorff"
HIDDEN = re.compile("Practise speaking English|Not open to you")
KEPT = """async () => (await (await import("/static/outbox.js")).Outbox.tests()).size"""


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("server")
    (folder / "short.toml").write_text(FORM)
    with running(folder / "data", "--form", folder / "short.toml") as server:
        server.data = folder / "data"
        yield server


@pytest.fixture
def empty_server(form, tmp_path):
    """With no other answers, which might be near duplicates by chance."""
    with running(tmp_path / "data", "--form", form) as server:
        yield server


def finish(page):
    press(page, "Finish and see my report")
    page.wait_for_url("**/report")


def scored(server):
    wait_for(lambda: all(status for (status,) in stored(server.data, "status")))


def test_a_teacher_sets_work_and_sees_the_class_side_by_side(page, server, tmp_path):
    sign_in(page, server)
    follow(page, "Assignments")
    follow(page, "Write an assignment")
    page.get_by_label("Title").fill("Week 1: places")
    page.get_by_label("Class").fill("7B")
    page.get_by_label("Timers").select_option("Untimed")
    page.get_by_label("Question").fill(QUESTION)
    press(page, "Add a text to read")
    page.get_by_label("Text to read aloud").fill("We call it a bear.")
    press(page, "Move up")
    fits(page, "editor")
    press(page, "Save and get the link")
    link, address = page.locator("#link").inner_text(), page.url
    fits(page, "assignment-empty")

    page.goto(link)
    fits(page, "assignment-link")
    begin(page, link, None, "Zoë")
    see(page, "We call it a bear.")
    speak(page)
    speak(page)
    finish(page)
    see(page, "Week 1: places")

    for code, name in enumerate(("Ben/1", "Ben/2", f"{LONG}/1", f"{LONG}/2"), 1):
        (tmp_path / "7B" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "7B" / f"{name}.wav").write_bytes(wav(code))
    (tmp_path / "7B" / ".DS_Store").write_bytes(b"clutter")
    page.goto(address)
    follow(page, "Upload recordings")
    page.get_by_label("Choose the folder").set_input_files(tmp_path / "7B")
    fits(page, "upload-class")
    press(page, "Upload and score")
    page.wait_for_url(address)
    scored(server)
    follow(page, "Task 2")
    expect(page.locator("article h3")).to_have_text(["Ben", LONG, "Zoë"])
    see(page, "Shared weaknesses")
    fits(page, "assignment")
    # The names stay in view as the table scrolls, so they must leave room for the scores.
    assert page.locator(".class-table th").first.bounding_box()["width"] < PHONE["width"] / 2

    with page.expect_download() as table:
        follow(page, "Tests as CSV")
    assert len(table.value.path().read_text("utf-8").splitlines()) == 4
    with page.expect_download() as form:
        follow(page, "Save as a form")
    form.value.save_as(tmp_path / "week.toml")
    follow(page, "Assignments")
    fits(page, "assignments")
    page.locator("[type=file]").set_input_files(tmp_path / "week.toml")
    press(page, "Load")
    see(page, "We call it a bear.")
    assert page.locator("#link").inner_text() != link


def test_back_strands_nothing_and_a_shared_computer_shows_the_next_pupil_nothing(page, server):
    page.goto(server.address)
    fits(page, "home")
    begin(page, server.address, "Untimed", "Cem")
    press(page, "Start recording")
    page.wait_for_timeout(1200)
    page.go_back()
    see(page, "Not finished")
    code = page.locator(".personal-code").inner_text()
    follow(page, "Go on")
    turn_on(page, "Go on with the test")
    speak(page)
    see(page, "The recording was cut short")
    press(page, "Record it again")
    speak(page)
    finish(page)
    fits(page, "report")

    press(page, "Take it again")
    turn_on(page)
    speak(page)
    speak(page)
    finish(page)
    follow(page, "Your tests")
    expect(page.locator(".trend circle")).to_have_count(2)
    fits(page, "me")

    press(page, "Sign out")
    see(page, "Practise speaking English")
    for _ in range(3):
        page.go_back()
        expect(page.get_by_role("heading", level=1)).to_have_text(HIDDEN)
    fits(page, "left")
    give_name(page, server.address, "Untimed", "Cem")
    follow(page, "Cem")
    expect(page.locator("tbody tr")).to_have_count(1)
    page.goto(server.address)
    page.get_by_text("Been here before?").click()
    page.get_by_label("Personal code").fill(code.lower())
    fits(page, "home-code")
    press(page, "Find my tests")
    expect(page.locator("tbody tr")).to_have_count(2)

    # Cem walks away from a report, and the next pupil opens the class's link.
    follow(page, "Short test")
    page.wait_for_url("**/report")
    page.goto(server.address)
    page.go_back()
    see(page, "Not open to you")


@pytest.mark.parametrize("who", ["learner", "teacher"])
def test_a_deleted_test_takes_with_it_what_the_browser_kept(page, server, who):
    begin(page, server.address, "Untimed", "Dita", remember=True)
    link = page.url
    page.route("**/answers/*", lambda route: route.abort())
    speak(page)
    see(page, "The server cannot be reached.")
    page.goto(server.address)
    see(page, "Hello, Dita")
    assert page.evaluate(KEPT) == 1
    if who == "learner":
        follow(page, "Delete")
        fits(page, "delete-own")
        press(page, "Delete for good")
        see(page, "The test is deleted")
    else:
        httpx.delete(link, trust_env=False).raise_for_status()
        page.reload()
    wait_for(lambda: page.evaluate(KEPT) == 0, 20)
    assert httpx.get(link, trust_env=False).status_code == 404


def test_a_teacher_puts_a_record_right(page, empty_server, tmp_path):
    server = empty_server
    with httpx.Client(base_url=server.address, trust_env=False, timeout=60) as client:
        Learner(client, "Hana").answer(1, 21)
        Learner(client, "Émil").answer(1, 21)
    (tmp_path / "late.wav").write_bytes(wav(22))
    sign_in(page, server)
    fits(page, "tests")
    page.get_by_label("Learner or class").fill("emil")
    press(page, "Find")
    expect(page.locator("tbody tr")).to_have_count(1)
    follow(page, "Émil")
    expect(page.get_by_text("The same recording")).to_contain_text("Hana, task 1")
    fits(page, "test")
    follow(page, "End the test")
    see(page, "1 of its 2 tasks has an answer")
    fits(page, "finish")
    press(page, "End the test")
    see(page, "incomplete")

    # The sign-in ends while the file is being chosen.
    page.get_by_label("Add a recording for task 2").set_input_files(tmp_path / "late.wav")
    page.context.clear_cookies()
    press(page, "Add and score")
    see(page, "Your sign-in has ended, so this was not sent.")
    fits(page, "signed-out")
    with page.context.expect_page() as tab:
        follow(page, "Sign in again")
    fits(tab.value, "sign-in")
    sign_in(tab.value, server)
    page.bring_to_front()
    press(page, "Add and score")
    expect(page.locator(".answer")).to_have_count(2)

    follow(page, "Correct the name or class")
    page.get_by_label("Name", exact=True).fill("Émile")
    fits(page, "rename")
    press(page, "Save")
    expect(page.get_by_role("heading", level=1)).to_have_text("Émile")
    fits(page, "progress")
    follow(page, "New personal code")
    fits(page, "code")
    page.go_back()
    follow(page, "Delete")
    fits(page, "delete")
    press(page, "Delete for good")
    follow(page, "Hana")
    expect(page.locator(".answer")).not_to_contain_text("duplicate")


def test_a_rater_works_blind_corrects_a_slip_and_a_colleague_adjudicates(page, samples, tmp_path):
    data = tmp_path / "data"
    with running(data, "--sample", 1, "--gap", 0) as server:
        sign_in(page, server, "Rater")
        page.get_by_role("link", name="Upload", exact=True).click()
        page.locator("[type=file]").set_input_files(samples / "fluent" / "fluent-1.opus")
        fits(page, "upload")
        press(page, "Upload and score")
        [(machine,)] = wait_for(lambda: [row for row in stored(data, "score") if row[0]])

        follow(page, "Review")
        follow(page, "Choose a response")
        fits(page, "choose")
        follow(page, "Rate response 1")
        assert f"{machine:.1f}" not in page.locator("main").text_content()
        page.wait_for_function("() => document.querySelector('audio').duration > 20")
        page.get_by_role("radio", name="Takes effort").check()
        page.get_by_role("button", name="Save and go on").dblclick()
        follow(page, "Change response 1")
        page.get_by_role("radio", name="Hard to follow").check()
        fits(page, "rate")
        press(page, "Save and go on")
        follow(page, "Review")
        see(page, "Download 1 spontaneous response")
        expect(page.get_by_role("link", name="Adjudicate")).to_have_count(0)
        fits(page, "review")
        follow(page, "Monitoring")
        see(page, "You agreed with the machine on 0 of 1")
        expect(page.locator(".verdict.good")).to_have_count(0)
        fits(page, "monitoring")

        sign_in(page, server, "Colleague")
        follow(page, "Review")
        follow(page, "Adjudicate response 1")
        page.get_by_role("radio", name="Mostly clear").check()
        press(page, "Save and go on")
        see(page, "Saved: you gave response 1")
        follow(page, "Tests")
        follow(page, "fluent-1")
        see(page, "rated 1 by Rater · adjudicated 3 by Colleague")
        page.locator("audio").press("Space")
        expect(page.locator(".word.now")).to_have_count(1)
