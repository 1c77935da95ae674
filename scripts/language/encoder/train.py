"""Train low-rank updates on what `prepare` wrote. It takes about 150 minutes on two cores.

Two larger networks learn the tags too, and teach the encoder its last stages. Each stage is saved
as `NAME-N.npz`, and is not run again, so new examples need a new folder. No two runs give quite the
same weights.
"""

import argparse
import gc
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from multiprocessing import get_context
from pathlib import Path

import torch
from torch.nn import functional

from scripts.hearing import stages
from scripts.language.encoder.batches import TAUGHT, Examples
from scripts.language.encoder.network import Tagger, unrounded
from scripts.language.encoder.teaching import label_learners, opinion

# The shares of correct English, in which mistakes are made.
CORRECT = {
    "framenet+": 47,
    "masc+": 16,
    "interviewers+": 9,
    "speeches+": 8,
    "natives+": 7,
    "wordnet+": 6,
    "books+": 1.7,
    "ours+": 1.3,
}
BATCH_WORDS = 640
# A level is learnt as its distance from 5, in twos.
MIDDLE_LEVEL, LEVEL_STEP = 5, 2
_FLAG_WEIGHT, _LEVEL_WEIGHT = 0.4, 0.16
_HELD_WEIGHT = 3


@dataclass(frozen=True)
class Stage:
    correct: float
    others: Mapping[str, float]
    """Shares of the words, like `correct`."""
    steps: int
    rate: float
    head_rate: float
    undone: float
    """How far the weights go back to where the stage began. The tags are soon learnt by heart."""
    taught: Mapping[str, float] | None = None
    """The saved stages whose opinions label the untagged learners, and the share of each."""
    held: str | None = None
    """The saved stage whose flags and level are kept, since features rest on them."""
    temperature: float = 1
    """A higher one shows more of what the teachers think of the unlikely edits."""

    @property
    def mix(self) -> dict[str, float]:
        total = sum(CORRECT.values())
        return {k: self.correct * share / total for k, share in CORRECT.items()} | {**self.others}


STAGES = (
    Stage(80, {"tagged": 8, "learners": 10, "answers": 1.5}, 1320, 5e-4, 5e-4, 0),
    Stage(60, {"tagged": 28, "learners": 10, "answers": 2}, 2860, 4e-4, 2.5e-3, 0.3),
    Stage(
        26,
        {"learners+": 60, "learners": 7, "tagged": 5, "answers": 1, "answers+": 1},
        4700,
        3.5e-4,
        7e-4,
        0,
        taught={"encoder-2": 1},
    ),
)
TEACHERS = {
    "base": STAGES[:2],
    "large": (
        Stage(85, {"tagged": 15}, 700, 4e-4, 1e-3, 0),
        Stage(62, {"tagged": 38}, 1900, 3e-4, 2e-3, 0.2),
    ),
}
_TAUGHT = Stage(
    18,
    {"learners": 56, "learners+": 20, "tagged": 3, "answers": 2, "answers+": 1},
    3200,
    3.5e-4,
    7e-4,
    0,
    taught={"encoder-3": 0.3, "base-2": 0.25, "large-2": 0.45},
    held="encoder-3",
)
LESSONS = (
    _TAUGHT,
    replace(
        _TAUGHT,
        correct=14,
        others={"learners": 70, "learners+": 11, "tagged": 2, "answers": 3},
        steps=6400,
        temperature=1.5,
    ),
)


def loss_of(
    outputs: Sequence[torch.Tensor], rows: torch.Tensor, table, held, temperature: float
) -> torch.Tensor:
    """The mean over words, each of which counts for the labels that it has.

    The flags and the level of `held`, if there is one, take the place of their labels.
    """
    insertions, changes, flags, level = outputs
    loss = sum(
        functional.cross_entropy(
            logits, rows[:, column].clamp(min=-1), ignore_index=-1, reduction="sum"
        )
        for column, logits in ((1, insertions), (2, changes))
    )
    labels = rows[:, 3:-1].float()
    if (taught := rows[:, 1] <= TAUGHT).any():
        said = table[TAUGHT - rows[taught, 1]].float()
        targets = said[:, :-1].split([insertions.shape[1], changes.shape[1]], 1)
        for logits, target in zip((insertions, changes), targets, strict=True):
            target = functional.normalize(target ** (1 / temperature), 1)
            softened = logits[taught] / temperature
            loss += temperature * functional.cross_entropy(softened, target, reduction="sum")
        labels[taught, 0] = said[:, -1]
    if held:
        kept = functional.binary_cross_entropy_with_logits(
            flags, held[2].sigmoid(), reduction="sum"
        )
        kept = _FLAG_WEIGHT * kept + _LEVEL_WEIGHT * (level - held[3]).square().sum() / 2
        return (loss + _HELD_WEIGHT * kept) / len(rows)
    loss += _FLAG_WEIGHT * functional.binary_cross_entropy_with_logits(
        flags, labels.clamp(min=0), (labels >= 0).float(), reduction="sum"
    )
    known = rows[:, -1] > 0
    levels = (rows[known, -1] - MIDDLE_LEVEL) / LEVEL_STEP
    loss += _LEVEL_WEIGHT * functional.smooth_l1_loss(level[known, 0], levels, reduction="sum")
    return loss / len(rows)


