"""The folder of reports, which holds those of the latest run and no others of ours."""

import json
from contextlib import suppress
from pathlib import Path, PurePosixPath
from urllib.parse import quote

from oracy.batch.inputs import names
from oracy.core import outputs
from oracy.core.files import write_text

FOLDER = "reports"
_LEDGER = ".reports-v1.json"


class ReportFolder:
    """A report left from an earlier run would show an old score, or keep a voice."""

    def __init__(self, out: Path, titles: list[str]) -> None:
        self._folder, self._ledger = out / FOLDER, out / _LEDGER
        self._names = [f"{name}.html" for name in names.file_names(titles)]
        self._written: set[str] = set()

    def paths(self) -> list[Path]:
        return [self._folder / name for name in self._names]

    def begin(self) -> None:
        """Note what may be written, so that it is known as ours even if this run is killed."""
        self._note(self._noted() | set(self._names))

    def write(self, index: int, page: str | None) -> str:
        """Save a page, if there is one, and give its link from the index."""
        if page is None:
            return ""
        write_text(self._folder / self._names[index], page)
        self._written.add(self._names[index])
        return quote(f"{FOLDER}/{self._names[index]}")

    def remove_others(self, started: float) -> None:
        noted = self._noted()
        outputs.remove_drafts(((self._folder / name).parent for name in noted), started)
        for name in noted - self._written:
            (self._folder / name).unlink(missing_ok=True)
            with suppress(OSError):
                for folder in PurePosixPath(name).parents:
                    (self._folder / folder).rmdir()
        self._note(self._written)

    def _noted(self) -> set[str]:
        try:
            noted = json.loads(self._ledger.read_bytes())
            return {name for name in noted if self._is_report(name)}
        except (OSError, ValueError, TypeError):
            return set()

    def _is_report(self, name: str) -> bool:
        path = Path(name)
        return path.suffix == ".html" and not path.anchor and ".." not in path.parts

    def _note(self, reports: set[str]) -> None:
        if reports:
            write_text(self._ledger, json.dumps(sorted(reports)))
        else:
            self._ledger.unlink(missing_ok=True)
