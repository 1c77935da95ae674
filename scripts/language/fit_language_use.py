"""Fit `language_use` and differential word use, and measure the first.

The patterns are fitted on `train`, the blend on `dev`, and the figures are from `--part`. Then the
patterns are fitted again on everyone. WORK keeps both of their fits, which need no encoder.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from random import Random

import numpy as np
from scipy import optimize, sparse

from oracy.language import proficiency
from oracy.language.lexicon.word_classes import INTERJECTIONS, is_content
from oracy.language.lexis import levels_of
from oracy.language.proficiency import LANGUAGE_USE, Scale
from oracy.language.stored import CueWeights
from oracy.language.syntax.text import WINDOW, Text
from scripts.hearing.stages import arguments, in_parallel, stage
from scripts.language import fitting, interviews, written
from scripts.language.interviews import NATIVE

CREDIT = f"{interviews.CREDIT}; model-written answers"
PENALTY = 3.5
# How far a measure may move the level, against a pattern, under that one penalty.
MEASURE_SCALE = 0.15
FEWEST_RUNS = 15
# The ways in which a run is met: at most so many of its words, and this share of them misheard.
WAYS = ((100, 0.0), (50, 0.0), (25, 0.0), (12, 0.0), (100, 0.12), (50, 0.12))
BANDS = {"1-3": 3, "4": 4, "5": 5, "6": 6.5, "7-9": 9, "native": NATIVE}
# How much a bias in the mean of a band counts, against the same error in each of its runs.
UNBIASED = 50.0
# Unbounded, a blend would pay for errors, since they tell it that the words were misheard. And the
# encoder alone takes plain, correct sentences for a strong speaker's.
FREE = (-np.inf, np.inf)
BOUNDS = {"patterns": (0.8, np.inf), "errors": (-np.inf, 0)}
# The released regression had a measure of errors too, and so strayed this much further from 4.
RELEASED_SPREAD = 1.05


@dataclass
class Run:
    """At most 100 words by one speaker."""

    speaker: str
    level: float
    kind: str
    topic: str
    text: Text
    weight: float = 1.0

    @cached_property
    def measures(self) -> dict[str, float]:
        return proficiency.measures(self.text)

    @property
    def band(self) -> str:
        return next(name for name, highest in BANDS.items() if self.level <= highest)


@dataclass
class Met:
    run: Run
    way: tuple[int, float]
    opinion: proficiency.Opinion

    @property
    def cell(self) -> tuple:
        return self.run.kind == "written", self.run.band, self.way

    @property
    def by_patterns(self) -> float:
        return min(self.opinion.cues["patterns"] + proficiency.MIDDLE, 9)

    @property
    def level(self) -> float:
        return LANGUAGE_USE.level([self.opinion])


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


def written_runs(part: str) -> list[Run]:
    """Model-labelled. They stand for the subjects and the strong speakers that interviews lack."""
    return [
        Run("", np.mean(interviews.CEFR[a.level]), "written", "", Text(a.words[:WINDOW]))
        for a in written.answers()
        if a.part == part and a.kind in ("direct", "story")
    ]


def meet(runs: Sequence[Run]) -> list[Met]:
    pool, rng = [word for run in runs[::4] for word in run.text.words], Random(0)
    cases = [(run, way) for run in runs for way in WAYS]
    texts = [tuple(fitting.misheard(r.text.words[:n], rate, pool, rng)) for r, (n, rate) in cases]
    distinct = list(dict.fromkeys(texts))
    found = dict(zip(distinct, in_parallel(_opinion, distinct), strict=True))
    return [Met(*case, found[words]) for case, words in zip(cases, texts, strict=True)]


def _opinion(words: Sequence[str]) -> proficiency.Opinion:
    (opinion,) = LANGUAGE_USE.opinions(Text(words))
    # The released scale knew nothing of this.
    del opinion.cues["rare words"]
    return opinion


def fit_blend(met: Sequence[Met], targets: Sequence[float]) -> CueWeights:
    """As near as can be to the targets' mean in each band, however its runs are met."""
    cues = np.array([list(each.opinion.cues.values()) for each in met])
    means, wanted = np.zeros_like(cues), np.zeros(len(met))
    for cell in {each.cell for each in met}:
        own = [each.cell == cell for each in met]
        means[own], wanted[own] = cues[own].mean(axis=0), np.mean(targets, where=own)
    # A long run has less noise, and is the usual one.
    weights = np.array([each.run.weight * each.way[0] / WINDOW for each in met])
    names, roots = list(met[0].opinion.cues), np.sqrt(np.r_[weights, UNBIASED * weights])
    matrix = np.c_[np.ones(2 * len(met)), np.r_[cues, means]] * roots[:, None]
    bounds = np.array([FREE, *(BOUNDS.get(name, FREE) for name in names)]).T
    intercept, *found = optimize.lsq_linear(matrix, np.r_[wanted, wanted] * roots, bounds).x
    return fitting.linear(intercept, names, found)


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


