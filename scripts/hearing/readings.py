"""The readings that miscues and slips are fitted and measured on, each heard once."""

from collections import Counter
from dataclasses import dataclass
from enum import Enum, auto
from pathlib import Path

import numpy as np

from oracy.core.audio import read_audio
from oracy.language.lexicon.tokens import split_words
from oracy.speech.align.segments import CERTAIN, Slot, align
from oracy.speech.identity import HEADS
from oracy.speech.rate.inputs import rater_inputs
from scripts.hear_corpora import listener
from scripts.hearing import stages
from scripts.hearing.corpora import Row, rated_words, rows

# The reader of the worked examples that the design was checked against.
_SET_ASIDE = "260"


class Use(Enum):
    FIT = auto()
    TUNE = auto()
    """For natives' cutoffs: the phone heads know the other readers, who are thus too easy."""
    TEST = auto()


_PASSAGES = {Use.FIT: 9, Use.TUNE: 40, Use.TEST: 40}


@dataclass(frozen=True)
class Reading:
    row: Row
    is_native: bool
    use: Use
    words: list[str]
    worst: np.ndarray
    """For each word, the raters' mean for its worst phone; 2 for a native's."""
    stage: Path
    heads: Path
    """For a learner, those that were fitted without them."""

    def recording(self):
        return stages.stage(
            self.stage, lambda: listener(self.heads).hear(read_audio(self.row.audio))
        )

    def rng(self, seed):
        return np.random.default_rng([seed, *self.row.id.encode()])


def readings(data, work):
    """Fold 0 of the learners is held out, and half of the readers whom the heads held out."""
    passages = [row for row in rows(data, "audiobooks") if row.speaker != _SET_ASIDE]
    unseen = sorted({row.speaker for row in passages if row.fold == 0})
    uses = {speaker: (Use.TEST, Use.TUNE)[number % 2] for number, speaker in enumerate(unseen)}
    found, taken = [], Counter()

    def add(row, is_native, use, worst, heads):
        path = work / "heard" / f"{row.id}.pickle"
        found.append(Reading(row, is_native, use, split_words(row.text), worst, path, heads))

    for row in passages:
        use = uses.get(row.speaker, Use.FIT)
        taken[row.speaker] += 1
        if taken[row.speaker] <= _PASSAGES[use]:
            add(row, True, use, np.full(len(split_words(row.text)), 2.0), HEADS)
    for row in sorted(rows(data, "read-aloud"), key=lambda row: row.fold):
        worst = np.array([min(scores) for _, _, scores in rated_words(data)[row.id]])
        add(row, False, Use.FIT if row.fold else Use.TEST, worst, work / f"fold-{row.fold}")
    return found


def aligned(posteriors, words):
    """(segments, the words among them, the rater's inputs); None if a word was not found."""
    segments = align(posteriors.learner, [Slot(w, skip_cost=CERTAIN) for w in words], verbatim=True)
    said = [each for each in segments if each.is_word]
    if len(said) != len(words):
        return None
    return segments, said, rater_inputs(posteriors, segments, given=True)
