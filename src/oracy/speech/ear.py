"""One window of sound to its frames' phones and its words."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from oracy.audio import Samples
from oracy.speech.alignment import Segment
from oracy.speech.heads import Heads
from oracy.speech.loudness import HOP
from oracy.speech.phones import Track, make_track
from oracy.speech.recognition import place_recognized
from oracy.speech.recognizer import Recognizer, Token
from oracy.speech.stretch import make_stretch
from oracy.speech.whisper import Whisper

_FEWEST_SPEECH_FRAMES = 5
_FEW_WORDS = 5
_LEAST_DOUBT = 0.25
_MARGIN = 15 * HOP


@dataclass(frozen=True)
class Heard:
    track: Track
    by_base: list[Segment]
    """Whisper-base's words. The ratings were fitted on them, whichever recogniser is chosen."""
    by_chosen: list[Segment]
    english: float

    @staticmethod
    def join(parts: list["Heard"]) -> "Heard":
        by_base: list[Segment] = []
        by_chosen: list[Segment] = []
        done = 0
        for part in parts:
            by_base += [segment.shifted(done) for segment in part.by_base]
            by_chosen += [segment.shifted(done) for segment in part.by_chosen]
            done += len(part.track)
        speech = [part.track.speech.sum() * bool(part.by_base) + 1e-6 for part in parts]
        english = float(np.average([part.english for part in parts], weights=speech))
        track = Track.join([part.track for part in parts])
        return Heard(track, by_base, by_base if by_chosen == by_base else by_chosen, english)


def hear(samples: Samples, start: int, base: Whisper, heads: Heads, chosen: Recognizer) -> Heard:
    encoding = base.encode(samples)
    track = make_track(make_stretch(samples, encoding), heads.native, heads.learner, start)
    # Whisper writes words for any sound, so it is asked only where there is speech.
    if (track.speech > 0.5).sum() < _FEWEST_SPEECH_FRAMES:
        return Heard(track, [], [], 1.0)

    reading = base.decode(encoding)

    def placed(tokens: list[Token], recognizer: Recognizer) -> list[Segment]:
        rehear = partial(_rehear, recognizer.recognize, samples)
        segments = place_recognized(track.learner, tokens, rehear)
        return [] if _is_invented(segments, reading.no_speech) else segments

    by_base = placed(reading.tokens, base)
    by_chosen = by_base if chosen is base else placed(chosen.recognize(samples), chosen)
    return Heard(track, by_base, by_chosen, reading.english)


def _is_invented(segments: list[Segment], no_speech: float) -> bool:
    """A cry or a bark gives a few words, which Whisper believes less than that nobody spoke."""
    words = [segment.slot for segment in segments if segment.is_word]
    if not words or len({word.text for word in words}) > _FEW_WORDS:
        return False
    return no_speech > max(_LEAST_DOUBT, float(np.mean([word.confidence for word in words])))


def _rehear(
    recognize: Callable[[Samples], list[Token]], samples: Samples, start: int, stop: int
) -> list[Token]:
    return recognize(np.pad(samples[start * HOP : stop * HOP], _MARGIN))
