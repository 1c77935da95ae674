"""What a recogniser is, and how users name one."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, Protocol

from oracy.core.errors import UsageError
from oracy.speech.whisper.weights import REVISIONS

if TYPE_CHECKING:
    from oracy.core.audio import Samples

DEFAULT = "whisper-base"


class Token(NamedTuple):
    """A word or a filler, with no time: times come from the alignment."""

    text: str
    confidence: float


class Recognizer(Protocol):
    def recognize(self, samples: "Samples") -> list[Token]:
        """The words in at most 28 s of sound. Several threads may call it at once."""


@dataclass(frozen=True)
class Choice:
    name: str
    whisper_size: str | None = None
    vosk_folder: Path | None = None


def choose(spec: str) -> Choice:
    """Read `whisper`, `whisper:SIZE` or `vosk:FOLDER`."""
    kind, _, detail = spec.replace("whisper-", "whisper:", spec.startswith("whisper-")).partition(
        ":"
    )
    if kind == "whisper" and (size := detail or "base") in REVISIONS:
        return Choice(f"whisper-{size}", whisper_size=size)
    if kind == "vosk" and detail:
        folder = Path(detail).expanduser().resolve()
        if not any((folder / name).is_file() for name in ("am/final.mdl", "final.mdl")):
            raise UsageError(f"{detail}: this is not the folder of an unpacked Vosk model.")
        return Choice(f"vosk:{folder.name}", vosk_folder=folder)
    raise UsageError(
        f'"{spec}" is not a recogniser. Use whisper, whisper:SIZE ({", ".join(REVISIONS)}) '
        "or vosk:FOLDER."
    )
