"""Whose tests are whose: by a personal code for the learner, and by name for the teacher."""

import re
import secrets
from collections.abc import Container, Iterable
from dataclasses import dataclass

from oracy.scoring.forms import Form
from oracy.web.storage import names
from oracy.web.storage.records import Assignment, Mode, Sitting
from oracy.web.storage.store import Store

# No 0, 1, I, L, O or U, which are misread on paper. Twelve of these hold 58 bits.
_LETTERS = "23456789ABCDEFGHJKMNPQRSTVWXYZ"
_GROUP, _LENGTH = 4, 12


@dataclass(frozen=True)
class Learner:
    code: str
    name: str
    class_name: str
    sittings: list[Sitting]
    """Newest first."""


def new_code() -> str:
    return _grouped("".join(secrets.choice(_LETTERS) for _ in range(_LENGTH)))


def _grouped(letters: str) -> str:
    return "-".join(letters[at : at + _GROUP] for at in range(0, len(letters), _GROUP))


def newcomer(name: str, class_name: str) -> Learner:
    """A typed name is always someone new, so that it opens nobody's tests."""
    return Learner(new_code(), names.tidy(name), names.tidy(class_name), [])


def with_code(store: Store, typed: str | None) -> Learner | None:
    code = _grouped(re.sub("[^0-9A-Z]", "", (typed or "").upper()))
    sittings = store.sittings(owner=code)
    return (
        Learner(code, sittings[0].learner, sittings[0].class_name, sittings) if sittings else None
    )


def begin(
    store: Store, learner: Learner, form: Form, mode: Mode, assignment: Assignment | None
) -> Sitting:
    """An assignment's own class and mode come before the learner's."""
    id, class_name = None, learner.class_name
    if assignment:
        id, class_name = assignment.id, assignment.class_name or class_name
        mode = assignment.mode or mode
    return store.add_sitting(
        learner.name, class_name, mode, form, assignment=id, owner=learner.code
    )


def ways_to_retake(
    store: Store, sittings: Iterable[Sitting], offered: Container[str]
) -> dict[int, dict[str, str]]:
    """For each test that is still on offer, the fields that start it again."""
    tokens = {each.id: each.token for each in store.assignments.all() if not each.closed}
    ways = {}
    for each in sittings:
        mode = {"mode": Mode.TIMED if each.mode is Mode.UPLOADED else each.mode}
        if each.assignment in tokens:
            ways[each.id] = {"assignment": tokens[each.assignment], **mode}
        elif each.assignment is None and each.form and each.form.name in offered:
            ways[each.id] = {"form": each.form.name, **mode}
    return ways


def found(sittings: Iterable[Sitting], query: str) -> list[Sitting]:
    """Those with every word of the query in their learner's name or class."""
    words = names.loose(query).split()
    return [
        each
        for each in sittings
        if all(w in names.loose(each.learner) or w in names.loose(each.class_name) for w in words)
    ]


def of_same_person(store: Store, sitting: Sitting) -> list[Sitting]:
    """Those under its name in its class, or under its personal code."""
    return [each for each in store.sittings() if is_same_person(each, sitting)]


def is_same_person(one: Sitting, other: Sitting) -> bool:
    return one.person == other.person or (one.owner is not None and one.owner == other.owner)


def of_like_name(store: Store, sitting: Sitting) -> list[Sitting]:
    """Those that may be the same learner's: in any class, and with or without accents."""
    name = names.loose(sitting.learner)
    return [
        each
        for each in store.sittings()
        if is_same_person(each, sitting) or names.loose(each.learner) == name
    ]
