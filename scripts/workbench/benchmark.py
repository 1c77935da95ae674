"""Time the workbench's commands, from process start to exit, on simulated tables.

python -m scripts.workbench.benchmark [--rows 500 100000] [--only evaluate]
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd

FEATURES = [f"f{number}" for number in range(20)]
TRAIN = f"train table.csv --human human --scale 1 6 --features {','.join(FEATURES)} --method"
COMMANDS = {
    "train nnls": f"{TRAIN} nnls -o model.json",
    "train tree": f"{TRAIN} tree -o tree.json",
    "train ensemble": f"{TRAIN} ensemble -o ensemble.json",
    "train nnls, three scopes": f"{TRAIN} nnls --prompt question -o scopes.json",
    "predict": "predict table.csv --model model.json -o predicted.csv",
    "evaluate": "evaluate table.csv --machine machine --human human --human human2 --scale 1 6 "
    f"--group L1 --prompt question --outside reading --features {','.join(FEATURES)} -o evaluation",
    "feature-report": f"feature-report table.csv --features {','.join(FEATURES)} -o features",
}


def simulate(rows: int) -> pd.DataFrame:
    """Tests of four tasks, eight first languages, and a second rating for one row in five."""
    random = np.random.default_rng(0)
    test = np.arange(rows) // 4
    ability = random.normal(size=test[-1] + 1)[test]
    quality = ability + random.normal(0, 0.4, rows)

    def rating() -> np.ndarray:
        return np.rint(3.5 + quality + random.normal(0, 0.5, rows)).clip(1, 6)

    columns = {
        "id": [f"r{row}" for row in range(rows)],
        "test": test,
        "task": np.arange(rows) % 4 + 1,
        "question": [f"q{each}" for each in np.arange(rows) % 4 + 4 * (test % 3)],
        "L1": [f"language {each}" for each in test % 8],
        "reading": (ability + random.normal(size=test[-1] + 1)[test]).round(2),
        "human": rating(),
        "human2": np.where(random.random(rows) < 0.2, rating(), np.nan),
        "machine": 3.5 + 0.85 * quality + random.normal(0, 0.35, rows),
    }
    return pd.DataFrame(columns | {f: quality + random.normal(0, 1.5, rows) for f in FEATURES})


def measure(command: str, folder: Path) -> str:
    started = time.perf_counter()
    with (folder / "log").open("w") as log:
        words = [sys.executable, "-m", "oracy", *command.split()]
        process = subprocess.Popen(words, cwd=folder, stdout=log, stderr=log)
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit((folder / "log").read_text())
    seconds, processor = time.perf_counter() - started, usage.ru_utime + usage.ru_stime
    return f"{seconds:.1f} s ({processor:.1f} s of CPU), {usage.ru_maxrss / 1024:.0f} MB"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, nargs="+", default=[500, 100_000])
    parser.add_argument("--only", nargs="+", choices=COMMANDS, default=list(COMMANDS))
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folders = [Path(scratch, str(rows)) for rows in arguments.rows]
        for rows, folder in zip(arguments.rows, folders, strict=True):
            folder.mkdir()
            simulate(rows).to_csv(folder / "table.csv", index=False)
        print("| Command |", " | ".join(f"{rows:,} rows" for rows in arguments.rows), "|")
        print("| --- |" + " --- |" * len(folders))
        for name in arguments.only:
            cells = (measure(COMMANDS[name], folder) for folder in folders)
            print(f"| {name} |", " | ".join(cells), "|", flush=True)


if __name__ == "__main__":
    main()
