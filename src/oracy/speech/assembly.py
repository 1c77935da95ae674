"""What was heard, with any text or transcript, to a rated analysis."""

from dataclasses import replace
from functools import cache, partial

from oracy.core.analysis import LEAST_TEXT_MATCH, Analysis, Outcome, Ratings, Turn
from oracy.core.errors import UnreadableError
from oracy.core.task import Task
from oracy.language.reading.spoken import as_written, spellings
from oracy.speech.align.forced import place_text, place_transcript
from oracy.speech.align.matching import text_match
from oracy.speech.align.miscues import near_words, transcribed_otherwise, with_misreadings
from oracy.speech.align.rivals import contests
from oracy.speech.align.segments import Role, has_words
from oracy.speech.given import unsaid
from oracy.speech.heads import Heads
from oracy.speech.rate.inputs import rater_inputs
from oracy.speech.rate.reading import rate_reading, reading_evidence, rivalry
from oracy.speech.recording import Recording
from oracy.speech.voices.answerer import answerer, reader
from oracy.speech.voices.playback import played_in
from oracy.speech.voices.selection import Selection
from oracy.speech.voices.turns import (
    EVERYONE,
    check_covered,
    find_turns,
    is_one_reading,
    lie_in,
    whose_transcript,
    with_words,
)
from oracy.speech.words import make_words


def describe(
    recording: Recording,
    heads: Heads,
    id: str,
    text: str | None,
    transcript: str | None = None,
    who: Selection | None = None,
) -> Analysis:
    """Exactly one person's words, sound and ratings, beside everyone's turns."""
    who, heard, clock = who or Selection(), recording.heard, recording.clock
    task = replace(who.task or Task(), text=text)
    played = played_in(recording.samples, task.audio) if task.audio else []
    turns, near_miss = who.turns, False
    if not turns:
        logp = heard.posteriors.learner
        turns, near_miss = find_turns(heard.embeddings, heard.by_base, clock, logp, task, played)
    if played:
        marks = zip(turns, lie_in([(t.start, t.end) for t in turns], played).tolist(), strict=True)
        turns = tuple(replace(turn, played=mark or None) for turn, mark in marks)
    if text and not who.turns and not played and is_one_reading(text, _worded(turns, recording)):
        turns = ()
    analysis = _of_chosen(recording, heads, id, task, transcript, replace(who, turns=turns))
    return replace(analysis, near_miss=near_miss or None)


def _worded(turns: tuple[Turn, ...], recording: Recording) -> tuple[Turn, ...]:
    return with_words(turns, recording.heard.by_chosen, recording.clock) if turns else ()


def _of_chosen(
    recording: Recording, heads: Heads, id: str, task: Task, transcript: str | None, who: Selection
) -> Analysis:
    heard, text, turns = recording.heard, task.text, _worded(who.turns, recording)
    if who.corrected:
        check_covered(turns)
    count = max((turn.voice for turn in turns), default=1)
    if (who.voice or 1) > count:
        found = "one voice was" if count == 1 else f"{count} voices were"
        raise UnreadableError(f"there is no voice {who.voice}: only {found} heard.")
    people = [turn for turn in turns if not turn.played]
    if turns and not people and (who.each or not who.voice):
        nobody = _of_one(recording.wordless(), heads, id, text, None)
        return replace(nobody, turns=tuple(replace(t, words=as_written(t.words)) for t in turns))
    shared = who.corrected and transcript and turns
    if count == 1 and not shared:
        analysis = _of_one(recording, heads, id, text, transcript)
        if not (tokens := analysis.tokens):
            return analysis
        whole = Turn(
            1, tokens[0].start, tokens[-1].end, played=True if turns and not people else None
        )
        return replace(analysis, turns=(whole,), voice=1)

    owner = EVERYONE if shared else whose_transcript(transcript, turns) if transcript else None
    if transcript and owner == EVERYONE:
        placed = place_transcript(heard.posteriors.learner, transcript, heard.by_base)
        written = with_words(turns, placed, recording.clock)
        turns = tuple(new if new.words else old for new, old in zip(written, turns, strict=True))

    @cache
    def of(voice: int) -> Analysis:
        own = transcript if owner in (None, voice) else None
        if owner == EVERYONE:
            own = " ".join(turn.text for turn in turns if turn.voice == voice)
        return _of_one(recording.of_voice(turns, voice), heads, id, text, own)

    people = [turn for turn in turns if not turn.played]
    voice = (
        who.voice
        or (owner if any(turn.voice == owner for turn in people) else None)
        or (reader(people, task, lambda n: _covered(of(n))) if text else answerer(people, task))
    )
    apart = (replace(t, words=() if t.voice == voice else as_written(t.words)) for t in turns)
    return replace(of(voice), turns=tuple(apart), voice=voice)


def _covered(analysis: Analysis) -> float:
    if (analysis.text_match or 0) < LEAST_TEXT_MATCH:
        return 0.0
    text = [word for word in analysis.words if word.outcome is not Outcome.INSERTED]
    return sum(word.outcome is not Outcome.OMITTED for word in text) / len(text)


def _of_one(
    recording: Recording, heads: Heads, id: str, text: str | None, transcript: str | None
) -> Analysis:
    posteriors, by_base = recording.heard.posteriors, recording.heard.by_base
    segments, verbatim = recording.heard.by_chosen, transcript is not None
    if transcript is not None:
        segments = place_transcript(posteriors.learner, transcript, by_base, of_text=bool(text))
    analysis = Analysis(
        id,
        recording.duration,
        words=unsaid(text),
        sound=recording.sound,
        text=text,
        recognized=" ".join(spellings(each.slot.text for each in segments if each.slot.text)),
        recognizer="transcript" if verbatim else recording.recognizer,
    )
    found = None
    if text is not None and has_words(segments):
        said, left_out = segments, partial(heads.miscues.left_out, posteriors, by_base)
        segments = place_text(posteriors.learner, text, said, by_base, left_out, verbatim=verbatim)
        match = text_match(heads.ratings, posteriors.learner, segments)
        analysis = replace(analysis, text_match=round(match, 4))
        found = list(contests(posteriors, segments, by_base, near_words()))
        misread = (
            transcribed_otherwise(said, segments) if verbatim else heads.miscues.misread(found)
        )
        segments = with_misreadings(segments, misread)
    if not has_words(segments):
        return analysis

    if recording.closed_up is not None:
        posteriors = replace(posteriors, frames=recording.closed_up)
    inputs = rater_inputs(posteriors, segments, given=verbatim or text is not None)
    rated = heads.rater(inputs)
    whole = rated.whole
    if found is not None:
        whole = rate_reading(heads.ratings, reading_evidence(inputs, rated, rivalry(found)))
    if text is None and segments is not by_base and has_words(by_base):
        whole = heads.rater(rater_inputs(posteriors, by_base, given=False)).whole
    clock = recording.clock
    return replace(
        analysis,
        words=as_written(make_words(segments, clock, inputs, rated, heads)),
        fragments=tuple(clock.span(s.start, s.stop) for s in segments if s.role is Role.FRAGMENT),
        ratings=Ratings(*(round(float(rating), 3) for rating in whole)),
    )
