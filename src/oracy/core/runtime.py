"""Running a network on ONNX Runtime."""

from pathlib import Path

import onnxruntime

from oracy.core.errors import SetupError

# Some builds report usage to their maker, and nothing may leave the machine.
onnxruntime.disable_telemetry_events()


def has_cuda() -> bool:
    return "CUDAExecutionProvider" in onnxruntime.get_available_providers()


def session(path: Path, threads: int, *, cuda: bool = False) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    options.log_severity_level = 3
    # Input lengths differ on every call, so a plan of memory would never be used twice.
    options.enable_mem_pattern = False
    options.add_session_config_entry("session.force_spinning_stop", "1")
    providers = ["CUDAExecutionProvider"] * cuda + ["CPUExecutionProvider"]
    try:
        return onnxruntime.InferenceSession(str(path), options, providers=providers)
    # ONNX Runtime's errors share no base class.
    except Exception as error:
        raise SetupError(
            f"{path}: the network cannot be loaded. Delete its folder and try again. ({error})"
        ) from error
