"""Our own files that have no receipt, as in the output folders of version 0.1.0."""

import json
import re
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

_BOM = "\ufeff"
_STARTS = re.compile(
    r'<!doctype html>\n.{,200}<link rel="icon" href="data:,">\n.*--ink: #1d2733'
    r'|\{\n +"format": "oracy-(model|features|monitoring)",\n'
    r'|\{\n "version": 1,\n.*\n "tables": \[\n'
    rf"|{_BOM}id,audio,test,task,status,reason,advisories,score,model,scale,"
    rf"|{_BOM}test,status,responses,raw,scaled,low,high,cefr,scored,scale,form,report\r"
    rf"|{_BOM}id[,\t]wer[,\t]word_accuracy"
    rf"|{_BOM}[^\n]*[,\t]predicted[,\t\r]",
    re.DOTALL,
)


def is_ours(path: Path) -> bool:
    """Whether it starts as our files do, or one of ours beside it accounts for it."""
    if _starts_as_ours(path):
        return True
    if path.suffix not in (".csv", ".tsv", ".parquet") or not path.is_file():
        return False
    described = path.with_name(
        "monitor.json" if path.name == "monitor.csv" else f"{path.name}.json"
    )
    return _starts_as_ours(described) or path in listed_tables(path.parent)


def changed_later(paths: Collection[Path]) -> Path | None:
    """A run's files, and a copy's, end together. One that is newer than that was edited."""
    if len(paths) < 2:
        return None
    *_, before, last = sorted(paths, key=lambda path: path.stat().st_mtime)
    time_to_write = 0.1 + last.stat().st_size / 1e6
    return last if last.stat().st_mtime > before.stat().st_mtime + time_to_write else None


def listed_tables(folder: Path) -> list[Path]:
    """Those of an evaluation."""
    with suppress(OSError, ValueError, LookupError, TypeError):
        names = json.loads((folder / "metrics.json").read_bytes())["tables"]
        return [path for path in folder.glob("*.csv") if path.name in names]
    return []


def listed_reports(folder: Path) -> list[Path]:
    """Those of a batch."""
    with suppress(OSError, ValueError, TypeError):
        names = set(json.loads((folder / ".reports-v1.json").read_bytes()))
        pages = (folder / "reports").rglob("*.html")
        return [page for page in pages if page.relative_to(folder / "reports").as_posix() in names]
    return []


def _starts_as_ours(path: Path) -> bool:
    with suppress(OSError):
        if path.is_file():
            with path.open("rb") as file:
                return bool(_STARTS.match(file.read(1 << 20).decode(errors="replace")))
    return False
