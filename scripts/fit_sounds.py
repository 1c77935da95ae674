"""Fit the network that says which sound was made, on speech held against altered phones.

    python -m scripts.fit_sounds DATA WORK

WORK is that of `scripts.fit_hearing`. The held-out speakers are left for `scripts.measure_slips`.
"""

from functools import partial

import numpy as np
import torch

from oracy.speech.align.segments import phone_class
from oracy.speech.identity import HEADS
from oracy.speech.slips.judged import judged_words
from oracy.speech.slips.sounds import MADE, made_logits, sound_evidence, wrong_sounds
from scripts.hear_corpora import listener
from scripts.hearing import learning
from scripts.hearing.altered_phones import with_altered_phones
from scripts.hearing.corpora import rated_words
from scripts.hearing.examples import phone_ratings
from scripts.hearing.readings import Use, aligned, readings
from scripts.hearing.stages import arguments, gathered, in_parallel, save_parameters

# By the raters' mean, of 2.
RIGHT, WRONG = 1.8, 0.9
_SOME_OTHER = -1
_ALTERED_TEXTS = 2
# Of native passages, each of about 9 s, that may get any sound to practise.
_FALSE_PASSAGES = 0.04
# Of the learners' phones that are called wrong, the share that raters must have faulted.
_LEAST_PRECISION = 0.7
_CUTOFFS = (0.8, 0.85, 0.9, 0.95, 0.98, 0.995)
_STEPS, _BATCH, _WIDTH = 3000, 512, 128


def as_read(data, reading):
    """The alignment, and each word's ratings of its phones; None if a word was not found."""
    if not (found := aligned(reading.recording().heard.posteriors, reading.words)):
        return None
    classes = [[phone_class(each.phone) for each in word.phones] for word in found[1]]
    if reading.is_native:
        return *found, [np.full(len(each), 2.0) for each in classes]
    rated = zip(classes, rated_words(data)[reading.row.id], strict=True)
    return *found, [phone_ratings(each, names, scores) for each, (_, names, scores) in rated]


def examples(data, reading):
    """(evidence, phone wanted, phone made) for the phones whose truth is known."""
    if not (read := as_read(data, reading)):
        return []
    _, said, inputs, ratings = read
    rows = np.concatenate([np.arange(*span) for span in inputs.words])
    kinds, rating = inputs.kinds[rows], np.concatenate(ratings)
    known, made = (
        (rating >= RIGHT) | (rating <= WRONG),
        np.where(rating >= RIGHT, kinds, _SOME_OTHER),
    )
    found = [(sound_evidence(inputs)[rows][known], kinds[known], made[known])]
    rng, posteriors = reading.rng(0), reading.recording().heard.posteriors
    for _ in range(_ALTERED_TEXTS):
        words, changes = with_altered_phones(said, [each >= RIGHT for each in ratings], rng)
        if changes and (altered := aligned(posteriors, words)):
            inputs = altered[2]
            rows = [inputs.words[word, 0] + place for word, place, _ in changes]
            made = [MADE.index(phone) for _, _, phone in changes]
            found.append((sound_evidence(inputs)[rows], inputs.kinds[rows], np.array(made)))
    return found


def fit(evidence, wanted, made):
    shapes = {"input": (evidence.shape[1], _WIDTH), "hidden": (_WIDTH, _WIDTH)}
    start = learning.new_layers(shapes | {"made": (_WIDTH, len(MADE))}, 0)
    evidence, wanted, made = map(torch.from_numpy, (evidence, wanted, made))

    def loss(parameters, _):
        rows = torch.randint(len(made), (_BATCH,))
        logp = made_logits(parameters, evidence[rows], learning.dropout(0.1)).log_softmax(1)
        # Raters say that a phone was wrong, and not what it was.
        others = logp.scatter(1, wanted[rows, None], -1e4).logsumexp(1)
        known = logp.gather(1, made[rows, None].clamp(min=0))[:, 0]
        return -torch.where(made[rows] == _SOME_OTHER, others, known).mean()

    torch.manual_seed(0)
    start |= learning.standardizer("evidence", evidence)
    return learning.train(start, range(_STEPS), loss, rate=3e-3, decay=0.2)


def sure_phones(data, parameters, reading):
    """The raters' mean for each phone of a reading that is called wrong."""
    if not (read := as_read(data, reading)):
        return []
    segments, _, inputs, ratings = read
    rows = np.concatenate([np.arange(*span) for span in inputs.words])
    rating = dict(zip(rows, np.concatenate(ratings), strict=True))
    scores, words = (
        listener(reading.heads).heads.rater(inputs).phones,
        judged_words(segments, inputs),
    )
    return [rating[row] for row in wrong_sounds(parameters, inputs, scores, words)]


def with_cutoff(data, every, parameters):
    """The lowest that leaves natives alone, and is right often enough on the learners of fold 1."""
    natives = [each for each in every if each.use is Use.TUNE]
    learners = [each for each in every if not each.is_native and each.row.fold == 1]
    for least in _CUTOFFS:
        found = partial(sure_phones, data, parameters | {"sure_from": least, "precision": 1})
        ratings = np.array(gathered(found, learners))
        precision = (ratings[np.isfinite(ratings)] < RIGHT).mean()
        faulted = np.mean(list(map(bool, in_parallel(found, natives))))
        print(f"from {least}: {precision:.0%} of {len(ratings)} right, in {faulted:.1%} of natives")
        if precision >= _LEAST_PRECISION and faulted <= _FALSE_PASSAGES:
            break
    return parameters | {"sure_from": least, "precision": precision}


def main():
    options = arguments(__doc__).parse_args()
    data, every = options.data, readings(options.data, options.work)
    training = [e for e in every if e.use is Use.FIT and (e.is_native or e.row.fold != 1)]
    found = gathered(partial(examples, data), training)
    parameters = with_cutoff(data, every, fit(*map(np.concatenate, zip(*found, strict=True))))
    save_parameters(parameters, HEADS / "sounds.npz")
    print(f"sure from {parameters['sure_from']}; raters faulted {parameters['precision']:.0%}")


if __name__ == "__main__":
    main()
