"""What the speaker was asked to do."""

from dataclasses import dataclass, replace


@dataclass(frozen=True)
class Task:
    prompt: str | None = None
    text: str | None = None
    """What had to be read or repeated. It makes the task scripted."""
    key_points: tuple[str, ...] = ()
    passage: str | None = None
    """What an integrated task gave to read and to hear."""
    speaking_seconds: float | None = None
    """The time allowed, where a form states it."""

    @property
    def scripted(self) -> bool:
        return self.text is not None


def unless_blank(words: str | None) -> str | None:
    return words if words and words.strip() else None


def with_overrides(task: Task, prompt: str | None, text: str | None) -> Task:
    prompt, text = unless_blank(prompt), unless_blank(text)
    if prompt and prompt != task.prompt:
        # Key points and a passage belong to the question that they were written for.
        kept = task if task.prompt is None else replace(task, key_points=(), passage=None)
        task = replace(kept, prompt=prompt)
    return replace(task, text=text) if text else task
