"""Augmentations, aligned as at run time and labelled for rating.

A learner is aligned with the phone head that held them out, as every user will be.
"""

import zlib
from dataclasses import dataclass, replace
from functools import cache, partial

import numpy as np
from rapidfuzz.distance import Levenshtein

from oracy.language.lexicon.tokens import split_words
from oracy.speech.align.forced import place_text
from oracy.speech.align.matching import match_evidence
from oracy.speech.align.miscues import Miscues, near_words
from oracy.speech.align.recognized import place_recognized
from oracy.speech.align.rivals import contests
from oracy.speech.align.segments import has_words, phone_class
from oracy.speech.frames.posteriors import CLASS_OF, UH, phone_posteriors
from oracy.speech.rate.inputs import RaterInputs, rater_inputs
from oracy.speech.rate.reading import rivalry
from scripts.hearing import model_labels
from scripts.hearing.augmentations import Source, sources
from scripts.hearing.corpora import rated_words, rows
from scripts.hearing.heads import ALL, learner_head, native_head
from scripts.hearing.stages import in_parallel, load, stage

_SHARES = 200
_MOST_ASIDES = 5


@dataclass(frozen=True)
class Example:
    source: Source
    given: bool
    inputs: RaterInputs
    phones: np.ndarray
    """A rating for each unit; NaN where there is none."""
    words: np.ndarray
    whole: np.ndarray
    rivalry: float = 0.0
    """Only where it `is_as_rated`."""

    @property
    def is_as_rated(self):
        """A learner's sentence as raters had it: unchanged, and with its text."""
        return self.given and self.source.condition == "plain"


def make_examples(data, work):
    """(examples for the rating networks, (source, evidence, is a match) for the text matcher)"""
    _heads(data, work)
    shares = [load(path) for path in in_parallel(partial(_share, data, work), range(_SHARES))]
    return [[each for share in shares for each in share[part]] for part in range(2)]


@cache
def _heads(data, work):
    return [(native_head(data, work), learner_head(data, work, fold)) for fold in range(ALL + 1)]


def _share(data, work, number):
    def build():
        examples, matches, miscues = [], [], Miscues.load()
        for source in [each for each in sources(data, work) if each.rated][number::_SHARES]:
            rng = np.random.default_rng(zlib.crc32(f"{source.condition}/{source.name}".encode()))
            augmentation = source.load(work)
            heads = _heads(data, work)[source.fold if source.is_learner else ALL]
            posteriors = phone_posteriors(augmentation.features, *heads)
            heard = place_recognized(posteriors.learner, augmentation.reading.tokens)
            text = " ".join(row.text for row in source.rows)
            if augmentation.timed:
                text = " ".join(each.text for each, _ in augmentation.timed if each.kind == "word")
            left_out = partial(miscues.left_out, posteriors, heard)
            read = place_text(posteriors.learner, text, heard, heard, left_out)
            examples += _examples(data, source, augmentation, posteriors, read, heard)
            if rng.random() < 0.4:
                matches.append((source, match_evidence(posteriors.learner, read), True))
                other, is_match = _other_text(text, rows(data, source.corpus), rng)
                placed = place_text(posteriors.learner, other, heard, heard, left_out)
                matches.append((source, match_evidence(posteriors.learner, placed), is_match))
        return examples, matches

    path = work / "examples" / f"{number}.pickle"
    if not path.exists():
        stage(path, build)
    return path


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


def _other_text(text, others, rng):
    """Another sentence, this one with an end that was never read, or a few words of either."""
    own, other = split_words(text), split_words(others[rng.integers(len(others))].text)
    if (draw := rng.random()) < 0.15 or other == own:
        return " ".join(own + other), True
    if draw < 0.4:
        # The rest of the speech is then asides, unless there is so much that the text is chance.
        count = rng.integers(1, min(len(own), 10) + 1)
        first = rng.integers(len(own) - count + 1)
        return " ".join(own[first : first + count]), len(own) - count <= max(
            _MOST_ASIDES, 2 * count
        )
    few = other[: rng.integers(1, 5)]
    return " ".join(few if draw < 0.5 and set(few).isdisjoint(own) else other), False


def _examples(data, source, augmentation, posteriors, read, heard):
    # Omitted words have no rows, so with none said there would be no rating to learn from.
    if not any(segment.is_word and segment.is_of_text for segment in read):
        return []
    inputs = rater_inputs(posteriors, read, given=True)
    if augmentation.timed:
        by_frame = model_labels.by_frame(augmentation, source.condition)
        labels = _by_overlap(inputs, by_frame)
        whole = model_labels.of_native(augmentation, source.condition)
    else:
        words = [word for row in source.rows for word in rated_words(data)[row.id]]
        labels = _corpus_ratings(inputs, read, words)
        by_frame = np.full((2, len(posteriors)), np.nan)
        for (start, stop), rating in zip(inputs.spans, labels[0], strict=True):
            by_frame[0, start:stop] = rating
        for (first, last), rating in zip(inputs.words, labels[1], strict=True):
            by_frame[1, inputs.spans[first, 0] : inputs.spans[last - 1, 1]] = rating
        sizes = [len(row.text) for row in source.rows]
        whole = np.average([row.ratings for row in source.rows], axis=0, weights=sizes)
    whole = model_labels.flattened(whole, augmentation.flatness)
    examples = [Example(source, True, inputs, *labels, whole)]
    if examples[0].is_as_rated:
        found = list(contests(posteriors, read, heard, near_words()))
        examples = [replace(examples[0], rivalry=rivalry(found))]
    if has_words(heard):
        inputs = rater_inputs(posteriors, heard, given=False)
        examples.append(Example(source, False, inputs, *_by_overlap(inputs, by_frame), whole))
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


def _by_overlap(inputs, by_frame):
    def mean(ratings, start, stop):
        known = ratings[start:stop][~np.isnan(ratings[start:stop])]
        return known.mean() if len(known) else np.nan

    phones = np.array([mean(by_frame[0], *span) for span in inputs.spans])
    words = [mean(by_frame[1], inputs.spans[a, 0], inputs.spans[b - 1, 1]) for a, b in inputs.words]
    return np.where(inputs.kinds < UH, phones, np.nan), np.array(words)
