"""Which responses make one person's test, and what each was asked."""

import math
import re
import unicodedata
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from typing import Any

from oracy.batch.inputs import names
from oracy.batch.inputs.names import Segments
from oracy.batch.inputs.responses import Collection, Inputs, Response, collect
from oracy.core.errors import UsageError
from oracy.core.task import Task, with_overrides
from oracy.formats.tables.numerals import NumeralError, parse
from oracy.scoring.forms import Form
from oracy.scoring.task_order import match_tasks

_TASK_NUMBER = re.compile(r"\D*(\d{1,9})")
_MOST_FAULTS_SHOWN = 10


@dataclass(frozen=True, slots=True)
class Group:
    test: str
    members: tuple[int | None, ...]
    """For each task in order, the index of its response, or None."""


def with_tasks(
    inputs: Inputs, form: Form | None, prompt: str | None, text: str | None
) -> Collection:
    """For a command that totals nothing: without a form, `test` is a column like any other."""
    collection = collect(inputs)
    assign_tasks(collection, form, prompt, text, named_tests=form is not None)
    return collection


def assign_tasks(
    collection: Collection,
    form: Form | None,
    prompt: str | None,
    text: str | None,
    *,
    named_tests: bool = True,
) -> list[Group]:
    """Set each response's test and task. Nothing is grouped unless the user said so."""
    responses = collection.responses
    tests = _named_tests(responses) if named_tests else {}
    if form:
        tests |= _folder_tests(collection, list(tests))
    groups, faults = [], []
    for test, indices in tests.items():
        try:
            groups.append(_group(test, {index: responses[index] for index in indices}, form))
        except UsageError as error:
            faults.append(str(error))
    if faults:
        more = len(faults) - _MOST_FAULTS_SHOWN
        rest = [f"{more:,} more tests have such a fault."] * (more > 0)
        raise UsageError("\n".join(faults[:_MOST_FAULTS_SHOWN] + rest))
    # Responses to one question share one Task, which matters at a million rows.
    overridden = lru_cache(maxsize=1024)(with_overrides)
    for response in responses:
        cells = response.cells
        response.task_name = cells.get("task") or response.task_name
        asked = prompt or cells.get("prompt"), text or cells.get("text")
        response.task = overridden(response.task, *asked)
        if not prompt and (stated := _stated(response)):
            response.task = _shared(replace(response.task, **stated))
    return groups if form else _with_skipped_tasks(groups, responses)


def _stated(response: Response) -> dict[str, Any]:
    """The rest of a task, where a manifest gives it."""
    cells = response.cells
    stated: dict[str, Any] = {"passage": cells.get("passage")}
    # A column of that name may hold the feature, or a rater's mark, and those are numbers.
    points = map(str.strip, cells.get("key_points", "").splitlines())
    stated["key_points"] = tuple(
        point for point in points if re.search(r"\w\s+\w|[^\W\d]{5}", point)
    )
    with suppress(NumeralError):
        (seconds,) = parse([cells.get("speaking_seconds", "")])
        stated["speaking_seconds"] = seconds if 0 < seconds < math.inf else None
    return {name: value for name, value in stated.items() if value}


def _with_skipped_tasks(groups: list[Group], responses: list[Response]) -> list[Group]:
    """A test with only some of the tasks that others in its manifest have has skipped the rest."""
    placed: dict[str, dict[str, int]] = {}
    kinds: dict[str, Counter[frozenset[str]]] = {}
    for group in groups:
        members = [index for index in group.members if index is not None]
        tasks = {_task_key(responses[index].task_name): index for index in members}
        if "" not in tasks and len(tasks) == len(members):
            placed[group.test] = tasks
            kinds.setdefault(responses[members[0]].manifest, Counter())[frozenset(tasks)] += 1

    @cache
    def whole(manifest: str, own: frozenset[str]) -> list[str]:
        largest, every = max(map(len, kinds[manifest])), frozenset[str]().union(*kinds[manifest])
        # Each may have skipped another task. More tasks than that are a pool to draw from.
        options = (
            [every] if len(every) <= largest + 1 else [k for k, _ in kinds[manifest].most_common()]
        )
        fullest = max((each for each in options if own <= each), key=len)
        return sorted(fullest, key=names.natural)

    def completed(group: Group) -> Group:
        if not (tasks := placed.get(group.test)):
            return group
        keys = whole(responses[next(iter(tasks.values()))].manifest, frozenset(tasks))
        return Group(group.test, tuple(map(tasks.get, keys))) if len(keys) > len(tasks) else group

    return list(map(completed, groups))


