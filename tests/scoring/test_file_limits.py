"""Forms and models that would hang or exhaust the machine."""

import os

import pytest

from oracy.core.errors import UsageError
from oracy.scoring.forms import Form
from oracy.scoring.model import Model

both = pytest.mark.parametrize("kind", [Form, Model])


@pytest.mark.parametrize(
    ("kind", "content"),
    [
        pytest.param(Form, "tasks = " + "[" * 5000 + "]" * 5000, id="arrays"),
        pytest.param(Form, "tasks = " + "{a=" * 5000 + "1" + "}" * 5000, id="tables"),
        pytest.param(Form, "a" + ".a" * 5000 + " = 1", id="key"),
        pytest.param(Form, "[a" + ' . \'a\' . "\\""' * 5000 + "]", id="header"),
        pytest.param(Model, "[" * 10**6 + "]" * 10**6, id="json"),
    ],
)
def test_deep_nesting_is_refused(kind, content, tmp_path):
    (tmp_path / "deep").write_text(content)
    with pytest.raises(UsageError, match="deep: nested too deeply"):
        kind.load(tmp_path / "deep")


@pytest.mark.parametrize(("kind", "megabytes"), [(Form, 1), (Model, 100)])
def test_a_huge_file_is_refused(kind, megabytes, tmp_path):
    with (tmp_path / "huge").open("wb") as file:
        file.truncate(megabytes * 10**6 + 1)
    with pytest.raises(UsageError, match=f"huge: past the limit of {megabytes} MB"):
        kind.load(tmp_path / "huge")


@both
@pytest.mark.skipif(os.name != "posix", reason="It needs a named pipe.")
def test_a_pipe_a_device_and_a_folder_are_refused(kind, tmp_path):
    os.mkfifo(tmp_path / "pipe")
    for path in (tmp_path / "pipe", os.devnull, tmp_path):
        with pytest.raises(UsageError, match="must be a file"):
            kind.load(path)


def test_an_endless_number_is_refused(tmp_path):
    (tmp_path / "form").write_text("version = " + "1" * 5000)
    with pytest.raises(UsageError, match="not valid TOML"):
        Form.load(tmp_path / "form")


def test_prose_with_many_full_stops_is_no_key(tmp_path):
    passage = "Go on. It is 3.5 km... " * 500
    form = f'version = 1\r\n[[tasks]]\r\nprompt = "Why?"\r\npassage = "{passage}"'
    (tmp_path / "form").write_bytes(form.encode())
    assert Form.load(tmp_path / "form").tasks[0].passage == passage.strip()
