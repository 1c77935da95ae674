"""The files of a data folder: each sitting's recordings, and what was heard in them."""

import os
import shutil
import tempfile
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO


class Recordings:
    def __init__(self, folder: Path) -> None:
        self._kept = folder / "recordings"
        self._incoming = folder / "incoming"

    def clear_incoming(self) -> None:
        """Remove what a killed server had not yet acknowledged."""
        shutil.rmtree(self._incoming, ignore_errors=True)
        self._incoming.mkdir(0o700, exist_ok=True)
        self._kept.mkdir(0o700, exist_ok=True)

    def nameless(self) -> IO[bytes]:
        """A file that is gone once it is closed, however its download ends."""
        return tempfile.TemporaryFile(dir=self._incoming)

    @contextmanager
    def scratch(self) -> Iterator[Path]:
        """A folder for one request's files, which goes when the request is done."""
        folder = self._incoming / uuid.uuid4().hex
        folder.mkdir()
        try:
            yield folder
        finally:
            shutil.rmtree(folder, ignore_errors=True)

    def path(self, sitting: int, name: str) -> Path:
        return self._kept / str(sitting) / name

    def keep(self, draft: Path, sitting: int, name: str) -> None:
        path = self.path(sitting, name)
        path.parent.mkdir(exist_ok=True)
        draft.replace(path)
        sync(path)

    def write(self, content: bytes, sitting: int, name: str) -> None:
        with self.scratch() as folder:
            (folder / name).write_bytes(content)
            self.keep(folder / name, sitting, name)

    def remove(self, sitting: int) -> None:
        folder = self._kept / str(sitting)
        if folder.exists():
            shutil.rmtree(folder)
            _sync_folder(self._kept)


def sync(path: Path) -> None:
    """Return once a new file, in a folder that may be new too, would outlast a power cut."""
    with path.open("r+b") as file:
        os.fsync(file.fileno())
    _sync_folder(path.parent)
    _sync_folder(path.parent.parent)


def _sync_folder(folder: Path) -> None:
    if os.name == "posix":
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
