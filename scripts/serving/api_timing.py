"""Time the HTTP API on small and large inputs, beside the same call of the library.

python -m scripts.serving.api_timing DATA
"""

import argparse
import statistics
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import soundfile

import oracy
from oracy.core import audio
from oracy.formats.tables import read_table
from scripts.serving.local import local_server


def timed(call: Callable[[], object], runs: int) -> str:
    seconds = []
    for _ in range(runs):
        start = time.perf_counter()
        call()
        seconds.append(time.perf_counter() - start)
    return f"{statistics.median(seconds):.3f} s"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--runs", type=int, default=3)
    options = parser.parse_args()
    sentence = read_table(options.data / "read-aloud" / "manifest.csv").iloc[0]
    answers = sorted((options.data / "spontaneous").rglob("*.opus"))[:6]
    engine = oracy.Engine(threads=1)

    with tempfile.TemporaryDirectory() as folder, local_server() as server:
        long = Path(folder, "long.wav")
        soundfile.write(long, np.concatenate([audio.read_audio(p) for p in answers]), audio.RATE)
        client = server.client(secret=True)

        def post(route: str, paths: list[Path], **fields: str) -> None:
            files = [("audio", (path.name, path.read_bytes())) for path in paths]
            client.post(route, files=files, data=fields).raise_for_status()

        def response(path: Path, text: str = "") -> tuple[Callable[[], object], ...]:
            return lambda: post("/api/score", [path], text=text), lambda: engine.score(
                path, text=text
            )

        small = response(options.data / "read-aloud" / sentence["audio"], sentence["text"])
        usual = response(answers[0])
        for call in (*small, *usual):
            call()  # Loads what is loaded at first need.
        test = (lambda: post("/api/score-test", answers), lambda: engine.score_test(answers))
        cases = {
            "A read sentence": (small, options.runs),
            "A 45 s response": (usual, options.runs),
            "A 4.5 min WAV": (response(long), 1),
            "A test of six 45 s responses": (test, 1),
        }
        print("| Input | HTTP API | Library, one thread |\n| --- | --- | --- |")
        print(f"| `/health` | {timed(lambda: client.get('/health'), 50)} | |")
        for label, (calls, runs) in cases.items():
            print(f"| {label} | {' | '.join(timed(call, runs) for call in calls)} |", flush=True)


if __name__ == "__main__":
    main()
