"""Fit whether a response answers its prompt, and whether it drifts. `fit_content` runs this."""

from collections.abc import Sequence

import numpy as np
import torch
from sklearn.linear_model import Ridge
from torch.nn.functional import cross_entropy, normalize

from oracy.language.meaning import topic
from oracy.language.meaning.embedding import unit
from oracy.language.meaning.relevance import SPACES, Background, Space, manners, relevance_cues
from oracy.scoring.advisories import ACCUSED, SURELY_OFF_TOPIC
from scripts.language import fitting
from scripts.language.content_cases import Case
from scripts.language.content_fitting import (
    fit_folds,
    held_out,
    save_arrays,
    show,
    without_each_fold,
)

PAIRS = ("direct", "story", "long", "talk", "picture task", "story task", "role-play task")
SHARPNESS, CHANGE_PENALTY, TRAIT_PENALTY = 15, 0.12, 8
STORIES = ("story", "long", "view, then story", "answer, then story")
# A story is the answer most easily wronged. Each honest answer is given to several other prompts.
STORY, ANOTHER, DERIVED = 2, 0.3, 0.4
# A beginner who is wrongly passed gains little, since the other traits are low.
REAL_HONEST, REAL_OFF_TOPIC = 0.4, 0.12
WEIGHTS = {"another talk": 0.03, "drift": 4, "early drift": 1, "long drift": 1, "misheard drift": 1}
STRENGTH = 0.1
# These put a half at about 4% and 1% of the written answers, with their prompts held out.
PRIOR_LOG_ODDS = {"relevance": 1.0, "drift": 0.3}


def fit_changes(questions: np.ndarray, answers: np.ndarray, weights: np.ndarray) -> list:
    """Small linear changes to both, by which each answer best picks its question from the rest."""
    distinct, own = np.unique(questions, axis=0, return_inverse=True)
    sides = [torch.tensor(each) for each in (distinct, answers)]
    changes = [torch.zeros(2 * answers.shape[1:], requires_grad=True) for _ in sides]
    optimizer = torch.optim.LBFGS(changes, max_iter=12, line_search_fn="strong_wolfe")

    def loss() -> torch.Tensor:
        optimizer.zero_grad()
        asked, said = (normalize(x + x @ change) for x, change in zip(sides, changes, strict=True))
        each = cross_entropy(
            SHARPNESS * said @ asked.T, torch.tensor(own.ravel()), reduction="none"
        )
        total = each @ torch.tensor(weights / weights.sum())
        total = total + CHANGE_PENALTY * sum(change.square().sum() for change in changes)
        total.backward()
        return total

    optimizer.step(loss)
    return [change.detach().numpy() for change in changes]


def fit_background(cases: Sequence[Case], prompts: dict) -> Background:
    pairs = [case for case in cases if case.kind in PAIRS]
    kinds, ours = np.array([p.kind for p in pairs]), np.array([not p.real for p in pairs])
    weights = np.select([kinds == "story", ours], [3, 1], 0.15).astype(np.float32)
    sides = [
        np.stack([prompts[pair.task].question for pair in pairs]),
        np.stack([pair.response.whole for pair in pairs]),
    ]
    means = [np.average(side, 0, weights) for side in sides]
    centred = [unit(side - mean) for side, mean in zip(sides, means, strict=True)]
    # Pairs from talk are too loose to help here. A task's wordings are no rivals of each other.
    tight = np.flatnonzero(kinds != "talk")
    first = {pairs[i].group: i for i in tight[::-1]}
    own = [first[pairs[i].group] for i in tight]
    changes = fit_changes(centred[0][own], centred[1][tight], weights[tight])
    questions, answers = map(Space, means, changes)
    asked, said, near = questions(sides[0]), answers(sides[1]), np.prod(centred, axis=0).sum(axis=1)

    def directions(vectors: np.ndarray, *targets: np.ndarray) -> np.ndarray:
        return Ridge(TRAIT_PENALTY).fit(vectors, np.transpose(targets), weights).coef_

    said_so = [manners(pair.words) for pair in pairs]
    expected = ([each[name] for each in said_so] for name in ("past", "personal"))
    reference = filter(None, map(topic.read_prompt, fitting.written("prompts")["reference"]))
    cohort = np.r_[np.unique(sides[0][ours], axis=0), [each.question for each in reference]]
    return Background(
        questions,
        answers,
        questions(cohort),
        directions(asked, near, kinds == "talk", *expected),
        directions(said, near, kinds == "story", kinds == "talk"),
    )


def weight_of(case: Case) -> float:
    if case.real:
        usual = REAL_OFF_TOPIC if case.fault else REAL_HONEST
        return min(usual, WEIGHTS.get(case.kind, usual))
    if not case.fault and case.kind in STORIES:
        return STORY
    kind = case.kind.removeprefix("another ")
    own = 1 if kind in ("direct", "story") else DERIVED
    return WEIGHTS.get(case.kind, own * (ANOTHER if kind != case.kind else 1))


def fit(cases: Sequence[Case]) -> None:
    prompts = {task: topic.read_task(task) for task in dict.fromkeys(c.task for c in cases)}
    cases = [c for c in cases if c.fault in ("", "off-topic") and c.response and prompts[c.task]]
    folds = np.array([fitting.fold_of(case.group) for case in cases])
    # Each case's cues come from a background that has not seen its prompt, as a user's will.
    backgrounds = [fit_background(some, prompts) for some in without_each_fold(cases, folds)]
    rows = [
        relevance_cues(case.response, prompts[case.task], case.task, backgrounds[fold])
        for case, fold in zip(cases, folds, strict=True)
    ]
    weights = np.array([weight_of(case) for case in cases])
    honest = np.array([not case.fault for case in cases])
    another = np.array([case.kind.startswith("another") for case in cases])
    models = [
        fit_folds(name, cases, rows, folds, weights * used, STRENGTH, PRIOR_LOG_ODDS[name])
        for name, used in (("relevance", honest | another), ("drift", ~another))
    ]
    on_topic = np.min([held_out(each, rows, folds) for each in models], axis=0)
    show("held down as off-topic, with each prompt held out", cases, on_topic < 0.5)
    show("accused of it", cases, on_topic < ACCUSED)
    show("given no score", cases, held_out(models[0], rows, folds) < SURELY_OFF_TOPIC)
    arrays = vars(fit_background(cases, prompts)).copy()
    for name in SPACES:
        arrays |= {f"{name} {key}": array for key, array in vars(arrays.pop(name)).items()}
    save_arrays("relevance", **arrays)
