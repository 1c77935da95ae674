"""What the JSON files of fitted models have in common."""

import json
import stat
from pathlib import Path
from typing import Self

from pydantic import BaseModel, ConfigDict, ValidationError

from oracy.core.errors import UsageError
from oracy.core.files import write_text

MAX_MODEL_MB = 100


def read_limited(path: Path, kind: str, megabytes: int) -> bytes:
    """A pipe or a device is not opened, since it may never end."""
    try:
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):
            raise UsageError(f"{path}: a {kind} must be a file, not a folder, a pipe or a device.")
        if status.st_size > megabytes * 1_000_000:
            raise UsageError(f"{path}: past the limit of {megabytes} MB for a {kind}.")
        return path.read_bytes()
    except OSError as error:
        raise UsageError(f"{path}: cannot be read ({error.strerror}).") from error


class Data(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)


class Stored(Data):
    """A file. A subclass gives `format` and `version` their defaults."""

    format: str
    version: int

    @classmethod
    def read(cls, path: Path) -> Self:
        kind, newest = (cls.model_fields[name].default for name in ("format", "version"))
        try:
            content = json.loads(read_limited(path, "model", MAX_MODEL_MB))
        except RecursionError as error:
            raise UsageError(f"{path}: nested too deeply to be a model.") from error
        except ValueError as error:
            raise UsageError(f"{path}: not JSON, or cut off ({error}).") from error
        if not isinstance(content, dict) or content.get("format") != kind:
            raise UsageError(f'{path}: not an {kind} file. Its "format" should say so.')
        version = content.get("version")
        if not isinstance(version, int):
            raise UsageError(f'{path}: its "version" is missing, or not a whole number.')
        if version > newest:
            raise UsageError(
                f"{path}: made by a newer version of oracy (format {version}; this one reads up "
                f"to {newest}). Upgrade oracy."
            )
        try:
            return cls.model_validate(content)
        except ValidationError as error:
            fault = error.errors()[0]
            where = ".".join(map(str, fault["loc"])) or "its top level"
            raise UsageError(f"{path}: damaged at {where}: {fault['msg']}.") from error

    def save(self, path: str | Path) -> None:
        write_text(Path(path), self.model_dump_json(indent=1, exclude_none=True) + "\n")
