"""The cache of published weights."""

import errno
from concurrent.futures import ThreadPoolExecutor

import huggingface_hub
import pytest

from oracy.core import hub
from oracy.core.errors import SetupError
from oracy.speech.whisper import conversion, weights


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("ORACY_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


def leftovers(cache):
    return [path.name for path in cache.rglob("*") if path.is_file() and path.suffix != ".lock"]


def offline(*_, **__):
    raise ConnectionError("no route")


def test_first_runs_at_once_make_a_file_once():
    made = []

    def make(draft):
        made.append(draft)
        draft.write_text("weights")

    with ThreadPoolExecutor(4) as pool:
        paths = set(pool.map(lambda _: hub.cached("a.bin", make), range(4)))
    assert len(made) == 1
    assert [path.read_text() for path in paths] == ["weights"]


def test_no_network_is_one_message_and_leaves_nothing(cache, monkeypatch):
    monkeypatch.setattr(huggingface_hub, "hf_hub_download", offline)
    with pytest.raises(SetupError, match=r"openai/whisper-base: .* could not be downloaded"):
        weights.whisper_folder("base", quantized=True)
    assert leftovers(cache) == []


def test_a_cached_file_needs_no_network(tmp_path, monkeypatch):
    (tmp_path / "published").write_text("weights")
    monkeypatch.setattr(huggingface_hub, "hf_hub_download", lambda *_, **__: tmp_path / "published")
    hub.fetch("a/b", "0" * 40, "model.onnx")
    monkeypatch.setattr(huggingface_hub, "hf_hub_download", offline)
    assert hub.fetch("a/b", "0" * 40, "model.onnx").read_text() == "weights"


def test_a_full_disk_leaves_no_half_converted_model(cache, monkeypatch):
    def convert(_repo, _revision, folder, *, quantized):
        folder.mkdir()
        (folder / "encoder.onnx").write_text("half")
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(conversion, "convert", convert)
    with pytest.raises(SetupError, match="No space left"):
        weights.whisper_folder("base", quantized=True)
    assert leftovers(cache) == []


def test_a_damaged_download_is_named_and_fetched_again(tmp_path, monkeypatch):
    damaged = tmp_path / "model.safetensors"
    damaged.write_bytes(b"half of a file")
    monkeypatch.setattr(huggingface_hub, "hf_hub_download", lambda *_, **__: damaged)
    with pytest.raises(SetupError, match="download is damaged"):
        weights.whisper_folder("base", quantized=True)
    assert not damaged.exists()
