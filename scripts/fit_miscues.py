"""Fit the networks that tell omitted and misread words, on readings whose texts are altered.

    python -m scripts.fit_miscues DATA WORK

WORK is that of `scripts.fit_hearing`. It takes about 15 minutes of one core, and keeps 4 GB in
WORK/heard. The held-out speakers are left for `scripts.measure_miscues`.
"""

from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from oracy.speech.align.comparison import in_place_of
from oracy.speech.align.forced import place_text
from oracy.speech.align.miscues import NEAR_WORDS, PATH, Miscues, near_words, rival_rows
from oracy.speech.align.near_words import ways_of
from oracy.speech.align.omissions import omission_evidence
from oracy.speech.align.rivals import Contest, contests
from oracy.speech.align.segments import has_words
from oracy.speech.network import log_odds
from scripts.hearing.altered_texts import unaltered, with_many_changes
from scripts.hearing.classifiers import fit_network
from scripts.hearing.near_words import save_near_words
from scripts.hearing.readings import Reading, Use, readings
from scripts.hearing.stages import arguments, gathered, in_parallel, save_parameters

# By the raters' mean for a word's worst phone: surely said, and right though with an accent.
WELL_SAID, RIGHT = 1.8, 1.4
# The shares of natives' words and of learners' faultless words that may be marked.
_FALSE_MARKS = {True: 0.0075, False: 0.02}
# A real misreading is unlikely in its sentence, so the recogniser often writes the text's word.
# In an altered text it never does, and the network would learn to trust it when it agrees.
_CORRECTED = {"phone": 0.2, "confusion": 0.3, "ending": 0.2}
# Of a learner's right word against a native's, so that one cutoff meets both of those shares.
_LEARNER_WEIGHT = 0.35
# To pass a word that was never tried is worse than to pass a near miss.
_UNRELATED_WEIGHT = 6
# Altered texts make skipping look common, and a learner's blurred word would pass for skipped.
_SAID_BY_LEARNER, _IN_OWN_TEXT = 2.5, 8
_NATIVE_TEXTS, _LEARNER_TEXTS = 3, 5
_FOLDS = 3


class Case(NamedTuple):
    reading: Reading
    contest: Contest
    change: str
    index: int
    altered: bool
    """Whether anything in the text was changed."""


def texts(reading, others, seed):
    """(what was heard, text): the reading with its own text, and with altered ones."""
    rng, heard = reading.rng(seed), reading.recording().heard
    if has_words(heard.by_base):
        yield heard, unaltered(reading.words)
        for _ in range(_NATIVE_TEXTS if reading.is_native else _LEARNER_TEXTS):
            text = with_many_changes(reading.words, reading.worst >= WELL_SAID, others, rng)
            if text != unaltered(reading.words):
                yield heard, text


def by_place(segments, text):
    """A written word, such as `mr`, may be spoken as several."""
    return {n: text[each.slot.text.position] for n, each in enumerate(segments) if each.is_of_text}


def placed(heard, words, text, left_out):
    writing = " ".join(word.text for word in text)
    return place_text(heard.posteriors.learner, writing, words, words, left_out)


def omission_examples(others, reading):
    examples = []

    def note(heard, text, segments):
        words = by_place(segments, text)
        doubts = omission_evidence(heard.posteriors.blended, segments, heard.by_base)
        weight = _SAID_BY_LEARNER * (_IN_OWN_TEXT if text == unaltered(reading.words) else 1)
        for place, row in zip(*doubts, strict=True):
            is_added = words[place].change == "added"
            examples.append((row, is_added, 1 if is_added or reading.is_native else weight))
        return {}

    for heard, text in texts(reading, others, seed=0):
        placed(heard, heard.by_base, text, partial(note, heard, text))
    return examples


def corrected(words, segments, text, rng):
    """The recogniser's words, as if it had taken some near misses for the text's words."""
    truths, swaps = by_place(segments, text), {}
    for place, others in in_place_of(segments, words).items():
        if len(others) == 1 and rng.random() < _CORRECTED.get(truths[place].change, 0):
            slot = others[0].slot
            doubt = slot.confidence * rng.uniform(0.6, 1)
            slot = replace(
                slot, text=str(segments[place].slot.text), confidence=doubt, base_confidence=doubt
            )
            swaps[others[0].start] = replace(segments[place], slot=slot)
    return [swaps.get(each.start, each) for each in words] if swaps else None


