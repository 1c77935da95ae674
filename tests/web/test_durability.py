import socket
import sqlite3
from contextlib import closing

import httpx
import pytest
from serving import Learner, running, wait_for, wav

from oracy.core.errors import UsageError
from oracy.scoring.model import Model
from oracy.web import scoring_worker


def test_acknowledged_answers_survive_kill_9_and_are_scored_after_the_restart(tmp_path, form):
    data = tmp_path / "data"
    with running(data, "--form", form, listener="stuck") as server:
        assert server.address.startswith("http://127.0.0.1:")
        with httpx.Client(base_url=server.address, trust_env=False, timeout=60) as client:
            learners = [Learner(client, name) for name in ("Ana", "Ben")]
            for learner in learners:
                for task in (1, 2):
                    assert learner.send(task, wav(task)).status_code == 200
            assert client.post(f"{learners[0].link}/finish").json()["report"] is None
        server.kill()
        assert server.wait() == -9
        assert server.secret not in server.log.read_text()
        assert learner.link not in server.log.read_text()

    with (
        running(data, "--form", form) as server,
        httpx.Client(base_url=server.address, trust_env=False, timeout=60) as client,
    ):
        for learner in learners:
            learner.client = client
            assert learner.states() == ["done", "done"]
        assert "Your score" in client.get(wait_for(lambda: learners[0].state()["report"])).text


def test_a_test_is_scored_by_the_model_and_the_form_that_it_began_with(serve, form):
    own = Model.load("practice").model_copy(update={"name": "school"})
    site = serve(model=own)
    learner = site.learner()
    learner.answer(1, 1)
    site.stop()
    form.write_text('version = 1\n[[tasks]]\nprompt = "Something else"')

    site = serve()
    learner.client = site.client
    learner.answer(2, 2)
    assert "Your score" in learner.finish()
    site.learner().answer(1, 3)
    assert [answer.model for answer in site.answers()] == ["school", "school", "practice"]


def test_a_recording_that_kills_the_server_every_time_is_given_up(serve):
    site = serve()
    site.listener.disk_full = True
    site.learner().send(1, wav())
    wait_for(lambda: site.services.scoring_worker.delayed)
    site.services.store.set_tries(1, scoring_worker.MOST_TRIES)
    site.stop()
    site = serve()
    assert wait_for(lambda: site.answers()[0].status) == "unreadable"
    assert not site.listener.listening.is_set()


def test_a_full_disk_is_never_acknowledged_and_leaves_nothing_behind(site, monkeypatch):
    def full(path):
        if path.name == "2.audio":
            raise OSError(28, "No space left on device")

    monkeypatch.setattr("oracy.web.storage.recordings.sync", full)
    assert site.upload({"a.wav": wav(), "b.wav": wav()}).status_code == 503
    assert not site.services.store.sittings()
    assert not list(site.services.settings.data.rglob("*.audio"))


def test_a_newer_database_is_refused(serve, tmp_path):
    serve().stop()
    with closing(sqlite3.connect(tmp_path / "data" / "oracy.db")) as database:
        database.execute("PRAGMA user_version = 99")
    with pytest.raises(UsageError, match=r"version 99.*Upgrade"):
        serve()


def test_two_servers_cannot_share_a_folder(site, serve):
    with pytest.raises(UsageError, match="in use"):
        serve()


def test_a_folder_of_the_users_own_recordings_is_not_taken_over(serve, tmp_path):
    (tmp_path / "data" / "incoming").mkdir(parents=True)
    with pytest.raises(UsageError, match="new folder"):
        serve()


def test_a_port_that_is_taken_gets_a_message(cli, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        result = cli("serve", "--data", tmp_path, "--port", taken.getsockname()[1])
    assert result.exit_code == 2
    assert "--port" in result.stderr
