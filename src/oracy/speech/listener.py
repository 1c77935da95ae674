"""A recording to its analysis: all that is slow happens here, once."""

import hashlib
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import numpy as np

from oracy.analysis import FRAME_SECONDS, Analysis, Sound
from oracy.audio import RATE, Samples, read_audio
from oracy.cores import allowed_cores
from oracy.errors import UnreadableError
from oracy.language.tokens import split_words
from oracy.speech import loudness
from oracy.speech.description import Recording, describe
from oracy.speech.ear import Heard, hear
from oracy.speech.heads import Heads
from oracy.speech.identity import HEADS, identity
from oracy.speech.recognizer import DEFAULT, Recognizer, choose
from oracy.speech.vosk import Vosk
from oracy.speech.whisper import Whisper
from oracy.speech.windows import Window, cut_windows, window_samples

MAX_WORDS = 10_000


class Listener:
    """Threads may share one. Each window takes one core, so `threads` changes no result."""

    def __init__(
        self, recognizer: str = "whisper", threads: int | None = None, *, heads: Path = HEADS
    ) -> None:
        self.identity = identity(recognizer)
        self._threads = threads or allowed_cores()
        self._base = Whisper("base")
        self.heads = Heads.load(heads)
        choice = choose(recognizer)
        self._name = choice.name
        self._chosen: Recognizer = self._base
        if choice.vosk_folder:
            self._chosen = Vosk(choice.vosk_folder)
        elif choice.whisper_size and choice.name != DEFAULT:
            self._chosen = Whisper(choice.whisper_size)

    def listen(
        self, path: Path, *, id: str, text: str | None = None, transcript: str | None = None
    ) -> Analysis:
        _check_words(path, text, transcript)
        analysis = self.analyze(read_audio(path), id=id, text=text, transcript=transcript)
        return replace(analysis, audio=str(path))

    def analyze(
        self, samples: Samples, *, id: str, text: str | None = None, transcript: str | None = None
    ) -> Analysis:
        return describe(self.hear(samples), self.heads, id, text, transcript)

    def hear(self, samples: Samples) -> Recording:
        power = loudness.frame_power(samples)
        level = loudness.loud_level(power)
        # Silence is heard as one short window, so that it needs no path of its own.
        windows = cut_windows(power, level) or [Window(-10, 0)]

        def hear_window(window: Window) -> Heard:
            sound = window_samples(samples, level, window)
            return hear(sound, window.start, self._base, self.heads, self._chosen)

        with ThreadPoolExecutor(self._threads) as pool:
            heard = Heard.join(list((pool.map if self._threads > 1 else map)(hear_window, windows)))
        sound = _sound(samples, power, level, heard)
        return Recording(heard, sound, round(len(samples) / RATE, 3), self._name)


def _check_words(path: Path, text: str | None, transcript: str | None) -> None:
    if text is not None and not split_words(text):
        raise UnreadableError(f'{path}: its text, "{text[:40]}", has no words to read.')
    for name, words in (("text", text), ("transcript", transcript)):
        if len(split_words(words or "")) > MAX_WORDS:
            raise UnreadableError(f"{path}: its {name} is past the limit of {MAX_WORDS:,} words.")


def _sound(samples: Samples, power: loudness.Decibels, level: float, heard: Heard) -> Sound:
    track = heard.track
    speech = track.speech > 0.5
    voiced = speech & (track.frames >= 0) & (track.frames < len(power))
    pitch = np.zeros(len(power))
    pitch[track.frames[voiced]] = track.stretch.pitch[voiced]
    return Sound(
        power=tuple(power.round(1).tolist()),
        pitch=tuple(pitch.round(1).tolist()),
        level=round(level, 1),
        snr=round(loudness.signal_to_noise(samples, power, level), 1),
        clipping=round(loudness.clipped_share(samples, power, level), 3),
        speech_seconds=round(int(speech.sum()) * FRAME_SECONDS, 2),
        english=round(heard.english, 4),
        fingerprint=hashlib.sha256(samples.tobytes()).hexdigest()[:32],
    )
