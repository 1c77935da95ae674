"""Simulated tables of features and ratings."""

import numpy as np
import pandas as pd


def rated_table(rows=400, seed=0, per_speaker=4, noise=0.4):
    """Ratings from 1 to 6 that rise with `a` and `b`, fall with `cost`, and ignore `junk`."""
    random = np.random.default_rng(seed)
    speaker = np.arange(rows) // per_speaker
    a = 0.7 * random.normal(size=rows)[speaker] + 0.7 * random.normal(size=rows)
    b, cost, junk = random.normal(size=(3, rows))
    truth = 3.5 + 0.9 * a + 0.45 * b - 0.3 * cost
    human, human2 = np.rint(truth + random.normal(0, noise, (2, rows))).clip(1, 6)
    columns = {"a": a, "b": b, "cost": cost, "junk": junk, "truth": truth}
    names = {"id": [f"{row:04}" for row in range(rows)], "speaker": [f"s{s}" for s in speaker]}
    return pd.DataFrame(names | columns | {"human": human, "human2": human2})


def saved(table, folder, name="table.csv"):
    table.to_csv(folder / name, index=False)
    return folder / name


def pairs(matrix, first_level=1):
    """The two lists of scores behind a confusion matrix."""
    counts = np.array(matrix)
    return (
        np.repeat(side.ravel(), counts.ravel()) + float(first_level)
        for side in np.indices(counts.shape)
    )
