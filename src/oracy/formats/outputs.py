"""A command's files. One is replaced only if we wrote it, and nobody has changed it since."""

import hashlib
import json
import logging
import shutil
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from pathlib import Path
from typing import Any

from oracy.core.errors import UsageError
from oracy.core.files import StrPath, digest, make_folder, remove_drafts, write_text
from oracy.formats import tables, unrecorded

log = logging.getLogger(__name__)

RECEIPTS = ".oracy-written"
_VERSION = 1


class Outputs:
    """Files in or under one folder. Each has a receipt of its own, so runs may share the folder."""

    def __init__(self, folder: StrPath, command: str) -> None:
        self.folder, self._command = Path(folder), command
        self._receipts = self.folder / RECEIPTS
        self._started = time.time()
        self._inputs: set[tuple[int, int]] = set()
        self._written: set[Path] = set()

    def claim(self, paths: Iterable[Path], inputs: Iterable[object] = ()) -> None:
        """Refuse now, before the work is done, if any of these files may not be written."""
        there = [path for path in paths if _identity(path)]
        files = (_identity(each) for each in inputs if isinstance(each, str | Path))
        self._inputs.update(filter(None, files))
        for path in there:
            if path.is_dir():
                raise UsageError(f"{path} is a folder, and the output needs a file there.")
            if _identity(path) in self._inputs:
                raise _refusal(path, "is an input")
        known = {path for path in there if not self.receipt(path) and unrecorded.is_ours(path)}
        if changed := unrecorded.changed_later(known):
            raise _refusal(changed, "has been changed since oracy wrote it")
        for path in (each for each in there if each not in known):
            self._check(path)
        make_folder(self.folder)
        for path in sorted(known):
            self.adopt(path)
            if path.suffix != ".html":  # A report holds a voice, which must not linger.
                kept = shutil.copyfile(path, self._receipts / f"{path.name}.kept")
                log.info("An earlier oracy wrote %s. A copy is kept as %s.", path, kept)

    def adopt(self, path: Path, **about: Any) -> None:
        """Take a file as ours, as it is now."""
        self._record(path, digest(path), about)

    def receipt(self, path: Path) -> dict[str, Any]:
        return _read(self._receipt_of(path))

    @contextmanager
    def writing(self, path: Path, **about: Any) -> Iterator[None]:
        """Around the atomic write of a file. `about` is kept in its receipt."""
        self._check(path)  # A long run leaves time to change it.
        before = self.receipt(path).get("about", {})
        # With no digest for the moment, so that a run that is killed here can go on.
        self._record(path, None, about)
        try:
            yield
        except BaseException:
            about = before
            raise
        finally:
            if path.is_file():
                self.adopt(path, **about)
            else:
                self._receipt_of(path).unlink()
        self._written.add(path)

    def write_text(self, path: Path, text: str, **about: Any) -> None:
        with self.writing(path, **about):
            write_text(path, text)

    def write_table(self, path: Path, rows: Any, columns: Sequence[str] | None = None) -> None:
        with self.writing(path):
            tables.write_table(rows, path, columns)

    def remove_earlier(self) -> None:
        """What this command wrote here before, and not now, would be taken for this run's."""
        for file in list(self._receipts.glob("*.receipt")):
            receipt = _read(file)
            path = self.folder / receipt.get("name", "")
            if receipt.get("command") != self._command or path in self._written:
                continue
            changed = path.is_file() and receipt["digest"] not in (None, digest(path))
            if changed or _identity(path) in self._inputs:
                log.warning("%s is from an earlier run, but is yours now, so it is kept.", path)
                continue
            path.unlink(missing_ok=True)
            file.unlink()
            with suppress(OSError):
                for folder in Path(receipt["name"]).parents[:-1]:
                    (self.folder / folder).rmdir()

    def remove_drafts(self) -> None:
        remove_drafts([self._receipts, *(path.parent for path in self._written)], self._started)

    def _check(self, path: Path) -> None:
        if not _identity(path) or (path.is_file() and not path.stat().st_size):
            return
        if not (receipt := self.receipt(path)) or not path.is_file():
            raise _refusal(path, "is not a file that oracy wrote")
        if receipt["digest"] not in (None, digest(path)):
            raise _refusal(path, "has been changed since oracy wrote it")

    def _record(self, path: Path, content: str | None, about: dict[str, Any]) -> None:
        name = path.relative_to(self.folder).as_posix()
        receipt = {"version": _VERSION, "name": name, "command": self._command, "about": about}
        write_text(self._receipt_of(path), json.dumps(receipt | {"digest": content}))

    def _receipt_of(self, path: Path) -> Path:
        name = path.relative_to(self.folder).as_posix().encode(errors="surrogateescape")
        return self._receipts / f"{hashlib.sha256(name).hexdigest()[:32]}.receipt"


def claim_file(path: StrPath | None, *inputs: object) -> AbstractContextManager[None]:
    """Refuse now if a lone output may not be written. Write it inside what this gives."""
    if path is None:
        return nullcontext()
    outputs = Outputs(Path(path).parent, "")
    outputs.claim([Path(path)], inputs)
    return outputs.writing(Path(path))


def _read(file: Path) -> dict[str, Any]:
    with suppress(OSError, ValueError, LookupError, TypeError):
        receipt = dict(json.loads(file.read_bytes()))
        name = Path(receipt["name"])
        if "digest" in receipt and not name.anchor and ".." not in name.parts:
            return receipt
    return {}


def _refusal(path: Path, fault: str) -> UsageError:
    return UsageError(
        f"{path} {fault}, and the output would replace it. Choose another place for the output, "
        "or move the file away."
    )


def _identity(path: StrPath) -> tuple[int, int] | None:
    """Equal for one file, by whatever name or link."""
    try:
        status = Path(path).stat()
    except (OSError, ValueError):
        return None
    return status.st_dev, status.st_ino
