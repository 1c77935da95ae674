"""From what was said and its correction to the edits that lead from one to the other."""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from oracy.language.syntax import inflection
from oracy.language.syntax.edits import CHANGES, DELETE, INSERTIONS, KEEP, OTHER

Words = tuple[str, ...]
_MOST_EDITS = 2
_AUXILIARIES = {"has", "have", "had", "do", "does", "did"}


class Edits(NamedTuple):
    insertions: Words
    """Before each word, and after the last."""
    changes: Words


def trimmed(said: Words, right: Words) -> tuple[int, Words, Words]:
    """How many words both begin with, and both without what they begin and end with."""
    before = 0
    while said and right and said[0] == right[0]:
        said, right, before = said[1:], right[1:], before + 1
    while said and right and said[-1] == right[-1]:
        said, right = said[:-1], right[:-1]
    return before, said, right


@cache
def edits_between(said: Words, right: Words, tags: Words) -> Edits:
    """The fewest edits. Where a form has several tags, as `walks` has, `tags` come first."""
    for budget in range(_MOST_EDITS + 1):
        if found := next(_paths(said, right, tags, budget), None):
            return found
    return unmendable(said, right)


def unmendable(said: Words, right: Words) -> Edits:
    before, wrong, _ = trimmed(said, right)
    insertions, changes = [KEEP] * (len(said) + 1), [KEEP] * len(said)
    changes[before : before + len(wrong)] = [OTHER] * len(wrong)
    if not wrong:
        insertions[before] = OTHER
    return Edits(tuple(insertions), tuple(changes))


def _paths(said: Words, right: Words, tags: Words, budget: int) -> Iterator[Edits]:
    for size in range(min(2, len(right)) + 1):
        insertion, rest, left = _phrase(right[:size]), right[size:], budget - bool(size)
        if insertion not in INSERTIONS or left < 0:
            continue
        if not said:
            yield from [] if rest else [Edits((insertion,), ())]
            continue
        for change, used in _changes(said[0], rest, tags):
            if (still := left - (change != KEEP)) >= 0:
                for path in _paths(said[1:], rest[used:], tags, still):
                    yield Edits((insertion, *path.insertions), (change, *path.changes))


def _changes(word: str, right: Words, tags: Words) -> Iterator[tuple[str, int]]:
    """Each change that makes the word the start of `right`, and how many words it makes."""
    if right[:1] == (word,):
        yield KEEP, 1
    elif right:
        if word not in _AUXILIARIES or right[0] not in _AUXILIARIES:
            for tag in (*tags, *inflection.TAGS):
                if tag in inflection.TAGS and inflection.inflect(word, tag) == right[0]:
                    yield tag, 1
        for size in range(1, min(3, len(right)) + 1):
            if _phrase(right[:size]) in CHANGES:
                yield _phrase(right[:size]), size
    yield DELETE, 0


def _phrase(words: Words) -> str:
    return " ".join("a" if word == "an" else word for word in words)
