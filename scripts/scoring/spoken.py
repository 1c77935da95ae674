"""Written answers, said by Piper and heard by the listener. Both steps are kept in a folder."""

import hashlib
from dataclasses import astuple, dataclass
from functools import cache, partial
from pathlib import Path

import numpy as np

from oracy.core.analysis import Analysis
from oracy.core.files import atomic, write_text
from oracy.formats.analysis_json import dumps, loads
from oracy.speech.identity import identity
from oracy.speech.listener import Listener
from scripts.hearing.stages import in_parallel
from scripts.scoring import voices


@dataclass(frozen=True)
class Speech:
    script: str
    voice: str
    slowness: float = 1.0
    accented: bool = False
    seconds: float = 0.0
    """Silence follows, up to this length."""

    @property
    def name(self) -> str:
        return hashlib.sha256(repr(astuple(self)).encode()).hexdigest()[:16]


def heard(speeches: list[Speech], folder: Path) -> list[Analysis]:
    analyses = folder / identity().replace("/", "-")
    waiting = [each for each in set(speeches) if not (analyses / f"{each.name}.json").exists()]
    if waiting:
        in_parallel(partial(_hear, folder / "audio", analyses), waiting)
    return [loads((analyses / f"{each.name}.json").read_bytes()) for each in speeches]


@cache
def _listener() -> Listener:
    return Listener(threads=1)


def _hear(audio: Path, analyses: Path, speech: Speech) -> None:
    path = audio / f"{speech.name}.opus"
    if not path.exists():
        sound = voices.say(speech.script, speech.voice, speech.slowness, accented=speech.accented)
        rest = voices.silence(max(0, speech.seconds - len(sound) / voices.RATE))
        with atomic(path) as draft:
            voices.save(np.concatenate([sound, rest]), draft)
    write_text(analyses / f"{speech.name}.json", dumps(_listener().listen(path, id=speech.name)))
