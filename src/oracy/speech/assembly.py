"""What was heard, with any text or transcript, to a rated analysis."""

from dataclasses import dataclass, replace
from functools import partial

from oracy.core.analysis import Analysis, Outcome, Ratings, Sound, Word
from oracy.language.reading.forms import written_words
from oracy.language.reading.spoken import as_written, spellings
from oracy.speech.align.forced import place_text, place_transcript
from oracy.speech.align.matching import text_match
from oracy.speech.align.miscues import transcribed_otherwise, with_misreadings
from oracy.speech.align.segments import Role, has_words
from oracy.speech.heads import Heads
from oracy.speech.rate.inputs import rater_inputs
from oracy.speech.window import Heard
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
    posteriors, by_base = recording.heard.posteriors, recording.heard.by_base
    segments, verbatim = recording.heard.by_chosen, transcript is not None
    if transcript is not None:
        segments = place_transcript(posteriors.learner, transcript, by_base, of_text=bool(text))
    analysis = Analysis(
        id,
        recording.duration,
        words=tuple(
            Word(word, confidence=0.0, score=0.0, outcome=Outcome.OMITTED)
            for word in written_words(text or "")
        ),
        sound=recording.sound,
        text=text,
        recognized=" ".join(spellings(each.slot.text for each in segments if each.slot.text)),
        recognizer="transcript" if verbatim else recording.recognizer,
    )
    if text is not None and has_words(segments):
        said, left_out = segments, partial(heads.miscues.left_out, posteriors.native, by_base)
        segments = place_text(posteriors.learner, text, said, by_base, left_out, verbatim=verbatim)
        match = text_match(heads.ratings, posteriors.learner, segments)
        analysis = replace(analysis, text_match=round(match, 4))
        if verbatim:
            misread = transcribed_otherwise(said, segments)
        else:
            misread = heads.miscues.misread(posteriors.native, by_base, segments)
        segments = with_misreadings(segments, misread)
    if not has_words(segments):
        return analysis

    inputs = rater_inputs(posteriors, segments, given=verbatim or text is not None)
    rated = heads.rater(inputs)
    whole = rated.whole
    if text is None and segments is not by_base and has_words(by_base):
        whole = heads.rater(rater_inputs(posteriors, by_base, given=False)).whole
    clock = Clock(posteriors.frames, recording.duration)
    return replace(
        analysis,
        words=as_written(
            make_words(segments, clock, inputs, rated, float(heads.ratings["flag_from"]))
        ),
        fragments=tuple(clock.span(s.start, s.stop) for s in segments if s.role is Role.FRAGMENT),
        ratings=Ratings(*(round(float(rating), 3) for rating in whole)),
    )
