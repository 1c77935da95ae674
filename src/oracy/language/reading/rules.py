"""What a rule for one kind of written form is given, and what it gives."""

import re
from collections.abc import Callable, Iterable
from typing import NamedTuple

DASH = "[-‐‑‒–—−]"
END = r"(?![^\W_])"


class Place(NamedTuple):
    before: str
    """The form before this one, as it was written."""
    gap: str
    """What stands between them."""
    after: str
    """The next few characters."""


class Rule(NamedTuple):
    pattern: re.Pattern[str]
    read: Callable[[re.Match[str], Place], list[str]]
    """The readings, or none if the rule does not apply. `|` marks the next written word."""


def rule(pattern: str) -> Callable[[Callable[[re.Match[str], Place], list[str]]], Rule]:
    return lambda read: Rule(re.compile(pattern, re.VERBOSE), read)


def one_of(spellings: Iterable[str]) -> str:
    """A pattern for any of them, in either case."""
    return f"(?ai:{'|'.join(map(re.escape, sorted(spellings, key=len, reverse=True)))})"
