"""Fit `language_use` and differential word use on the interviews, and measure the first."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from random import Random

import numpy as np
from scipy import optimize, sparse
from sklearn.linear_model import LinearRegression

from oracy.language import proficiency
from oracy.language.lexicon.tokens import split_words
from oracy.language.lexicon.word_classes import INTERJECTIONS, is_content
from oracy.language.lexis import levels_of
from oracy.language.stored import CueWeights
from oracy.language.syntax.text import WINDOW, Text
from scripts.language import fitting, interviews
from scripts.language.interviews import NATIVE

PENALTY = 3.5
# How far a measure may move the level, against a pattern, under that one penalty.
MEASURE_SCALE = 0.15
FEWEST_RUNS = 15


@dataclass
class Run:
    """At most 100 words by one speaker."""

    speaker: str
    level: int
    kind: str
    topic: str
    text: Text
    weight: float = 1.0

    @cached_property
    def measures(self) -> dict[str, float]:
        return proficiency.measures(self.text)

    def but(self, words: Sequence[str]) -> "Run":
        return Run(self.speaker, self.level, self.kind, self.topic, Text(words))


def runs_of(interview: interviews.Interview) -> Iterator[Run]:
    """The first run of each task as we would clean it, and the rest as the transcribers did."""
    rest = []
    for part in interview.parts:
        tagged = part.words
        if part.kind == "talk":
            # `Yes` and `thank you` are no part of a monologue.
            turns = (turn.words for turn in part.turns if turn.learner)
            rest += [word for turn in turns if len(interviews.meant(turn)) >= 4 for word in turn]
        elif words := interviews.message(tagged[: 3 * WINDOW])[:WINDOW]:
            weight = 2.0 if part.kind == "picture" else 1.0
            yield Run(interview.id, interview.level, part.kind, part.topic, Text(words), weight)
    words = [word.text for word in interviews.meant(rest) if word.text not in INTERJECTIONS]
    starts = range(0, min(len(words) - 20, 15 * WINDOW), WINDOW)
    for start in starts:
        # A strong speaker says more, and should not count for more.
        weight = min(1.0, 4 / len(starts))
        text = Text(words[start : start + WINDOW])
        yield Run(interview.id, interview.level, "talk", "", text, weight)


def general_words(runs: Sequence[Run]) -> set[str]:
    """Content words that belong to no topic: listed in the CEFR, and spread over many tasks."""
    uses, sizes, nouns, total = defaultdict(Counter), Counter(), Counter(), Counter()
    for run in runs:
        total.update(run.text.words)
        nouns.update(w for w, tag in zip(run.text.words, run.text.tags, strict=True) if "NN" in tag)
        if run.topic:
            uses[run.kind, run.topic].update(set(run.text.content))
            sizes[run.kind, run.topic] += 1
    tasks = [task for task, size in sizes.items() if size >= 40]
    general = set()
    for word in set().union(*uses.values()):
        rates = np.sort([uses[task][word] / sizes[task] for task in tasks])
        # The share of its use that two tasks may have. A noun is the likeliest to be a topic.
        most = 0.3 if nouns[word] > total[word] / 2 else 0.55
        if (
            levels_of([word])
            and (rates > 0).mean() >= 0.33
            and rates[-2:].sum() < most * rates.sum()
        ):
            general.add(word)
    return general


def fit(runs: Sequence[Run]) -> tuple[CueWeights, set[str]]:
    general = general_words(runs)
    rows = [proficiency.patterns(run.text, general) for run in runs]
    patterns, names = fitting.vectorize(rows, FEWEST_RUNS)
    measures = np.array([list(run.measures.values()) for run in runs])
    mean, scale = measures.mean(axis=0), MEASURE_SCALE / measures.std(axis=0)
    matrix = sparse.hstack([patterns, (measures - mean) * scale]).tocsr()
    levels, weights = np.array([(run.level, run.weight) for run in runs]).T

    def loss(values):
        evidence = matrix @ values[1:] + values[0]
        error = proficiency.curve(evidence) - levels
        slope = (proficiency.curve(evidence + 1e-5) - proficiency.curve(evidence - 1e-5)) / 2e-5
        pull = weights * error * slope
        gradient = np.r_[pull.sum(), matrix.T @ pull + PENALTY * values[1:]]
        return weights @ error**2 + PENALTY * values[1:] @ values[1:], 2 * gradient

    start = np.zeros(matrix.shape[1] + 1)
    values = optimize.minimize(loss, start, jac=True, method="L-BFGS-B", options={"maxiter": 90}).x
    values[-len(mean) :] *= scale
    intercept = values[0] - values[-len(mean) :] @ mean
    return fitting.linear(intercept, [*names, *runs[0].measures], values[1:]), general


def fit_blend(runs: Sequence[Run]) -> CueWeights:
    """On speakers who are new to the patterns and to the encoder, in their three tasks."""
    runs = [run for run in runs if run.kind != "talk"]
    rows = [proficiency.opinions(run.text) for run in runs]
    levels, weights = np.array([(run.level, run.weight) for run in runs]).T
    model = LinearRegression().fit([list(row.values()) for row in rows], levels, weights)
    return fitting.linear(model.intercept_, list(rows[0]), model.coef_)


def word_use(runs: Sequence[Run], general: set[str]) -> dict[str, float]:
    high = Counter(word for run in runs if run.level >= 6 for word in run.text.words)
    low = Counter(word for run in runs if run.level <= 4 for word in run.text.words)
    odds = low.total() / high.total()
    return {
        word: round(math.log((high[word] + 5) * odds / (low[word] + 5 * odds)), 3)
        for word, count in sorted((high + low).items())
        if count >= 30
        and (word in general or (len(word) > 1 and not is_content(word)) or word in "ai")
        and word[0].isalpha()
    }


def report(unseen: Sequence[Run], rng: Random) -> None:
    def predict(group: Sequence[Run]) -> np.ndarray:
        return np.array([proficiency.level(run.text) for run in group])

    def show(name: str, group: Sequence[Run], predicted: np.ndarray | None = None) -> None:
        predicted = predict(group) if predicted is None else predicted
        levels = np.array([run.level for run in group])
        print(
            f"{name}: n {len(group)}, r {np.corrcoef(predicted, levels)[0, 1]:.3f}, "
            f"RMSE {np.sqrt(np.mean((predicted - levels) ** 2)):.2f}, "
            f"mean {predicted.mean():.2f} for {levels.mean():.2f}"
        )

    learners = [run for run in unseen if run.level < NATIVE]
    pictures = [run for run in learners if run.kind == "picture"]
    show("picture, first 100 words", pictures)
    show("  the log of their number alone", pictures, np.log([len(run.text) for run in pictures]))
    for name in ("patterns", "encoder"):
        alone = [proficiency.opinions(run.text)[name] for run in pictures]
        show(f"  by the {name} alone", pictures, np.array(alone))
    for kind in ("story", "role-play"):
        show(kind, [run for run in learners if run.kind == kind])
    for size in (50, 25):
        long = [run for run in pictures if len(run.text) >= size]
        show(f"picture, exactly {size} words", [run.but(run.text.words[:size]) for run in long])
    pool = [word for run in unseen[::4] for word in run.text.words]
    noisy = [run.but(fitting.misheard(run.text.words, 0.15, pool, rng)) for run in pictures]
    show("picture, 15% misheard", noisy)

    for level in range(1, NATIVE + 1):
        group = [run for run in unseen if run.level == level and run.kind == "picture"]
        if group:
            print(f"level {level}: n {len(group)}, mean {predict(group).mean():.2f}")


def main() -> None:
    data = fitting.data_folder(__doc__)
    everyone = interviews.learners(data) + interviews.natives(data)
    runs, dev, test = (
        [run for each in everyone if each.role == role for run in runs_of(each)]
        for role in ("train", "dev", "test")
    )
    model, general = fit(runs)
    fitting.save(
        "proficiency", interviews.CREDIT, general_words=" ".join(sorted(general)), **vars(model)
    )
    fitting.save("word-use", interviews.CREDIT, log_ratios=word_use(runs + dev + test, general))
    print(f"{len(runs)} runs, {len(model.weights)} weights, {len(general)} general words")

    fitting.save("proficiency-blend", interviews.CREDIT, **vars(fit_blend(dev)))

    report(test, Random(0))
    for kind in ("strong", "weak"):
        answers = [split_words(task[kind]) for task in fitting.written("answers")["task"]]
        for size in (None, 50, 25, 15):
            levels = [proficiency.level(Text(words[:size])) for words in answers]
            print(
                f"{kind} written answers, {size or 'all'} words: mean {np.mean(levels):.2f}, "
                f"{min(levels):.2f} to {max(levels):.2f}"
            )


if __name__ == "__main__":
    main()
