"""Fit `relevance` on answers paired with their own prompt and with another, and check it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from random import Random

import numpy as np

from oracy.core.files import atomic
from oracy.language import stored
from oracy.language.lexicon.tokens import split_words
from oracy.language.lexicon.word_classes import INTERJECTIONS, word_set
from oracy.language.meaning import topic
from oracy.language.meaning.embedding import unit
from oracy.language.meaning.topic import Background, Statement
from oracy.scoring.advisories import FEWEST_TO_JUDGE, SURE_FROM_WORDS, SURELY_OFF_TOPIC
from scripts.language import fitting, interviews
from scripts.language.fitting import fold_of

ASKING = word_set("what why how describe tell which")
STYLES = ("bare", "ordinary", "full")
RANK = 96
PENALTY = 3.0
# How much of a question an answer is expected to echo, before anything is learnt.
ECHO = 0.2
LONGEST = 200
# A task's prompt comes with hundreds of answers, and a question with one.
TASK_WEIGHT = 0.15
KINDS = ("picture", "story", "role-play", "talk")
STRENGTH = 10


@dataclass
class Pair:
    speaker: str
    level: int
    kind: str
    style: str
    group: str
    """The prompt's topic or, for an interviewer's question, the speaker."""
    response: Statement
    prompt: Statement
    own: bool


def said(turns: Sequence[interviews.Turn]) -> list[str]:
    words = interviews.meant(word for turn in turns for word in turn.words)
    return [word.text for word in words if word.text not in INTERJECTIONS][:LONGEST]


def exchanges(part: interviews.Part) -> Iterator[tuple[Statement, Statement]]:
    """Each open question of the interviewer's that names a subject, and the answer that it got."""
    for i, turn in enumerate(part.turns):
        question, answer = said([turn]), []
        if turn.learner or len(question) < 6 or not ASKING & set(question) or "kyoto" in question:
            continue
        for later in part.turns[i + 1 :]:
            if not later.learner and len(said([later])) > 2:
                break
            answer += [later] if later.learner else []
        if len(words := said(answer)) >= 20:
            prompt = topic.read_prompt(" ".join(question))
            if prompt and len(prompt.subject) >= 2 and (response := topic.read(words)):
                yield prompt, response


def make_pairs(group: Sequence[interviews.Interview], rng: Random) -> list[Pair]:
    prompts = fitting.written("prompts")["tasks"]
    prompts = {task: [topic.read_prompt(each) for each in prompts[task]] for task in prompts}
    pairs, talk = [], []
    for number, interview in enumerate(group):
        who = interview.id, interview.level
        for part in interview.parts:
            task = f"{part.kind} {part.topic}"
            if part.kind == "talk":
                talk += [(who, *exchange) for exchange in exchanges(part)]
            # Every other speaker's tasks are plenty, but the weakest are too few to thin out.
            elif task in prompts and (number % 2 or interview.level <= 2):
                words = said([turn for turn in part.turns if turn.learner])
                if len(words) < FEWEST_TO_JUDGE or not (response := topic.read(words)):
                    continue
                others = [each for each in prompts if each.split()[1:] != task.split()[1:]]
                for i, style in enumerate(STYLES):
                    for asked in (task, rng.choice(others)):
                        about, prompt = asked.split(" ", 1)[1], prompts[asked][i]
                        pairs.append(
                            Pair(*who, part.kind, style, about, response, prompt, asked == task)
                        )
    for who, prompt, response in talk:
        for asked, own in ((prompt, True), (rng.choice(talk)[1], False)):
            pairs.append(Pair(*who, "talk", "asked", who[0], response, asked, own))
    return pairs


def fit_background(pairs: Sequence[Pair]) -> Background:
    """Ridge regression from questions to their answers, cut down to its main directions."""
    pairs = [pair for pair in pairs if pair.own]
    kinds = np.array([pair.kind for pair in pairs])
    weights = np.where(kinds == "talk", 1, TASK_WEIGHT).astype(np.float32)
    questions = np.stack([pair.prompt.question for pair in pairs])
    answers = np.stack([pair.response.meaning.whole for pair in pairs])
    question, answer = (np.average(each, 0, weights) for each in (questions, answers))
    questions, identity = questions - question, np.eye(len(question), dtype=np.float32)
    weighted = questions.T * weights
    learnt = np.linalg.solve(
        weighted @ questions + PENALTY * identity, weighted @ (answers - answer - ECHO * questions)
    )
    left, sizes, right = np.linalg.svd(learnt + ECHO * identity)
    reference = map(topic.read_prompt, fitting.written("prompts")["reference"])
    prompts = np.stack([pair.prompt.meaning.whole for pair in pairs])
    return Background(
        reference=np.stack([prompt.gist for prompt in reference if prompt]),
        question=question,
        answer=answer,
        encode=left[:, :RANK] * sizes[:RANK],
        decode=right[:RANK],
        prompt_kinds=unit(np.stack([prompts[kinds == kind].mean(axis=0) for kind in KINDS])),
        answer_kinds=unit(np.stack([answers[kinds == kind].mean(axis=0) for kind in KINDS])),
    )


