from pathlib import Path

import fakes
import pytest
from hypothesis import settings
from typer.testing import CliRunner

import oracy

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def samples():
    return Path(__file__).parents[1] / "audio_samples"


@pytest.fixture(scope="session")
def engine():
    """The real networks, loaded once for all tests that hear audio."""
    return oracy.Engine()


@pytest.fixture
def cli():
    """`cli("score", folder, "-o", out)` gives `.exit_code`, `.stdout` and `.stderr`."""
    from oracy.cli import app

    return lambda *words: CliRunner().invoke(app, list(map(str, words)), catch_exceptions=False)


@pytest.fixture
def heard(monkeypatch, tmp_path_factory):
    """Puts `fakes.Listener` in place of the networks. Call it for the ids heard since."""
    diary = tmp_path_factory.mktemp("diary") / "heard.txt"
    diary.touch()
    monkeypatch.setenv(fakes.DIARY, str(diary))
    monkeypatch.setattr("oracy.batch.runner.load_listener", fakes.load_listener)

    def since_last_time():
        ids = diary.read_text(encoding="utf-8").splitlines()
        diary.write_text("")
        return sorted(ids)

    return since_last_time
