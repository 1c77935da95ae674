"""The other words that a word of the text may have been said as, and the evidence for each.

The recogniser's confidence in another word is left out. In an altered text that word suits its
sentence, and in a real misreading it does not, so confidence would teach us to miss the real ones.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import Levenshtein, Postfix, Prefix

from oracy.core.analysis import VOWELS
from oracy.language.lexicon.pronouncing import PHONES, is_listed
from oracy.speech.align.comparison import clarity, in_place_of
from oracy.speech.align.near_words import CONFUSIONS, Entry, NearWords, Sounds, sounds_of, ways_of
from oracy.speech.align.segments import Role, Segment, phone_class
from oracy.speech.frames.posteriors import SILENCE, Posteriors
from oracy.speech.network import Floats

# In nats: the most that a frame costs a phone, and what it costs to leave it unexplained.
_WORST_FRAME, _UNEXPLAINED = 7.0, 3.0
# No rival can gain more than the word's frames lose to their likeliest phones.
_NOTHING_TO_GAIN = 2.0
_MARGIN_FRAMES = 10
_MOST_RIVALS = 4
_LONGEST_WORD = 40
# The column of a rival's gain under both heads, after that under each.
_GAIN = 2
# Zipf frequencies.
_COMMON, _RARE = 5.0, 2.5


class Contest(NamedTuple):
    place: int
    """Of the word, among the segments."""
    evidence: Floats
    """About the word, whatever its rival."""
    rivals: list[str]
    rival_evidence: Floats
    """A row for each rival, whose last column is its frequency."""

    @property
    def best_gain(self) -> float:
        """How much likelier the best rival is than the word, on a compressed scale."""
        return float(self.rival_evidence[:, _GAIN].max())


def contests(
    posteriors: Posteriors, segments: Sequence[Segment], heard: Sequence[Segment], near: NearWords
) -> Iterator[Contest]:
    """One for each word of the text that was said and is not plainly right."""
    logp = posteriors.blended
    gop, *apart = (
        np.maximum(each - each.max(axis=1, keepdims=True), -_WORST_FRAME)
        for each in (logp, posteriors.native, posteriors.learner)
    )
    written = in_place_of(segments, heard)
    uttered = [place for place, each in enumerate(segments) if each.is_word and each.phones]
    text = [place for place in uttered if segments[place].is_of_text]
    differing = sum(place in written for place in text)
    overall = [clarity(each, heard) for each in (logp, posteriors.native)]
    around = [None, *(segments[place] for place in uttered), None]
    for number, place in enumerate(uttered):
        word, others = segments[place], written.get(place)
        if not word.is_of_text or len(word.phones) > _LONGEST_WORD:
            continue
        own = [gop[p.start : p.stop, phone_class(p.phone)] for p in word.phones]
        lost = np.array([-each.sum() for each in own])
        if others is None and lost.sum() < _NOTHING_TO_GAIN:
            continue
        before, after = around[number], around[number + 2]
        contest, *by_head = (
            _Word(each, word, others or [], before, after) for each in (gop, *apart)
        )
        names, rows, best = contest.against(near, by_head)
        if not names:
            continue
        frames = np.array([len(each) for each in own])
        peaks = np.array([each.max() for each in own])
        evidence = [
            *np.log1p([lost.sum(), lost.max(), (lost / frames).max(), (lost / frames).mean()]),
            *np.log1p([-peaks.min(), -peaks.mean(), frames.min(), frames.mean(), best]),
            np.log(min(len(own), 12)),
            (frames == 1).mean(),
            word.slot.text.isalpha() and not is_listed(word.slot.text),
            others is None,
            min(len(others or ()), 3),
            word.slot.likeness,
            word.slot.base_confidence * (others is None),
            *(each.slot.likeness if each else 1 for each in (before, after)),
            _beside_loose_speech(segments, place),
            (differing - (others is not None)) / (len(text) + 1),
            *overall,
        ]
        yield Contest(place, np.array(evidence, np.float32), names, rows)


def _beside_loose_speech(segments: Sequence[Segment], place: int) -> bool:
    return any(
        each.role is Role.FRAGMENT or (each.is_word and not each.slot.scripted)
        for each in segments[max(place - 1, 0) : place + 2]
    )


class _Word:
    """A word's frames, with a margin that it may win from its neighbours or leave to them."""

    def __init__(
        self,
        gop: Floats,
        word: Segment,
        written: Sequence[Segment],
        before: Segment | None,
        after: Segment | None,
    ) -> None:
        self._word, self._written = word, written
        start = max(word.start - _MARGIN_FRAMES, before.phones[-1].start + 1 if before else 0)
        stop = min(word.stop + _MARGIN_FRAMES, after.phones[0].stop - 1 if after else len(gop))
        self._start = min([start, *(each.start for each in written)])
        self._stop = max([stop, *(each.stop for each in written)])
        self._gop = gop[self._start : self._stop]
        self._sides = self._side(before, -1), self._side(after, 0)

    def _side(self, neighbour: Segment | None, edge: int) -> Floats:
        """Running totals of the frames as silence, or as the neighbour's."""
        scores = np.maximum(self._gop[:, SILENCE], -_UNEXPLAINED)
        if neighbour:
            scores = np.maximum(scores, self._gop[:, phone_class(neighbour.phones[edge].phone)])
            for phone, start, stop in neighbour.phones:
                if stop > self._start and start < self._stop:
                    at = slice(max(start - self._start, 0), stop - self._start)
                    scores[at] = np.maximum(scores[at], self._gop[at, phone_class(phone)])
        return np.concatenate([np.zeros(1, np.float32), scores.cumsum()])

    def _likelihoods(self, candidates: Sequence[Sounds]) -> Floats:
        """Viterbi for all at once, a phone at a time, as running maxima over the frames."""
        totals = np.zeros((self._gop.shape[1], len(self._gop) + 1), np.float32)
        self._gop.T.cumsum(axis=1, out=totals[:, 1:])
        sizes = np.array([len(each) for each in candidates])
        padded = b"".join(each.ljust(sizes.max(), b"\0") for each in candidates)
        phones = np.frombuffer(padded, np.uint8).reshape(len(candidates), -1)
        left, right = self._sides
        ended = np.tile(left, (len(candidates), 1))
        for step in range(sizes.max()):
            going = np.flatnonzero(sizes > step)
            own = totals[phones[going, step]]
            begun = np.maximum.accumulate(ended[going] - own, axis=1)
            ended[going, 1:] = own[:, 1:] + begun[:, :-1]
            ended[going, 0] = -_WORST_FRAME * len(left)
        return np.asarray((ended + (right[-1] - right)).max(axis=1), np.float32)

    def against(
        self, near: NearWords, by_head: Sequence["_Word"]
    ) -> tuple[list[str], Floats, float]:
        """The likeliest rivals, a row for each, and what the word itself loses."""
        text = self._word.slot.text
        sounds, ways = sounds_of(p.phone for p in self._word.phones), sorted(ways_of(text))
        written = sounds_of(p.phone for each in self._written for p in each.phones)
        candidates = [each for each in near.near(text, sounds) if each != written]
        candidates += [written] if written else []
        likelihoods = self._likelihoods([*ways, *candidates])
        own = float(likelihoods[: len(ways)].max())
        gains = likelihoods[len(ways) :] - own
        chosen: dict[int, Entry] = {}
        for index in np.argsort(-gains, kind="stable")[: 2 * _MOST_RIVALS].tolist():
            entry = near.get(candidates[index])
            if entry and len(chosen) < _MOST_RIVALS and ways_of(entry.word).isdisjoint(ways):
                chosen[index] = entry
        if written:
            entry = near.get(written)
            name = " ".join(each.slot.text for each in self._written)
            chosen[len(candidates) - 1] = Entry(name, entry.zipf if entry else _RARE)
        best = max((gains[index] for index in chosen), default=0)
        finalists = [*ways, *(candidates[index] for index in chosen)]
        second = np.array([each._likelihoods(finalists) for each in by_head])
        second = second[:, len(ways) :] - second[:, : len(ways)].max(axis=1, keepdims=True)
        rows = [
            [
                *np.arcsinh(second[:, number]),
                *np.arcsinh([gains[index], gains[index] - best, gains[index] + own]),
                candidates[index] == written,
                *self._difference(sounds, candidates[index], by_head),
                min(entry.zipf, _COMMON),
            ]
            for number, (index, entry) in enumerate(chosen.items())
        ]
        return [entry.word for entry in chosen.values()], np.array(rows, np.float32), -own

    def _difference(self, sounds: Sounds, rival: Sounds, by_head: Sequence["_Word"]) -> list[float]:
        """Where the two words part, and which of them the sound bears out."""
        first = Prefix.similarity(sounds, rival)
        tail = Postfix.similarity(sounds[first:], rival[first:])
        ours, theirs = sounds[first : len(sounds) - tail], rival[first : len(rival) - tail]
        phones = self._word.phones
        edges = [*(phone.start for phone in phones), phones[-1].stop]
        start, stop = edges[first] - self._start, edges[first + len(ours)] - self._start
        reach = 2 if ours else 6
        there = self._gop[max(start - reach, 0) : stop + reach]
        support = []
        for part in (ours, theirs):
            scores = there[:, list(part)] if part else np.zeros((1, 1))
            support += [-scores.max(axis=0).min(), np.exp(scores).sum(axis=0).min()]
        edits = Levenshtein.distance(sounds, rival)
        swap = [0.0] * (3 + 3 * len(by_head))
        if len(ours) == len(theirs) == 1:
            # Like phones leave little to gain, however clearly the other one was said.
            pair = ours[0], theirs[0]
            swap = [1, pair in CONFUSIONS, all(PHONES[each] in VOWELS for each in pair)]
            swap += [value for head in by_head for value in head._leaning(start, stop, *pair)]
        return [
            *np.log1p([*support, stop - start, min(edits, 8)]),
            edits / max(len(sounds), len(rival)),
            first == 0,
            tail == 0,
            len(theirs) > len(ours),
            len(theirs) < len(ours),
            len(ours) == 1 and phones[first].phone.endswith("0"),
            *swap,
        ]

    def _leaning(self, start: int, stop: int, ours: int, theirs: int) -> list[float]:
        """How far some frames lean to the second of two phones, and the best frame of each."""
        scores = self._gop[start:stop, [ours, theirs]]
        chances = np.exp(scores)
        lean = np.average(scores[:, 1] - scores[:, 0], weights=chances.sum(axis=1))
        return [np.arcsinh(lean), *chances.max(axis=0)]
