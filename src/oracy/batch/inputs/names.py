"""Names for responses, for tests and for the files that are written of them."""

import hashlib
import os
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import takewhile

from oracy.batch.inputs.locations import folded
from oracy.scoring.task_order import stem

Segments = tuple[str, ...]

# What Windows forbids in a name, what would hide a file, and the escape itself.
_UNSAFE = re.compile(r'[\x00-\x1f\x7f<>:"/\\|?*%]|^[. ]|[. ]$')
_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\..*)?", re.I)
_MAX_NAME_BYTES = 160


def natural(name: str) -> tuple[list[str], str]:
    """A sort key that puts 2 before 10."""
    return re.split(r"[/\\]", re.sub(r"\d+", lambda n: n[0].zfill(24), folded(name))), name


def listed(names: Sequence[str], most: int = 5) -> str:
    more = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(names[:most]) + more


def readable(name: str) -> str:
    """A file's name as text: one spelling of each accent, and none of its undecodable bytes."""
    return unicodedata.normalize("NFC", os.fsencode(name).decode(errors="replace"))


def shared_depth(paths: Iterable[Segments]) -> int:
    every = list(paths)
    # What the first and the last in order share, all between them share too.
    pairs = zip(min(every), max(every), strict=False)
    return sum(1 for _ in takewhile(lambda pair: pair[0] == pair[1], pairs))


def response_ids(files: Sequence[Segments], depth: int, taken: Iterable[str] = ()) -> list[str]:
    """Each file's stem or, where stems collide, its path below the first `depth` segments."""
    reserved = Counter(map(folded, taken))
    stems = [stem(file[-1]) for file in files]
    # A folder's files are named alike, so that one person's stay together when written.
    crowded = {
        file[:-1] for file, clash in zip(files, _clashes(stems, reserved), strict=True) if clash
    }
    ids = [
        "/".join((*file[depth:-1], name)) if file[:-1] in crowded else name
        for file, name in zip(files, stems, strict=True)
    ]
    for index, clash in enumerate(_clashes(ids, reserved)):
        if clash:
            ids[index] = "/".join((*files[index][depth:-1], files[index][-1]))
    return _numbered(map(readable, ids), reserved)


def folder_names(folders: Sequence[Segments], depth: int, taken: Iterable[str] = ()) -> list[str]:
    reserved = Counter(map(folded, taken))
    names = [folder[-1] for folder in folders]
    longer = (
        "/".join(folder[depth:]) or name if clash else name
        for folder, name, clash in zip(folders, names, _clashes(names, reserved), strict=True)
    )
    return _numbered(map(readable, longer), reserved)


def file_names(ids: Iterable[str]) -> list[str]:
    """For each id, a relative path of its own that every file system takes."""
    return _numbered(map(_file_name, ids), ())


def _file_name(id: str) -> str:
    parts = id.split("/")
    if not all(part.strip(".") for part in parts):
        parts = [id]
    name = "/".join(map(_escaped, parts))
    if len(name.encode()) > _MAX_NAME_BYTES:
        start = name.replace("/", "-").encode()[:100].decode(errors="ignore")
        return f"{start}-{hashlib.sha256(id.encode()).hexdigest()[:12]}"
    return name


def _escaped(part: str) -> str:
    safe = _UNSAFE.sub(lambda match: f"%{ord(match[0]):02X}", part)
    return f"%{ord(safe[0]):02X}{safe[1:]}" if _DEVICE.fullmatch(safe) else safe


def _clashes(names: Sequence[str], reserved: Counter[str]) -> list[bool]:
    counts = Counter(map(folded, names)) + reserved
    return [counts[folded(name)] > 1 for name in names]


def _numbered(names: Iterable[str], taken: Iterable[str]) -> list[str]:
    """The names, with ~2, ~3... after any that came before."""
    uses, result = Counter(taken), []
    for name in names:
        unique = name
        while uses[folded(unique)]:
            uses[folded(name)] += 1
            unique = f"{name}~{uses[folded(name)]}"
        uses[folded(unique)] += 1
        result.append(unique)
    return result