def report(met: Sequence[Met]) -> None:
    def measures(group: Sequence[Met]) -> np.ndarray:
        return np.array([[m.by_patterns, m.level] for m in group]).T

    print("Each figure is for the patterns alone and for language_use.")
    for kind, way in [("picture", way) for way in WAYS] + [
        (k, WAYS[0]) for k in ("story", "role-play")
    ]:
        group = [m for m in met if (m.run.kind, m.way) == (kind, way) and m.run.level < NATIVE]
        levels, found = [m.run.level for m in group], measures(group)
        print(
            f"{kind} {way}: n {len(group)}, r {np.corrcoef(levels, found)[0, 1:].round(3)}, "
            f"RMSE {np.sqrt(np.mean((found - levels) ** 2, axis=1)).round(2)}"
        )
    for cell in sorted({each.cell for each in met}, key=lambda c: (c[0], WAYS.index(c[2]), c[1])):
        found = measures([each for each in met if each.cell == cell])
        print(
            *cell, f"n {found.shape[1]}, mean {found.mean(1).round(2)}, SD {found.std(1).round(2)}"
        )


def save_patterns(scale: Scale, model: CueWeights, general: set[str]) -> None:
    words = " ".join(sorted(general))
    fitting.save(f"{scale.name}-patterns", interviews.CREDIT, general_words=words, **vars(model))


def trained_patterns(
    everyone: Sequence[interviews.Interview], work: Path
) -> tuple[CueWeights, set[str]]:
    runs = (run for each in everyone if each.role == "train" for run in runs_of(each))
    return stage(work / "patterns-train.pickle", lambda: fit(list(runs)))


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--part", choices=("dev", "test"), default="test")
    options = parser.parse_args()
    everyone = interviews.learners(options.data) + interviews.natives(options.data)
    runs = {
        role: [run for each in everyone if each.role == role for run in runs_of(each)]
        for role in ("train", "dev", "test")
    }
    save_patterns(LANGUAGE_USE, *trained_patterns(everyone, options.work))
    met = {
        role: meet([run for run in runs[role] if run.kind != "talk"] + written_runs(role))
        for role in {"dev", options.part}
    }
    # Users' models were fitted with the patterns' level, so it must keep their means.
    targets = [4 + RELEASED_SPREAD * (each.by_patterns - 4) for each in met["dev"]]
    fitting.save(LANGUAGE_USE.name, CREDIT, **vars(fit_blend(met["dev"], targets)))
    report(met[options.part])

    all_runs = [run for each in runs.values() for run in each]
    model, general = stage(options.work / "patterns-all.pickle", lambda: fit(all_runs))
    save_patterns(LANGUAGE_USE, model, general)
    fitting.save("word-use", interviews.CREDIT, log_ratios=word_use(all_runs, general))


if __name__ == "__main__":
    main()
