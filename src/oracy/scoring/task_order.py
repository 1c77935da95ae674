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


def in_task_order(names: Sequence[str | None], count: int) -> list[int | None]:
    """For each of `count` tasks, the position of its file in a list, where None is no file.

    The list's own order counts only if it has an entry for each task and the names do not say.
    """
    files = {at: name for at, name in enumerate(names) if name is not None}
    try:
        placed = dict(zip(match_tasks(list(files.values()), count), files, strict=True))
    except UsageError:
        if len(names) != count or _speak_of_tasks(list(files.values()), count):
            raise
        placed = {at: at for at in files}
    moved = [files[at] for task, at in placed.items() if task != at]
    # With None among them, the places were chosen too, and a bare number may be the learner's.
    if moved and len(files) < len(names) == count and not all(_found(_LABELLED, moved)):
        raise UsageError(
            f"{moved[0]} has the number of one task and the place of another. Name it like task1."
        )
    return [placed.get(task) for task in range(count)]


def match_tasks(names: Sequence[str], count: int) -> list[int]:
    """The index, from 0, of each file's task among `count`. What is ambiguous is refused."""
    numbers, labelled = _found(_NUMBER, names), _found(_LABELLED, names)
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


def _found(pattern: re.Pattern[str], names: Sequence[str]) -> list[list[int]]:
    return [list(map(int, pattern.findall(stem(PurePath(name).name)))) for name in names]


def _speak_of_tasks(names: Sequence[str], count: int) -> bool:
    """Whether the names number the tasks, however badly, and do not just hold dates or codes."""
    numbers = [set(found) for found in _found(_NUMBER, names)]
    own = [found - set.intersection(*numbers) for found in numbers]
    numbered = sum(len(found) == 1 and 1 <= min(found) <= count for found in own)
    # A recorder counts its files from 0, or from none, which agrees with their order.
    counted = [max(found, default=0) for found in own] == list(range(len(names)))
    return any(_found(_LABELLED, names)) or (2 * numbered >= len(names) and not counted)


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
