"""Where the large networks run, which decides their precision too."""

from enum import StrEnum
from functools import cache
from importlib.util import find_spec
from pathlib import Path


class Device(StrEnum):
    CPU = "cpu-int8"
    # CUDA has no kernels for the 8-bit layers.
    CUDA = "cuda-float32"


@cache
def device() -> Device:
    """Starts ONNX Runtime only if it is a build for CUDA, so a run that hears nothing can ask."""
    if not _built_for_cuda():
        return Device.CPU
    from oracy.core.runtime import cuda_works

    return Device.CUDA if cuda_works() else Device.CPU


def _built_for_cuda() -> bool:
    spec = find_spec("onnxruntime")
    folders = (spec and spec.submodule_search_locations) or ()
    return any(any(Path(folder).glob("capi/*onnxruntime_providers_cuda*")) for folder in folders)
