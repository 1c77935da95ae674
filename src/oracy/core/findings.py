"""One thing that a speaker could do better, at one place."""

from dataclasses import dataclass
from enum import StrEnum


class FindingKind(StrEnum):
    GRAMMAR = "grammar"
    WORD = "word"
    SOUND = "sound"
    STRESS = "stress"


@dataclass(frozen=True, slots=True)
class Finding:
    kind: FindingKind
    type: str
    """Within the kind, such as `article` or `plural`."""
    word_start: int
    word_end: int
    """A slice of the analysis's `words`. It is empty where a word is missing."""
    said: str
    suggestion: str
    confidence: float
    """The probability that the finding is right."""
    start: float | None = None
    end: float | None = None
    """Seconds; None with no recording."""
