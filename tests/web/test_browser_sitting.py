"""Real Chromium, with a recording played into its microphone."""

import pytest
from browsing import begin, fits, give_name, press, see, speak, stored, turn_on
from playwright.sync_api import expect
from serving import FORM as SHORT
from serving import running, wait_for, wav

from oracy.core import audio

FORM = """
version = 1
title = "Two questions"
[[tasks]]
prompt = "Describe a place in your town or city where you like to spend time."
preparation_seconds = 1
speaking_seconds = 10
[[tasks]]
kind = "integrated"
prompt = "Which place in your city do you enjoy most, and why?"
passage = "Many people have a favourite park."
audio = "question.wav"
reading_seconds = 1
speaking_seconds = 10
"""


MONEY = """
version = 1
title = "Money"
[[tasks]]
prompt = "Explain how inflation affects interest rates and the value of a currency."
"""
OLD_SAFARI = """
delete AbortSignal.timeout;
delete Crypto.prototype.randomUUID;
delete Navigator.prototype.locks;
"""


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("server")
    (folder / "short.toml").write_text(SHORT)
    (folder / "money.toml").write_text(MONEY)
    forms = (folder / "short.toml", folder / "money.toml", "four-task", "long-turn")
    with running(folder / "data", *(word for form in forms for word in ("--form", form))) as server:
        yield server


def test_a_learner_takes_a_whole_test_and_records_a_silent_answer_again(page, tmp_path):
    (tmp_path / "two.toml").write_text(FORM)
    (tmp_path / "question.wav").write_bytes(wav())
    data = tmp_path / "data"
    with running(data, "--form", tmp_path / "two.toml", listener="real") as server:
        begin(page, server.address, "Timed")
        press(page, "Start the task")
        expect(page.get_by_text("Speak now")).to_be_visible()

        expect(page.get_by_role("heading", name="Task 2 of 2")).to_be_visible()
        page.evaluate("mute(true)")
        press(page, "Start the task")
        expect(page.get_by_text("Many people have a favourite park.")).to_be_visible()
        expect(page.get_by_text("Speak now")).to_be_visible()
        page.wait_for_timeout(2000)
        press(page, "I have finished")

        expect(page.get_by_role("heading", name="record it again")).to_contain_text("Task 2")
        expect(page.get_by_text("The recording is silent.")).to_be_visible()
        page.evaluate("mute(false)")
        press(page, "Record it again")
        press(page, "Start the task")

        page.wait_for_url("**/report")
        assert stored(data, "task, status") == [(1, "scored"), (2, "anomalous"), (2, "scored")]
        assert 10 <= int(page.locator(".headline strong").inner_text()) <= 30
        expect(page.get_by_text("taken in timed mode")).to_be_visible()
        expect(page.get_by_role("heading", name="How this was scored")).to_be_visible()
        assert page.locator("#task-1 button.word").count() >= 15


def test_a_reload_and_a_dropped_connection_lose_no_answer(page, form, tmp_path):
    data = tmp_path / "data"
    with running(data, "--form", form) as server:
        begin(page, server.address, "Untimed")
        press(page, "Start recording")
        expect(page.get_by_role("button", name="Pause")).to_be_visible()
        page.wait_for_timeout(2500)
        page.reload()
        turn_on(page, "Go on with the test")
        assert wait_for(lambda: stored(data, "task, interrupted")) == [(1, 1)]
        assert len(audio.read_audio(data / "recordings/1/1.audio")) > 1.5 * audio.RATE

        page.route("**/answers/*", lambda route: route.abort())
        press(page, "Start recording")
        page.wait_for_timeout(1000)
        press(page, "Pause")
        page.wait_for_timeout(3000)
        press(page, "Go on recording")
        page.wait_for_timeout(1000)
        press(page, "I have finished")
        expect(page.get_by_text("The server cannot be reached.")).to_be_visible()
        page.reload()
        expect(page.get_by_text("The server cannot be reached.")).to_be_visible()
        assert len(stored(data, "id")) == 1
        page.unroute("**/answers/*")

        expect(page.get_by_text("The recording was cut short")).to_be_visible()
        press(page, "Go on")
        press(page, "Finish and see my report")
        page.wait_for_url("**/report")
        assert stored(data, "task, interrupted, status") == [(1, 1, "scored"), (2, 0, "scored")]
        expect(page.get_by_text("taken in untimed mode")).to_be_visible()
        expect(page.locator("#task-1")).to_contain_text("cut short, by a reload")


