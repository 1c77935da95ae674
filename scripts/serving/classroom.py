"""A class takes a test at once: is anything lost, and how long is the wait for the report?

    python -m scripts.serving.classroom DATA

Each learner sends real 45 s recordings at the pace of an exam's quickest tasks, 15 s to prepare and
45 s to speak, and polls as the browser does. The clock starts at the end of the first answer.
"""

import argparse
import random
import statistics
import sys
import tempfile
import time
import uuid
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

import httpx
from loky import cpu_count

from oracy.web.storage.store import Store
from scripts.serving.local import Server, local_server

# As in connection.js: during a task, and while waiting for the report.
POLL_BUSY, POLL_WAITING = 3.0, 1.0
GIVE_UP_SECONDS = 300
TASK = '[[tasks]]\nprompt = "Talk about anything that you like."\nspeaking_seconds = 45\n'


@dataclass
class Taken:
    acknowledged: list[float] = field(default_factory=list)
    wait: float = 0.0


def take(server: Server, name: str, answers: list[Path], start: float, pace: float) -> Taken:
    taken = Taken()
    with server.client() as client:
        link = client.post("/tests", data={"learner": name, "form": "class"}).headers["location"]
        for number, path in enumerate(answers, 1):
            due = start + (number - 1) * pace
            if number > 1:
                _poll(client, link, due, waiting=False)
            time.sleep(max(0, due - time.monotonic()))
            address = f"{link}/tasks/{number}/answers/{uuid.uuid4()}"
            client.put(address, content=path.read_bytes()).raise_for_status()
            taken.acknowledged.append(time.monotonic() - due)
        _poll(client, link, due + GIVE_UP_SECONDS, waiting=True)
        report = client.post(f"{link}/finish").raise_for_status().json()["report"]
        if not report or "How this was scored" not in client.get(report).text:
            raise RuntimeError(f"{name} got no report.")
        taken.wait = time.monotonic() - due
    return taken


def _poll(client: httpx.Client, link: str, deadline: float, *, waiting: bool) -> None:
    every = POLL_WAITING if waiting else POLL_BUSY
    again = time.monotonic() + (0 if waiting else every)
    while again < deadline:
        time.sleep(max(0, again - time.monotonic()))
        again = time.monotonic() + every
        test = client.get(f"{link}/state", params={"wait": waiting}).raise_for_status().json()
        if all(task["state"] != "waiting" for task in test["tasks"]):
            return


def lost(server: Server, sent: dict[str, list[Path]]) -> int:
    """Answers that are not in the data folder, byte for byte and with a result."""
    store, kept = Store(server.data), 0
    for sitting in store.sittings():
        for answer in store.answers(sitting.id):
            original = sent[sitting.learner][answer.task - 1].read_bytes()
            heard = answer.status in ("scored", "anomalous")
            kept += heard and store.audio(answer).read_bytes() == original
    store.close()
    return sum(map(len, sent.values())) - kept


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="The folder that holds spontaneous/.")
    parser.add_argument("--learners", type=int, default=30)
    parser.add_argument("--tasks", type=int, default=3)
    parser.add_argument("--pace", type=float, default=60, help="Seconds from answer to answer.")
    parser.add_argument("--spread", type=float, default=10, help="Seconds over which they start.")
    options = parser.parse_args()

    recordings = sorted((options.data / "spontaneous").rglob("*.opus"))
    if not recordings:
        sys.exit(f"{options.data / 'spontaneous'} holds no recordings.")
    chance = random.Random(0)
    names = [f"learner-{number}" for number in range(options.learners)]
    sent = {name: chance.sample(recordings, options.tasks) for name in names}
    with tempfile.TemporaryDirectory() as folder:
        form = Path(folder, "class.toml")
        form.write_text("version = 1\n" + TASK * options.tasks)
        with local_server("--form", str(form)) as server, ThreadPoolExecutor(len(names)) as pool:
            now = time.monotonic() + 3
            starts = [now + chance.uniform(0, options.spread) for _ in names]
            jobs = [
                pool.submit(take, server, name, sent[name], start, options.pace)
                for name, start in zip(names, starts, strict=True)
            ]
            results = [job.result() for job in jobs]
            missing, memory = lost(server, sent), server.peak_memory()

    waits = [each.wait for each in results]
    acknowledged = [seconds for each in results for seconds in each.acknowledged]
    print(f"{len(names)} learners, {options.tasks} tasks, {cpu_count()} cores\n")
    print("| Measure | Result |\n| --- | --- |")
    print(f"| Answers lost | {missing} of {len(acknowledged)} |")
    for label, seconds in (("Wait for the report", waits), ("Wait for a receipt", acknowledged)):
        median, longest = statistics.median(seconds), max(seconds)
        print(f"| {label}, median and longest | {median:.2f} s, {longest:.2f} s |")
    print(f"| The server's peak memory | {memory} |")
    sys.exit(1 if missing else 0)


if __name__ == "__main__":
    main()
