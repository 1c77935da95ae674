"""A grammar finding as a learner reads it: their phrase, the better one, and why."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise, takewhile
from typing import NamedTuple

from oracy.core.findings import Finding, FindingKind
from oracy.feedback.answer import Answer
from oracy.feedback.patterns import Pattern, pattern_of, reason_for
from oracy.feedback.spelling import capitalized, is_withheld
from oracy.language.lexicon.word_classes import (
    AUXILIARIES,
    CONNECTIVES,
    DETERMINERS,
    INTERJECTIONS,
    PREPOSITIONS,
    SUBJECTS,
    is_content,
    word_set,
)

_BEFORE, _AFTER, _LEAD_UP = 3, 4, 8
_DOUBTED = 0.4
_OBJECTS = word_set("me him us them it you")
_MODIFIERS = DETERMINERS | word_set("more most less")
_JOINING = CONNECTIVES | word_set("because although if when while")
_LAST_WORDS = _OBJECTS | word_set("something everything")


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


def _phrase(answer: Answer, own: Finding) -> list[int]:
    """The learner is told to say it, so it must hold no other error, and be a phrase."""
    start, end = own.word_start, own.word_end
    around = answer.around(start, end, _BEFORE + 1, _AFTER)
    texts = {at: answer.words[at].text for at in around}

    def is_fit(at: int) -> bool:
        if at in answer.faulted:
            return True
        # The correction itself vouches for the hearing of the words beside it.
        beside = at in (start - 1, end) and not is_withheld(answer.words[at])
        # The word that a missing or an extra one leads to is doubted for that very reason.
        explained = at == end and not own.suggestion
        governs = not is_content(texts[at]) and (at == start - 1 or texts[at] in AUXILIARIES)
        right = explained or governs or answer.doubts.get(at, 0) < _DOUBTED
        return right and (beside or answer.is_sure(at)) and texts[at] not in INTERJECTIONS

    left = list(takewhile(is_fit, (at for at in reversed(around) if at < start)))
    right = list(takewhile(is_fit, (at for at in around if at >= end)))
    left = left[: _leading([texts[at] for at in left], own)]
    right = right[: _following([texts[at] for at in right], own)]
    if not left and not right:
        return answer.around(start, end, 1, 0) or around
    return [*reversed(left), *range(start, end), *right]


def _leading(words: list[str], own: Finding) -> int:
    """How many of the words before it, nearest first, belong to its phrase."""
    # What stands before `and` is another clause, unless it is half of a plural subject.
    plural = own.type == "agreement" and not own.suggestion.removesuffix("n't").endswith("s")
    count = min(len(words), _BEFORE)
    for n, (word, following) in enumerate(zip(words[:count], [own.said, *words], strict=False)):
        if word in CONNECTIVES and n and not plural:
            return n
        is_object = word in _OBJECTS and (following in PREPOSITIONS or not following)
        # What tells the time of a verb stands before its subject: `last year we go`.
        if word in SUBJECTS and not is_object and (n or not (plural or own.type == "tense")):
            # A question's subject follows the verb that governs it: `did you go`.
            return n + 1 + (not AUXILIARIES.isdisjoint(words[n + 1 : n + 2]))
    if count and is_content(words[count - 1]):
        return count + (not _MODIFIERS.isdisjoint(words[count:]))
    # An object is left out with its verb.
    objects = (n for n in range(count) if words[n] in _OBJECTS)
    return next((n for n in objects if not any(map(is_content, words[n:count]))), count)


def _following(words: list[str], own: Finding) -> int:
    """How many of the words after it: to the next clause, and so that it ends as a phrase does."""
    starts = (
        n
        for n, (before, word) in enumerate(pairwise(words), 1)
        if word in _JOINING or (word in SUBJECTS and (word != "it" or is_content(before)))
    )
    words = words[: next(starts, None)]
    ends = (n for n, word in enumerate(words, 1) if is_content(word) or word in _LAST_WORDS)
    # A missing word is shown before the one that needs it.
    return max(ends, default=int(bool(words) and not own.said))


def _correction(answer: Answer, own: Finding, found: list[Finding]) -> Correction:
    places = _phrase(answer, own)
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
    setting = answer.around(own.word_start, own.word_end, _LEAD_UP, 1)
    before = [answer.words[at].text for at in setting if at < own.word_start]
    after = "".join(answer.words[at].text for at in setting if at >= own.word_end)
    heard = sorted({*places, *changed})
    return Correction(
        own,
        pattern_of(own),
        reason_for(own, before, after),
        tuple(parts[place] for place in sorted(parts)),
        answer.words[heard[0]].start,
        answer.words[heard[-1]].end,
    )
