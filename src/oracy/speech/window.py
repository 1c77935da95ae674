"""One window of sound to its frames' phones and its words."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial

import numpy as np

from oracy.core import watchdog
from oracy.core.audio import Samples
from oracy.speech.align.recognized import place_recognized
from oracy.speech.align.segments import Segment, fit, has_words
from oracy.speech.frames.features import frame_features
from oracy.speech.frames.posteriors import Posteriors, phone_posteriors
from oracy.speech.heads import Heads
from oracy.speech.recognizer import Recognizer, Token
from oracy.speech.signal.loudness import HOP
from oracy.speech.voices.embedding import Embeddings, embed
from oracy.speech.whisper.model import Whisper

_FEWEST_SPEECH_FRAMES = 5
_FEW_WORDS = 5
_LEAST_DOUBT = 0.25
_CLEAR_FIT = 0.85
_MARGIN = 15 * HOP


@dataclass(frozen=True)
class Heard:
    posteriors: Posteriors
    by_base: list[Segment]
    """Whisper-base's words. The ratings were fitted on them, whichever recogniser is chosen."""
    by_chosen: list[Segment]
    english: float
    doubted: bool = False
    """The words may have been made of a noise. Only a text that they match can vouch for them."""
    embeddings: Embeddings = field(default_factory=Embeddings)

    @staticmethod
    def join(parts: list["Heard"]) -> "Heard":
        by_base: list[Segment] = []
        by_chosen: list[Segment] = []
        done = 0
        doubted = all(part.doubted or not has_words(part.by_base) for part in parts)
        parts = [part.without_words() if part.doubted and not doubted else part for part in parts]
        for part in parts:
            by_base += [segment.shifted(done) for segment in part.by_base]
            by_chosen += [segment.shifted(done) for segment in part.by_chosen]
            done += len(part.posteriors)
        speech = [part.posteriors.speech.sum() * bool(part.by_base) + 1e-6 for part in parts]
        english = float(np.average([part.english for part in parts], weights=speech))
        posteriors = Posteriors.join([part.posteriors for part in parts])
        by_chosen = by_base if by_chosen == by_base else by_chosen
        embeddings = Embeddings.join([part.embeddings for part in parts])
        doubted = doubted and has_words(by_base)
        return Heard(posteriors, by_base, by_chosen, english, doubted, embeddings)

    def without_words(self) -> "Heard":
        return Heard(self.posteriors, [], [], self.english)


def hear(samples: Samples, start: int, base: Whisper, heads: Heads, chosen: Recognizer) -> Heard:
    watchdog.progress()
    encoding = base.encode(samples)
    posteriors = phone_posteriors(
        frame_features(samples, encoding), heads.native, heads.learner, start
    )
    # Whisper writes words for any sound, so it is asked only where there is speech.
    if (posteriors.speech > 0.5).sum() < _FEWEST_SPEECH_FRAMES:
        return Heard(posteriors, [], [], 1.0)

    reading = base.decode(encoding)

    def placed(tokens: list[Token], recognizer: Recognizer) -> list[Segment]:
        rehear = partial(_rehear, recognizer.recognize, samples)
        return place_recognized(posteriors.learner, tokens, rehear)

    by_base = placed(reading.tokens, base)
    by_chosen = by_base if chosen is base else placed(chosen.recognize(samples), chosen)
    doubted = _may_be_noise(posteriors, by_base, reading.no_speech)
    embeddings = embed(encoding, by_base, start)
    return Heard(posteriors, by_base, by_chosen, reading.english, doubted, embeddings)


def _may_be_noise(posteriors: Posteriors, segments: list[Segment], no_speech: float) -> bool:
    """A cry or a bark gives a few words, which Whisper believes less than that nobody spoke."""
    words = [segment for segment in segments if segment.is_word]
    if not words or len({word.slot.text for word in words}) > _FEW_WORDS:
        return False
    if any(len(word.phones) > 2 and fit(posteriors.learner, word) > _CLEAR_FIT for word in words):
        return False
    return no_speech > max(_LEAST_DOUBT, float(np.mean([word.slot.confidence for word in words])))


def _rehear(
    recognize: Callable[[Samples], list[Token]], samples: Samples, start: int, stop: int
) -> list[Token]:
    return recognize(np.pad(samples[start * HOP : stop * HOP], _MARGIN))
