"""Saved analyses as inputs: our JSON, and TextGrids."""

from pathlib import Path

from oracy.core.errors import UnreadableError
from oracy.formats.analysis_json import read_json
from oracy.formats.provenance import Saved
from oracy.formats.transcripts.textgrid import read_textgrid

JSON, TEXTGRID = ".json", ".textgrid"
MAX_BYTES = 50 * 2**20


def is_saved(name: str | Path) -> bool:
    return str(name).lower().endswith((JSON, TEXTGRID))


def read_saved(path: Path) -> Saved:
    read = read_json if path.suffix.lower() == JSON else read_textgrid
    try:
        size = path.stat().st_size
        if not size:
            raise UnreadableError(f"{path}: the file is empty (0 bytes).")
        if size > MAX_BYTES:
            raise UnreadableError(f"{path}: the file is over the limit of {MAX_BYTES >> 20} MB.")
        return read(path)
    except FileNotFoundError as error:
        raise UnreadableError(f"{path}: there is no such file. Check the path.") from error
    except OSError as error:
        raise UnreadableError(f"{path}: the file cannot be opened ({error.strerror}).") from error
