"""`practice`: fixed weights, and for each feature the values at which it shows each level.

docs/scoring.md gives the reasons. Only anchors are fitted, each from the means of groups.
"""

from collections import defaultdict
from functools import cache
from pathlib import Path

import numpy as np

from oracy.core.analysis import Analysis, Word
from oracy.core.task import USUAL_SECONDS, Task
from oracy.measures.catalogue import FEATURE_VERSION, measure
from oracy.measures.sample import Sample
from oracy.scoring.intervals import Intervals
from oracy.scoring.model import Model
from oracy.scoring.rubric import Criterion, Gate, Pairs, Rubric
from scripts.language import fitting, interviews
from scripts.scoring.corpora import Corpus
from scripts.scoring.fit_models import class_scores

DELIVERY, LANGUAGE, TOPIC = "delivery_score", "language_use_score", "topic_development_score"
SHARES = (0.6, 0.4, 0.0)
LOWEST, HIGHEST = 1.0, 4.0

# The middle of each level's task scores in `six-task`. Natives are at that of C2.
LEVELS = {"A1": 1.12, "A2": 1.67, "B1": 2.33, "B2": 2.92, "native": 3.8}
INTERVIEW_LEVELS = {
    **dict.fromkeys((1, 2, 3), "A1"),
    **dict.fromkeys((4, 5), "A2"),
    **dict.fromkeys((6, 7, 8), "B1"),
    9: "B2",
    interviews.NATIVE: "native",
}
MOST_SPEAKERS = 70
RATINGS = {"pronunciation": 7, "fluency": 4, "prosody": 2}

# These are judgements: no corpus that we have could fit them.
PACE = ((0.8, LOWEST), (3.8, HIGHEST))
KEY_POINTS = ((0.0, LOWEST), (0.4, 2.5), (0.8, HIGHEST))
TIME = ((0.0, LOWEST), (0.25, 2.0), (0.55, HIGHEST))
DOUBT = ((0.0, LOWEST), (0.5, 2.4), (0.56, 3.3), (0.8, HIGHEST))
SYLLABLES_A_WORD = 1.3
# How far a fluent and full answer can rise above the level of its words and grammar.
ABOVE_LANGUAGE = 0.1
# Where several hold a score down, the first is named.
GATES = (
    Gate(feature="time_used", ceilings=TIME, trait=TOPIC),
    *(Gate(feature=f, ceilings=DOUBT, trait=TOPIC) for f in ("originality", "sense", "on_topic")),
)


def fit_practice(
    data: Path, conversations: Corpus, natives: Corpus, intervals: Intervals | None
) -> Model:
    spoken, written = rating_anchors(conversations, natives), interview_anchors(data)
    terms = (
        *(
            Criterion(feature=name, trait=DELIVERY, weight=weight, anchors=spoken[name])
            for name, weight in RATINGS.items()
        ),
        Criterion(feature="speech_rate", trait=DELIVERY, weight=7, anchors=PACE, optional=True),
        Criterion(
            feature="language_use", trait=LANGUAGE, weight=1, anchors=written["language_use"]
        ),
        Criterion(feature="specificity", trait=TOPIC, weight=4, anchors=written["specificity"]),
        Criterion(feature="time_used", trait=TOPIC, weight=2, anchors=TIME, optional=True),
        Criterion(feature="key_points", trait=TOPIC, weight=3, anchors=KEY_POINTS, optional=True),
    )
    ceilings = [(v, min(level + ABOVE_LANGUAGE, HIGHEST)) for v, level in written["language_use"]]
    return Model(
        name="practice",
        fitted_on="Interviews with learners at nine levels and with natives (NICT JLE) for "
        "language use and content; conversations in three classes of fluency (Avalinguo Audio Set) "
        "and native speech for delivery. Its intervals are simulated from the error in Xi et al. "
        "2008.",
        recognizer=conversations.samples[0].analysis.recognizer,
        feature_version=FEATURE_VERSION,
        scale=(LOWEST, HIGHEST),
        scripted=False,
        judge=Rubric(terms=terms, shares=SHARES, baseline=(LOWEST + HIGHEST) / 2),
        gates=(*GATES, Gate(feature="language_use", ceilings=ceilings)),
        intervals=intervals,
    )


def rating_anchors(conversations: Corpus, natives: Corpus) -> dict[str, Pairs]:
    """A line through the means of the three classes and the natives, since each has few voices."""
    classes = class_scores(conversations)
    scores = [*np.unique(classes), LEVELS["native"]]
    theirs, ours = conversations.columns(tuple(RATINGS)), natives.columns(tuple(RATINGS))
    anchors = {}
    for name, values in theirs.items():
        means = [*(values[classes == each].mean() for each in scores[:-1]), np.nanmean(ours[name])]
        ends = np.polyval(np.polyfit(scores, means, 1), (LOWEST, HIGHEST)).round(3)
        anchors[name] = tuple(zip(ends, (LOWEST, HIGHEST), strict=True))
    return anchors


def words_in_the_usual_time(level: str) -> int:
    pace = np.interp(LEVELS[level], *reversed(list(zip(*PACE, strict=True))))
    return round(pace * USUAL_SECONDS / SYLLABLES_A_WORD)


@cache
def interview_anchors(data: Path) -> dict[str, Pairs]:
    """Each level's mean is put in its middle, on as many words as it says in the usual time."""
    prompts, measured = fitting.written("prompts")["tasks"], defaultdict(list)
    everyone = interviews.learners(data) + interviews.natives(data)
    for level in LEVELS:
        held_out = [e for e in everyone if e.role != "train" and INTERVIEW_LEVELS[e.level] == level]
        for part in (part for each in held_out[:MOST_SPEAKERS] for part in each.parts):
            asked = prompts.get(f"{part.kind} {part.topic}")
            if asked and part.kind != "role-play" and interviews.meant(part.words):
                words = interviews.message(part.words[:300])[: words_in_the_usual_time(level)]
                sample = Sample(Analysis("", 0.0, tuple(map(Word, words))), Task(asked[1]))
                measured[level].append(measure(sample, ("language_use", "specificity")))
    use, ideas = (
        {level: [row[name] for row in measured[level]] for level in LEVELS}
        for name in ("language_use", "specificity")
    )
    # The rubric's top level asks only that an answer be sufficient, as three natives in four are.
    enough = (np.quantile(ideas["native"], 0.25), HIGHEST)
    return {
        "language_use": _to_the_ends([(np.mean(use[k]), score) for k, score in LEVELS.items()]),
        "specificity": _to_the_ends(
            [*((np.mean(ideas[k]), LEVELS[k]) for k in ("A1", "A2", "B1")), enough]
        ),
    }


def _to_the_ends(pairs: list[tuple[float, float]]) -> Pairs:
    """The first and the last step go on to the ends of the scale."""
    values, scores = zip(*pairs, strict=True)
    first = np.polyval(np.polyfit(scores[:2], values[:2], 1), LOWEST)
    last = np.polyval(np.polyfit(scores[-2:], values[-2:], 1), HIGHEST)
    values = np.round([first, *values[1:-1], last], 3)
    return tuple(zip(values, [LOWEST, *scores[1:-1], HIGHEST], strict=True))
