"""What was heard, with any text or transcript, to a rated analysis."""

from dataclasses import dataclass, replace

from oracy.analysis import Analysis, Outcome, Ratings, Sound, Word
from oracy.language.tokens import split_words
from oracy.speech.alignment import Role, has_words
from oracy.speech.ear import Heard
from oracy.speech.given import place_text, place_transcript
from oracy.speech.heads import Heads
from oracy.speech.matching import text_match
from oracy.speech.units import make_units
from oracy.speech.words import Clock, make_words


@dataclass(frozen=True)
class Recording:
    heard: Heard
    sound: Sound
    duration: float
    recognizer: str


def describe(
    recording: Recording, heads: Heads, id: str, text: str | None, transcript: str | None = None
) -> Analysis:
    analysis = _described(recording, heads, id, text, transcript)
    if recording.heard.doubted and transcript is None and (analysis.text_match or 0) < 0.5:
        wordless = replace(recording, heard=recording.heard.without_words())
        return _described(wordless, heads, id, text, None)
    return analysis


def _described(
    recording: Recording, heads: Heads, id: str, text: str | None, transcript: str | None
) -> Analysis:
    track, by_base = recording.heard.track, recording.heard.by_base
    segments, verbatim = recording.heard.by_chosen, transcript is not None
    if transcript is not None:
        segments = place_transcript(track.learner, transcript, by_base)
    analysis = Analysis(
        id,
        recording.duration,
        words=tuple(
            Word(word, confidence=0.0, score=0.0, outcome=Outcome.OMITTED)
            for word in split_words(text or "")
        ),
        sound=recording.sound,
        text=text,
        recognized=" ".join(each.slot.text for each in segments if each.slot.text),
        recognizer="transcript" if verbatim else recording.recognizer,
    )
    if text is not None and has_words(segments):
        segments = place_text(track.learner, text, segments, by_base, verbatim=verbatim)
        match = text_match(heads.ratings, track.learner, segments)
        analysis = replace(analysis, text_match=round(match, 4))
    if not has_words(segments):
        return analysis

    units = make_units(track, segments, given=verbatim or text is not None)
    rated = heads.rater(units)
    whole = rated.whole
    if text is None and segments is not by_base and has_words(by_base):
        whole = heads.rater(make_units(track, by_base, given=False)).whole
    clock = Clock(track.frames, recording.duration)
    return replace(
        analysis,
        words=make_words(segments, clock, units, rated, float(heads.ratings["flag_from"])),
        fragments=tuple(clock.span(s.start, s.stop) for s in segments if s.role is Role.FRAGMENT),
        ratings=Ratings(*(round(float(rating), 3) for rating in whole)),
    )
