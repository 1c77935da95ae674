"""A text as the words that its reader set out to say, and those words as they were written.

In between, "$2.5 million" is five plain words, which are aligned, rated and faulted as any others.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from difflib import SequenceMatcher
from functools import lru_cache
from itertools import groupby, pairwise

import numpy as np
from rapidfuzz.fuzz import partial_ratio

from oracy.core.analysis import Outcome, Word
from oracy.core.thresholds import Thresholds
from oracy.language.lexicon.pronouncing import (
    PHONES,
    InContext,
    Pronunciation,
    in_turn,
    pronunciations,
)
from oracy.language.reading.forms import Form, Reading, forms

_LETTER_OF = {phone: chr(ord("A") + number) for number, phone in enumerate(PHONES)}
# Words on each side that place a reading, and how far from there it is looked for.
_CONTEXT, _REACH, _LONGEST_READING = 2, 10, 40
_EDGE = "#"
# Under this percentage the recognised words are too far from every reading to choose one.
_CLEAR_FIT, _MOST_JUDGED = 90, 12

Heard = Sequence[tuple[str, Sequence[str]]]
"""Words, each with its phones."""
Judge = Callable[[slice, list[str], list[Pronunciation], list[str]], int]
"""Which pronunciation, between the words given, best fits the sound of some of the heard words."""


class Spoken(InContext):
    """One of the words that are said for a written word."""

    written: str
    position: int
    """Of the written word, in its text."""
    parts: int
    form: Form


def as_read(text: str, heard: Heard, judge: Judge | None = None) -> list[str]:
    """The text in the readings that are nearest to what was heard."""
    found = forms(text)
    words: list[str] = []
    position = 0
    for form, reading in zip(found, _nearest(found, heard, judge), strict=True):
        for written, said in zip(form.written, reading, strict=True):
            for each in said:
                word = Spoken(each)
                word.written, word.position, word.parts = written, position, len(said)
                word.form, word.ways = form, form.ways if each == written else ()
                words.append(word)
            position += 1
    return words


def as_written(words: Iterable[Word]) -> tuple[Word, ...]:
    """One word for each that was written. One that was broken off stays as it was said."""
    result: list[Word] = []
    for _, group in groupby(words, key=_origin):
        run = [_with_its_vowel_checked(word) for word in group]
        first = run[0].text
        if isinstance(first, Spoken) and len(run) == first.parts and _is_unbroken(run):
            result.append(_joined(run, first.written, first.form))
        else:
            result += [replace(word, text=str(word.text)) for word in run]
    return tuple(result)


def spellings(words: Iterable[str]) -> list[str]:
    """As `as_written`, for bare words."""
    return [word.text for word in as_written(Word(word) for word in words)]


def _nearest(found: Sequence[Form], heard: Heard, judge: Judge | None) -> list[Reading]:
    chosen = [form.usual for form in found]
    unsettled = [index for index, form in enumerate(found) if form.links[1:] or form.phrases[1:]]
    if not unsettled:
        return chosen
    sounds = [_sound(phones) for _, phones in heard]
    places = _places([_words(reading) for reading in chosen], [text for text, _ in heard])
    # Twice, since a form is placed by the readings of its neighbours.
    for judging in (None, judge):
        for index in unsettled:
            first, stop = max(index - _CONTEXT, 0), min(index + 1 + _CONTEXT, len(found))
            if places[first] == places[stop]:
                continue
            end = min(places[index + 1], places[index] + _LONGEST_READING)
            near = slice(max(places[index] - _REACH, 0), end + _REACH)
            left, right = _words(*chosen[first:index]), _words(*chosen[index + 1 : stop])
            before = _EDGE * (index < _CONTEXT) + _sound_of(left)
            after = _sound_of(right) + _EDGE * (index + _CONTEXT >= len(found))
            there = _EDGE + "".join(sounds[near]) + _EDGE
            fits = {
                reading: _fit(before + _sound_of(_words(reading)) + after, there)
                for reading in found[index].readings
            }
            best, choice = sorted(fits, key=lambda each: -fits[each])[:_MOST_JUDGED], 0
            if judging and fits[best[0]] < _CLEAR_FIT:
                choice = judging(near, left, [in_turn(_words(each)) for each in best], right)
            chosen[index] = best[choice]
    return chosen


def _fit(wanted: str, there: str) -> float:
    """How well the `wanted` phones match any stretch of those that are `there`, of 100."""
    # Of two strings, it is the shorter that is looked for in the other.
    return partial_ratio(wanted, there.ljust(len(wanted) + 1))


def _places(text: Sequence[Sequence[str]], heard: Sequence[str]) -> list[int]:
    """About where each form, and the end of the last, lies among the heard words."""
    words = [word for form in text for word in form]
    blocks = SequenceMatcher(None, words, heard).get_matching_blocks()
    pairs = [(0, 0), *((b.a + step, b.b + step) for b in blocks for step in (0, b.size))]
    starts = np.cumsum([0, *map(len, text)])
    in_text, in_heard = np.array(pairs).T
    return [0, *map(round, np.interp(starts[1:], in_text, in_heard))]


def _words(*readings: Reading) -> list[str]:
    return [word for reading in readings for part in reading for word in part]


def _sound_of(words: Iterable[str]) -> str:
    return "".join(map(_usual_sound, words))


@lru_cache(maxsize=5_000)
def _usual_sound(word: str) -> str:
    return _sound(pronunciations(word)[0])


def _sound(phones: Sequence[str]) -> str:
    return "".join(_LETTER_OF[phone.rstrip("012")] for phone in phones)


def _origin(word: Word) -> tuple[int, bool] | None:
    """A word that was said twice is inserted the first time."""
    text = word.text
    return (text.position, word.outcome is Outcome.INSERTED) if isinstance(text, Spoken) else None


def _is_unbroken(run: Sequence[Word]) -> bool:
    said = [word for word in run if word.outcome is not Outcome.OMITTED]
    return all(after.start - before.end < Thresholds.long_pause for before, after in pairwise(said))


def _joined(run: Sequence[Word], written: str, form: Form) -> Word:
    """It is as good as its worst part. With a part left out it is misread: "two" for 22."""
    said = [word for word in run if word.outcome is not Outcome.OMITTED]
    if not said:
        return replace(run[0], text=written)
    worst = min(said, key=lambda w: (w.outcome is not Outcome.MISPRONOUNCED, w.score or 0))
    uttered = tuple(_uttered(said))
    # "A hundred and five" without its "and" is only another reading.
    is_cut = len(said) < len(run) and not any(uttered in each for each in form.readings)
    heard = " ".join(uttered) if is_cut or any(word.heard for word in said) else None
    return replace(
        worst,
        text=written,
        start=said[0].start,
        end=said[-1].end,
        confidence=round(sum(word.confidence for word in said) / len(said), 3),
        phones=tuple(phone for word in said for phone in word.phones),
        outcome=Outcome.MISPRONOUNCED if is_cut else worst.outcome,
        flagged=any(word.flagged for word in said),
        heard=None if heard == written else heard,
    )


def _uttered(parts: Sequence[Word]) -> Iterator[str]:
    for is_misread, group in groupby(parts, key=lambda part: bool(part.heard)):
        words = [word for part in group for word in (part.heard or part.text).split()]
        # One word that was heard across several parts is named by each of them.
        yield from (word for word, _ in groupby(words)) if is_misread else words


def _with_its_vowel_checked(word: Word) -> Word:
    """A recogniser spells both sounds of a heteronym alike, so only the phones can tell."""
    if not (isinstance(word.text, Spoken) and word.text.ways and word.outcome is Outcome.SAID):
        return word
    others = set(pronunciations(str(word.text))) - set(word.text.ways)
    swapped = any(
        phone.stress == 1 and theirs == f"{phone.heard}1"
        for other in others
        if len(other) == len(word.phones)
        for phone, theirs in zip(word.phones, other, strict=True)
    )
    return replace(word, outcome=Outcome.MISPRONOUNCED) if swapped else word
