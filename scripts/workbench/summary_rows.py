"""How often a last response is taken for a row of averages, and how often such a row is found.

python -m scripts.workbench.summary_rows DATA
"""

import csv
import sys
from collections.abc import Iterator
from pathlib import Path
from string import ascii_lowercase

import numpy as np

from oracy.formats.tables.summary_rows import summary_row

Table = list[list[str]]

SIZES = (3, 5, 10, 30, 100)
REAL = (
    "ratings/predictions.csv",
    "ratings/four-raters.csv",
    "ratings/features-train.csv",
    "read-aloud/manifest.csv",
    "read-aloud/ratings.csv",
    "spontaneous/manifest.csv",
)
STATISTICS = {"sum": np.sum, "mean": np.mean, "median": np.median, "deviation": np.std}


def simulated(size: int, random: np.random.Generator) -> Table:
    """Ids, names or neither; one to five raters on any scale; perhaps a score, gaps, an order."""
    top, step = random.choice([4, 6, 10, 100]), random.choice([1, 1, 1 / 2, 1 / 3])
    ability = random.normal(0.6, 0.2, size)
    if random.random() < 0.3:
        ability.sort()
    rated = (ability + random.normal(0, 0.08, (random.integers(1, 6), size))).clip(0, 1) * top
    columns = [[f"{round(round(x / step) * step, 2):g}" for x in each] for each in rated]
    if random.random() < 0.5:
        columns.insert(0, [f"{x:.2f}" for x in ability * top])
    if len(columns) > 1 and random.random() < 0.3:
        columns[-1] = [cell if random.random() < 0.9 else "" for cell in columns[-1]]
    names = ["".join(each) for each in random.choice(list(ascii_lowercase), (size, 5))]
    keys = [[[f"r{i}" for i in range(size)]], [[str(i + 1) for i in range(size)]], [names], []]
    return [list(row) for row in zip(*keys[random.integers(4)], *columns, strict=True)]


def drawn(tables: list[Table], size: int, random: np.random.Generator) -> Table:
    table = tables[random.integers(len(tables))]
    return [table[i] for i in random.permutation(len(table))[:size]]


def summaries(table: Table) -> Iterator[tuple[str, list[str]]]:
    """The first column has the label, unless the table has no column of names."""
    for name, statistic in STATISTICS.items():
        row = []
        for cells in zip(*table, strict=True):
            try:
                values = [float(cell) for cell in cells if cell]
                row.append(f"{statistic(values):.2f}" if len(values) > 1 else "")
            except ValueError:
                row.append("")
        if not row[0] or table[0][0] == "1" != table[1][0]:
            row[0] = name
        yield name, row


def main(data: Path, trials: int = 4000) -> None:
    random = np.random.default_rng(1)
    real = [
        list(csv.reader((data / name).read_text(encoding="utf-8-sig").splitlines()))[1:]
        for name in REAL
    ]
    for kind in ("real", "simulated", "odd name last"):
        for size in SIZES:
            tables = [
                drawn(real, size, random) if kind == "real" else simulated(size, random)
                for _ in range(trials)
            ]
            if kind == "odd name last":
                tables = [[*t[:-1], ["Ana", *t[-1][1:]]] if t[0][0] == "r0" else t for t in tables]
                named = sum(table[-1][0] == "Ana" for table in tables)
                print(f"{named} tables of ids end with a person's name.")
            refused = sum(summary_row(table, False) is not None for table in tables)
            found = dict.fromkeys(STATISTICS, 0)
            for table in tables[:200]:
                for name, row in summaries(table):
                    found[name] += summary_row([*table, row], False) is not None
            shares = ", ".join(f"{name} {count / 200:.0%}" for name, count in found.items())
            print(f"{kind}, {size} rows: {refused} of {trials} refused. Found: {shares}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
