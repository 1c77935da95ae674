"""Pauses, fillers, fresh starts, pace and melody."""

from bisect import bisect_right
from collections.abc import Iterator
from itertools import groupby
from math import fsum
from typing import NamedTuple

from oracy.core.analysis import VOWELS, Disfluency, Kind, Outcome, Span
from oracy.feedback.advice.tip import (
    Answers,
    Place,
    Tip,
    example,
    fullness,
    mean_feature,
    per_word,
    ramp,
    times,
    when,
)
from oracy.feedback.answer import ASSENT, Answer
from oracy.language.lexicon import trigram
from oracy.language.lexicon.word_classes import (
    CONNECTIVES,
    SUBORDINATORS,
    WH_WORDS,
    is_content,
)

# Good speakers rest between their ideas, and seldom inside one.
_INSIDE, _BETWEEN = 0.6, 1.5
_OPENING = CONNECTIVES | SUBORDINATORS | WH_WORDS
_LONGEST_START = 3
FEWEST_WORDS = 12
"""Fewer say nothing of a speaker's pace or melody."""


class Hesitation(NamedTuple):
    """A pause that is long for where it stands."""

    gap: Span
    after: int
    """The place of the word before it."""
    inside: bool


def pauses(answers: Answers) -> Tip | None:
    found = [(each, stop) for each in answers for stop in hesitations(each)]
    lost = fsum(stop.gap.duration for _, stop in found)
    if len(found) < 3 and not any(stop.gap.duration >= _BETWEEN for _, stop in found):
        return None

    def before(answer: Answer, stop: Hesitation) -> list[int]:
        places = answer.evidence(stop.after, stop.after + 1, 3, 0)
        return places if fullness(answer, places) else []

    # The advice is to rest between ideas, so a stop inside one is the better example.
    longest = max(stop.gap.duration for _, stop in found)
    answer, stop = max(
        (pair for pair in found if pair[1].gap.duration >= longest / 2),
        key=lambda pair: (bool(before(*pair)), (1 + pair[1].inside) * pair[1].gap.duration),
    )
    places = before(answer, stop)
    where = f"after {answer.quote(places)}" if places else when(Place(answer, stop.after), answers)
    evidence = f"You stopped for {stop.gap.duration:.1f} seconds {where}."
    if found[1:]:
        evidence += f" We counted {len(found)} long stops, of {lost:.0f} seconds in all."
    practice = "the text" if answer.scripted else "the same answer"
    return Tip(
        "Pause less",
        f"{evidence} Say {practice} three more times, and try to rest only between ideas.",
        ramp(lost / fsum(each.analysis.response_seconds for each in answers), 0.07, 0.42),
    )


def hesitations(answer: Answer) -> Iterator[Hesitation]:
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
                yield Hesitation(gap, before, not between)


def fillers(answers: Answers) -> Tip | None:
    found = [
        Place(each, at)
        for each in answers
        for at, word in enumerate(each.words)
        # `Uh huh` is a way to agree.
        if word.kind == Kind.FILLER and "huh" not in [w.text for w in each.words[at + 1 : at + 2]]
    ]
    if len(found) < 3:
        return None
    phrases = [(each, each.evidence(at, at + 1, 2, 2)) for each, at in found]
    evidence = example(phrases) or _first(found[0], answers)
    return Tip(
        "Say “uh” and “um” less",
        f"We heard “uh” or “um” {times(len(found))}{evidence}. When you need time, "
        "finish the phrase first, and then take a short, silent breath.",
        ramp(per_word(len(found), answers), 0.03, 0.17),
    )


def restarts(answers: Answers) -> Tip | None:
    runs = [(each, run) for each in answers for run in _abandoned(each)]
    if len(runs) < 3:
        return None
    # Words that were replaced make a garbled example, and may only have been misheard.
    twice = [pair for pair in runs if pair[0].words[pair[1][0]].disfluency == Disfluency.REPETITION]
    phrases = [(each, _restart(each, run)) for each, run in twice]
    answer, run = (twice or runs)[0]
    evidence = example(phrases) or _first(Place(answer, run[0]), answers)
    return Tip(
        "Say it once",
        f"You went back and started again {times(len(runs))}{evidence}. Think of a "
        "few words first, and then say them to the end. A small mistake does not need a new start.",
        ramp(per_word(len(runs), answers), 0.025, 0.1),
    )


def _first(place: Place, answers: Answers) -> str:
    return f", for example {when(place, answers)}" if place.answer.analysis.timed else ""


def _restart(answer: Answer, run: list[int]) -> list[int]:
    """The words that were given up, and those that took their place."""
    places = answer.evidence(run[0], run[-1] + 1, 1, len(run) + 1)
    return places if len(run) <= _LONGEST_START and run[-1] in places[:-1] else []


def _abandoned(answer: Answer) -> Iterator[list[int]]:
    said = (
        (at, word)
        for at, word in enumerate(answer.words)
        if word.kind == Kind.WORD and word.outcome != Outcome.OMITTED and word.text not in ASSENT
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
    stopped = fsum(stop.gap.duration for each in answers for stop in hesitations(each))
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
    if semitones is None:
        return None
    openings = [(each, places[:n]) for each in enough for places in each.sentences for n in (5, 8)]
    sound = [pair for pair in openings if pair[0].is_sound(pair[1]) and fullness(*pair)]
    said, key = "each sentence", "its most important word"
    if sound:
        answer, places = max(sound, key=lambda pair: fullness(*pair))
        texts = {at: text for at in places if is_content(text := answer.words[at].text)}
        said = answer.quote([at for at in places if at <= max(texts)])
        key = answer.quote([min(texts, key=lambda at: trigram.zipf(texts[at]))])
    return Tip(
        "Make key words stand out",
        f"Your voice stayed close to one note. Say {said} again, and make {key} higher and "
        "longer than the words around it.",
        0.8 * ramp(semitones, 1.6, 0.7),
    )