def _task_key(name: str) -> str:
    """Equal for `Task 2`, `task2`, `task 02` and `2`."""
    return re.sub(r"\s|(?<!\d)0+(?=\d)", "", name.casefold()).removeprefix("task")


def _named_tests(responses: list[Response]) -> dict[str, list[int]]:
    tests: dict[str, list[int]] = {}
    firsts: dict[str, Response] = {}
    for index, response in enumerate(responses):
        if test := response.cells.get("test"):
            first = firsts.setdefault(_plain(test).casefold().rstrip("."), response)
            if first.manifest != response.manifest or _plain(first.cells["test"]) != _plain(test):
                raise UsageError(
                    f'{response.origin}: is the test "{test}" the same as "{first.cells["test"]}" '
                    f"in {first.origin}? If so, spell it alike in one manifest; if not, rename it."
                )
            tests.setdefault(first.cells["test"], []).append(index)
    return tests


def _plain(name: str) -> str:
    """Equal for names that look the same."""
    return " ".join(unicodedata.normalize("NFKC", name).split())


def _folder_tests(collection: Collection, taken: list[str]) -> dict[str, list[int]]:
    folders: dict[Segments, list[int]] = {}
    for index, response in enumerate(collection.responses):
        if response.cells.get("test") or response.fault:
            continue
        if "test" in response.cells or not response.place:
            raise UsageError(
                f"{response.origin}: a form needs to know whose test this is. "
                "Give it in a column test."
            )
        folders.setdefault(response.place[:-1], []).append(index)
    tests = names.folder_names(list(folders), collection.depth, taken)
    return dict(zip(tests, folders.values(), strict=True))


def _group(test: str, members: dict[int, Response], form: Form | None) -> Group:
    for response in members.values():
        response.test = test
    if form is None:
        return Group(test, tuple(_by_task_column(members)))
    placed = _place(members, len(form.tasks))
    for position, index in placed.items():
        members[index].task_name = str(position + 1)
        members[index].task = _shared(form.tasks[position].task)
    return Group(test, tuple(placed.get(position) for position in range(len(form.tasks))))


@lru_cache(maxsize=256)
def _shared(task: Task) -> Task:
    return task


def _by_task_column(members: dict[int, Response]) -> list[int]:
    tasks: dict[str, int] = {}
    for index, response in members.items():
        task = response.cells.get("task")
        if task and tasks.setdefault(task, index) != index:
            raise _twice(response, members[tasks[task]], task)
    if len(tasks) == len(members) and all(map(_TASK_NUMBER.fullmatch, tasks)):
        return [tasks[task] for task in sorted(tasks, key=names.natural)]
    return list(members)


def _place(members: dict[int, Response], count: int) -> dict[int, int]:
    """The index of the response to each task that has one."""
    positions = {
        index: _stated_task(response, count)
        for index, response in members.items()
        if response.cells.get("task") or not response.place
    }
    rest = [index for index in members if index not in positions]
    files = [_path(members[index]) for index in rest]
    positions.update(zip(rest, match_tasks(files, count), strict=True))
    placed: dict[int, int] = {}
    for index, position in positions.items():
        if placed.setdefault(position, index) != index:
            raise _twice(members[index], members[placed[position]], str(position + 1))
    return placed


def _path(response: Response) -> str:
    return names.readable("/".join(response.place[-2:]))


def _stated_task(response: Response, count: int) -> int:
    task = response.cells.get("task", "")
    match = _TASK_NUMBER.fullmatch(task)
    if not match or not 1 <= int(match[1]) <= count:
        raise UsageError(
            f'{response.origin}: "{task}" in column task is not a number from 1 to {count}.'
        )
    return int(match[1]) - 1


def _twice(response: Response, other: Response, task: str) -> UsageError:
    return UsageError(
        f'{response.origin}: task {task} of the test "{response.test}" is also {other.origin}. '
        "Keep one response for each task."
    )
