"""What our JSON and our TextGrids share: words that a user may correct, and their recording."""

import hashlib
import os
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, pairwise
from pathlib import Path
from statistics import fmean

from oracy.core.analysis import Analysis, Turn, renumbered
from oracy.core.audio import RATE, read_audio
from oracy.core.errors import UnreadableError
from oracy.speech.signal.loudness import frame_power

# Decoders pad a recording differently by a few frames.
_SAME_DURATION_SECONDS = 0.25
# A copy in another codec differs by well under 1 dB a frame, and other speech by 7 or more.
_SAME_POWER_DB = 4.0
_SPEECH_RANGE_DB = 40.0
_OUTLINE_FRAMES, _DB_A_LETTER = 200, 2


@dataclass(frozen=True)
class Saved:
    analysis: Analysis
    """As the file has it, with `audio` set to where the recording is now."""
    transcript: str | None = None
    """Words to align to the recording, where the file's own measurements cannot be used."""
    corrected: bool = False
    """Someone changed its words, its text or its turns."""
    adjusted: bool = False
    """Someone changed what is used as it stands, such as its times."""
    outline: str = ""
    """Of its recording's power, where the file does not hold the power itself."""
    recast: bool = False
    """Someone changed its turns. Any `transcript` then holds everyone's words."""


def checksum(words: Iterable[str]) -> str:
    """Saved beside the words, so that a correction shows."""
    return hashlib.sha256(" ".join(words).encode(errors="replace")).hexdigest()[:12]


def turns_checksum(turns: Iterable[Turn]) -> str:
    return checksum(f"{turn.voice} {turn.start:.3f} {turn.end:.3f}" for turn in turns)


def in_order(own: Iterable[tuple[float, str]], others: Iterable[tuple[float, str]]) -> str:
    """Everyone's words as one transcript. One that was added with no time follows its neighbour."""
    timed = accumulate(own, lambda before, word: (max(before[0], word[0]), word[1]))
    return " ".join(word for _, word in sorted([*timed, *others], key=lambda each: each[0]))


def with_corrected_turns(analysis: Analysis, path: Path, *, had_several: bool) -> Analysis:
    """Numbered afresh. The scored voice stays, unless it is gone or was never a choice."""
    turns = sorted(analysis.turns, key=lambda turn: turn.start)
    edges = [0.0, *(time for turn in turns for time in (turn.start, turn.end))]
    for earlier, later in pairwise([*edges, analysis.duration + 0.1]):
        if later < earlier - 1e-6:
            raise UnreadableError(
                f"{path}: near {earlier:g} s, its turns run backwards, overlap or lie outside "
                "the recording."
            )
    numbered = renumbered(turns)
    numbers = {old.voice: new.voice for old, new in zip(turns, numbered, strict=True)}
    voice = numbers.get(analysis.voice) if had_several and analysis.voice is not None else None
    return replace(analysis, turns=numbered, voice=voice)


def route(audio: str | None, folder: Path | None) -> str | None:
    """The way from a folder to a recording, which still holds when both are moved together."""
    if audio is None or folder is None or "://" in audio:
        return None
    try:
        return Path(os.path.relpath(Path(audio).resolve(), folder.resolve())).as_posix()
    except ValueError:  # They are on different drives.
        return None


def locate(path: Path, audio: str | None, route: str | None) -> str | None:
    """Where the recording behind a saved file is now or, failing that, where it was."""
    name = audio and audio.replace("\\", "/").rpartition("/")[2]
    for known in filter(None, (route, audio, name)):
        if os.path.isfile(path.parent / known):  # noqa: PTH113 (Path.is_file raises on bad names)
            return str((path.parent / known).resolve())
    return audio


def is_of(analysis: Analysis, recording: Path) -> bool:
    try:
        samples = read_audio(recording)
    except UnreadableError:
        return False
    return describes(analysis, len(samples) / RATE, frame_power(samples).tolist())


def describes(analysis: Analysis, duration: float, power: Sequence[float]) -> bool:
    """Whether a recording is the one that was analysed, perhaps in another format.

    Its name does not tell: every folder of a class has a `1.wav`, and all last 45 s.
    """
    if abs(analysis.duration - duration) > _SAME_DURATION_SECONDS:
        return False
    if not analysis.sound or not analysis.sound.power or not len(power):
        return True
    return _are_alike(_below_peak(analysis.sound.power), _below_peak(power))


def outline_of(power: Sequence[float]) -> str:
    """Short enough for a label: a number n, then a letter for the power of every nth frame."""
    stride = 1 + len(power) // _OUTLINE_FRAMES
    levels = _below_peak(power)[::stride] if power else []
    return str(stride) + "".join(chr(ord("a") + round(each / _DB_A_LETTER)) for each in levels)


def follows(outline: str, power: Sequence[float]) -> bool:
    """Whether a recording may be the one that was outlined."""
    if not power or not (found := re.fullmatch(r"([1-9][0-9]{0,5})([a-z]+)", outline)):
        return True
    levels = [(ord(letter) - ord("a")) * _DB_A_LETTER for letter in found[2]]
    return _are_alike(levels, _below_peak(power)[:: int(found[1])])


def _are_alike(first: Sequence[float], second: Sequence[float]) -> bool:
    pairs = zip(first, second, strict=False)
    loud = [abs(a - b) for a, b in pairs if min(a, b) < _SPEECH_RANGE_DB]
    return not loud or fmean(loud) < _SAME_POWER_DB


def _below_peak(power: Sequence[float]) -> list[float]:
    peak = max(power)
    return [min(peak - each, _SPEECH_RANGE_DB) for each in power]
