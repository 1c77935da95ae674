"""Augmentations, aligned as at run time with one fold's phone head, and labelled for rating."""

from dataclasses import dataclass
from functools import partial

import numpy as np
from rapidfuzz.distance import Levenshtein

from oracy.language.lexicon.tokens import split_words
from oracy.speech.align.forced import place_text
from oracy.speech.align.matching import match_evidence
from oracy.speech.align.miscues import Miscues
from oracy.speech.align.recognized import place_recognized
from oracy.speech.align.segments import Role, has_words, phone_class
from oracy.speech.frames.posteriors import CLASS_OF, UH, phone_posteriors
from oracy.speech.rate.inputs import RaterInputs, rater_inputs
from scripts.hearing.augmentations import (
    BOOKS,
    LEARNERS,
    augmentation_path,
    book_rows,
    learner_rows,
)
from scripts.hearing.corpora import Row, rated_words, rows
from scripts.hearing.heads import frames_of, learner_head, native_head
from scripts.hearing.stages import load, stage

_WRONG_PHONE, _WRONG_WORD = 0.2, 4.0


@dataclass(frozen=True)
class Example:
    row: Row
    condition: str
    given: bool
    inputs: RaterInputs
    phones: np.ndarray
    """A rating for each unit; NaN where there is none."""
    words: np.ndarray
    pausing: float
    """The share of the time from the first word to the last that is not spent on words."""


def fold_examples(data, work, fold):
    """(examples for the rating network, (row, evidence, is a match) for the text matcher)"""

    def build():
        heads = native_head(data, work), learner_head(data, work, fold)
        examples, matches, miscues = [], [], Miscues.load()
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
            augmentation = load(augmentation_path(work, condition, row.id))
            posteriors = phone_posteriors(augmentation.features, *heads)
            heard = place_recognized(posteriors.learner, augmentation.reading.tokens)
            text = row.text
            if augmentation.timed:
                text = " ".join(
                    piece.text for piece, _ in augmentation.timed if piece.kind == "word"
                )
            left_out = partial(miscues.left_out, posteriors.native, heard)
            read = place_text(posteriors.learner, text, heard, heard, left_out)
            examples += _examples(data, row, condition, augmentation, posteriors, read, heard)
            if rng.random() < (0.6 if condition in LEARNERS else 0.2):
                matches.append((row, match_evidence(posteriors.learner, read), True))
                other, is_match = _other_text(text, rows(data, _corpus(condition)), rng)
                placed = place_text(posteriors.learner, other, heard, heard, left_out)
                matches.append((row, match_evidence(posteriors.learner, placed), is_match))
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


def phone_ratings(word, corpus_word, scores):
    """The raters' mean for each of our phones of a word; NaN for one that the corpus lacks."""
    ratings = np.full(len(word), np.nan)
    for place, score in zip(rated_phones(word, corpus_word), scores, strict=True):
        if place is not None:
            ratings[place] = score
    return ratings


def _corpus(condition):
    return "read-aloud" if condition in LEARNERS else "audiobooks"


def _other_text(text, others, rng):
    """Another sentence or, now and then, this one with an end that was never read."""
    other = others[rng.integers(len(others))].text
    if rng.random() < 0.2 or split_words(other) == split_words(text):
        return f"{text} {other}", True
    return other, False


def _examples(data, row, condition, augmentation, posteriors, read, heard):
    examples = []
    # Omitted words have no rows, so with none said there would be no rating to learn from.
    if not any(segment.is_word and segment.is_of_text for segment in read):
        return examples
    inputs = rater_inputs(posteriors, read, given=True)
    if augmentation.timed:
        by_frame = _native_ratings(augmentation)
        labels = _by_overlap(inputs, by_frame)
    else:
        labels = _corpus_ratings(inputs, read, rated_words(data)[row.id])
        by_frame = np.full((2, len(posteriors)), np.nan)
        for (start, stop), rating in zip(inputs.spans, labels[0], strict=True):
            by_frame[0, start:stop] = rating
        for (first, last), rating in zip(inputs.words, labels[1], strict=True):
            by_frame[1, inputs.spans[first, 0] : inputs.spans[last - 1, 1]] = rating
    words = [segment for segment in read if segment.role is Role.WORD] or read
    pausing = 1 - sum(w.stop - w.start for w in words) / max(words[-1].stop - words[0].start, 1)
    examples.append(Example(row, condition, True, inputs, *labels, pausing))
    if has_words(heard):
        inputs = rater_inputs(posteriors, heard, given=False)
        examples.append(
            Example(row, condition, False, inputs, *_by_overlap(inputs, by_frame), pausing)
        )
    return examples


def _corpus_ratings(inputs, segments, corpus_words):
    phones, words = np.full(len(inputs.kinds), np.nan), np.full(len(inputs.words), np.nan)
    numbers = np.cumsum([segment.is_word for segment in segments]) - 1
    text = [(n, s) for n, s in zip(numbers, segments, strict=True) if s.is_of_text]
    for (number, word), (total, names, scores) in zip(text, corpus_words, strict=True):
        if not word.is_word:
            continue
        words[number] = total
        ours = [phone_class(placed.phone) for placed in word.phones]
        phones[slice(*inputs.words[number])] = phone_ratings(ours, names, scores)
    return phones, words


def _native_ratings(augmentation):
    """Full marks for a native's phones and words, less for those that were swapped."""
    by_frame = np.full((2, len(augmentation.features.power)), np.nan)
    for piece, phones in augmentation.timed:
        if piece.kind in ("word", "repetition"):
            wrong = {place for place, _ in piece.wrong}
            for place, (_, start, end) in enumerate(phones):
                ratings = (
                    _WRONG_PHONE if place in wrong else 2,
                    10 - _WRONG_WORD * min(len(wrong), 2) ** 0.7,
                )
                by_frame[:, frames_of(augmentation, start, end)] = np.array(ratings)[:, None]
    return by_frame


def _by_overlap(inputs, by_frame):
    def mean(ratings, start, stop):
        known = ratings[start:stop][~np.isnan(ratings[start:stop])]
        return known.mean() if len(known) else np.nan

    phones = np.array([mean(by_frame[0], *span) for span in inputs.spans])
    words = [mean(by_frame[1], inputs.spans[a, 0], inputs.spans[b - 1, 1]) for a, b in inputs.words]
    return np.where(inputs.kinds < UH, phones, np.nan), np.array(words)
