"""What a recogniser is."""

from typing import NamedTuple, Protocol

from oracy.core.audio import Samples


class Token(NamedTuple):
    """A word or a filler, with no time: times come from the alignment."""

    text: str
    confidence: float


class Recognizer(Protocol):
    def recognize(self, samples: Samples) -> list[Token]:
        """The words in at most 28 s of sound. Several threads may call it at once."""
