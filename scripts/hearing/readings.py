"""The readings that miscues are fitted and measured on, each heard once."""

from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from oracy.core.audio import read_audio
from oracy.language.lexicon.tokens import split_words
from oracy.speech.align.segments import CERTAIN, Slot, align
from oracy.speech.rate.inputs import rater_inputs
from scripts.hear_corpora import listener
from scripts.hearing import stages
from scripts.hearing.corpora import Row, rated_words, rows

_PASSAGES, _HELD_OUT_PASSAGES = 9, 18
# The reader of the worked examples that the design was checked against.
_SET_ASIDE = "260"


@dataclass(frozen=True)
class Reading:
    row: Row
    is_native: bool
    held_out: bool
    words: list[str]
    worst: np.ndarray
    """For each word, the raters' mean for its worst phone; 2 for a native's."""
    stage: Path

    def recording(self):
        return stages.stage(self.stage, lambda: listener().hear(read_audio(self.row.audio)))

    def rng(self, seed):
        return np.random.default_rng([seed, *self.row.id.encode()])


def reading_options(description):
    parser = stages.arguments(description)
    parser.add_argument("--readers", nargs="+", help="the readers to hold out; by default fold 0")
    return parser.parse_args()


def readings(options):
    """Fold 0 of the learners is held out."""
    data, folder = options.data, options.work / "heard"
    folder.mkdir(parents=True, exist_ok=True)
    found, taken = [], Counter()
    for row in rows(data, "audiobooks"):
        held_out = row.speaker in options.readers if options.readers else row.fold == 0
        taken[row.speaker] += 1
        most = _HELD_OUT_PASSAGES if held_out else _PASSAGES
        if taken[row.speaker] <= most and row.speaker != _SET_ASIDE:
            words = split_words(row.text)
            found.append((row, True, held_out, words, np.full(len(words), 2.0)))
    for row in rows(data, "read-aloud"):
        worst = np.array([min(scores) for _, _, scores in rated_words(data)[row.id]])
        found.append((row, False, row.fold == 0, split_words(row.text), worst))
    return [Reading(*each, folder / f"{each[0].id}.pickle") for each in found]


def unseen_natives(every):
    """The held-out readers' passages in two halves: to set cutoffs on, and to measure on."""
    unseen = [each for each in every if each.is_native and each.held_out]
    tuning = sorted({each.row.speaker for each in unseen})[::2]
    return (
        [each for each in unseen if (each.row.speaker in tuning) == half] for half in (True, False)
    )


def aligned(posteriors, words):
    """(segments, the words among them, the rater's inputs); None if a word was not found."""
    segments = align(posteriors.learner, [Slot(w, skip_cost=CERTAIN) for w in words], verbatim=True)
    said = [each for each in segments if each.is_word]
    if len(said) != len(words):
        return None
    return segments, said, rater_inputs(posteriors, segments, given=True)