def fit(
    model: Tagger, examples: Examples, stage: Stage, table, held, steps: int, seed: str
) -> None:
    body = [v for k, v in model.named_parameters() if v.requires_grad and "head" not in k]
    groups = [{"params": body}, {"params": model.head.parameters()}]
    optimizer = torch.optim.AdamW(groups, betas=(0.9, 0.98), eps=1e-6, fused=True)
    for step, batch in enumerate(islice(examples.batches(stage.mix, BATCH_WORDS, seed), steps), 1):
        done = step / (steps + 1)
        for group, rate in zip(optimizer.param_groups, (stage.rate, stage.head_rate), strict=True):
            group["lr"] = rate * min(done / 0.06, (1 - done) / 0.94)
        pieces, places, rows = map(torch.from_numpy, batch)
        kept = held and held(pieces, places)
        loss = loss_of(model(pieces, places), rows, table, kept, stage.temperature)
        loss.backward()
        torch.nn.utils.clip_grad_norm_([*body, *model.head.parameters()], 1.0)
        optimizer.step()
        optimizer.zero_grad()
        if step % 200 == 0:
            print(f"{seed}: step {step} of {steps}, loss {loss.item():.3f}", flush=True)


def run(model: Tagger, examples: Examples, stage: Stage, name: str, table, held) -> None:
    """A process for each core, all changing the same weights. Threads would wait for each other."""
    start, cores = model.trained(), os.cpu_count()
    share = (model, examples, stage, table, held, stage.steps // cores)
    workers = [
        get_context("fork").Process(target=fit, args=(*share, f"{name}, core {core}"))
        for core in range(cores)
    ]
    for worker in workers:
        worker.start()
    for worker in workers:
        worker.join()
    if any(worker.exitcode for worker in workers):
        raise SystemExit(f"{name} failed.")
    ended = {k: value.lerp(start[k], stage.undone) for k, value in model.trained().items()}
    model.load_state_dict(ended, strict=False)


def train(work: Path, name: str, plan: Sequence[Stage], examples: Examples) -> None:
    model = _network(work, name, examples)
    for each in model.parameters():
        each.share_memory_()
    for number, stage in enumerate(plan, start=1):
        path = work / f"{name}-{number}.npz"
        if not path.exists():
            table = None
            if stage.taught:
                table = sum(share * _said(work, by, examples) for by, share in stage.taught.items())
                label_learners(examples, table)
            held = stage.held and _saved(work, stage.held, examples)
            run(model, examples, stage, path.stem, table, held)
            model.save(path)
            _opinion_path(work, path.stem).unlink(missing_ok=True)
        model.load_state_dict(unrounded(path), strict=False)


def _network(work: Path, name: str, examples: Examples) -> Tagger:
    return Tagger(work / f"{name}.npz", (len(examples.insertions), len(examples.changes)))


def _saved(work: Path, stem: str, examples: Examples) -> Tagger:
    model = _network(work, stem.partition("-")[0], examples)
    model.load_state_dict(unrounded(work / f"{stem}.npz"), strict=False)
    return model.merged()


def _said(work: Path, stem: str, examples: Examples) -> torch.Tensor:
    path = _opinion_path(work, stem)
    return stages.stage(path, lambda: opinion(_saved(work, stem, examples), examples))


def _opinion_path(work: Path, stem: str) -> Path:
    return work / f"{stem}-opinion.pickle"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", type=Path, help="the folder that `prepare` wrote")
    work = parser.parse_args().work
    torch.manual_seed(0)
    torch.set_num_threads(1)
    examples = Examples(work / "examples.json.gz")
    gc.freeze()  # Or each worker would go through the examples again and again.
    for name, plan in (TEACHERS | {"encoder": STAGES + LESSONS}).items():
        train(work, name, plan, examples)


if __name__ == "__main__":
    main()
