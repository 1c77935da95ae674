"""The learner's path in Firefox, over WebDriver BiDi, which needs no separate driver."""

import json
import os
import re
import shutil
import subprocess

import pytest
from browsing import stored
from serving import running, wait_for, wav
from websockets.sync.client import connect

from oracy.core import audio

FIREFOX = next(filter(None, map(shutil.which, ("firefox-esr", "firefox"))), None)
pytestmark = pytest.mark.skipif(FIREFOX is None, reason="There is no firefox on PATH.")

PREFERENCES = {"media.navigator.streams.fake": True, "media.navigator.permission.disabled": True}
FORM = """
version = 1
[[tasks]]
prompt = "Talk about anything that you like."
speaking_seconds = 2
[[tasks]]
kind = "repeat"
prompt = "Repeat it."
text = "We call it a bear."
audio = "question.wav"
speaking_seconds = 2
[scale]
maps = [[[0, 1], [10, 4]]]
"""
# With no sound card, Firefox has no live level, so the trial recording is what is heard.
CHECK = ("Turn on the microphone", "Record and listen to yourself")
FIND = """[...document.querySelectorAll("button, a, label")].find(
  (each) => !each.disabled && each.checkVisibility() && each.innerText.trim().startsWith(%s))"""


class Tab:
    def __init__(self, socket):
        self._socket = socket
        self._send("session.new", capabilities={})
        self._context = self._send("browsingContext.create", type="tab")["context"]

    def _send(self, method, **params):
        """The result, or nothing if the page went away meanwhile."""
        self._socket.send(json.dumps({"id": 1, "method": method, "params": params}))
        return json.loads(self._socket.recv(120)).get("result", {})

    def _act(self, kind, *actions):
        source = {"type": kind, "id": kind, "actions": actions}
        self._send("input.performActions", context=self._context, actions=[source])

    def evaluate(self, expression):
        options = {"target": {"context": self._context}, "awaitPromise": True}
        return self._send("script.evaluate", expression=expression, **options).get("result", {})

    def open(self, address):
        self._send("browsingContext.navigate", context=self._context, url=address, wait="complete")

    def back(self):
        self._send("browsingContext.traverseHistory", context=self._context, delta=-1)

    def see(self, words):
        def text():
            return self.evaluate("document.body.innerText").get("value", "")

        try:
            wait_for(lambda: words in text(), 60)
        except AssertionError:
            pytest.fail(f"{words} is not on the page:\n{text()}")

    def click(self, label):
        """With the mouse, since sound and history are allowed only after a real press."""
        self.see(label)
        find = FIND % json.dumps(label)
        element = wait_for(lambda: self.evaluate(find).get("sharedId"), 60)
        self.evaluate(f"{find}.scrollIntoView({{block: 'center'}})")
        origin = {"type": "element", "element": {"sharedId": element}}
        move = {"type": "pointerMove", "x": 0, "y": 0, "origin": origin}
        self._act(
            "pointer", move, *({"type": f"pointer{way}", "button": 0} for way in ("Down", "Up"))
        )

    def type(self, text):
        self._act(
            "key", *({"type": f"key{way}", "value": c} for c in text for way in ("Down", "Up"))
        )


@pytest.fixture
def tab(tmp_path):
    profile, log = tmp_path / "profile", tmp_path / "firefox.log"
    profile.mkdir()
    lines = (f"user_pref({json.dumps(k)}, {json.dumps(v)});\n" for k, v in PREFERENCES.items())
    (profile / "user.js").write_text("".join(lines))
    command = [FIREFOX, "--headless", "--no-remote", "--profile", profile]
    with log.open("w") as file:
        process = subprocess.Popen(
            [*command, "--remote-debugging-port", "0"],
            stderr=file,
            env=os.environ | {"HOME": str(tmp_path)},
        )
    try:
        address = wait_for(lambda: re.search(r"ws://\S+", log.read_text()))[0]
        with connect(f"{address}/session", proxy=None) as socket:
            yield Tab(socket)
    finally:
        process.terminate()
        process.wait()


def test_a_learner_takes_a_test_goes_back_comes_again_and_deletes_it(tab, tmp_path):
    (tmp_path / "two.toml").write_text(FORM)
    (tmp_path / "question.wav").write_bytes(wav())
    data = tmp_path / "data"
    with running(data, "--form", tmp_path / "two.toml") as server:
        tab.open(server.address)
        tab.click("Your name")
        tab.type("Zoë")
        for label in ("Remember me", "Begin", *CHECK, "Start the test", "Start the task"):
            tab.click(label)
        tab.see("Task 2 of 2")
        tab.back()
        tab.see("Hello, Zoë")
        for label in ("Go on", *CHECK, "Go on with the test", "Start the task"):
            tab.click(label)
        tab.see("Likely range")
        assert stored(data, "task, status") == [(1, "scored"), (2, "scored")]
        assert 1.5 < len(audio.read_audio(data / "recordings/1/1.audio")) / audio.RATE < 10

        tab.open(server.address)
        for label in ("Delete", "Delete for good"):
            tab.click(label)
        tab.see("The test is deleted")
        assert not stored(data, "id")
