"""Scores for docs/validation.md: python -m scripts.scoring.measure DATA ANALYSES

Each model is fitted again here, without the speakers that it is measured on.
"""

from collections.abc import Callable, Iterator

import numpy as np
from scipy.stats import pearsonr, spearmanr
from sklearn.model_selection import GroupKFold

from oracy.core.results import ResponseScore, Status
from oracy.fitting.intervals import speaker_sets
from oracy.scoring.choice import shipped_model
from oracy.scoring.forms import usual_scale
from oracy.scoring.model import Model
from oracy.scoring.screening import screen
from oracy.scoring.totals import reported, total
from scripts.scoring import fit_models
from scripts.scoring.corpora import Corpora, Corpus
from scripts.scoring.fit_practice import fit_practice
from scripts.scoring.simulation import human_means
from scripts.scoring.tables import publish

FOLDS = 5
SET_SIZES = (1, 4, 7, 20)


def folds(groups: np.ndarray, count: int = FOLDS) -> Iterator[np.ndarray]:
    """For each fold, whether each row is held out."""
    for _, test in GroupKFold(count).split(groups, groups=groups):
        yield np.isin(np.arange(len(groups)), test)


def measure_spontaneous(fit: Callable[[Corpus], Model], corpus: Corpus) -> tuple:
    speakers, classes = corpus.labels("test"), corpus.labels("fluency_class").astype(int)
    scores = np.zeros(len(classes))
    for out in folds(speakers, len(set(speakers))):
        model = fit(corpus.where(list(~out)))
        scores[out] = model.predict(corpus.where(list(out)).columns(model.features))
    rows = [np.flatnonzero(speakers == speaker) for speaker in np.unique(speakers)]
    draws = np.random.default_rng(0).integers(len(rows), size=(2000, len(rows)))
    resampled = (np.concatenate([rows[at] for at in draw]) for draw in draws)
    low, high = np.nanpercentile(
        [spearmanr(scores[r], classes[r])[0] for r in resampled], [2.5, 97.5]
    )
    means = (f"{scores[classes == level].mean():.2f}" for level in (1, 2, 3))
    return (
        f"`{model.name}`",
        *means,
        f"{spearmanr(scores, classes)[0]:.2f} ({low:.2f} to {high:.2f})",
    )


def measure_read_aloud(corpus: Corpus) -> Iterator[tuple]:
    corpus = corpus.where([not screen(sample) for sample in corpus.samples])
    speakers, human = corpus.labels("speaker"), corpus.labels("human_total").astype(float)
    scores, covered, widths = np.zeros(len(human)), {}, {}
    for out in folds(speakers):
        model = fit_models.fit_read_aloud(corpus.where(list(~out)))
        scores[out] = model.predict(corpus.where(list(out)).columns(model.features))
        for size in SET_SIZES:
            sets = np.concatenate([speaker_sets(speakers[out], size, seed) for seed in range(20)])
            low, high = model.bounds(scores[out][sets].mean(axis=1), size)
            truth = human[out][sets].mean(axis=1)
            covered.setdefault(size, []).extend((low <= truth) & (truth <= high))
            widths.setdefault(size, []).extend(high - low)
    for size in SET_SIZES:
        sets = speaker_sets(speakers, size)
        machine, truth = scores[sets].mean(axis=1), human[sets].mean(axis=1)
        r, error = pearsonr(machine, truth)[0], np.sqrt(np.mean((machine - truth) ** 2))
        coverage, width = np.mean(covered[size]), np.mean(widths[size])
        yield size, f"{r:.3f}", f"{error:.2f}", f"{coverage:.1%}", f"{width:.1f}"


def measure_simulated() -> Iterator[tuple]:
    # The mean and deviation of the machine's scores in Xi et al. 2008, Table 11.
    machine = np.random.default_rng(1).normal(2.78, 0.33, 5_000).clip(1, 4)
    for tasks in (1, 4, 6):
        human = human_means(machine, tasks, seed=2).clip(1, 4)
        low, high = shipped_model("practice").bounds(machine, tasks)
        totals = (
            total("", [ResponseScore("", Status.SCORED, score=mean, model="practice")] * tasks)
            for mean in machine
        )
        rounded = [
            each.low <= reported(mean, usual_scale()) <= each.high
            for each, mean in zip(totals, human, strict=True)
        ]
        exact = (low <= human) & (human <= high)
        yield tasks, f"{exact.mean():.1%}", f"{np.mean(rounded):.1%}"


def main() -> None:
    corpora = Corpora.from_arguments(__doc__)
    fits = (
        lambda rest: fit_practice(corpora.data, rest, corpora["native"], None),
        lambda rest: fit_models.fit_speechrater(rest, None),
    )
    publish(
        "spontaneous",
        ("Model", "Low class", "Middle class", "High class", "Spearman with the class"),
        [measure_spontaneous(fit, corpora["spontaneous"]) for fit in fits],
    )
    if "read-aloud" in corpora:
        publish(
            "read-aloud",
            ("Sentences", "Pearson r", "RMSE", "Interval covers", "Its width"),
            measure_read_aloud(corpora["read-aloud"]),
        )
    publish("simulated", ("Tasks", "Covers, unrounded", "Covers, on 0 to 30"), measure_simulated())


if __name__ == "__main__":
    main()
