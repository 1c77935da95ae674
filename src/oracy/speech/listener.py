"""A recording to its analysis: all that is slow happens here, once."""

import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from itertools import chain
from pathlib import Path
from statistics import fmean
from typing import TypeVar

import numpy as np
from loky import cpu_count

from oracy.core import blas
from oracy.core.analysis import Analysis
from oracy.core.audio import RATE, Samples, read_audio
from oracy.core.errors import UnreadableError
from oracy.speech.align.segments import has_words
from oracy.speech.assembly import describe
from oracy.speech.given import check_pace, check_words
from oracy.speech.heads import Heads
from oracy.speech.identity import DEFAULT, HEADS, choose, identity
from oracy.speech.recognizer import Recognizer
from oracy.speech.recording import Recording, measure_sound, speech_frames
from oracy.speech.signal import loudness
from oracy.speech.signal.windows import Window, cut_windows, window_samples
from oracy.speech.voices.selection import Selection
from oracy.speech.vosk import Vosk
from oracy.speech.whisper.model import Whisper
from oracy.speech.window import Encoded, Heard, decode, encode, place

# dB above the speech, and frames.
_LOUD_BEEP, _LOUD_BUMP, _LONGEST_BUMP = 8, 25, 75
_TOGETHER = 3
# Above this probability of English and this confidence, a second hearing is not worth its time.
_USUAL_ENGLISH, _USUAL_CONFIDENCE, _LANGUAGE_FRAMES = 0.4, 0.6, 300

T = TypeVar("T")


class Listener:
    """Threads may share one. Each window takes one core, so `threads` changes no result."""

    def __init__(
        self, recognizer: str = "whisper", threads: int | None = None, *, heads: Path = HEADS
    ) -> None:
        self.identity = identity(recognizer)
        self._threads = threads or cpu_count()
        self._base = Whisper("base")
        self.heads = Heads.load(heads)
        self._kept = threading.local()
        choice = choose(recognizer)
        self._name = choice.name
        self._chosen: Recognizer = self._base
        if choice.vosk_folder:
            self._chosen = Vosk(choice.vosk_folder)
        elif choice.whisper_size and choice.name != DEFAULT:
            self._chosen = Whisper(choice.whisper_size)

    @blas.one_thread()
    def listen(
        self,
        path: Path,
        *,
        id: str,
        text: str | None = None,
        transcript: str | None = None,
        who: Selection | None = None,
    ) -> Analysis:
        check_words(path, text, transcript)
        samples = read_audio(path)
        check_pace(path, transcript, len(samples) / RATE)
        recording = vars(self._kept).pop("recording", None)
        if not (recording and who and who.each and np.array_equal(recording.samples, samples)):
            recording = self.hear(samples)
        try:
            analysis = describe(recording, self.heads, id, text, transcript, who)
        except UnreadableError as error:
            raise UnreadableError(f"{path}: {error}") from error
        if who and who.each and (who.voice or 1) < analysis.voices:
            self._kept.recording = recording
        return replace(self._in_own_language(analysis, samples), audio=str(path))

    @blas.one_thread()
    def analyze(
        self, samples: Samples, *, id: str, text: str | None = None, transcript: str | None = None
    ) -> Analysis:
        return describe(self.hear(samples), self.heads, id, text, transcript)

    @blas.one_thread()
    def hear(self, samples: Samples) -> Recording:
        power = loudness.frame_power(samples)
        level = loudness.loud_level(power)
        heard = self._hear_at(samples, power, level)
        # A beep or a bump may have set the level, and made the speech faint beside it.
        if has_words(heard.by_base):
            rest, margin = power[speech_frames(heard, power)], _LOUD_BEEP
        else:
            rest, margin = np.sort(power)[:-_LONGEST_BUMP], _LOUD_BUMP
        if loudness.DIGITAL_SILENCE < (lower := loudness.loud_level(rest)) < level - margin:
            muted = samples.copy()
            loudness.framed(muted)[power > lower + _LOUD_BUMP] = 0
            again = self._hear_at(muted, loudness.frame_power(muted), lower)
            if again.is_believed:
                heard, level = again, lower
        sound = measure_sound(samples, power, level, heard)
        return Recording(heard, sound, round(len(samples) / RATE, 3), self._name, samples)

    def _in_own_language(self, analysis: Analysis, samples: Samples) -> Analysis:
        """Whisper names one language for a window, whoever speaks in it, so it is asked again."""
        sound, words = analysis.sound, analysis.spoken
        if analysis.voices < 2 or not sound or not words:
            return analysis
        confidence = fmean(word.confidence for word in words)
        if sound.english >= _USUAL_ENGLISH and confidence >= _USUAL_CONFIDENCE:
            return analysis
        turns = (turn for turn in analysis.turns if turn.voice == analysis.voice)
        own = np.concatenate([samples[int(t.start * RATE) : int(t.end * RATE)] for t in turns])
        window = Window(-10, min(len(own) // loudness.HOP, _LANGUAGE_FRAMES) + 10)
        encoding = self._base.encode(window_samples(own, sound.level, window))
        english, no_speech = (round(each, 4) for each in self._base.decode.language(encoding))
        return replace(analysis, sound=replace(sound, english=english, no_speech=no_speech))

    def _hear_at(self, samples: Samples, power: loudness.Decibels, level: float) -> Heard:
        # Silence is heard as one short window, so that it needs no path of its own.
        windows = cut_windows(power, level) or [Window(-10, 0)]

        def encoded(window: Window) -> Encoded:
            sound = window_samples(samples, level, window)
            return encode(sound, window.start, self._base, self.heads)

        heard: list[Heard] = []
        with ThreadPoolExecutor(self._threads) as pool:
            each = pool.map if self._threads > 1 else map
            # The recording alone decides which windows are decoded together.
            for some in _batched(windows, _TOGETHER * self._threads):
                parts = list(each(encoded, some))
                readings = each(partial(decode, base=self._base), _batched(parts, _TOGETHER))
                placed = partial(place, base=self._base, chosen=self._chosen)
                heard += each(placed, parts, chain.from_iterable(readings))
        return Heard.join(heard)


def _batched(items: list[T], size: int) -> list[list[T]]:
    return [items[start : start + size] for start in range(0, len(items), size)]
