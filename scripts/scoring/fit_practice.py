"""`practice`: fixed weights, and for each feature the values at which it shows each level.

docs/scoring.md gives the reasons. Only anchors are fitted, each from the means of groups.
"""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np

from oracy.core.analysis import Analysis, Word
from oracy.core.task import USUAL_SECONDS, Task
from oracy.language import proficiency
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
LEVELS = {"A1": 1.12, "A2": 1.67, "B1": 2.33, "B2": 2.92, "C1": 3.42, "native": 3.8}
INTERVIEW_LEVELS = {
    **dict.fromkeys((1, 2, 3), "A1"),
    **dict.fromkeys((4, 5), "A2"),
    **dict.fromkeys((6, 7, 8), "B1"),
    9: "B2",
    interviews.NATIVE: "native",
}
MOST_SPEAKERS = 60
RATINGS = {"pronunciation": 7, "fluency": 4, "prosody": 2}

SYLLABLES_A_WORD = 1.3
# Published means; docs/scoring.md gives the sources. The two ends of the pace are ours.
WORDS_A_MINUTE = {"A2": 55, "B1": 95, "B2": 118, "C1": 142}
PACE = (
    (0.8, LOWEST),
    *((round(n * SYLLABLES_A_WORD / 60, 2), LEVELS[k]) for k, n in WORDS_A_MINUTE.items()),
    (3.8, HIGHEST),
)

# These are judgements: no corpus that we have could fit them.
KEY_POINTS = ((0.0, LOWEST), (0.4, 2.5), (0.8, HIGHEST))
TIME = ((0.0, LOWEST), (0.25, 2.0), (0.55, HIGHEST))
DOUBT = ((0.0, LOWEST), (0.5, 2.4), (0.56, 3.3), (0.8, HIGHEST))
REVERSED = ((0.0, 1.5), (0.5, 2.4), (0.75, HIGHEST))
# From the bottom of the scale of pronunciation. Below it, the words are the recogniser's guess.
UNCLEAR = ((-1.5, LOWEST), (0.0, 2.2), (1.0, HIGHEST))
# The most that a fluent and full answer gets with each level's words and grammar. The other two
# traits can lift a beginner by a level, but they make nobody C1.
WITH_LANGUAGE = {"A1": 1.8, "A2": 2.3, "B1": 2.55, "B2": 2.92, "native": 3.8}
# Where several hold a score down, the first is named.
GATES = (
    Gate(feature="time_used", ceilings=TIME, trait=TOPIC),
    *(Gate(feature=f, ceilings=DOUBT, trait=TOPIC) for f in ("originality", "sense", "on_topic")),
    Gate(feature="faithfulness", ceilings=REVERSED, trait=TOPIC),
)


def fit_practice(
    data: Path, conversations: Corpus, natives: Corpus, intervals: Intervals | None
) -> Model:
    spoken, worded = rating_anchors(conversations, natives), interview_anchors(data)
    terms = (
        *(
            Criterion(feature=name, trait=DELIVERY, weight=weight, anchors=spoken[name])
            for name, weight in RATINGS.items()
        ),
        Criterion(feature="speech_rate", trait=DELIVERY, weight=7, anchors=PACE, optional=True),
        Criterion(feature="proficiency", trait=LANGUAGE, weight=1, anchors=worded["proficiency"]),
        Criterion(feature="specificity", trait=TOPIC, weight=4, anchors=worded["specificity"]),
        Criterion(feature="time_used", trait=TOPIC, weight=2, anchors=TIME, optional=True),
        Criterion(feature="key_points", trait=TOPIC, weight=3, anchors=KEY_POINTS, optional=True),
    )
    unclear = [(round(spoken["pronunciation"][0][0] + by, 3), most) for by, most in UNCLEAR]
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
        gates=(
            *GATES,
            Gate(feature="proficiency", ceilings=worded["ceilings"], cause=LANGUAGE),
            Gate(feature="pronunciation", ceilings=unclear, cause=DELIVERY),
        ),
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


def measured(
    everyone: Sequence[interviews.Interview], level: str, feature: str
) -> list[float | None]:
    """Of each picture and story, on as many words as the level says in the usual time."""
    prompts, values = fitting.written("prompts")["tasks"], []
    speakers = [each for each in everyone if INTERVIEW_LEVELS[each.level] == level]
    for part in (part for each in speakers[:MOST_SPEAKERS] for part in each.parts):
        asked = prompts.get(f"{part.kind} {part.topic}")
        if asked and part.kind != "role-play" and interviews.meant(part.words):
            words = interviews.message(part.words[:300])[: words_in_the_usual_time(level)]
            sample = Sample(Analysis("", 0.0, tuple(map(Word, words))), Task(asked[1]))
            values.append(measure(sample, (feature,))[feature])
    return values


@cache
def interview_anchors(data: Path) -> dict[str, Pairs]:
    """Each level's mean is put in its middle. No speaker of `test` is read."""
    everyone = interviews.learners(data) + interviews.natives(data)
    # The networks of `proficiency` are too kind to the speakers that they learnt from.
    values, ideas = (
        {
            level: measured([each for each in everyone if each.role in roles], level, feature)
            for level in ("A1", "A2", "B1", "native")
        }
        for feature, roles in (("proficiency", ("dev",)), ("specificity", ("train", "dev")))
    )
    use = {level: np.mean(own) for level, own in values.items()}
    # Level 9 has only one speaker here, so B2 is put where the line to the natives passes 8.5.
    use["B2"] = np.interp(8.5, (6.5, interviews.NATIVE), (use["B1"], use["native"]))
    # The rubric's top level asks only that an answer be sufficient, as three natives in four are.
    enough = (np.quantile(ideas["native"], 0.25), HIGHEST)
    return {
        "proficiency": _to_the_ends([(use[level], LEVELS[level]) for level in WITH_LANGUAGE]),
        "ceilings": (
            (proficiency.LOWEST, LOWEST),
            *((round(use[level], 3), most) for level, most in WITH_LANGUAGE.items()),
            (proficiency.PROFICIENCY.highest, HIGHEST),
        ),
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
