"""Uploaded recordings, filed under their learners and tasks. Each call returns the new answers."""

import filecmp
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path, PureWindowsPath
from secrets import token_hex

from oracy.core.errors import UsageError
from oracy.core.task import Task
from oracy.scoring.forms import Form
from oracy.scoring.task_order import match_tasks, stem
from oracy.web.storage import names, progress
from oracy.web.storage.records import Assignment, Mode, Sitting
from oracy.web.storage.store import Store


@dataclass(frozen=True)
class Upload:
    sent: PureWindowsPath
    """The sender's name for it, within the folder that they chose."""
    path: Path

    @property
    def name(self) -> str:
        return self.sent.name or "recording"


def add_responses(
    store: Store, uploads: Sequence[Upload], who: tuple[str, str], task: Task, edition: str
) -> list[int]:
    """Each on its own, under the learner's name or else its file's."""
    answers = []
    for each in uploads:
        id = _new_sitting(store, who[0] or names.tidy(stem(each.name)), who[1], None).id
        answers.append(
            store.add_answer(id, 1, task, each.path, key="0", name=each.name, edition=edition)
        )
    return answers


def add_test(
    store: Store, uploads: Sequence[Upload], who: tuple[str, str], form: Form
) -> list[int]:
    placed = _by_number(uploads, len(form.tasks))
    return add_to_test(store, _new_sitting(store, *who, form), placed)


def add_to_test(store: Store, sitting: Sitting, placed: Mapping[int, Upload]) -> list[int]:
    """`placed` is by task number. No recording takes the place of a good answer."""
    tasks = dict(enumerate(sitting.form.tasks if sitting.form else (), 1))
    if taken := placed.keys() - _open_tasks(store, sitting):
        raise UsageError(f"This test lacks no answer to task {min(taken)}.")
    return [
        store.add_answer(
            sitting.id,
            number,
            tasks[number].task,
            upload.path,
            key=token_hex(8),
            name=upload.name,
            edition=str(tasks[number].model),
        )
        for number, upload in sorted(placed.items())
    ]


def add_class(
    store: Store, uploads: Sequence[Upload], assignment: Assignment, form: Form, task: int | None
) -> list[int]:
    """A file for each learner, which answers `task`; or a folder of numbered files for each.

    They fill the gaps in a learner's earlier upload, so that tasks can come one at a time.
    What was uploaded before is passed over, so that a folder can come again with latecomers.
    """
    count = len(form.tasks)
    task = 1 if count == 1 else task
    earlier = [s for s in store.sittings(assignment=assignment.id) if s.mode is Mode.UPLOADED]
    answers = []
    for learner, own in _by_learner(uploads, in_folders=task is None):
        if task and len(own) > 1:
            raise UsageError(
                f"{own[0].sent.as_posix()} and {own[1].sent.as_posix()} would both be {learner}’s "
                f"answer to task {task}. Keep one."
            )
        try:
            placed = {task: own[0]} if task else _by_number(own, count)
        except UsageError as error:
            raise UsageError(f"{learner}: {error}") from error
        theirs = [each for each in earlier if each.person[0] == names.identity(learner)]
        if not (placed := _not_yet_held(store, theirs, placed)):
            continue
        sitting = next((s for s in theirs if placed.keys() <= _open_tasks(store, s)), None)
        sitting = sitting or _new_sitting(store, learner, assignment.class_name, form, assignment)
        answers += add_to_test(store, sitting, placed)
    return answers


def _not_yet_held(
    store: Store, sittings: Sequence[Sitting], placed: Mapping[int, Upload]
) -> dict[int, Upload]:
    held = {
        answer.task
        for answers in store.answers_of(sittings).values()
        for answer in answers
        if answer.task in placed
        and filecmp.cmp(store.audio(answer), placed[answer.task].path, shallow=False)
    }
    return {number: upload for number, upload in placed.items() if number not in held}


def _by_learner(uploads: Sequence[Upload], in_folders: bool) -> list[tuple[str, list[Upload]]]:
    # A browser puts the name of the chosen folder before every file's.
    chosen = len({each.sent.parent.parts[:1] for each in uploads}) == 1
    groups: dict[str, list[tuple[str, Upload]]] = defaultdict(list)
    for each in uploads:
        folders = each.sent.parent.parts[chosen:]
        if in_folders and not folders:
            raise UsageError(
                f"{each.name} is in no learner’s folder. Choose the task that these recordings "
                "answer, or give each learner a folder of numbered files."
            )
        if len(folders) > 1:
            raise UsageError(
                f"{each.sent.as_posix()} could be {folders[0]}’s or {folders[-1]}’s. Choose a "
                "folder that holds a file for each learner, or a folder of files for each."
            )
        name = names.tidy(folders[0] if folders else stem(each.name))
        groups[names.identity(name)].append((name, each))
    return [(group[0][0], [each for _, each in group]) for group in groups.values()]


def _by_number(uploads: Sequence[Upload], count: int) -> dict[int, Upload]:
    places = match_tasks([each.name for each in uploads], count)
    return {at + 1: each for at, each in zip(places, uploads, strict=True)}


def _open_tasks(store: Store, sitting: Sitting) -> set[int]:
    attempts = progress.by_task(store.answers(sitting.id))
    numbers = range(1, len(sitting.form.tasks) + 1) if sitting.form else ()
    return {number for number in numbers if progress.lacks_answer(attempts[number])}


def _new_sitting(
    store: Store,
    learner: str,
    class_name: str,
    form: Form | None,
    assignment: Assignment | None = None,
) -> Sitting:
    id = assignment.id if assignment else None
    sitting = store.add_sitting(learner, class_name, Mode.UPLOADED, form, assignment=id)
    store.finish(sitting.id)
    return sitting
