"""What the fits of content share: a weighted regression on cues, and a table of what it flags."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

import numpy as np
from sklearn.linear_model import LogisticRegression

from oracy.core.files import atomic
from oracy.language import stored
from oracy.language.lexicon.word_classes import content_stems, is_content, stem
from oracy.language.meaning.stock import given_stems
from scripts.language import fitting, interviews
from scripts.language.content_cases import Case

CREDIT = f"{interviews.CREDIT}; and model-written answers"


def fit_cues(
    rows: Sequence[fitting.Cues], honest, weights, strength: float, prior_log_odds: float
) -> stored.CueWeights:
    """The odds of an honest answer. Those are far commoner in use than among the cases."""
    names = list(rows[0])
    matrix = np.array([[row[name] for name in names] for row in rows])
    mean, deviation = matrix.mean(axis=0), matrix.std(axis=0)
    model = LogisticRegression(C=strength, solver="newton-cholesky")
    model.fit((matrix - mean) / deviation, honest, sample_weight=weights)
    slopes = model.coef_[0] / deviation
    return fitting.linear(model.intercept_[0] - slopes @ mean + prior_log_odds, names, slopes)


def fit_folds(
    name: str,
    cases: Sequence[Case],
    rows: Sequence[fitting.Cues],
    folds: np.ndarray,
    weights: np.ndarray,
    strength: float,
    prior_log_odds: float,
) -> list[stored.CueWeights]:
    """Save the model, and give one that was fitted without each fold."""
    honest = np.array([not case.fault for case in cases])

    def fit(chosen: np.ndarray) -> stored.CueWeights:
        kept = np.flatnonzero(chosen & (weights > 0))
        some = [rows[i] for i in kept]
        return fit_cues(some, honest[kept], weights[kept], strength, prior_log_odds)

    fitting.save(name, CREDIT, **vars(fit(folds >= 0)))
    return [fit(folds != fold) for fold in range(fitting.FOLDS)]


def held_out(
    models: Sequence[stored.CueWeights], rows: Sequence[fitting.Cues], folds
) -> np.ndarray:
    """Each case's probability of being honest, by the model that has not seen it."""
    return np.array([models[fold].probability(row) for fold, row in zip(folds, rows, strict=True)])


def fit_probe(
    cases: Sequence[Case], shares: Mapping[str, float], fault: str, strength: float
) -> np.ndarray:
    """A regression from a word's vector to the fault, on this share of each kind's words."""
    random, vectors, labels = np.random.default_rng(0), [], []
    for case in cases:
        kept = random.random(len(case.words)) < shares.get(case.kind, 0)
        if fault == "nonsense":
            kept &= [is_content(word) for word in case.words]
        if case.fault:
            # The prompt's words, and those of the answer that it was made from, are innocent.
            innocent = given_stems(case.task) | set(content_stems(case.made_from))
            kept &= [stem(word) not in innocent for word in case.words]
        vectors.append(case.response.meaning.words[kept])
        labels += [case.fault == fault] * kept.sum()
    model = LogisticRegression(C=strength, max_iter=200).fit(np.concatenate(vectors), labels)
    return np.append(model.coef_[0], model.intercept_).astype(np.float32)


def without_each_fold(cases: Sequence[Case], folds: np.ndarray) -> Iterator[list[Case]]:
    for fold in range(fitting.FOLDS):
        yield [case for case, each in zip(cases, folds, strict=True) if each != fold]


def save_arrays(name: str, **arrays: np.ndarray) -> None:
    with atomic(stored.path_of(name).with_suffix(".npz")) as draft:
        np.savez(draft, **{key: array.astype(np.float16) for key, array in arrays.items()})


def show(title: str, cases: Sequence[Case], flagged: Sequence[bool]) -> None:
    by_kind = defaultdict(lambda: defaultdict(list))
    for case, flag in zip(cases, flagged, strict=True):
        source = "interviews" if case.real else "written"
        by_kind[f"{case.fault or 'honest'}, {source}"][case.kind].append(flag)
    print(title)
    for name, kinds in sorted(by_kind.items()):
        counts = (f"{kind} {sum(flags)}/{len(flags)}" for kind, flags in kinds.items())
        print(f"  {name}: {', '.join(counts)}")
