"""The cache of version 0.1.0, which alone shows that a plain transcript was written by us."""

import shutil
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from oracy.batch.cache import unpack
from oracy.core.analysis import Analysis
from oracy.formats.outputs import Outputs

_NAME = ".oracy"
_LARGEST_TRANSCRIPT = 2**20


def by_words(out: Path) -> dict[str, Analysis]:
    return {words: analysis for _, words, analysis in _entries(out / _NAME)}


def words_in(path: Path) -> str:
    """Those of a transcript in plain text or CTM."""
    content = path.read_text(encoding="utf-8")
    if path.suffix == ".txt":
        return " ".join(content.split())
    rows = (line.split() for line in content.splitlines())
    return " ".join(row[-2] for row in rows if row[-5:-4] == ["1"])


def sweep(cache: Path) -> None:
    """Keep only what vouches for a transcript beside it, where the words stand anyway."""
    if not (cache / "v1").is_dir():
        return
    outputs, written = Outputs(cache.parent, ""), set()
    patterns = ("*.txt", "*.ctm") if cache.name == _NAME else ()
    for path in (each for pattern in patterns for each in cache.parent.rglob(pattern)):
        with suppress(OSError, ValueError):
            small = path.is_file() and path.stat().st_size < _LARGEST_TRANSCRIPT
            if small and not outputs.receipt(path):
                written.add(words_in(path))
    kept = {entry for entry, words, _ in _entries(cache) if words in written} if written else set()
    if not kept:
        shutil.rmtree(cache / "v1", ignore_errors=True)
    for entry in set(cache.glob("v1/*/*")) - kept:
        with suppress(OSError):
            entry.unlink()


def _entries(cache: Path) -> Iterator[tuple[Path, str, Analysis]]:
    for entry in cache.glob("v1/*/*.json.gz"):
        with suppress(OSError):
            if analysis := unpack(entry.read_bytes()):
                yield entry, " ".join(word.text for word in analysis.tokens), analysis
