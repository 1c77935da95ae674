"""Which of the files in a folder are responses."""

import logging
import math
import os
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from oracy.batch.inputs.locations import segments
from oracy.batch.inputs.names import listed, natural
from oracy.core.audio import NoRecordingError, probe
from oracy.core.containers import EXTENSIONS
from oracy.core.errors import UnreadableError
from oracy.formats import analysis_json
from oracy.formats.provenance import is_of
from oracy.formats.transcripts import saved, textgrid

log = logging.getLogger(__name__)

# What systems and programs leave behind, which nobody needs to be told about.
_LITTER = re.compile(r"\..*|~\$.*|__macosx|@eadir|\$recycle\.bin|thumbs\.db|desktop\.ini", re.I)
_TABLES = (".csv", ".tsv", ".xlsx", ".xls", ".ods")
_NOTES = (*_TABLES, ".txt", ".md", ".html", ".pdf", ".docx", ".jpg", ".png", ".ctm", ".lab")


class Found(NamedTuple):
    file: str
    stands_for: str
    """The file itself, or the recording whose words it corrects."""


def search_folder(folder: str) -> list[Found]:
    """Recordings and saved analyses at any depth, in the order of their names."""
    recordings: list[str] = []
    records: list[str] = []
    others: list[str] = []
    for path in sorted(_walk(Path(folder), set()), key=natural):
        if saved.is_saved(path):
            (records if _is_ours(Path(path)) else others).append(path)
        else:
            (recordings if _is_recording(Path(path)) else others).append(path)
    _mention(folder, others)
    return _one_for_each_recording(recordings, records)


def search_listing(folder: str, urls: list[str]) -> list[Found]:
    """The same for a remote folder, where names alone must tell."""
    depth = len(segments(folder))
    files = [url for url in urls if not any(map(_LITTER.fullmatch, segments(url)[depth:]))]
    chosen = [url for url in files if Path(url).suffix.lower() in EXTENSIONS] or [
        url for url in files if url.lower().endswith(saved.JSON)
    ]
    _mention(folder, sorted(set(files) - set(chosen)))
    return [Found(url, url) for url in sorted(chosen, key=natural)]


def _walk(folder: Path, above: set[Path]) -> Iterator[str]:
    if (real := folder.resolve()) in above:
        return
    try:
        entries = [entry for entry in os.scandir(folder) if not _LITTER.fullmatch(entry.name)]
    except OSError:
        yield str(folder)  # It gets a row that says why.
        return
    for entry in entries:
        if os.path.isdir(entry):  # noqa: PTH112 (it never raises)
            yield from _walk(folder / entry.name, above | {real})
        else:
            yield str(folder / entry.name)


def _is_recording(path: Path) -> bool:
    suffix = path.suffix.lower()
    if suffix in EXTENSIONS or suffix in _NOTES:
        return suffix in EXTENSIONS
    try:
        if not path.is_file():
            return path.is_dir()
        if re.fullmatch(r"\.[a-z][a-z0-9]*", suffix):
            return _holds_audio(path)
        # With no extension, whatever is not text is taken, so that a broken one gets its row.
        with path.open("rb") as file:
            return b"\0" in file.read(4096) or _holds_audio(path)
    except OSError:
        return True


def _holds_audio(path: Path) -> bool:
    try:
        probe(path, math.inf)
    except UnreadableError as error:
        # A recording with a fault gets its row, which says what is wrong.
        return not isinstance(error, NoRecordingError)
    return True


def _is_ours(path: Path) -> bool:
    is_json = path.suffix.lower() == saved.JSON
    mark = analysis_json.FORMAT if is_json else f'"{textgrid.SOURCE_TIER}"'
    marks = [mark.encode(encoding) for encoding in ("utf-8", "utf-16-le", "utf-16-be")]
    with suppress(OSError):
        if not path.is_file():
            return False
        with path.open("rb") as file:
            head = file.read(200)
            content = head if marks[0] in head else head + file.read(saved.MAX_BYTES)
        return any(each in content for each in marks)
    return True


def _one_for_each_recording(recordings: list[str], records: list[str]) -> list[Found]:
    """A recording and what `transcribe` wrote of it are one response, and a correction wins."""
    if not records or (not recordings and len({Path(each).suffix for each in records}) == 1):
        return [Found(path, path) for path in recordings or records]
    # For each recording, its files by precedence.
    versions: dict[object, list[tuple[int, str]]] = {}
    for path in recordings:
        versions.setdefault(os.path.realpath(path), []).append((1, path))
    for path in records:
        try:
            record = saved.read_saved(Path(path))
        except UnreadableError:
            versions[path, None] = [(0, path)]
            continue
        audio = record.analysis.audio
        adjusted = record.adjusted and (
            audio not in versions or is_of(record.analysis, Path(audio or ""))
        )
        rank = 0 if record.corrected or adjusted else 2 if path.lower().endswith(saved.JSON) else 3
        versions.setdefault(audio or (path, None), []).append((rank, path))
    found = []
    for files in versions.values():
        best = min(files)[0]
        recording = next((path for rank, path in files if rank == 1), None)
        for path in (path for rank, path in files if rank == best):
            if recording and best == 0:
                log.info("%s has been corrected, and is used in place of %s.", path, recording)
            found.append(Found(path, recording if recording and best == 0 else path))
    return sorted(found, key=lambda each: natural(each.stands_for))


def _mention(folder: str, passed_over: list[str]) -> None:
    if passed_over:
        names = listed([path.removeprefix(folder).lstrip("/\\") for path in passed_over])
        has_table = any(path.lower().endswith(_TABLES) for path in passed_over)
        hint = " To use a manifest, give it in place of the folder." * has_table
        log.info("%s: passed over what is not a recording: %s.%s", folder, names, hint)
