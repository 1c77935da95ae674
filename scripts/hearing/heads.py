"""The phone heads: one on native speech, and from it one for each fold that also knows learners."""

from functools import partial

import numpy as np
import torch

from oracy.core.analysis import FRAME_SECONDS
from oracy.language.lexicon.tokens import split_words
from oracy.speech.align.segments import CERTAIN, Slot, align, phone_class
from oracy.speech.frames.posteriors import (
    CLASS_OF,
    CLASSES,
    SILENCE,
    STEPS,
    phone_logits,
    phone_posteriors,
)
from oracy.speech.network import neighbours
from scripts.hearing import learning
from scripts.hearing.augmentations import (
    BOOKS,
    LEARNERS,
    augmentation_path,
    book_rows,
    learner_rows,
    noise_names,
)
from scripts.hearing.corpora import FOLDS, rated_words, rows
from scripts.hearing.stages import in_parallel, load, stage

ALL = FOLDS
"""The number of the fit that holds no fold out: the one that ships."""
_WIDTH = 192
_BATCH_FRAMES = 1600
_PIECE = 100
_POOL = 150
_WELL_SAID = 1.6


def native_head(data, work):
    def fit():
        examples = _native_examples(data, work)
        states = np.concatenate([load(path).features.states for path, _ in examples[::25]])
        shapes = {"input": (states.shape[1], _WIDTH), "output": (_WIDTH, len(CLASSES))}
        shapes |= {f"context{number}": (3 * _WIDTH, _WIDTH) for number in range(len(STEPS))}
        start = learning.new_layers(shapes, 0) | learning.standardizer("states", states)
        return learning.train(start, _Batches(examples, 3.0, 0), _loss, rate=2e-3, decay=0.1)

    return stage(work / "native-head.pickle", fit)


def learner_head(data, work, fold):
    def fit():
        labels = learner_labels(data, work)
        examples = [
            (augmentation_path(work, condition, row.id), labels[row.id])
            for condition in LEARNERS
            for row in learner_rows(data, condition)
            if row.fold != fold
        ]
        # Natives and fillers stay in the mix, so that they are not forgotten.
        native = _native_examples(data, work)
        examples += [e for n, e in enumerate(native) if n % 3 == 0 or "hesitant" in e[0].parts]
        batches = _Batches(examples, 0.9, fold)
        return learning.train(native_head(data, work), batches, _loss, rate=8e-4, decay=0.1)

    return stage(work / f"learner-head-{fold}.pickle", fit)


def learner_labels(data, work):
    """Each sentence's phones by the native head's alignment; None marks what was badly said."""
    sentences = rows(data, "read-aloud")
    shares = [sentences[start : start + 100] for start in range(0, len(sentences), 100)]

    def label():
        done = in_parallel(partial(_label_share, data, work), shares)
        return {name: spans for share in done for name, spans in share.items()}

    return stage(work / "learner-labels.pickle", label)


def _label_share(data, work, sentences):
    head, labels = native_head(data, work), {}
    for row in sentences:
        augmentation = load(augmentation_path(work, "learner", row.id))
        slots = [Slot(word, skip_cost=CERTAIN) for word in split_words(row.text)]
        logp = phone_posteriors(augmentation.features, head, head).native
        # Learners draw out `a` and `the`, which the native head takes for fillers.
        logp[:, CLASS_OF["AH"]] = np.logaddexp(logp[:, CLASS_OF["AH"]], logp[:, CLASS_OF["<uh>"]])
        segments = align(logp, slots, verbatim=True)
        rated = iter(rated_words(data)[row.id])
        spans = labels[row.id] = []
        for segment in segments:
            if not segment.phones:
                spans.append((None, segment.start, segment.stop))
                continue
            _, _, scores = next(rated, (0, 0, [0]))
            for place, (phone, start, stop) in enumerate(segment.phones):
                good = scores[place * len(scores) // len(segment.phones)] >= _WELL_SAID
                spans.append((CLASSES[phone_class(phone)] if good else None, start, stop))
        spans[:] = [(p, *(augmentation.offset + f * FRAME_SECONDS for f in at)) for p, *at in spans]
    return labels


def frames_of(augmentation, start, end):
    return slice(
        *(max(round((time - augmentation.offset) / FRAME_SECONDS), 0) for time in (start, end))
    )


def frame_labels(augmentation, spans=None):
    """A badly said phone is labelled -1: it is speech, but of no known class."""
    if spans is None:
        spans = [phone for _, phones in augmentation.timed for phone in phones]
    labels = np.full(len(augmentation.features.power), SILENCE)
    for phone, start, end in spans:
        labels[frames_of(augmentation, start, end)] = CLASS_OF.get(phone, -1)
    return labels


def _native_examples(data, work):
    books = [
        augmentation_path(work, condition, row.id)
        for condition in BOOKS
        for row in book_rows(data, condition)
        if row.fold != 0
    ]
    return [
        (path, None)
        for path in books + [augmentation_path(work, "noise", n) for n in noise_names()]
    ]


class _Batches:
    """Pieces of 2 s from many recordings in each batch, read from disk a pool at a time."""

    def __init__(self, examples, epochs, seed):
        self._examples, self._rng = examples, np.random.default_rng(seed)
        frames = np.mean([len(load(path).features.power) for path, _ in examples[::20]])
        self._count = int(epochs * frames * len(examples) / _BATCH_FRAMES)

    def __len__(self):
        return self._count

    def __iter__(self):
        pieces = self._pieces()
        for _ in range(self._count):
            batch = []
            while sum(len(labels) for _, labels in batch) < _BATCH_FRAMES:
                batch.append(next(pieces))
            yield batch

    def _pieces(self):
        while True:
            order = self._rng.permutation(len(self._examples))
            for chosen in np.array_split(order, len(order) // _POOL):
                pool = []
                for path, spans in (self._examples[index] for index in chosen):
                    augmentation = load(path)
                    labels = frame_labels(augmentation, spans)
                    cuts = np.arange(self._rng.integers(30, _PIECE), len(labels) - 30, _PIECE)
                    parts = np.split(augmentation.features.states, cuts), np.split(labels, cuts)
                    pool += zip(*parts, strict=True)
                yield from (pool[index] for index in self._rng.permutation(len(pool)))


def _loss(parameters, batch):
    states = torch.cat([torch.from_numpy(states) for states, _ in batch]).float()
    labels = torch.from_numpy(np.concatenate([labels for _, labels in batch]))
    around = neighbours([len(labels) for _, labels in batch], STEPS)
    logp = phone_logits(parameters, states, around, learning.dropout(0.15)).log_softmax(1)
    known = logp.gather(1, labels.clamp(min=0)[:, None])[:, 0]
    return -torch.where(labels < 0, logp[:, :SILENCE].logsumexp(1), known).mean()
