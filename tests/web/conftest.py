from contextlib import ExitStack
from dataclasses import dataclass

import pytest
import serving
import soundfile
from browsing import CHROMIUM, MUTE_SWITCH, PATIENCE_MS, PHONE
from fastapi.testclient import TestClient
from playwright.sync_api import expect, sync_playwright

from oracy import Engine
from oracy.core import audio
from oracy.web.app import create_app
from oracy.web.services import Services
from oracy.web.settings import Settings

ADDRESS = "http://127.0.0.1:8000"


@dataclass
class Site:
    services: Services
    listener: serving.Listener
    client: TestClient
    """A visitor with no secret."""
    stop: object

    def learner(self, *words, **fields):
        return serving.Learner(self.client, *words, **fields)

    def teacher(self, name="Teacher"):
        client = TestClient(self.client.app, ADDRESS)
        fields = {"name": name, "secret": self.services.access.secret}
        client.post("/teacher/sign-in", data=fields).raise_for_status()
        return client

    def visitor(self):
        """Another browser."""
        return TestClient(self.client.app, ADDRESS, headers={"Accept": "text/html"})

    def api(self):
        headers = {"Authorization": f"Bearer {self.services.access.secret}"}
        return TestClient(self.client.app, ADDRESS, headers=headers)

    def upload(self, files, to="/teacher/upload", **fields):
        """`files` maps each name to its content."""
        parts = [("audio", each) for each in files.items()]
        response = self.teacher().post(to, files=parts, data=fields)
        if self.listener.may_listen.is_set():
            serving.wait_for(lambda: not self.services.jobs.waiting)
        return response

    def answers(self):
        return self.services.store.answers()


@pytest.fixture
def form(tmp_path):
    path = tmp_path / "short.toml"
    path.write_text(serving.FORM)
    return path


@pytest.fixture
def serve(tmp_path, form):
    """`serve(**settings)` starts a site. Stop one before starting the next on its folder."""
    with ExitStack() as everything:

        def start(model=None, **settings):
            listener = serving.Listener()
            settings = {"forms": (str(form), "repeat-and-interview"), "sample": 0} | settings
            engine = Engine(model, listener=listener)
            services = Services(Settings(tmp_path / "data", **settings), engine)
            stack = everything.enter_context(ExitStack())
            client = stack.enter_context(TestClient(create_app(services), ADDRESS))
            stack.callback(listener.may_listen.set)
            return Site(services, listener, client, stack.close)

        yield start


@pytest.fixture
def site(serve):
    return serve()


@pytest.fixture(scope="module")
def browser(samples, tmp_path_factory):
    if CHROMIUM is None:
        pytest.skip("There is no chromium on PATH.")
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
    context = browser.new_context(viewport=PHONE)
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