def test_on_a_phone_the_recorder_hides_neither_question_nor_player(page, server):
    begin(page, server.address, "Untimed", form="Four-task")
    for number, seconds in enumerate((45, 60, 60, 60), 1):
        see(page, f"Task {number} of 4")
        see(page, f"Aim for about {seconds} seconds.")
        top = page.locator(".console").bounding_box()["y"]
        for part in page.locator(".question, #stage audio:visible").all():
            box = part.bounding_box()
            assert box["y"] >= 0 and box["y"] + box["height"] <= top
        fits(page, f"task-{number}", whole=False)
        press(page, "Skip this task")
    see(page, "Look over your answers")


def test_a_silent_microphone_starts_no_test_and_a_silent_answer_is_never_saved(page, server):
    page.add_init_script("window.startMuted = true")
    give_name(page, server.address, "Timed")
    press(page, "Turn on the microphone")
    see(page, "Nothing heard yet")
    expect(page.get_by_role("button", name="Start the test")).to_be_disabled()
    fits(page, "check")
    page.evaluate("mute(false)")
    see(page, "We can hear you.")
    press(page, "Start the test")
    page.evaluate("mute(true)")
    speak(page, "Start the task")
    speak(page, "Start the task")
    press(page, "Record it again")
    speak(page, "Start the task")
    press(page, "Go on")  # The second task's own offer.
    see(page, "Task 1 could not be scored")
    expect(page.locator("#steps li").first).to_have_attribute(
        "title", "Task 1: Could not be scored"
    )
    fits(page, "lost")


def test_an_answer_about_something_else_can_be_recorded_again_in_time(page, server):
    begin(page, server.address, "Untimed", form="Money")
    speak(page)
    see(page, "The answer seems to be about something else.")
    expect(page.get_by_role("button", name="Record it again")).to_be_visible()
    press(page, "Go on")
    see(page, "Saved, with a warning")
    fits(page, "look-over")


def test_the_long_turn_shows_its_cue_card_and_ends_in_a_band(page, server):
    begin(page, server.address, "Timed", form="Long turn")
    # The listener hears the same words whatever the question, so some tasks are offered again.
    # One offer may follow another at once, so the button need not go.
    go_on = page.get_by_role("button", name="Go on")
    page.add_locator_handler(go_on, lambda button: button.click(), no_wait_after=True)
    for number in range(1, 9):
        expect(page.get_by_role("heading", name=f"Task {number} of 8")).to_be_visible()
        if number == 5:
            see(page, "60 seconds to prepare and 120 seconds to speak")
            press(page, "Start the task")
            see(page, "what was difficult about it")
            fits(page, "cue-card", whole=False)
        speak(page, "I am ready" if number == 5 else "Start the task")
    see(page, "Your score")
    assert float(page.locator(".headline strong").inner_text()) * 2 in range(2, 19)
    see(page, "of 9")
    fits(page, "long-turn")


def test_old_safari_takes_a_test_and_is_told_when_nothing_has_been_sent(page, server):
    page.add_init_script(OLD_SAFARI)
    begin(page, server.address, "Untimed")
    assert page.evaluate("!AbortSignal.timeout && !crypto.randomUUID && !navigator.locks")
    page.context.set_offline(True)
    speak(page)
    speak(page)
    see(page, "2 answers are still on this device.")
    expect(page.get_by_text("Scoring your answers")).to_have_count(0)
    fits(page, "unsent")
    page.context.set_offline(False)
    press(page, "Finish and see my report")
    see(page, "Your score")


def test_a_prompt_that_did_not_load_is_explained_and_tried_again(page, server):
    page.route("**/tasks/*/audio", lambda route: route.abort())
    begin(page, server.address, "Untimed", form="Four-task")
    press(page, "Skip this task")
    see(page, "The recording for this task could not be loaded.")
    fits(page, "unloaded")
    page.unroute("**/tasks/*/audio")
    press(page, "Try again")
    page.wait_for_function("() => document.querySelector('#stage audio')?.duration > 10")
