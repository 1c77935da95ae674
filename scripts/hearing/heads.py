"""The phone heads: one on native speech, and from it one for each fold that also knows learners."""

from functools import cache, partial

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
from oracy.speech.network import neighbours, standardized
from scripts.hearing import learning
from scripts.hearing.augmentations import sources
from scripts.hearing.corpora import FOLDS, rated_words
from scripts.hearing.stages import in_parallel, stage

ALL = FOLDS
"""The number of the fit that holds no fold out: the one that ships."""
_WIDTH = 192
_PIECE, _PIECES = 100, 32
_NATIVE_STEPS, _LEARNER_STEPS = 4000, 550
_WELL_SAID = 1.6


def native_head(data, work):
    def fit():
        natives = _frames(data, work, of_learners=False)
        shapes = {
            "input": (len(_scaling(data, work)["states.mean"]), _WIDTH),
            "output": (_WIDTH, len(CLASSES)),
        }
        shapes |= {f"context{number}": (3 * _WIDTH, _WIDTH) for number in range(len(STEPS))}
        start = learning.new_layers(shapes, 0) | _scaling(data, work)
        torch.manual_seed(0)

        def loss(parameters, _):
            return _loss(parameters, [natives.pieces(natives.starts(ALL), _PIECES)])

        return learning.train(start, range(_NATIVE_STEPS), loss, rate=2.5e-3, decay=0.15)

    return stage(work / "native-head.pickle", fit)


def learner_head(data, work, fold):
    def fit():
        learners, natives = (_frames(data, work, of_learners=each) for each in (True, False))

        def loss(parameters, _):
            # Natives and fillers stay in the mix, so that they are not forgotten.
            shares = (learners, fold, _PIECES * 5 // 8), (natives, ALL, _PIECES * 3 // 8)
            return _loss(parameters, [each.pieces(each.starts(f), n) for each, f, n in shares])

        return learning.train(
            native_head(data, work), range(_LEARNER_STEPS), loss, rate=1e-3, decay=0.15
        )

    return stage(work / f"learner-head-{fold}.pickle", fit)


def learner_labels(data, work):
    """Each sentence's phones by the native head's alignment; None marks what was badly said."""
    sentences = [s for s in sources(data, work) if s.is_learner and s.condition == "plain"]
    shares = [sentences[start : start + 40] for start in range(0, len(sentences), 40)]

    def label():
        done = in_parallel(partial(_label_share, data, work), shares)
        return {name: spans for share in done for name, spans in share.items()}

    return stage(work / "learner-labels.pickle", label)


def _label_share(data, work, sentences):
    head, labels = native_head(data, work), {}
    for source in sentences:
        (row,), augmentation = source.rows, source.load(work)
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


class _Frames:
    """Recordings laid end to end in memory, from which pieces of 2 s are drawn."""

    def __init__(self, work, sources, spans, scaling):
        labels, folds, self._states = [], [], []
        scaling = {name: torch.from_numpy(value) for name, value in scaling.items()}
        for source in sources:
            augmentation = source.load(work)
            labels.append(frame_labels(augmentation, spans.get(source.name)))
            folds.append(np.full(len(labels[-1]), source.fold))
            states = torch.from_numpy(augmentation.features.states)
            self._states.append(standardized(scaling, "states", states).bfloat16())
        self._states = torch.cat(self._states)
        self._labels, self._folds = (torch.from_numpy(np.concatenate(x)) for x in (labels, folds))
        self.starts = cache(self._starts)

    def _starts(self, fold):
        """Where a piece may begin, if it is to have no frame of the fold."""
        barred = (self._folds == fold).cumsum(0)
        return torch.nonzero(barred[_PIECE:] == barred[:-_PIECE])[:, 0] + 1

    def pieces(self, starts, count):
        firsts = starts[torch.randint(len(starts), (count, 1))]
        frames = (firsts + torch.arange(_PIECE)).ravel()
        return self._states[frames], self._labels[frames]


@cache
def _scaling(data, work):
    natives = [source for source in sources(data, work) if not source.is_learner][::10]
    states = np.concatenate([source.load(work).features.states[::5] for source in natives])
    return learning.standardizer("states", states)


@cache
def _frames(data, work, *, of_learners):
    chosen = [s for s in sources(data, work) if s.is_learner == of_learners and len(s.rows) < 2]
    spans = learner_labels(data, work) if of_learners else {}
    return _Frames(work, chosen, spans, _scaling(data, work))


@cache
def _around(pieces):
    return [torch.from_numpy(each) for each in neighbours([_PIECE] * pieces, STEPS)]


def _loss(parameters, batch):
    states, labels = (torch.cat(each) for each in zip(*batch, strict=True))
    around = _around(len(labels) // _PIECE)
    halved = {name: value.bfloat16() for name, value in parameters.items()}
    logits = phone_logits(halved, states, around, learning.dropout(0.15, torch.bfloat16))
    logp = logits.float().log_softmax(1)
    known = logp.gather(1, labels.clamp(min=0)[:, None])[:, 0]
    return -torch.where(labels < 0, logp[:, :SILENCE].logsumexp(1), known).mean()
