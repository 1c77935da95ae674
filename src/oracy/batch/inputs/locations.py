"""Where an input lies: a path on this machine, or an fsspec URL."""

import hashlib
import os
import posixpath
import re
import tempfile
import unicodedata
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import lru_cache
from pathlib import Path
from typing import Any

from oracy.core import watchdog
from oracy.core.errors import OUT_OF_ROOM, MissingError, OracyError, SetupError, UnreadableError
from oracy.core.files import digest

MAX_DOWNLOAD_BYTES = 4 * 2**30
# A longer file is known by its size and time, since reading it would hold up the batch.
_MAX_HASHED_BYTES = 128 * 2**20
_URL = re.compile(r"[A-Za-z][A-Za-z0-9+.-]+://")
_VERSION_KEYS = ("etag", "md5hash", "generation", "mtime", "lastmodified", "last_modified")


def is_url(location: str) -> bool:
    return bool(_URL.match(location))


def absolute(location: str) -> str:
    return location if is_url(location) else str(Path(location).absolute())


def segments(location: str) -> tuple[str, ...]:
    if is_url(location):
        return tuple(filter(None, location.partition("?")[0].split("/")))
    return Path(os.path.normpath(absolute(location))).parts


def beside(manifest: str, cell: str) -> str:
    """The file that a manifest's cell names, on whichever system it was typed."""
    if is_url(cell):
        return cell
    written = cell.strip('"').replace("\\", "/")
    if is_url(manifest):
        scheme, _, path = manifest.partition("://")
        return f"{scheme}://{posixpath.normpath(posixpath.join(posixpath.dirname(path), written))}"
    folder = Path(manifest).parent
    for spelling in (cell, written):
        if os.path.lexists(folder / spelling):
            return str(folder / spelling)
    parts = written.split("/")
    if re.match(r"[A-Za-z]:/|//", written) and folder.absolute().name in parts[:-1]:
        # A Windows path through the manifest's own folder, which has since been copied here.
        parts = parts[len(parts) - parts[::-1].index(folder.absolute().name) :]
    elif written.startswith("/"):
        return written
    return str(_ignoring_case(folder, parts) or folder / written)


def _ignoring_case(folder: Path, parts: list[str]) -> Path | None:
    """Windows and macOS find `Ana.WAV` as `ana.wav`, so manifests typed there rely on it."""
    for part in parts:
        if not os.path.lexists(folder / part):
            try:
                (part,) = _listing(folder, folder.stat().st_mtime_ns).get(folded(part), [])
            except (OSError, ValueError):
                return None
        folder /= part
    return folder


@lru_cache(maxsize=16)
def _listing(folder: Path, changed: int) -> dict[str, list[str]]:
    names: dict[str, list[str]] = {}
    for entry in folder.iterdir():
        names.setdefault(folded(entry.name), []).append(entry.name)
    return names


def folded(name: str) -> str:
    """Equal for names that some file system takes for one."""
    return unicodedata.normalize("NFC", name).casefold()


def remote_files(url: str) -> list[str] | None:
    """The URLs of all files in a remote folder, or None if it is no folder."""
    with _remote(url) as (system, path):
        # A web server calls whatever it serves a folder.
        if system.isfile(path) and not url.endswith("/"):
            return None
        root = path.rstrip("/")
        found = sorted(system.find(path))
        return [url.rstrip("/") + name[len(root) :] for name in found] if found else None


@contextmanager
def local_copy(location: str, name: str) -> Iterator[Path]:
    """The file on this machine. Errors raised meanwhile call it `name`."""
    with ExitStack() as stack:
        path = Path(location)
        if is_url(location):
            scratch = stack.enter_context(tempfile.TemporaryDirectory(prefix="oracy-"))
            path = Path(scratch, "input" + Path(segments(location)[-1]).suffix[:16])
            with watchdog.watching(None):
                _download(location, path)
        try:
            yield path
        except OracyError as error:
            error.args = (str(error).replace(str(path), name, 1),)
            raise


def stamp(location: str) -> str | None:
    """What changes whenever the file's content does. None if it cannot be read."""
    try:
        if is_url(location):
            return _remote_stamp(location)
        path = Path(location)
        if not path.is_file():
            return None
        status = path.stat()
        if status.st_size > _MAX_HASHED_BYTES:
            return f"{location} {status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"
        return digest(path)
    except (OSError, ValueError, UnreadableError):
        return None


def _remote_stamp(url: str) -> str | None:
    with _remote(url) as (system, path):
        info = {key.lower(): value for key, value in system.info(path).items()}
        if versions := [info[key] for key in _VERSION_KEYS if info.get(key)]:
            return f"{url} {info.get('size')} {versions}"
        if (info.get("size") or 0) > _MAX_HASHED_BYTES:
            return None
        return hashlib.sha256(system.cat_file(path)).hexdigest()


def _download(url: str, target: Path) -> None:
    with _remote(url) as (system, path):
        if (system.size(path) or 0) > MAX_DOWNLOAD_BYTES:
            raise UnreadableError(f"{url}: it is over the limit of {MAX_DOWNLOAD_BYTES >> 30} GB.")
        system.get_file(path, str(target))


@contextmanager
def _remote(url: str) -> Iterator[tuple[Any, str]]:
    try:
        from fsspec.core import url_to_fs
    except ImportError as error:
        raise SetupError(f"{url}: URLs need an extra: pip install 'oracy[cluster]'") from error
    try:
        yield url_to_fs(url)
    except OracyError:
        raise
    except ImportError as error:
        raise SetupError(f"{url}: {error}") from error
    except FileNotFoundError as error:
        raise MissingError(f"{url}: there is no such file. Check the address.") from error
    # Each kind of store raises its own errors.
    except Exception as error:
        if isinstance(error, OSError) and error.errno in OUT_OF_ROOM:
            raise
        raise UnreadableError(f"{url}: the file cannot be fetched ({error}).") from error
