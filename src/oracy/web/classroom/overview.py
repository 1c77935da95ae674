"""A class's answers to one assignment, side by side."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from oracy.core.findings import FindingKind
from oracy.core.results import ResponseScore, Status
from oracy.feedback.patterns import pattern_of
from oracy.feedback.sounds import sounds_to_practise
from oracy.feedback.tips import advise, scored_answers
from oracy.reports.learner import TraitScore, mean_traits, unblamed
from oracy.web.storage import names, progress
from oracy.web.storage.records import Answer, Assignment, Sitting
from oracy.web.storage.store import Store

_MOST_SHARED = 6


@dataclass(frozen=True)
class Entry:
    """One learner's go at it."""

    sitting: Sitting
    answers: list[Answer]
    counted: dict[int, Answer]
    """By task."""
    traits: list[TraitScore]
    latest: bool
    """Their last go in which anything was scored. It speaks for them in the class's figures."""


@dataclass(frozen=True)
class Overview:
    entries: list[Entry]
    """By name, and then oldest first."""
    learners: int
    """How many have had an answer scored."""
    traits: list[TraitScore]
    weaknesses: list[tuple[str, list[Sitting]]]
    """What two learners or more should work on, the commonest first."""


def weaknesses(results: Sequence[ResponseScore]) -> list[str]:
    """What one learner's report tells them to work on, in words that are the same for all."""
    words = [word for each in results if each.analysis for word in each.analysis.message]
    sounds = [f"The sound /{each.ipa}/" for each in sounds_to_practise(words)]
    found = (one for each in results for one in each.findings if one.kind == FindingKind.GRAMMAR)
    tips = [tip.title for tip in advise(scored_answers(results)).tips]
    return list(dict.fromkeys([*tips, *(pattern_of(each).title for each in found), *sounds]))


def overview(store: Store, assignment: Assignment) -> Overview:
    sittings = store.sittings(assignment=assignment.id)
    answers = store.answers_of(sittings)
    entries, people, results = [], set(), []
    sharing = defaultdict(list)
    for sitting in sittings:
        counted = {each.task: each for each in progress.counted_answers(answers[sitting.id])}
        scored = [each for each in counted.values() if each.status is Status.SCORED]
        own = [store.result(each, heard=False) for each in scored]
        if latest := bool(scored) and sitting.person not in people:
            people.add(sitting.person)
            results += own
            for weakness in _stored_weaknesses(store, tuple(each.id for each in scored)):
                sharing[weakness].append(sitting)
        entries.append(Entry(sitting, answers[sitting.id], counted, mean_traits(own), latest))
    shared = [(name, sorted(who, key=_by_name)) for name, who in sharing.items() if len(who) > 1]
    return Overview(
        sorted(entries, key=lambda entry: _by_name(entry.sitting)),
        len(people),
        mean_traits(results),
        sorted(shared, key=lambda pair: -len(pair[1]))[:_MOST_SHARED],
    )


def _by_name(sitting: Sitting) -> tuple[str, int]:
    return names.loose(sitting.learner), sitting.id


# They need all that was heard, which is slow to read and never changes.
@lru_cache(maxsize=4096)
def _stored_weaknesses(store: Store, ids: tuple[int, ...]) -> list[str]:
    answers = [store.answer(id) for id in ids]
    return weaknesses(
        [unblamed(store.result(a)) if a.interrupted else store.result(a) for a in answers]
    )
