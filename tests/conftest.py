from pathlib import Path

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
