"""What would raise a speaker's score most, and one thing that they did well.

A check gives a tip only on evidence of its own, and says how great the need is. The needs are then
weighed by how far their traits hold the score down.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from statistics import fmean
from typing import NamedTuple

from oracy.core.results import ResponseScore, Status
from oracy.core.task import Task
from oracy.feedback.advice import content, fluency, language, pronunciation, strengths
from oracy.feedback.advice.tip import Answers, Check, Tip
from oracy.feedback.answer import Answer

MOST_TIPS = 3
LEAST_NEED = 0.15
DELIVERY, LANGUAGE = ("delivery_score",), ("language_use_score",)
CONTENT = ("topic_development_score",)


class _Rule(NamedTuple):
    check: Check
    traits: tuple[str, ...]
    """Those that the tip would raise."""
    scripted: bool | None = None
    """The kind of task that it is for; None for both."""


_NO_ANSWER = (content.off_topic, content.template, content.nonsense)
_FAULTS = (
    *(_Rule(check, CONTENT, False) for check in _NO_ANSWER),
    _Rule(content.repeating, CONTENT, False),
    _Rule(content.copying, CONTENT, False),
    _Rule(content.key_points, CONTENT, False),
    _Rule(content.development, CONTENT, False),
    _Rule(language.grammar, LANGUAGE, False),
    _Rule(language.sentences, LANGUAGE, False),
    # Exact words are details too.
    _Rule(language.plain_words, LANGUAGE + CONTENT, False),
    _Rule(pronunciation.omissions, DELIVERY, True),
    _Rule(pronunciation.misreadings, DELIVERY, True),
    _Rule(pronunciation.unclear_words, DELIVERY),
    _Rule(pronunciation.stress, DELIVERY),
    _Rule(fluency.pauses, DELIVERY),
    _Rule(fluency.fillers, DELIVERY),
    _Rule(fluency.restarts, DELIVERY),
    _Rule(fluency.pace, DELIVERY),
    _Rule(fluency.melody, DELIVERY),
)
# Each with the faults beside which it would ring false.
_STRENGTHS = {
    _Rule(strengths.exact_words, LANGUAGE, False): (language.plain_words, *_NO_ANSWER),
    _Rule(strengths.joined_ideas, LANGUAGE, False): (language.sentences, *_NO_ANSWER),
    _Rule(strengths.whole_text, DELIVERY, True): (),
    _Rule(strengths.smooth_run, DELIVERY): (fluency.pauses, fluency.pace),
    _Rule(strengths.clear_words, DELIVERY): (),
    _Rule(strengths.kept_going, DELIVERY): _NO_ANSWER,
}
_FEATURES = ("pronunciation", "pitch_variation")
_FEATURES_OF_FREE_SPEECH = (
    *("relevance", "key_points", "time_used", "specificity"),
    *("language_use", "proficiency", "subordination", "clause_length"),
)


@dataclass(frozen=True)
class Advice:
    tips: list[Tip]
    """The most useful first. Good speech has none."""
    strength: Tip | None


def features_for(task: Task) -> list[str]:
    """The features that a result must hold for `advise`."""
    return [*_FEATURES, *(("completeness",) if task.scripted else _FEATURES_OF_FREE_SPEECH)]


def scored_answers(results: Iterable[ResponseScore | None]) -> list[Answer]:
    return [
        Answer(each, each.analysis, number)
        for number, each in enumerate(results, 1)
        if each and each.analysis and each.status == Status.SCORED
    ]


def advise(answers: Answers) -> Advice:
    found = [
        (tip.need * max(_leverage(trait, own) for trait in rule.traits), rule.check, tip)
        for rule, own, tip in _checked(_FAULTS, answers)
        if tip.need >= LEAST_NEED
    ]
    found.sort(key=lambda each: -each[0])
    faults = {check for _, check, _ in found}
    fitting = (rule for rule, against in _STRENGTHS.items() if faults.isdisjoint(against))
    good = [tip for _, _, tip in _checked(fitting, answers)]
    return Advice(
        [tip for _, _, tip in found[:MOST_TIPS]], max(good, key=lambda tip: tip.need, default=None)
    )


def _checked(rules: Iterable[_Rule], answers: Answers) -> Iterator[tuple[_Rule, Answers, Tip]]:
    for rule in rules:
        own = [each for each in answers if rule.scripted in (None, each.scripted) and each.words]
        if any(each.meant for each in own) and (tip := rule.check(own)):
            yield rule, own, tip


def _leverage(trait: str, answers: Answers) -> float:
    """From 1 for a trait that is at the top of its scale, to 3 for the one that holds the score."""

    def of(result: ResponseScore) -> float:
        low, high = result.scale or (0, 1)
        score = result.traits.get(trait, result.score or low)
        holds = result.held_by in (trait, trait.removesuffix("_score"))
        return 1 + (high - score) / (high - low) + holds

    return fmean(of(each.result) for each in answers)