def held_out_cues(
    pairs: Sequence[Pair], folds: np.ndarray, new_wording: bool
) -> list[dict[str, float]]:
    """Each pair's cues, from a background without its fold and, if asked, its style of prompt."""

    @cache
    def background(fold: int, style: str | None) -> Background:
        others = (pair for pair, each in zip(pairs, folds, strict=True) if each != fold)
        return fit_background([p for p in others if p.kind == "talk" or p.style != style])

    return [
        topic.relevance_cues(
            p.response, p.prompt, background(fold, p.style if new_wording else None)
        )
        for p, fold in zip(pairs, folds, strict=True)
    ]


def cross_validate(pairs: Sequence[Pair], rows: Sequence[dict], folds: np.ndarray) -> np.ndarray:
    matrix, names = fitting.vectorize(rows, fewest=1)
    own, relevance = np.array([pair.own for pair in pairs]), np.zeros(len(pairs))
    for fold in set(folds):
        model = fitting.fit_logistic(matrix[folds != fold], names, own[folds != fold], STRENGTH)
        for i in np.flatnonzero(folds == fold):
            relevance[i] = model.probability(rows[i], topic.prior_log_odds(pairs[i].prompt))
    return relevance


def show(name: str, pairs: Sequence[Pair], relevance: np.ndarray, chosen: Sequence[bool]) -> None:
    own = np.array([pair.own for pair in pairs])
    long = np.array([len(pair.response.words) >= SURE_FROM_WORDS for pair in pairs])
    flagged, fatal = relevance < 0.5, (relevance < SURELY_OFF_TOPIC) & long
    honest, other = own & chosen, ~own & chosen
    print(
        f"{name}: n {honest.sum()}, caught {flagged[other].mean():.1%}, "
        f"false alarms {flagged[honest].mean():.1%}; "
        f"fatal {fatal[other].mean():.1%} and {fatal[honest].mean():.2%}"
    )


def main() -> None:
    data = fitting.data_folder(__doc__)
    pairs = make_pairs(interviews.learners(data) + interviews.natives(data), Random(0))
    tasks = [pair.kind != "talk" for pair in pairs]

    print("New speakers, and a wording of the prompt that the background has not seen")
    folds = np.array([fold_of(pair.speaker) for pair in pairs])
    rows = held_out_cues(pairs, folds, new_wording=True)
    relevance = cross_validate(pairs, rows, folds)
    show("all tasks", pairs, relevance, tasks)
    show("levels 1-3", pairs, relevance, [p.kind != "talk" and p.level <= 3 for p in pairs])
    for kind in KINDS:
        show(kind, pairs, relevance, [pair.kind == kind for pair in pairs])

    print("New topics")
    folds = np.array([fold_of(pair.group) for pair in pairs])
    relevance = cross_validate(pairs, held_out_cues(pairs, folds, new_wording=False), folds)
    show("all tasks", pairs, relevance, tasks)
    for kind in KINDS[:-1]:
        show(kind, pairs, relevance, [pair.kind == kind for pair in pairs])

    own = [pair.own for pair in pairs]
    model = fitting.fit_logistic(*fitting.vectorize(rows, fewest=1), own, STRENGTH)
    fitting.save("relevance", interviews.CREDIT, **vars(model))
    arrays = {name: array.astype(np.float16) for name, array in vars(fit_background(pairs)).items()}
    with atomic(stored.path_of("relevance").with_suffix(".npz")) as draft:
        np.savez(draft, **arrays)

    tasks = fitting.written("answers")["task"]
    for kind in ("strong", "weak"):
        responses = [topic.read(split_words(task[kind])) for task in tasks]
        pairs = [
            Pair("", 0, kind, "", "", response, topic.read_prompt(task["prompt"]), i == j)
            for i, response in enumerate(responses)
            for j, task in enumerate(tasks)
        ]
        relevance = np.array([topic.relevance(pair.response, pair.prompt) for pair in pairs])
        show(f"{kind} written answers", pairs, relevance, [True] * len(pairs))


if __name__ == "__main__":
    main()
