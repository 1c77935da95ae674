"""Which task each of one person's recordings answers, from the numbers in their names."""

import re
from collections.abc import Sequence
from pathlib import PurePath

from oracy.core.errors import UsageError

_NUMBER = re.compile(r"\d+")
_LABELLED = re.compile(r"(?<![a-z])(?:task|question|item|answer|response|q)[\W_]*(\d+)", re.I)
_EXTENSION = re.compile(r"(?<=.)\.(?:[a-z][a-z0-9]*|3gpp?)$", re.I)


def stem(name: str) -> str:
    """A file's name without its extension. `Take 10.15` has none."""
    return _EXTENSION.sub("", name)


def match_tasks(names: Sequence[str], count: int) -> list[int]:
    """The index, from 0, of each file's task among `count`. What is ambiguous is refused."""
    stems = [stem(PurePath(name).name) for name in names]
    numbers = [[int(digits) for digits in _NUMBER.findall(each)] for each in stems]
    labelled = [[int(digits) for digits in _LABELLED.findall(each)] for each in stems]
    if not any(labelled) and (column := _only_column(numbers, count)):
        return [number - 1 for number in column]
    taken: dict[int, str] = {}
    for name, found, marked in zip(names, numbers, labelled, strict=True):
        number = _task_number(name, marked or found, count)
        if number in taken:
            raise UsageError(
                f"{taken[number]} and {name} would both be task {number}. Keep one recording "
                "for each task, and give each person a folder."
            )
        taken[number] = name
    return [number - 1 for number in taken]


def _only_column(numbers: list[list[int]], count: int) -> tuple[int, ...] | None:
    """In names of one pattern, such as `pupil3_1`, the one place that can hold the task."""
    if len({len(found) for found in numbers}) != 1:
        return None
    varying = [column for column in zip(*numbers, strict=True) if len(set(column)) == len(column)]
    fitting = {column for column in varying if all(1 <= number <= count for number in column)}
    return fitting.pop() if len(fitting) == 1 else None


def _task_number(name: str, numbers: list[int], count: int) -> int:
    possible = {number for number in numbers if 1 <= number <= count}
    if len(possible) == 1:
        return possible.pop()
    if possible:
        fault = f"could be task {' or '.join(map(str, sorted(possible)))}"
    else:
        fault = f"has no task number from 1 to {count} in its name"
    raise UsageError(f"{name} {fault}. Name it like task1, or give its task in a manifest.")
