"""Analyses kept between runs, so that nothing is heard twice."""

import gzip
import hashlib
import json
import zlib
from dataclasses import dataclass
from pathlib import Path

import oracy
from oracy.batch.inputs import locations
from oracy.batch.inputs.responses import Response
from oracy.core.analysis import Analysis
from oracy.core.errors import UnreadableError
from oracy.core.files import atomic
from oracy.formats import analysis_json
from oracy.formats.transcripts.saved import is_saved

VERSION = 1


@dataclass(frozen=True)
class Cache:
    folder: Path
    listener: str
    """The identity of the recogniser and its weights."""

    def entry(self, response: Response) -> Path | None:
        """The file for this response. It is named by all that its analysis depends on."""
        stamp = response.location and locations.stamp(response.location)
        if not response.location or not stamp:
            return None
        # A saved analysis finds its recording by where it lies.
        where = response.location if is_saved(response.location) else None
        versions = oracy.__version__, analysis_json.VERSION, self.listener
        key = json.dumps([versions, stamp, where, response.task.text, response.transcript])
        digest = hashlib.sha256(key.encode()).hexdigest()[:32]
        return self.folder / f"v{VERSION}" / digest[:2] / f"{digest}.json.gz"


def read(entry: Path | None) -> bytes | None:
    try:
        return entry.read_bytes() if entry else None
    except OSError:
        return None


def write(entry: Path, packed: bytes) -> None:
    with atomic(entry) as draft:
        draft.write_bytes(packed)


def pack(analysis: Analysis) -> bytes:
    return gzip.compress(analysis_json.dumps(analysis).encode(), compresslevel=3, mtime=0)


def unpack(packed: bytes) -> Analysis | None:
    """None for a damaged entry, which is then heard again."""
    try:
        return analysis_json.loads(gzip.decompress(packed))
    except (OSError, EOFError, zlib.error, UnreadableError):
        return None
