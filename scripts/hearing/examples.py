"""Takes, aligned as at run time with one fold's phone head, and labelled for the rating network."""

from dataclasses import dataclass

import numpy as np
from rapidfuzz.distance import Levenshtein

from oracy.language.tokens import split_words
from oracy.speech.alignment import Role, has_words, phone_class
from oracy.speech.given import place_text
from oracy.speech.matching import match_evidence
from oracy.speech.phones import CLASS_OF, UH, make_track
from oracy.speech.recognition import place_recognized
from oracy.speech.units import Units, make_units
from scripts.hearing.corpora import Row, rated_words, rows
from scripts.hearing.heads import frames_of, learner_head, native_head
from scripts.hearing.stages import load, stage
from scripts.hearing.takes import BOOKS, LEARNERS, book_rows, learner_rows, take_path

_WRONG_PHONE, _WRONG_WORD = 0.2, 4.0


@dataclass(frozen=True)
class Example:
    row: Row
    condition: str
    given: bool
    units: Units
    phones: np.ndarray
    """A rating for each unit; NaN where there is none."""
    words: np.ndarray
    pausing: float
    """The share of the time from the first word to the last that is not spent on words."""


def fold_examples(data, work, fold):
    """(examples for the rating network, (row, evidence, is a match) for the text matcher)"""

    def build():
        heads = native_head(data, work), learner_head(data, work, fold)
        examples, matches = [], []
        rng = np.random.default_rng(0)
        jobs = [
            (c, row)
            for c in LEARNERS
            for row in learner_rows(data, c)
            if row.fold != fold or c == "learner"
        ]
        for number, condition in enumerate(BOOKS):
            passages = book_rows(data, condition)[number % 3 :: 2 if number % 2 else 3]
            jobs += [(condition, row) for row in passages if row.fold != 0 or condition == "fluent"]
        for condition, row in jobs:
            take = load(take_path(work, condition, row.id))
            track = make_track(take.stretch, *heads)
            heard = place_recognized(track.learner, take.reading.tokens)
            text = row.text
            if take.timed:
                text = " ".join(piece.text for piece, _ in take.timed if piece.kind == "word")
            read = place_text(track.learner, text, heard, heard)
            examples += _examples(data, row, condition, take, track, read, heard)
            if rng.random() < (0.6 if condition in LEARNERS else 0.2):
                matches.append((row, match_evidence(track.learner, read), True))
                other, is_match = _other_text(text, rows(data, _corpus(condition)), rng)
                placed = place_text(track.learner, other, heard, heard)
                matches.append((row, match_evidence(track.learner, placed), is_match))
        return examples, matches

    return stage(work / f"examples-{fold}.pickle", build)


def rated_phones(word, corpus_word):
    """For each of the corpus's phones of a word, its place among ours, or None."""
    theirs = [CLASS_OF[phone.rstrip("012")] for phone in corpus_word]
    places = [None] * len(theirs)
    for op in Levenshtein.opcodes(theirs, word):
        if op.tag in ("equal", "replace"):
            places[op.src_start : op.src_end] = range(op.dest_start, op.dest_end)
    return places


def _corpus(condition):
    return "read-aloud" if condition in LEARNERS else "audiobooks"


def _other_text(text, others, rng):
    """Another sentence or, now and then, this one with an end that was never read."""
    other = others[rng.integers(len(others))].text
    if rng.random() < 0.2 or split_words(other) == split_words(text):
        return f"{text} {other}", True
    return other, False


def _examples(data, row, condition, take, track, read, heard):
    examples = []
    if not has_words(read):
        return examples
    units = make_units(track, read, given=True)
    if take.timed:
        by_frame = _native_ratings(take)
        labels = _by_overlap(units, by_frame)
    else:
        labels = _corpus_ratings(units, read, rated_words(data)[row.id])
        by_frame = np.full((2, len(track)), np.nan)
        for (start, stop), rating in zip(units.spans, labels[0], strict=True):
            by_frame[0, start:stop] = rating
        for (first, last), rating in zip(units.words, labels[1], strict=True):
            by_frame[1, units.spans[first, 0] : units.spans[last - 1, 1]] = rating
    words = [segment for segment in read if segment.role is Role.WORD] or read
    pausing = 1 - sum(w.stop - w.start for w in words) / max(words[-1].stop - words[0].start, 1)
    examples.append(Example(row, condition, True, units, *labels, pausing))
    if has_words(heard):
        units = make_units(track, heard, given=False)
        examples.append(
            Example(row, condition, False, units, *_by_overlap(units, by_frame), pausing)
        )
    return examples


def _corpus_ratings(units, segments, corpus_words):
    phones, words = np.full(len(units.kinds), np.nan), np.full(len(units.words), np.nan)
    with_phones = [segment for segment in segments if segment.phones]
    scripted = [
        n for n, s in enumerate(with_phones) if s.slot.scripted and s.role is not Role.REPEAT
    ]
    for number, (total, names, scores) in zip(scripted, corpus_words, strict=True):
        words[number] = total
        ours = [phone_class(placed.phone) for placed in with_phones[number].phones]
        for place, score in zip(rated_phones(ours, names), scores, strict=True):
            if place is not None:
                phones[units.words[number, 0] + place] = score
    return phones, words


def _native_ratings(take):
    """Full marks for a native's phones and words, less for those that were swapped."""
    by_frame = np.full((2, len(take.stretch.power)), np.nan)
    for piece, phones in take.timed:
        if piece.kind in ("word", "repetition"):
            wrong = {place for place, _ in piece.wrong}
            for place, (_, start, end) in enumerate(phones):
                ratings = (
                    _WRONG_PHONE if place in wrong else 2,
                    10 - _WRONG_WORD * min(len(wrong), 2) ** 0.7,
                )
                by_frame[:, frames_of(take, start, end)] = np.array(ratings)[:, None]
    return by_frame


def _by_overlap(units, by_frame):
    def mean(ratings, start, stop):
        known = ratings[start:stop][~np.isnan(ratings[start:stop])]
        return known.mean() if len(known) else np.nan

    phones = np.array([mean(by_frame[0], *span) for span in units.spans])
    words = [mean(by_frame[1], units.spans[a, 0], units.spans[b - 1, 1]) for a, b in units.words]
    return np.where(units.kinds < UH, phones, np.nan), np.array(words)
