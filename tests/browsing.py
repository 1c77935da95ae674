"""Driving the server's pages as a person does. Set ORACY_PICTURES to a folder to see each one."""

import os
import shutil
import sqlite3
from contextlib import closing

import pytest
from playwright.sync_api import expect

CHROMIUM = next(filter(None, map(shutil.which, ("chromium", "chromium-browser"))), None)
PHONE, LAPTOP = {"width": 390, "height": 720}, {"width": 1280, "height": 800}
PATIENCE_MS = 90_000
# Stands in for the mute switch on a headset.
MUTE_SWITCH = """
const open = navigator.mediaDevices.getUserMedia.bind(navigator.mediaDevices);
navigator.mediaDevices.getUserMedia = async (wanted) => {
  const stream = await open(wanted);
  window.mute = (muted) => { stream.getAudioTracks()[0].enabled = !muted; };
  mute(window.startMuted);
  return stream;
};
"""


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


def see(page, text):
    expect(page.get_by_text(text).first).to_be_visible()


def follow(page, name):
    page.get_by_role("link", name=name).first.click()


def fits(page, name, whole=True):
    """Nothing runs off the side, of a phone or of a laptop."""
    page.wait_for_load_state()
    folder = os.environ.get("ORACY_PICTURES")
    for size in (LAPTOP, PHONE):
        page.set_viewport_size(size)
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), name
        if folder:
            page.screenshot(path=f"{folder}/{name}-{size['width']}.png", full_page=whole)


def give_name(page, address, mode, name="Ana", form=None, remember=False):
    page.goto(address)
    page.get_by_label("Your name").fill(name)
    for choice in filter(None, (mode, form)):
        page.get_by_role("radio", name=choice).first.check()
    page.get_by_label("Remember me").set_checked(remember)
    press(page, "Begin")


def turn_on(page, then="Start the test"):
    press(page, "Turn on the microphone")
    see(page, "We can hear you.")
    press(page, then)


def begin(page, *words, **choices):
    give_name(page, *words, **choices)
    turn_on(page)


def speak(page, start="Start recording", seconds=0.7):
    press(page, start)
    expect(page.get_by_role("button", name="I have finished")).to_be_visible()
    page.wait_for_timeout(1000 * seconds)
    press(page, "I have finished")


def sign_in(page, server, name="Teacher"):
    page.goto(f"{server.address}/teacher/sign-in")
    page.get_by_label("Your name").fill(name)
    page.get_by_label("Secret").fill(server.secret)
    press(page, "Sign in")
    expect(page.get_by_role("heading", name="Tests", exact=True)).to_be_visible()


def stored(data, columns):
    with closing(sqlite3.connect(data / "oracy.db", timeout=60)) as database:
        return database.execute(f"SELECT {columns} FROM answers ORDER BY task, id").fetchall()
