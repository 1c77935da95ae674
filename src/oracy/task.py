"""What the speaker was asked to do."""

from dataclasses import dataclass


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
