"""What decides an analysis is in its identity; the device is what a trial really gets."""

import onnxruntime
import pytest

from oracy.core import device, runtime
from oracy.core.device import Device
from oracy.core.errors import SetupError
from oracy.speech import identity
from oracy.speech.whisper import weights

pytestmark = pytest.mark.filterwarnings("ignore:Specified provider")


@pytest.fixture(autouse=True)
def forgetting():
    yield
    device.device.cache_clear()
    identity._data_digest.cache_clear()


def asked_anew():
    device.device.cache_clear()
    identity._data_digest.cache_clear()
    return identity.identity()


@pytest.fixture
def cuda_build(monkeypatch):
    if device.device() is Device.CUDA:
        pytest.skip("This machine has a GPU.")
    monkeypatch.setattr(device, "_built_for_cuda", lambda: True)


def test_a_build_for_cuda_with_no_gpu_is_the_cpu(cuda_build):
    assert "/cpu-int8/" in asked_anew()


def test_a_network_that_was_to_run_on_the_gpu_never_runs_elsewhere(cuda_build):
    with pytest.raises(SetupError, match="GPU cannot be used"):
        runtime.session(
            weights.whisper_folder("base", quantized=True) / "memory.onnx", 1, cuda=True
        )


def test_a_session_that_gets_cuda_changes_the_identity(cuda_build, monkeypatch):
    providers = ["CUDAExecutionProvider", "CPUExecutionProvider"]
    monkeypatch.setattr(onnxruntime.InferenceSession, "get_providers", lambda _: providers)
    assert "/cuda-float32/" in asked_anew()


def test_other_repair_weights_change_the_identity(tmp_path, monkeypatch):
    before = asked_anew()
    (tmp_path / "repairs.json").write_bytes(identity._REPAIRS.read_bytes().replace(b"1", b"2", 1))
    monkeypatch.setattr(identity, "_REPAIRS", tmp_path / "repairs.json")
    assert asked_anew() != before


def test_other_published_weights_change_the_identity(monkeypatch):
    before = asked_anew()
    monkeypatch.setitem(weights.REVISIONS, "base", "0" * 40)
    assert asked_anew() != before
