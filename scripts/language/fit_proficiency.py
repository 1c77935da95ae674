"""Fit `proficiency`: its patterns on `train` and its blend on `dev`. Measure it on `test`.

Run it again after a new text encoder, and then `scripts.scoring.fit`.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from random import Random

import numpy as np
from scipy import optimize

from oracy.language import proficiency
from oracy.language.lexicon.tokens import split_words
from oracy.language.proficiency import MIDDLE, PROFICIENCY, sustained_level
from oracy.language.stored import CueWeights
from oracy.language.syntax.text import Text
from scripts.hearing.stages import arguments
from scripts.language import fitting, interviews, written
from scripts.language.content_fitting import fit_cues
from scripts.language.fit_language_use import (
    BOUNDS,
    CREDIT,
    FREE,
    Run,
    runs_of,
    save_patterns,
    trained_patterns,
    written_runs,
)

MISHEARD = 0.12
SHORT = (12, 25, 25, 50, 50)
PADDED = ("with a sentence", "signposted")
# How much a bias in the mean of a band counts, against the same error in each of its runs.
UNBIASED = 5
# From here up, no estimate is too high until it passes the top of the scale.
ADVANCED = 8.5


@dataclass
class Met:
    run: Run
    way: str
    words: Sequence[str]

    @property
    def cell(self) -> tuple[bool, float, str]:
        return self.run.kind == "written", self.run.band, self.way

    @property
    def weight(self) -> float:
        """Strong speakers are few in the interviews and many in the written answers."""
        level = self.run.level
        usual = 0.4 if self.way.startswith("first") else 1.0
        if self.run.kind == "written":
            return usual * (0.5 if level == interviews.NATIVE else 0.8)
        return usual * (3 if level >= 7 else 1)


def meet(runs: Sequence[Run], part: str) -> Iterator[Met]:
    """Each run whole, cut short, misheard, and with words that were learnt by heart."""
    pool = [word for run in runs if run.kind != "written" for word in run.text.words]
    for run in runs:
        words = list(run.text.words)
        random = Random(" ".join(words))
        yield Met(run, "whole", words)
        if len(words) > (size := random.choice(SHORT)):
            yield Met(run, f"first {size}", words[:size])
        if random.random() < 0.6:
            yield Met(run, "misheard", fitting.misheard(words, MISHEARD, pool, random))
        if 5 <= run.level < 9 and len(words) >= 50:
            sentence = split_words(random.choice(written.memorised("sentences", part)))
            at = random.choice((0, random.randrange(len(words)), len(words)))
            yield Met(run, PADDED[0], words[:at] + sentence + words[at:])
            if random.random() < 0.5:
                frame = random.choice(written.memorised("frames", part))
                yield Met(run, PADDED[1], split_words(written.filled(frame, {}, " ".join(words))))


def fit_evenness(met: Sequence[Met]) -> CueWeights:
    """The odds that no stretch was learnt by heart, where one could have lifted the level."""
    rows, even = [], []
    for each in met:
        text = Text(each.words)
        whole, best = PROFICIENCY.opinions(text), proficiency.best_stretch(text)
        if PROFICIENCY.level(whole) > MIDDLE and best.any():
            rest = PROFICIENCY.opinions(proficiency.without(text, best))
            rows.append(proficiency.evenness_cues(text, best, whole, rest))
            even.append(each.way not in PADDED)
    return fit_cues(rows, even, None, strength=1, prior_log_odds=0)


def fit_blend(met: Sequence[Met]) -> CueWeights:
    rows = [PROFICIENCY.opinions(Text(each.words))[0].cues for each in met]
    matrix = np.array([[1, *row.values()] for row in rows])
    levels, weights = np.array([(each.run.level, each.weight) for each in met]).T
    cells = np.unique([str(each.cell) for each in met], return_inverse=True)[1]
    ceilings = np.where(levels >= ADVANCED, PROFICIENCY.highest, np.inf)

    def errors(values: np.ndarray) -> np.ndarray:
        each = np.minimum(matrix @ values, ceilings) - levels
        biases = (np.bincount(cells, each) / np.bincount(cells))[cells]
        return np.r_[each * np.sqrt(weights), biases * np.sqrt(UNBIASED * weights)]

    bounds = np.array([FREE, *(BOUNDS.get(name, FREE) for name in rows[0])]).T
    start = np.clip([MIDDLE] + [0] * len(rows[0]), *bounds)
    intercept, *found = optimize.least_squares(errors, start, bounds=bounds, method="dogbox").x
    return fitting.linear(intercept, list(rows[0]), found)


def report(met: Sequence[Met]) -> None:
    cells, tasks = defaultdict(list), defaultdict(list)
    for each in met:
        found = sustained_level(Text(each.words))
        cells[each.cell].append(found)
        if each.way == "whole" and each.run.kind != "written" and each.run.band != "native":
            tasks[each.run.kind].append((found, each.run.level))
    for kind, pairs in tasks.items():
        print(f"{kind}: n {len(pairs)}, r {np.corrcoef(np.transpose(pairs))[0, 1]:.3f}")
    for cell, found in sorted(cells.items()):
        print(*cell, f"n {len(found)}, mean {np.mean(found):.2f}, SD {np.std(found):.2f}")


def main() -> None:
    options = arguments(__doc__).parse_args()
    everyone = interviews.learners(options.data) + interviews.natives(options.data)
    save_patterns(PROFICIENCY, *trained_patterns(everyone, options.work))

    def tasks(role: str) -> list[Run]:
        runs = (run for each in everyone if each.role == role for run in runs_of(each))
        return [run for run in runs if run.kind != "talk"] + written_runs(role)

    dev = list(meet(tasks("dev"), "dev"))
    fitting.save(
        PROFICIENCY.name, CREDIT, **vars(fit_blend([m for m in dev if m.way not in PADDED]))
    )
    long = [each for each in dev if each.way in ("whole", *PADDED)]
    fitting.save("evenness", CREDIT, **vars(fit_evenness(long)))
    ways = ("whole", "first 25", "misheard")
    test = meet(tasks("test"), "test")
    report([m for m in test if m.way in ways or (m.way in PADDED and m.run.kind == "written")])


if __name__ == "__main__":
    main()
