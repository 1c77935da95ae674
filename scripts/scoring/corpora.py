"""Saved analyses of the corpora, with their labels."""

import argparse
import csv
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from oracy.core.task import Task
from oracy.formats.analysis_json import loads
from oracy.measures.catalogue import measure
from oracy.measures.sample import Sample


@dataclass(frozen=True)
class Corpus:
    samples: list[Sample]
    rows: list[dict[str, str]]
    """Each sample's row in the corpus's manifest, where it has one."""

    def labels(self, column: str) -> np.ndarray:
        return np.array([row[column] for row in self.rows])

    def columns(self, names: tuple[str, ...]) -> dict[str, np.ndarray]:
        measured = [measure(sample, names) for sample in self.samples]
        return {name: np.array([row[name] for row in measured], dtype=float) for name in names}

    def where(self, keep: list[bool]) -> "Corpus":
        kept = np.flatnonzero(keep)
        return Corpus([self.samples[at] for at in kept], [self.rows[at] for at in kept])


@dataclass(frozen=True)
class Corpora:
    data: Path
    analyses: Path
    """It has a folder of saved analyses for each corpus; read-aloud's are out of fold."""

    @classmethod
    def from_arguments(cls, description: str | None) -> "Corpora":
        parser = argparse.ArgumentParser(description=description)
        parser.add_argument("data", type=Path, help="the folder of corpora")
        parser.add_argument("analyses", type=Path, help="the folder of their saved analyses")
        return cls(**vars(parser.parse_args()))

    def __contains__(self, name: str) -> bool:
        return (self.analyses / name).is_dir()

    def __getitem__(self, name: str) -> Corpus:
        manifest = self.data / name.removesuffix("-no-text") / "manifest.csv"
        return _load(self.analyses / name, manifest)


@cache
def _load(folder: Path, manifest: Path) -> Corpus:
    paths = sorted(folder.rglob("*.json"))
    if not paths:
        raise SystemExit(f"{folder}: there are no saved analyses here.")
    rows = {}
    if manifest.exists():
        with manifest.open(encoding="utf-8", newline="") as file:
            rows = {row["id"]: row for row in csv.DictReader(file)}
    analyses = [loads(path.read_bytes(), str(path)) for path in paths]
    return Corpus(
        [Sample(analysis, Task(text=analysis.text)) for analysis in analyses],
        [rows.get(analysis.id, {}) for analysis in analyses],
    )
