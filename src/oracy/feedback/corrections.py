"""A grammar finding as a learner reads it: their phrase, the better one, and why."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from oracy.core.findings import Finding, FindingKind
from oracy.feedback.answer import Answer
from oracy.feedback.patterns import Pattern, pattern_of, reason_for
from oracy.feedback.spelling import capitalized

_BEFORE, _AFTER = 3, 2


class Part(NamedTuple):
    said: str
    better: str
    own: bool = False
    """It is the change that the correction is about, and not a neighbour's."""


@dataclass(frozen=True)
class Correction:
    finding: Finding
    pattern: Pattern
    reason: str
    parts: tuple[Part, ...]
    start: float
    end: float
    """Of the whole phrase, in seconds."""

    @property
    def said(self) -> str:
        return " ".join(part.said for part in self.parts if part.said)

    @property
    def better(self) -> str:
        return " ".join(part.better for part in self.parts if part.better)


def corrections(answer: Answer) -> list[Correction]:
    found = answer.findings(FindingKind.GRAMMAR)
    return [_correction(answer, each, found) for each in found]


def by_pattern(found: Iterable[Correction]) -> list[tuple[Pattern, list[Correction]]]:
    """The commonest first, and the surest of those that are as common."""
    groups = defaultdict(list)
    for each in found:
        groups[each.pattern].append(each)
    return sorted(groups.items(), key=lambda pair: -sum(1 + c.finding.confidence for c in pair[1]))


def _correction(answer: Answer, own: Finding, found: list[Finding]) -> Correction:
    places = answer.around(own.word_start, own.word_end, _BEFORE, _AFTER)
    first, last = min(places[0], own.word_start), max(places[-1] + 1, own.word_end)
    # A better phrase must not keep an error that its neighbour corrects.
    near = [
        each
        for each in found
        if each is own
        or (each.word_start < last and max(each.word_end - 1, each.word_start) >= first)
    ]
    changed = {at for each in near for at in range(each.word_start, each.word_end)}
    kept = {at: answer.spelt[at].text for at in places if at not in changed}
    parts = {(at, at + 1): Part(text, text) for at, text in kept.items()}
    for each in near:
        part = Part(capitalized(each.said), capitalized(each.suggestion), each is own)
        parts[each.word_start, each.word_end] = part
    before = [answer.words[at].text for at in places if at < own.word_start]
    heard = sorted({*places, *changed})
    return Correction(
        own,
        pattern_of(own),
        reason_for(own, before),
        tuple(parts[place] for place in sorted(parts)),
        answer.words[heard[0]].start,
        answer.words[heard[-1]].end,
    )
