"""Fit whether a response answers its prompt, and whether it drifts. `fit_content` runs this."""

from collections.abc import Sequence

import numpy as np

from oracy.language.meaning import topic
from oracy.language.meaning.embedding import unit
from oracy.language.meaning.relevance import Background, relevance_cues, weigh
from scripts.language import fitting
from scripts.language.content_cases import Case
from scripts.language.content_fitting import fit_folds, save_arrays, show, without_each_fold

RANK = 128
PENALTY = 6.0
# How much of a question an answer is expected to echo, before anything is learnt.
ECHO = 0.3
# An interview task's prompt comes with hundreds of answers, and a question with one.
PAIR_WEIGHTS = {"talk": 1, "direct": 0.5, "story": 1.5, "long": 1} | {
    f"{kind} task": 0.15 for kind in ("picture", "story", "role-play")
}
# The kind of case that shows each of the background's genres.
GENRES = ("story", "role-play task", "picture task")
# Stories are few, and the answers most easily wronged.
WEIGHTS = {
    "story": 30,
    "another story": 2,
    "long": 30,
    "long drift": 2.5,
    "direct": 3,
    "drift": 4,
    "talk": 0.8,
    "role-play task": 0.8,
}
WRITTEN_WEIGHT, REAL_WEIGHT = 2.5, 0.6
STRENGTH = 0.03
PRIOR_LOG_ODDS = {"relevance": 0.0, "drift": 2.1}


def fit_background(cases: Sequence[Case]) -> Background:
    """Ridge regression from questions to their answers, cut down to its main directions."""
    pairs = [case for case in cases if case.kind in PAIR_WEIGHTS]
    kinds = np.array([pair.kind for pair in pairs])
    weights = np.array([PAIR_WEIGHTS[kind] for kind in kinds], dtype=np.float32)
    asked = {task: topic.read_task(task).question for task in {pair.task for pair in pairs}}
    questions = np.stack([asked[pair.task] for pair in pairs])
    answers = np.stack([pair.response.meaning.whole for pair in pairs])
    question, answer = (np.average(each, 0, weights) for each in (questions, answers))
    questions, identity = questions - question, np.eye(len(question), dtype=np.float32)
    weighted = questions.T * weights
    learnt = np.linalg.solve(
        weighted @ questions + PENALTY * identity, weighted @ (answers - answer - ECHO * questions)
    )
    left, sizes, right = np.linalg.svd(learnt + ECHO * identity)
    reference = map(topic.read_prompt, fitting.written("prompts")["reference"])
    direct = answers[kinds == "direct"].mean(axis=0)
    return Background(
        reference=unit(np.stack([prompt.question for prompt in reference if prompt]) - question),
        question=question,
        answer=answer,
        encode=left[:, :RANK] * sizes[:RANK],
        decode=right[:RANK],
        genres=unit(np.stack([answers[kinds == genre].mean(axis=0) - direct for genre in GENRES])),
    )


def fit(cases: Sequence[Case]) -> None:
    prompts = {task: topic.read_task(task) for task in {case.task for case in cases}}
    cases = [c for c in cases if c.fault in ("", "off-topic") and c.response and prompts[c.task]]
    folds = np.array([fitting.fold_of(case.group) for case in cases])
    # Each case's cues come from a background that has not seen its topic, as a user's will.
    backgrounds = [fit_background(some) for some in without_each_fold(cases, folds)]
    rows = [
        relevance_cues(case.response, prompts[case.task], case.task, backgrounds[fold])
        for case, fold in zip(cases, folds, strict=True)
    ]
    weights = np.array(
        [WEIGHTS.get(case.kind, REAL_WEIGHT if case.real else WRITTEN_WEIGHT) for case in cases]
    )
    honest = np.array([not case.fault for case in cases])
    another = np.array([case.kind in ("another question", "another story") for case in cases])
    answers, drift = [
        fit_folds(name, cases, rows, folds, weights * used, STRENGTH, PRIOR_LOG_ODDS[name])
        for name, used in (("relevance", honest | another), ("drift", ~another))
    ]
    flagged = [
        weigh(row, answers[fold], drift[fold]).on_topic < 0.5
        for row, fold in zip(rows, folds, strict=True)
    ]
    show("off-topic, with each topic held out", cases, flagged)
    save_arrays("relevance", **vars(fit_background(cases)))
