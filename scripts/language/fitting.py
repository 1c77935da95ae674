"""What the language scripts share: their argument, folds, fits, and saving a table."""

import argparse
import json
import tomllib
import zlib
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from random import Random

import numpy as np
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from oracy.core.files import write_text
from oracy.language import stored

FOLDS = 5
Cues = Mapping[str, float]


def data_folder(description: str | None) -> Path:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("data", type=Path, help="the folder that holds interviews/ and the rest")
    return parser.parse_args().data


def fold_of(name: str) -> int:
    return zlib.crc32(name.encode()) % FOLDS


def written(name: str) -> dict:
    """Prompts or answers of our own, kept beside these scripts."""
    return tomllib.loads((Path(__file__).parent / f"{name}.toml").read_text(encoding="utf-8"))


def misheard(words: Sequence[str], rate: float, pool: Sequence[str], rng: Random) -> list[str]:
    """The words with about this error rate: runs of one to three dropped, or replaced from `pool`.

    A recogniser's errors fit their context and these do not, so this is the harder test.
    """
    heard, i = [], 0
    while i < len(words):
        if rng.random() < rate / (2 - rate):
            size, start = rng.randint(1, 3), rng.randrange(len(pool) - 3)
            heard += pool[start : start + size] if rng.random() < 0.75 else []
            i += size
        else:
            heard.append(words[i])
            i += 1
    return heard or list(words)


def vectorize(rows: Sequence[Cues], fewest: int):
    """A sparse matrix of the cues that at least `fewest` rows have, and their names."""
    counts = Counter(name for row in rows for name in row)
    vectorizer = DictVectorizer().fit([{name: 1 for name, n in counts.items() if n >= fewest}])
    return vectorizer.transform(rows), vectorizer.feature_names_


def fit_logistic(matrix, names: Sequence[str], truth, strength: float) -> stored.CueWeights:
    model = LogisticRegression(C=strength, max_iter=500).fit(matrix, truth)
    return linear(model.intercept_[0], names, model.coef_[0])


def linear(intercept: float, names: Sequence[str], weights) -> stored.CueWeights:
    pairs = zip(names, np.round(weights, 4).tolist(), strict=True)
    return stored.CueWeights(round(float(intercept), 4), {name: w for name, w in pairs if w})


def save(name: str, fitted_on: str, **contents: object) -> None:
    table = {"format": stored.FORMAT, "fitted_on": fitted_on, **contents}
    write_text(stored.path_of(name), json.dumps(table, indent=0) + "\n")
    stored.load.cache_clear()