def misreading_cases(others, miscues, reading):
    cases, rng = [], reading.rng(2)
    for heard, text in texts(reading, others, seed=1):
        words = heard.by_base
        left_out = partial(miscues.left_out, heard.posteriors, words)
        segments = placed(heard, words, text, left_out)
        if again := corrected(words, segments, text, rng):
            words, segments = again, placed(heard, again, text, left_out)
        truths, altered = by_place(segments, text), text != unaltered(reading.words)
        for contest in contests(heard.posteriors, segments, words, near_words()):
            _, change, index = truths[contest.place]
            if change != "added":
                cases.append(Case(reading, contest, change, index, altered))
    return cases


def is_named(name, said):
    return " " not in name and not ways_of(name).isdisjoint(ways_of(said))


def fit_misreadings(cases):
    misread = [case for case in cases if case.change]
    named = [
        is_named(name, case.reading.words[case.index])
        for case in misread
        for name in case.contest.rivals
    ]
    rows = rival_rows([case.contest for case in misread])
    parameters = fit_network("rival", rows, named, members=1)
    # What raters faulted may be another word or a poor try at this one, so it teaches nothing.
    known = [case for case in cases if case.reading.worst[case.index] >= RIGHT]
    _, evidence = Miscues(parameters).likeliest_rivals([case.contest for case in known])
    truths = [bool(case.change) for case in known]
    return parameters | fit_network("misread", evidence, truths, np.array([*map(_weight, known)]))


def _weight(case):
    if case.change:
        return _UNRELATED_WEIGHT if case.change == "unrelated" else 1
    return 1 if case.reading.is_native else _LEARNER_WEIGHT


def out_of_fold(cases):
    """Each case's log odds, from networks that were fitted without its speaker."""
    speakers = sorted({case.reading.row.speaker for case in cases})
    fold = {speaker: number % _FOLDS for number, speaker in enumerate(speakers)}
    folds = np.array([fold[case.reading.row.speaker] for case in cases])
    others = [[cases[n] for n in np.flatnonzero(folds != number)] for number in range(_FOLDS)]
    odds = np.zeros(len(cases))
    for number, parameters in enumerate(in_parallel(fit_misreadings, others)):
        own = np.flatnonzero(folds == number)
        _, evidence = Miscues(parameters).likeliest_rivals([cases[n].contest for n in own])
        odds[own] = log_odds(parameters, "misread", evidence)
    return odds


def cutoff(training, cases, odds):
    """The lowest that marks few enough right words, of natives and of learners alike."""
    cutoffs = []
    for is_native, share in _FALSE_MARKS.items():
        group = [
            each
            for each in training
            if each.is_native == is_native and (each.use is Use.TUNE or not is_native)
        ]
        names = {each.row.id for each in group}
        right = [
            case.reading.row.id in names
            and not case.altered
            and case.reading.worst[case.index] == 2
            for case in cases
        ]
        cutoffs.append(
            np.sort(odds[right])[-1 - int(share * sum(sum(e.worst == 2) for e in group))]
        )
    return max(cutoffs)


def main():
    options = arguments(__doc__).parse_args()
    training = [each for each in readings(options.data, options.work) if each.use is not Use.TEST]
    others = [word for reading in training[::8] for word in reading.words]
    save_near_words(NEAR_WORDS)
    omissions = gathered(partial(omission_examples, others), training[::2])
    parameters = fit_network("omitted", *map(np.array, zip(*omissions, strict=True)))
    cases = gathered(partial(misreading_cases, others, Miscues(parameters)), training)
    least = cutoff(training, cases, out_of_fold(cases))
    save_parameters(parameters | fit_misreadings(cases) | {"misread_from": least}, PATH)
    print(f"{len(cases)} words in doubt; marked from log odds of {least:.2f}")


if __name__ == "__main__":
    main()
