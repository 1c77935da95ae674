from contextlib import ExitStack
from dataclasses import dataclass

import pytest
import serving
from fastapi.testclient import TestClient

from oracy import Engine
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

    def api(self):
        headers = {"Authorization": f"Bearer {self.services.access.secret}"}
        return TestClient(self.client.app, ADDRESS, headers=headers)

    def upload(self, files, **fields):
        """`files` maps each name to its content."""
        parts = [("audio", each) for each in files.items()]
        response = self.teacher().post("/teacher/upload", files=parts, data=fields)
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
