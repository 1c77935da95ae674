"""A name for all that decides what is heard, so that saved work is reused only when it may be."""

import hashlib
import os
from dataclasses import dataclass
from functools import cache
from importlib.metadata import version
from pathlib import Path
from zipfile import ZipFile

from oracy.core.device import Device, device
from oracy.core.errors import UsageError
from oracy.core.files import MODELS
from oracy.language.lexicon import trigram
from oracy.speech.whisper.weights import REVISIONS, weights_name

DEFAULT = "whisper-base"
HEADS = MODELS / "hearing"
_REPAIRS = MODELS / "language" / "repairs.json"
# Raise it when a change to the code changes what is heard.
_HEARING_VERSION = 14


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


def identity(recognizer: str = "whisper") -> str:
    """The recogniser, the device and its precision, and all the data that an analysis rests on."""
    choice, where = choose(recognizer), device()
    digest = hashlib.sha256(_data_digest())
    for size in ("base", choice.whisper_size or "base"):
        digest.update(weights_name(size, quantized=where is Device.CPU).encode())
    for file in sorted(choice.vosk_folder.rglob("*")) if choice.vosk_folder else ():
        if file.is_file():
            digest.update(os.fsencode(f"{file.name} {file.stat().st_size}"))
    return f"{choice.name}/{_HEARING_VERSION}/{where}/{digest.hexdigest()[:12]}"


@cache
def _data_digest() -> bytes:
    digest = hashlib.sha256(_REPAIRS.read_bytes() + version("gruut-lang-en").encode())
    for path in [*sorted(HEADS.glob("*.npz")), trigram.PATH]:
        # An archive lists its checksums, which spares every start the reading of 24 MB.
        with ZipFile(path) as archive:
            digest.update(str([each.CRC for each in archive.infolist()]).encode())
    return digest.digest()
