"""A list that is kept on disk, so that memory does not grow with the batch."""

import pickle
import tempfile
from array import array
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Generic, Self, TypeVar, cast

from oracy.core.errors import SetupError

T = TypeVar("T")


class Spool(Generic[T]):
    """Filled in any order, and read in the order of its indices."""

    def __init__(self, length: int, folder: Path | None) -> None:
        self._file = tempfile.TemporaryFile(dir=folder, prefix=".")  # noqa: SIM115
        self._offsets = array("q", [-1]) * length
        self._end = 0
        self._folder = folder or tempfile.gettempdir()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with suppress(OSError):  # A full disk has been reported by the write that met it.
            self._file.close()

    def __setitem__(self, index: int, value: T) -> None:
        try:
            self._offsets[index] = self._file.seek(self._end)
            self._end += self._file.write(pickle.dumps(value))
            self._file.flush()
        except OSError as error:
            raise SetupError(f"{self._folder}: cannot be written ({error.strerror}).") from error

    def __getitem__(self, index: int) -> T:
        self._file.seek(self._offsets[index])
        return cast(T, pickle.load(self._file))

    def __len__(self) -> int:
        return len(self._offsets)

    def __iter__(self) -> Iterator[T]:
        return (self[index] for index in range(len(self)))
