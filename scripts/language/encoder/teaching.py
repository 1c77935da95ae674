"""Labels for the learners whom nobody tagged: what trained networks say of each of their words."""

import os
from collections.abc import Iterator

import numpy as np
import torch

from oracy.language.encoder.network import LONGEST
from scripts.language.encoder.batches import KEEP, TAUGHT, UNLABELLED, Examples
from scripts.language.encoder.network import Tagger

_LIKELY_RIGHT = 0.7
_RUNS_AT_ONCE = 8


@torch.no_grad()
def opinion(model: Tagger, examples: Examples) -> torch.Tensor:
    """A row for each word that was meant: its edits and its error, as probabilities."""
    found = []
    samples = [[(passage["words"][i],) for i in run] for passage, run in _runs(examples)]
    torch.set_num_threads(os.cpu_count())
    for start in range(0, len(samples), _RUNS_AT_ONCE):
        batch = examples.batch(samples[start : start + _RUNS_AT_ONCE])
        insertions, changes, flags, _ = model(*map(torch.from_numpy, batch[:2]))
        found.append(
            torch.cat([insertions.softmax(1), changes.softmax(1), flags[:, :1].sigmoid()], 1).half()
        )
    torch.set_num_threads(1)
    return torch.cat(found)


def label_learners(examples: Examples, table: torch.Tensor) -> None:
    """Each word's labels then lead to its row of this opinion."""
    for passage in examples.sources["learners"]:
        passage["labels"], passage["doubted"] = [(UNLABELLED,) * 3] * len(passage["words"]), set()
    doubted = (table[:, len(examples.insertions) + KEEP] < _LIKELY_RIGHT).tolist()
    for row, (passage, i) in enumerate((p, i) for p, run in _runs(examples) for i in run):
        passage["labels"][i] = (TAUGHT - row,) * 3
        passage["doubted"].update([i] * doubted[row])


def _runs(examples: Examples) -> list[tuple[dict, list[int]]]:
    """In order of length, so that a batch needs little padding."""
    runs = [(each, run) for each in examples.sources["learners"] for run in _meant(each)]
    return sorted(runs, key=lambda pair: len(pair[1]))


def _meant(passage: dict) -> Iterator[list[int]]:
    if meant := [i for i, gone in enumerate(passage["abandoned"]) if not gone]:
        yield from (run.tolist() for run in np.array_split(meant, len(meant) // LONGEST + 1))
