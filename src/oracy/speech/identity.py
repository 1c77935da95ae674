"""A name for all that decides what is heard, so that saved work is reused only when it may be."""

import hashlib
from functools import cache

from oracy.core.files import MODELS
from oracy.speech.recognizer import choose

HEADS = MODELS / "hearing"
# Raise it when a change to the code changes what is heard.
_HEARING_VERSION = 1


def identity(recognizer: str = "whisper") -> str:
    choice = choose(recognizer)
    digest = hashlib.sha256(_heads_digest())
    for file in sorted(choice.vosk_folder.rglob("*")) if choice.vosk_folder else ():
        if file.is_file():
            digest.update(f"{file.name} {file.stat().st_size}".encode())
    return f"{choice.name}/{_HEARING_VERSION}/{digest.hexdigest()[:12]}"


@cache
def _heads_digest() -> bytes:
    return hashlib.sha256(
        b"".join(file.read_bytes() for file in sorted(HEADS.glob("*.npz")))
    ).digest()
