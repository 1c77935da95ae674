"""Published weights: fetched once at a pinned revision, and found offline from then on."""

import os
import shutil
from collections.abc import Callable
from pathlib import Path
from typing import Any

import platformdirs

from oracy.core import watchdog
from oracy.core.errors import SetupError


def cache_folder() -> Path:
    return Path(os.environ.get("ORACY_CACHE") or platformdirs.user_cache_path("oracy"))


def cached(name: str, make: Callable[[Path], object]) -> Path:
    """A file in the cache, written by `make` the first time that any process asks for it."""
    path = cache_folder() / name
    if path.exists():
        return path
    from filelock import FileLock

    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with watchdog.watching(None), FileLock(f"{path}.lock"):
            if not path.exists():
                # One name for the draft, so that what a killed process left is cleared away.
                draft = path.with_name(f".{path.name}.part")
                shutil.rmtree(draft, ignore_errors=True)
                draft.mkdir()
                try:
                    make(draft / path.name)
                    (draft / path.name).replace(path)
                finally:
                    shutil.rmtree(draft, ignore_errors=True)
    except OSError as error:
        raise SetupError(
            f"{path.parent}: the model cache cannot be written ({error.strerror}). "
            "Set ORACY_CACHE to a folder that can."
        ) from error
    return path


def download(repo: str, revision: str, filename: str) -> Path:
    """The file in the hub's own cache. A pinned revision that is there needs no network."""
    import huggingface_hub

    try:
        return Path(huggingface_hub.hf_hub_download(repo, filename, revision=revision))
    # The hub's client raises its own errors, its HTTP library's and the system's.
    except Exception as error:
        cause = (str(error).strip().splitlines() or [type(error).__name__])[0]
        raise SetupError(
            f"{repo}: {filename} could not be downloaded from huggingface.co, which is needed "
            f"once. Check the connection and the free disk space, and try again. ({cause})"
        ) from error


def read_tensors(repo: str, revision: str) -> dict[str, Any]:
    """The arrays of a model's `model.safetensors`."""
    from safetensors import SafetensorError
    from safetensors.numpy import load_file

    source = download(repo, revision, "model.safetensors")
    try:
        return load_file(source)
    except SafetensorError as error:
        source.resolve().unlink()
        raise SetupError(f"{repo}: the download is damaged. Try again to fetch it anew.") from error


def fetch(repo: str, revision: str, filename: str) -> Path:
    """A copy in our cache, so that one folder is all that an offline machine needs."""
    return cached(
        f"{repo.replace('/', '--')}-{revision[:8]}/{filename}",
        lambda draft: draft.write_bytes(download(repo, revision, filename).read_bytes()),
    )
