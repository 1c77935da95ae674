"""Pauses, fillers, fresh starts, pace and melody."""

from bisect import bisect_right
from collections.abc import Iterator
from itertools import groupby
from math import fsum

from oracy.core.analysis import VOWELS, Disfluency, Kind, Outcome, Span
from oracy.feedback.advice.tip import Answers, Place, Tip, mean_feature, per_word, ramp, times
from oracy.feedback.answer import Answer
from oracy.language.lexicon import trigram
from oracy.language.lexicon.word_classes import (
    CONNECTIVES,
    INTERJECTIONS,
    SUBORDINATORS,
    WH_WORDS,
    is_content,
)

# Good speakers rest between their ideas, and seldom inside one.
_INSIDE, _BETWEEN = 0.6, 1.5
_OPENING = CONNECTIVES | SUBORDINATORS | WH_WORDS
_ASSENT = INTERJECTIONS | {"yes", "no"}
FEWEST_WORDS = 12
"""Fewer say nothing of a speaker's pace or melody."""


def pauses(answers: Answers) -> Tip | None:
    found = [(gap, Place(each, at)) for each in answers for gap, at in hesitations(each)]
    lost = fsum(gap.duration for gap, _ in found)
    if len(found) < 3 and not any(gap.duration >= _BETWEEN for gap, _ in found):
        return None
    gap, (answer, at) = max(found, key=lambda pair: pair[0].duration)
    where = f"{gap.duration:.1f} seconds after {answer.quote(answer.uttered(at, at + 1, 2, 0))}"
    if found[1:]:
        evidence = f"You stopped {times(len(found))}, for {lost:.0f} seconds in all. "
        evidence += f"The longest stop was {where}."
    else:
        evidence = f"You stopped for {where}."
    practice = "the text" if answer.scripted else "the same answer"
    return Tip(
        "Pause less",
        f"{evidence} Say {practice} three more times, and try to rest only between ideas.",
        ramp(lost / fsum(each.analysis.response_seconds for each in answers), 0.07, 0.42),
    )


def hesitations(answer: Answer) -> Iterator[tuple[Span, int]]:
    """Each pause that is long for where it stands, with the place of the word before it."""
    if not answer.analysis.timed:
        return
    said = answer.uttered(0, len(answer.words), 0, 0)
    starts = [answer.words[at].start for at in said]
    for gap in answer.analysis.pauses(_INSIDE):
        if 0 < (next_word := bisect_right(starts, gap.start)) < len(starts):
            before, after = said[next_word - 1 : next_word + 1]
            stop = answer.spelt[before].after.strip()
            between = stop or answer.words[after].text in _OPENING or answer.spelt[after].opens
            if not between or gap.duration >= _BETWEEN:
                yield gap, before


def fillers(answers: Answers) -> Tip | None:
    found = [
        (each, each.uttered(at, at + 1, 2, 2))
        for each in answers
        for at, word in enumerate(each.words)
        if word.kind == Kind.FILLER
    ]
    if len(found) < 3:
        return None
    return Tip(
        "Say “uh” and “um” less",
        f"We heard “uh” or “um” {times(len(found))}, as in {_surest(found)}. When you need time, "
        "finish the phrase first, and then take a short, silent breath.",
        ramp(per_word(len(found), answers), 0.03, 0.17),
    )


def restarts(answers: Answers) -> Tip | None:
    runs = [(each, run) for each in answers for run in _abandoned(each)]
    if len(runs) < 3:
        return None
    # A word that was said twice is plainer evidence than one that was replaced.
    twice = [pair for pair in runs if pair[0].words[pair[1][0]].disfluency == Disfluency.REPETITION]
    found = [
        (each, each.uttered(run[0], run[-1] + 1, 1, len(run) + 1)) for each, run in twice or runs
    ]
    return Tip(
        "Say it once",
        f"You went back and started again {times(len(runs))}, as in {_surest(found)}. Think of a "
        "few words first, and then say them to the end. A small mistake does not need a new start.",
        ramp(per_word(len(runs), answers), 0.03, 0.11),
    )


def _surest(phrases: list[tuple[Answer, list[int]]]) -> str:
    answer, places = max(phrases, key=lambda pair: pair[0].sureness(pair[1]))
    return answer.quote(places)


def _abandoned(answer: Answer) -> Iterator[list[int]]:
    said = (
        (at, word)
        for at, word in enumerate(answer.words)
        if word.kind == Kind.WORD and word.outcome != Outcome.OMITTED and word.text not in _ASSENT
    )
    for abandoned, run in groupby(said, lambda pair: bool(pair[1].disfluency)):
        if abandoned:
            yield [at for at, _ in run]


def pace(answers: Answers) -> Tip | None:
    words = [word for each in answers for word in each.analysis.spoken if word.phones]
    if len(words) < FEWEST_WORDS:
        return None
    syllables = sum(phone.phone in VOWELS for word in words for phone in word.phones)
    seconds = fsum(each.analysis.response_seconds for each in answers)
    stopped = fsum(gap.duration for each in answers for gap, _ in hesitations(each))
    filled = fsum(w.duration for each in answers for w in each.words if w.kind == Kind.FILLER)
    if 60 * len(words) / (seconds - stopped - filled) >= 120:
        return None
    rate = 60 * len(words) / seconds
    return Tip(
        "Speak a little faster",
        f"You said about {5 * round(rate / 5)} words a minute. Easy speech has 130 or more. Play "
        "a short recording of a clear speaker, and speak along with it until you can keep up.",
        # Within the words, so that slow speech is told from speech with pauses.
        ramp(syllables / fsum(word.duration for word in words), 3.8, 2.4),
    )


def melody(answers: Answers) -> Tip | None:
    enough = [each for each in answers if len(each.meant) >= FEWEST_WORDS]
    semitones = mean_feature(enough, "pitch_variation")
    sentences = [(each, places[:8]) for each in enough for places in each.sentences]
    if semitones is None or not sentences:
        return None
    answer, places = max(sentences, key=lambda pair: pair[0].sureness(pair[1]))
    key = min(
        places,
        key=lambda at: (not is_content(text := answer.words[at].text), trigram.zipf(text)),
    )
    return Tip(
        "Make key words stand out",
        f"Your voice stayed close to one note. Say {answer.quote(places)} again, and make "
        f"{answer.quote([key])} higher and longer than the words around it.",
        0.8 * ramp(semitones, 1.6, 0.7),
    )
