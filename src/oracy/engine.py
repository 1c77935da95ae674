"""One response, or one person's test, from recordings to scores."""

import os
import threading
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Protocol, TypeAlias

from oracy.core.analysis import Analysis
from oracy.core.errors import UnreadableError, UsageError
from oracy.core.files import StrPath
from oracy.core.results import ResponseScore, TestScore
from oracy.core.task import Task, unless_blank, with_overrides
from oracy.formats.annotations import without_notes
from oracy.formats.provenance import Saved, describes
from oracy.formats.transcripts.saved import is_saved, read_saved
from oracy.scoring.task_order import match_tasks

if TYPE_CHECKING:
    from oracy.scoring.forms import Form
    from oracy.scoring.model import Model

Source: TypeAlias = StrPath | Analysis
"""A recording, a saved analysis (JSON or TextGrid), or an analysis in memory."""


class Listens(Protocol):
    def listen(
        self, path: Path, *, id: str, text: str | None = None, transcript: str | None = None
    ) -> Analysis: ...


class Engine:
    """Hears and scores responses. One engine may be shared among threads.

    The networks are loaded once, when the first recording has to be heard. `model` is a shipped
    model's name or a model file; by default each task gets the one that suits it.
    """

    def __init__(
        self,
        model: "Model | StrPath | None" = None,
        recognizer: str = "whisper",
        threads: int | None = None,
        *,
        listener: Listens | None = None,
    ) -> None:
        self.model = load_model(model)
        self.recognizer = recognizer
        self.threads = threads
        self._listener = listener
        self._loading = threading.Lock()

    def load(self) -> Listens:
        """Load the networks now, so that the first response does not wait for them."""
        with self._loading:
            if self._listener is None:
                from oracy.speech.listener import Listener

                self._listener = Listener(self.recognizer, self.threads)
            return self._listener

    def analyze(
        self,
        source: Source,
        text: str | None = None,
        transcript: str | None = None,
        *,
        id: str | None = None,
    ) -> Analysis:
        """What was said, when, and how.

        `text` is what had to be read or repeated. `transcript` is what was really said, and is
        aligned in place of recognition. A saved analysis is heard again only if either differs
        from its own, or if its words were corrected.
        """
        text, transcript = unless_blank(text), unless_blank(transcript)
        if isinstance(source, Analysis):
            return self._revise(Saved(source), source.id, id or source.id, text, transcript)
        path = Path(source)
        if is_saved(path):
            return self._revise(read_saved(path), str(path), id or path.stem, text, transcript)
        return self._hear(path, id or path.stem, text, transcript)

    def score(
        self,
        source: Source,
        prompt: str | None = None,
        text: str | None = None,
        task: Task | None = None,
        model: "Model | StrPath | None" = None,
        *,
        id: str | None = None,
    ) -> ResponseScore:
        """Score one response. A file that cannot be read raises `UnreadableError`."""
        from oracy.scoring.scorer import score_response

        chosen = load_model(model) or self.model
        task = with_overrides(task or Task(), prompt, text)
        analysis = self.analyze(source, task.text, id=id)
        return score_response(analysis, replace(task, text=analysis.text), chosen)

    def score_test(
        self,
        sources: Sequence[Source | None],
        form: "Form | StrPath | None" = None,
        *,
        test: str = "test",
    ) -> TestScore:
        """Score one person's responses and total them.

        With a form, files go to its tasks by the numbers in their names or, when there is one
        for each task and the names do not say, in the order given. None is a missing response.
        """
        from oracy.scoring.choice import models_for
        from oracy.scoring.totals import total

        if isinstance(sources, str | os.PathLike) or not sources:
            raise UsageError("score_test takes a list of recordings, one for each task.")
        form = load_form(form)
        if form is None:
            responses = [self._attempt(source, Task(), None) for source in sources]
        else:
            ordered = _in_task_order(sources, len(form.tasks))
            models = models_for(form, self.model)
            responses = [
                self._attempt(source, each.task, model)
                for source, each, model in zip(ordered, form.tasks, models, strict=True)
            ]
        return total(test, responses, form, self.model)

    def _attempt(
        self, source: Source | None, task: Task, model: "Model | None"
    ) -> ResponseScore | None:
        from oracy.scoring.scorer import unreadable

        if source is None or not (isinstance(source, Analysis) or os.path.lexists(source)):
            return None
        try:
            return self.score(source, task=task, model=model)
        except UnreadableError as error:
            id = source.id if isinstance(source, Analysis) else Path(source).stem
            return unreadable(id, str(error), task)

    def _hear(self, path: Path, id: str, text: str | None, transcript: str | None) -> Analysis:
        transcript = transcript and without_notes(transcript)
        analysis = self.load().listen(path, id=id, text=text, transcript=transcript)
        return replace(analysis, audio=str(path.absolute()))

    def _revise(
        self, saved: Saved, name: str, id: str, text: str | None, transcript: str | None
    ) -> Analysis:
        old = saved.analysis
        text = text or old.text
        transcript = saved.transcript if transcript is None else transcript
        if transcript is None and text == old.text and not saved.corrected:
            return replace(old, id=id)
        if transcript is None and old.recognizer == "transcript":
            transcript = old.recognized
        if not old.duration and not old.audio:
            from oracy.language.transcript import analyze_transcript

            return analyze_transcript(id, without_notes(transcript or ""), text)
        if old.audio is None or not Path(old.audio).is_file():
            raise UnreadableError(
                f"{name}: its words or text must be aligned again, but its recording "
                f"{f'is not at {old.audio}' if old.audio else 'was not found'}. "
                "Put the recording beside it."
            )
        new = self._hear(Path(old.audio), id, text, transcript)
        if not describes(old, new.duration, new.sound.power if new.sound else ()):
            raise UnreadableError(
                f"{name}: {old.audio} is not the recording that it was made from. "
                "Put its own recording beside it."
            )
        return new


def load_model(model: "Model | StrPath | None") -> "Model | None":
    if not isinstance(model, str | os.PathLike):
        return model
    from oracy.scoring.model import Model

    return Model.load(os.fspath(model))


def load_form(form: "Form | StrPath | None") -> "Form | None":
    if not isinstance(form, str | os.PathLike):
        return form
    from oracy.scoring.forms import Form

    return Form.load(os.fspath(form))


def _in_task_order(sources: Sequence[Source | None], count: int) -> list[Source | None]:
    paths = [os.fspath(each) for each in sources if isinstance(each, str | os.PathLike)]
    if len(sources) == count:
        if len(paths) == count:
            with suppress(UsageError):
                return _by_number(paths, count)
        return list(sources)
    if len(paths) != len(sources):
        raise UsageError(f"The form has {count} tasks: give a response, or None, for each.")
    return _by_number(paths, count)


def _by_number(paths: list[str], count: int) -> list[Source | None]:
    placed = dict(zip(match_tasks(paths, count), paths, strict=True))
    return [placed.get(index) for index in range(count)]
