"""Real Chromium, with a recording played into its microphone."""

import shutil
import sqlite3
from contextlib import closing

import pytest
import soundfile
from playwright.sync_api import expect, sync_playwright
from serving import running, wait_for, wav

from oracy.core import audio

CHROMIUM = next(filter(None, map(shutil.which, ("chromium", "chromium-browser"))), None)
pytestmark = pytest.mark.skipif(CHROMIUM is None, reason="There is no chromium on PATH.")

PATIENCE_MS = 90_000
# Stands in for the mute switch on a headset.
MUTE_SWITCH = """
const open = navigator.mediaDevices.getUserMedia.bind(navigator.mediaDevices);
navigator.mediaDevices.getUserMedia = async (wanted) => {
  const stream = await open(wanted);
  window.mute = (muted) => { stream.getAudioTracks()[0].enabled = !muted; };
  return stream;
};
"""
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


@pytest.fixture(scope="module")
def browser(samples, tmp_path_factory):
    voice = tmp_path_factory.mktemp("microphone") / "voice.wav"
    soundfile.write(voice, audio.read_audio(samples / "fluent" / "fluent-1.opus"), audio.RATE)
    flags = [
        "--use-fake-ui-for-media-stream",
        "--use-fake-device-for-media-stream",
        f"--use-file-for-fake-audio-capture={voice}",
    ]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=flags)


@pytest.fixture
def page(browser):
    """A phone's screen. No script may fail, and nothing may come from another site."""
    context = browser.new_context(viewport={"width": 375, "height": 700})
    context.set_default_timeout(PATIENCE_MS)
    expect.set_options(timeout=PATIENCE_MS)
    context.add_init_script(f"if (navigator.mediaDevices) {{ {MUTE_SWITCH} }}")
    page, faults, addresses = context.new_page(), [], []
    page.on("pageerror", faults.append)
    page.on("console", lambda line: "Content Security" in line.text and faults.append(line.text))
    page.on("request", lambda request: addresses.append(request.url.removeprefix("blob:")))
    yield page
    context.close()
    assert not faults
    assert all(each.startswith(("http://127.0.0.1:", "data:")) for each in addresses)


def press(page, name):
    """Reach a button with Tab and press it, as someone with no mouse does."""
    button = page.get_by_role("button", name=name)
    expect(button).to_be_visible()
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    for _ in range(40):
        if button.evaluate("button => button === document.activeElement"):
            return page.keyboard.press("Enter")
        page.keyboard.press("Tab")
    pytest.fail(f"Tab does not reach {name}.")


def begin(page, server, mode):
    page.goto(server.address)
    page.get_by_label("Your name").fill("Ana")
    page.get_by_role("radio", name=mode, exact=False).first.check()
    press(page, "Begin")
    press(page, "Turn on the microphone")
    expect(page.get_by_text("We can hear you.")).to_be_visible()
    press(page, "Start the test")


def stored(data, columns):
    with closing(sqlite3.connect(data / "oracy.db", timeout=60)) as database:
        return database.execute(f"SELECT {columns} FROM answers ORDER BY task, id").fetchall()


def test_a_learner_takes_a_whole_test_and_records_a_silent_answer_again(page, tmp_path):
    (tmp_path / "two.toml").write_text(FORM)
    (tmp_path / "question.wav").write_bytes(wav())
    data = tmp_path / "data"
    with running(data, "--form", tmp_path / "two.toml", listener="real") as server:
        begin(page, server, "Timed")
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
        begin(page, server, "Untimed")
        press(page, "Start recording")
        expect(page.get_by_role("button", name="Pause")).to_be_visible()
        page.wait_for_timeout(2500)
        page.reload()
        press(page, "Turn on the microphone")
        press(page, "Go on with the test")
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


def test_a_teacher_uploads_rates_blind_adjudicates_and_listens(page, samples, tmp_path):
    data = tmp_path / "data"
    with running(data, "--sample", 1, "--gap", 0) as server:
        page.goto(f"{server.address}/teacher")
        page.get_by_label("Your name").fill("Rater")
        page.get_by_label("Secret").fill(server.secret)
        press(page, "Sign in")
        page.get_by_role("link", name="Upload", exact=True).click()
        page.locator("[type=file]").set_input_files(samples / "fluent" / "fluent-1.opus")
        press(page, "Upload and score")
        [(machine,)] = wait_for(lambda: [row for row in stored(data, "score") if row[0]])

        page.get_by_role("link", name="Review").click()
        page.get_by_role("link", name="Rate response 1").click()
        assert f"{machine:.1f}" not in page.locator("main").text_content()
        page.wait_for_function("() => document.querySelector('audio').duration > 20")
        page.get_by_role("radio", name="Hard to follow").check()
        press(page, "Save and go on")
        page.get_by_role("link", name="Adjudicate response 1").click()
        page.get_by_role("radio", name="Mostly clear").check()
        press(page, "Save and go on")
        expect(page.get_by_role("link", name="Download 1 spontaneous response")).to_be_visible()

        page.get_by_role("link", name="Tests").click()
        page.get_by_role("link", name="fluent-1").click()
        expect(page.get_by_text("rated 1 by Rater · adjudicated 3 by Rater")).to_be_visible()
        page.locator("audio").press("Space")
        expect(page.locator(".word.now")).to_have_count(1)
