"""Time `oracy monitor`, start to finish, on simulated batches and a simulated server's data.

python -m scripts.serving.monitor_timing
"""

import argparse
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from pathlib import Path

import numpy as np

from oracy.core.results import Contribution, ResponseScore, Status
from oracy.core.task import Task
from oracy.formats.tables import write_table
from oracy.reports.rows import response_row
from oracy.scoring.model import Model
from oracy.web.storage.records import Mode, RatingRole
from oracy.web.storage.store import Store

WEEKS, TASKS, CLASSES = 12, 6, 5


def simulated(count: int) -> Iterator[tuple[int, datetime, ResponseScore, float | None]]:
    """A speaker, a date, a result and, one time in ten, a rating. The last weeks drift."""
    random, model = np.random.default_rng(0), Model.load("practice")
    levels = random.normal(2.5, 0.65, count)
    for index in range(count):
        speaker = index // TASKS
        week = WEEKS * speaker * TASKS // count
        true, drift = levels[speaker] + random.normal(0, 0.2), 0.12 * max(0, week - 8)
        values = random.normal(2 + drift, 0.5, len(model.features)).tolist()
        result = ResponseScore(
            str(index),
            Status.SCORED,
            score=float(np.clip(true + drift + random.normal(0, 0.2), 1, 4)),
            model=model.name,
            scale=model.scale,
            contributions=tuple(map(Contribution, model.features, values, values)),
            task=Task(prompt=f"Question {index % TASKS + 1}"),
        )
        rating = float(np.clip(round(true), 1, 4)) if random.random() < 0.1 else None
        yield speaker, datetime(2026, 3, 2, 12, tzinfo=UTC) + timedelta(weeks=week), result, rating


def write_batch(folder: Path, count: int) -> None:
    rows = [
        response_row(result, test=str(speaker))
        | {"date": str(date.date()), "human": rating, "class": f"Class {speaker % CLASSES + 1}"}
        for speaker, date, result, rating in simulated(count)
    ]
    write_table(rows, folder / "responses.csv")


def write_server(folder: Path, count: int) -> None:
    folder.mkdir(exist_ok=True)
    store, sittings = Store(folder), {}
    with store.transaction():
        for speaker, date, result, rating in simulated(count):
            if speaker not in sittings:
                who = f"Learner {speaker}", f"Class {speaker % CLASSES + 1}"
                sittings[speaker] = store.add_sitting(*who, Mode.UPLOADED, None).id
                store.finish(sittings[speaker])
            # Straight into the table, since these have no recording and an earlier date.
            id = store.database.insert(
                "answers",
                sitting=sittings[speaker],
                task=1,
                key=result.id,
                name=result.id,
                prompt=result.task.prompt,
                edition="simulated",
                received=date.isoformat(),
                interrupted=False,
            )
            store.save_result(store.answer(id), result, signature=None, sampled=bool(rating))
            if rating:
                store.ratings.save(id, RatingRole.FIRST, "simulated", rating, blind=True)
    store.close()


def timed(folder: Path) -> str:
    command = [sys.executable, "-m", "oracy", "monitor", str(folder), "--group", "class"]
    before, start = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter()
    subprocess.run([*command, "-o", str(folder / "out")], check=True, capture_output=True)
    wall, after = time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN)
    cpu = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    return f"{wall:.1f} s ({cpu:.1f} s of CPU)"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", type=int, nargs="+", default=[600, 100_000])
    print("| Responses | Batch results | A server's data |\n| --- | --- | --- |")
    for count in parser.parse_args().sizes:
        with tempfile.TemporaryDirectory() as name:
            batch, server = Path(name, "batch"), Path(name, "server")
            write_batch(batch, count)
            write_server(server, count)
            print(f"| {count:,} | {timed(batch)} | {timed(server)} |", flush=True)


if __name__ == "__main__":
    main()
