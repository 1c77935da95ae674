"""The corpora's rows, and which speakers are kept out of which fit."""

import csv
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

FOLDS = 5
RATINGS = ("accuracy", "fluency", "prosody", "total")


@dataclass(frozen=True)
class Row:
    id: str
    audio: Path
    speaker: str
    text: str
    fold: int
    """For audiobooks, fold 0 is held out of every fit."""
    cells: dict

    @property
    def ratings(self):
        return np.array([float(self.cells[f"human_{name}"]) for name in RATINGS])


def read_csv(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


@cache
def rows(data, corpus):
    table = read_csv(data / corpus / "manifest.csv")
    speakers = sorted({cells.get("speaker", "") for cells in table})
    order = np.random.default_rng(0).permutation(len(speakers))
    fold = {speaker: int(place) % FOLDS for speaker, place in zip(speakers, order, strict=True)}
    return [
        Row(
            cells["id"],
            data / corpus / cells["audio"],
            cells.get("speaker", ""),
            cells.get("text") or cells.get("reference", ""),
            fold[cells.get("speaker", "")],
            cells,
        )
        for cells in table
    ]


@cache
def rated_stress(data):
    """For each sentence, the raters' mean for each word's stress: each gave 5 or 10."""
    words = {}
    for cells in read_csv(data / "read-aloud" / "words.csv"):
        words.setdefault(cells["id"], []).append(float(cells["stress"]))
    return words


@cache
def rated_words(data):
    """For each sentence, each word's (total, phones, phone ratings)."""
    words = {}
    for cells in read_csv(data / "read-aloud" / "words.csv"):
        scores = [float(score) for score in cells["phone_scores"].split()]
        words.setdefault(cells["id"], []).append(
            (float(cells["total"]), cells["phones"].split(), scores)
        )
    return words
