"""Time the teacher's pages on a simulated term, in which the samples stand for every answer.

python -m scripts.serving.term_timing
"""

import argparse
import random
import shutil
import tempfile
import time
from datetime import UTC, datetime, timedelta
from pathlib import Path
from statistics import median

from oracy import Engine
from oracy.scoring.totals import total
from oracy.web.classroom import learners
from oracy.web.classroom.drafts import Draft
from oracy.web.storage.records import Mode, RatingRole
from oracy.web.storage.store import Store
from scripts.serving.local import local_server

SAMPLES = Path(__file__).parents[2] / "audio_samples"
TASKS, SAMPLED, CLASS_SIZE = 3, 0.1, 30
PAGES = {
    "Tests": "",
    "Tests, found by name": "?find=learner+7",
    "Assignments": "/assignments",
    "An assignment that all have answered": "/assignments/1",
    "A test": "/tests/1",
    "A learner's progress": "/tests/1/learner",
    "Review": "/review",
    "Choose a response": "/review/choose",
    "Monitoring": "/monitor",
    "`tests.csv`": "/export/tests.csv",
    "`responses.csv`": "/export/responses.csv",
}


def write_term(folder: Path, count: int, weeks: int) -> None:
    """Each learner answers each week's assignment, a little more often fluently than before."""
    chance, engine = random.Random(0), Engine()
    draft = Draft(title="-", words=["Talk about anything that you like."] * TASKS)
    task = draft.form(None).tasks[0].task
    voices = [
        [(path, engine.score(path, task=task)) for path in sorted((SAMPLES / name).glob("*.opus"))]
        for name in ("hesitant", "fluent")
    ]
    folder.mkdir(exist_ok=True)
    store = Store(folder)
    store.recordings.clear_incoming()
    people = [learners.newcomer(f"Learner {n}", f"Class {n // CLASS_SIZE}") for n in range(count)]
    with store.transaction():
        for week in range(weeks):
            form = draft.model_copy(update={"title": f"Week {week + 1}"}).form(None)
            assignment = store.assignments.get(store.assignments.add(form, "", None))
            form = store.model_versions.pinned(form, None)
            for person in people:
                id = learners.begin(store, person, form, Mode.TIMED, assignment).id
                said = chance.sample(voices[chance.random() < (week + 1) / (weeks + 1)], TASKS)
                for number, (path, result) in enumerate(said, 1):
                    copy = Path(shutil.copy(path, folder / "incoming"))
                    names = {"key": str(number), "name": "", "edition": str(form.tasks[0].model)}
                    answer = store.answer(store.add_answer(id, number, task, copy, **names))
                    sampled = chance.random() < SAMPLED
                    store.save_result(answer, result, signature=None, sampled=sampled)
                    if sampled and chance.random() < 0.5:
                        rating = min(4, max(1, round(chance.gauss(result.score or 1, 0.4))))
                        store.ratings.save(answer.id, RatingRole.FIRST, "-", rating, blind=True)
                store.finish(id)
                results = [result for _, result in said]
                store.save_total(
                    id, total(person.name, results, store.model_versions.located(form))
                )
                date = (datetime.now(UTC) - timedelta(weeks=weeks - week)).isoformat()
                store.database.run("UPDATE sittings SET started = ? WHERE id = ?", date, id)
                store.database.run("UPDATE answers SET received = ? WHERE sitting = ?", date, id)
    store.close()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--learners", type=int, default=200)
    parser.add_argument("--weeks", type=int, default=5)
    parser.add_argument("--data", type=Path, help="Keep the term here, or time the one that is.")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        data = options.data or Path(name)
        if not (data / "oracy.db").exists():
            write_term(data, options.learners, options.weeks)
        print("| Page | First visit, s | Later, s |\n| --- | --- | --- |")
        with local_server(data=data) as server, server.client(secret=True) as client:
            for title, path in PAGES.items():
                seconds = []
                for _ in range(6):
                    start = time.perf_counter()
                    client.get(f"/teacher{path}").raise_for_status()
                    seconds.append(time.perf_counter() - start)
                print(f"| {title} | {seconds[0]:.2f} | {median(seconds[1:]):.2f} |", flush=True)


if __name__ == "__main__":
    main()
