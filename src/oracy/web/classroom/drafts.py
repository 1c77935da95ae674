"""An assignment as the teacher types it, and the form that it stands for."""

from itertools import zip_longest
from typing import Any, Literal, Self

from pydantic import BaseModel, ValidationError

from oracy.core.errors import UnreadableError, UsageError
from oracy.scoring.choice import model_for
from oracy.scoring.forms import FORM_VERSION, Form, FormTask, Scale, TaskKind, usual_scale
from oracy.scoring.model import Model
from oracy.speech.given import check_words
from oracy.web.settings import Limits
from oracy.web.storage import names
from oracy.web.storage.records import Assignment, Mode

MOST_TASKS = 50
_READ_PROMPT = "Read this aloud."
_READING_WORDS_A_SECOND = 1.5


class TaskDraft(BaseModel):
    origin: str = ""
    """Its place in the form being changed, which may hold more than the page shows."""
    kind: str = "question"
    words: str = ""
    """The question, or the text to read."""
    passage: str = ""
    key_points: str = ""
    preparation_seconds: str = "15"
    speaking_seconds: str = "45"

    @classmethod
    def of(cls, at: int, task: FormTask) -> Self:
        return cls(
            origin=str(at),
            kind="read" if task.kind.scripted else "question",
            words=task.text or task.prompt,
            passage=task.passage or "",
            key_points="\n".join(task.key_points),
            preparation_seconds=f"{task.preparation_seconds:g}",
            speaking_seconds=f"{task.speaking_seconds:g}",
        )


class Draft(BaseModel):
    """A page's fields. Each list has an entry for each task."""

    title: str = ""
    description: str = ""
    class_name: str = ""
    mode: Literal["", "timed", "untimed"] = ""
    origin: list[str] = []
    kind: list[str] = []
    words: list[str] = []
    passage: list[str] = []
    key_points: list[str] = []
    preparation_seconds: list[str] = []
    speaking_seconds: list[str] = []

    @classmethod
    def of(cls, assignment: Assignment) -> Self:
        form = assignment.form
        tasks = [TaskDraft.of(at, task) for at, task in enumerate(form.tasks)]
        return cls.model_validate(
            {"title": form.title, "description": form.description}
            | {"class_name": assignment.class_name, "mode": assignment.mode or ""}
            | {name: [getattr(task, name) for task in tasks] for name in TaskDraft.model_fields}
        )

    @property
    def tasks(self) -> list[TaskDraft]:
        fields = list(TaskDraft.model_fields)
        return [
            TaskDraft(**{k: v for k, v in zip(fields, row, strict=True) if v is not None})
            for row in zip_longest(*(getattr(self, name) for name in fields))
        ]

    @property
    def setting(self) -> tuple[str, Mode | None]:
        """The class, and the mode that it is held to."""
        return names.tidy(self.class_name), Mode(self.mode) if self.mode else None

    def _retitled(self, form: Form) -> Form:
        if not (title := names.tidy(self.title)):
            raise UsageError("Give the assignment a title.")
        name = form.name if title == form.title else title
        words = {"name": name, "title": title, "description": _lines(self.description)}
        return form.model_copy(update=words)

    def revised(self, form: Form, model: Model | None, *, begun: bool) -> Form:
        """Once anyone has begun, the tasks stay, or their answers could not be compared."""
        if begun and self.tasks:
            raise UsageError("Someone has begun it, so its tasks cannot change. Make a copy.")
        return self._retitled(form) if begun else self.form(model, form)

    def form(self, model: Model | None, base: Form | None = None) -> Form:
        """`base` is the form that is being changed or copied; `model` is the server's own."""
        if not 1 <= len(self.tasks) <= MOST_TASKS:
            raise UsageError(f"An assignment has from 1 to {MOST_TASKS} tasks.")
        origins = {str(at): task for at, task in enumerate(base.tasks if base else ())}
        tasks = [_task(n, each, origins.get(each.origin)) for n, each in enumerate(self.tasks, 1)]
        scale = _scale(tasks, model)
        if base and {t.kind.scripted for t in tasks} == {t.kind.scripted for t in base.tasks}:
            scale = base.scale
        name, title = (base.name, base.title) if base else ("-", "-")
        return self._retitled(
            Form(version=FORM_VERSION, name=name, title=title, tasks=tasks, scale=scale)
        )


def check_answerable(form: Form, limits: Limits) -> None:
    for number, task in enumerate(form.tasks, 1):
        if task.speaking_seconds > limits.speaking_seconds:
            raise UsageError(
                f"Task {number}: an answer can last {limits.speaking_seconds:g} seconds at most."
            )
        try:
            check_words(f"Task {number}", task.text, None)
        except UnreadableError as error:
            raise UsageError(str(error)) from error


def _lines(text: str) -> str:
    return "\n".join(text.replace("\0", "").strip().splitlines())


def _task(number: int, draft: TaskDraft, origin: FormTask | None) -> FormTask:
    scripted, words, passage = draft.kind == "read", _lines(draft.words), _lines(draft.passage)
    if not words:
        raise UsageError(f"Task {number} has no {'text' if scripted else 'question'}.")
    if origin and origin.kind.scripted != scripted:
        origin = None
    fields: dict[str, Any] = origin.model_dump() if origin else {}
    fields |= draft.model_dump(include={"preparation_seconds", "speaking_seconds"})
    if scripted:
        fields = {"kind": TaskKind.READ, "prompt": _READ_PROMPT} | fields | {"text": words}
    else:
        points = [line for line in draft.key_points.splitlines() if line.strip()]
        if passage != (fields.get("passage") or ""):
            fields["reading_seconds"] = round(len(passage.split()) / _READING_WORDS_A_SECOND)
            sources = passage or fields.get("audio")
            fields["kind"] = TaskKind.INTEGRATED if sources else TaskKind.INDEPENDENT
        fields |= {"prompt": words, "passage": passage or None, "key_points": points}
    try:
        return FormTask.model_validate(fields)
    except ValidationError as error:
        raise UsageError(
            f"Task {number}: give the times in seconds, and more than 0 for speaking."
        ) from error


def _scale(tasks: list[FormTask], model: Model | None) -> Scale:
    """That of the questions' model, with texts mapped onto it. Texts alone keep their own."""
    own = {task.kind.scripted: model_for(task.task, model).scale for task in tasks}
    main = own.get(False) or own[True]
    scale = usual_scale() if main == usual_scale().tasks else Scale(tasks=main, table=())
    if len(own) == 1:
        return scale
    shipped = Form.load("repeat-and-interview").scale
    stretch = (main[1] - main[0]) / (shipped.tasks[1] - shipped.tasks[0])
    scale = scale.model_copy(update={"scripted_lift": (shipped.scripted_lift or 0) * stretch})
    if (other := own[True]) == main:
        return scale
    ends = (other[0], main[0]), (other[1], main[1])
    points = next((each for each in shipped.maps if (each[0], each[-1]) == ends), ends)
    return scale.model_copy(update={"maps": (points,)})
