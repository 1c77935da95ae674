"""Ratings for speech that no rater heard: native readers, as they are and spoilt.

Each array is accuracy, fluency, prosody and total. These are a model's judgement, set by what the
corpus's learners lose for as many wrong phones and pauses.
"""

import numpy as np

from scripts.hearing.heads import frames_of

_NATIVE = np.array([9.7, 9.65, 9.5, 9.65])
# For each point, of 2, that the phones lose on average.
_FOR_PHONES = np.array([6.0, 1.6, 2.6, 5.3])
# For the share of the time that is spent on no word, past what a fluent reader spends.
_FOR_PAUSES = np.array([2.5, 11.5, 9.0, 4.0])
_USUAL_PAUSING = 0.12
# For a voice with no melody at all, if it had nothing else wrong.
_FOR_FLATNESS = np.array([0.2, 0.4, 3.2, 0.9])
_LOWEST_FLAT = 3.0
# What a swapped phone gets, and what its word loses.
_SWAPPED = {"mispronounced": (0.2, 4.0), "accented": (0.7, 2.5)}


def by_frame(augmentation, condition):
    """The rating of each frame's phone and word: full marks, but for those that were swapped."""
    ratings = np.full((2, len(augmentation.features.power)), np.nan)
    for _, start, end, *rating in _phones(augmentation, condition):
        ratings[:, frames_of(augmentation, start, end)] = np.array(rating)[:, None]
    return ratings


def of_native(augmentation, condition):
    phones = list(_phones(augmentation, condition))
    whole = _NATIVE - _FOR_PHONES * (2 - np.mean([phone[3] for phone in phones]))
    if condition in {"hesitant", "chopped"}:
        speaking = sum(end - start for kind, start, end, *_ in phones if kind == "word")
        pausing = 1 - speaking / (phones[-1][2] - phones[0][1])
        whole = whole - _FOR_PAUSES * max(pausing - _USUAL_PAUSING, 0)
    return whole


def flattened(whole, flatness):
    """Steep, since raters do not fault the calmest learners, whose pitch moves little too."""
    return whole - _FOR_FLATNESS * flatness**6 * (whole - _LOWEST_FLAT).clip(0) / 6.5


def _phones(augmentation, condition):
    for piece, phones in augmentation.timed:
        wrong = {place for place, _ in piece.wrong}
        swapped, loss = _SWAPPED[condition] if wrong else (2, 0)
        for place, (phone, start, end) in enumerate(phones):
            if piece.kind in ("word", "repetition") and phone != "SIL":
                word = 10 - loss * min(len(wrong), 2) ** 0.7
                yield piece.kind, start, end, swapped if place in wrong else 2, word
