"""Each training recording, in several conditions, heard once by the run-time encoder."""

import zlib
from dataclasses import dataclass
from functools import cache, partial
from itertools import groupby

import numpy as np

from oracy.core.analysis import FRAME_SECONDS
from oracy.core.audio import RATE, read_audio
from oracy.speech.frames.features import FrameFeatures, frame_features
from oracy.speech.signal.loudness import HOP, frame_power, loud_level
from oracy.speech.signal.windows import LONGEST, Window, cut_windows, window_samples
from oracy.speech.whisper.decoder import Reading
from oracy.speech.whisper.model import Whisper
from scripts.hearing import splice
from scripts.hearing.bootstrap import audiobook_phones
from scripts.hearing.corpora import Row, rows
from scripts.hearing.degrade import coloured_noise, degrade, noise, real_rooms
from scripts.hearing.stages import in_parallel, load, stage

# Each condition takes one recording in so many.
BOOKS = {
    "fluent": 1, "degraded": 4, "hesitant": 3, "chopped": 10, "mispronounced": 8, "accented": 6,
    "flattened": 10,
}  # fmt: skip
LEARNERS = {"plain": 1, "degraded": 3, "revoiced": 4, "revoiced-degraded": 2, "flattened": 10}
_NOISES = 300
_LONGEST_PASSAGE = 19 * RATE
_JOINED = 3


@dataclass(frozen=True)
class Augmentation:
    features: FrameFeatures
    reading: Reading | None
    offset: float
    """Where the window starts, in seconds."""
    timed: list | None
    """For audiobooks, the true pieces and their phones, as `splice.join` gives them."""
    flatness: float = 0.0
    """The share of the pitch's movement that was taken away."""


@dataclass(frozen=True)
class Source:
    """What one augmentation is made of. Noise has no rows, and joined sentences several."""

    corpus: str
    condition: str
    name: str
    rows: tuple[Row, ...] = ()
    rated: bool = True
    """Whether the rating networks learn from it too, and so need its words recognised."""

    @property
    def is_learner(self):
        return self.corpus == "read-aloud"

    @property
    def fold(self):
        """The fit that must not see it; -1 if every fit may."""
        return self.rows[0].fold if self.is_learner else -1

    def path(self, work):
        return work / "augmentations" / f"{self.corpus}-{self.condition}" / f"{self.name}.pickle"

    def load(self, work):
        return load(self.path(work))


@cache
def sources(data, work):
    """All but those of the audiobook readers who are held out of every fit."""
    aligned = audiobook_phones(data, work)
    passages = [row for row in rows(data, "audiobooks") if row.fold != 0 and row.id in aligned]
    sentences = rows(data, "read-aloud")
    found = [Source("noise", "plain", str(number), rated=False) for number in range(_NOISES)]
    for number, (condition, step) in enumerate(BOOKS.items()):
        found += [
            Source("audiobooks", condition, row.id, (row,), step > 1 or place % 6 == 0)
            for place, row in enumerate(passages[number % step :: step])
        ]
    for condition, step in LEARNERS.items():
        found += [
            Source("read-aloud", condition, row.id, (row,)) for row in sentences[step // 2 :: step]
        ]
    # Or only natives would ever speak for long, and length would pass for nativeness.
    for _, group in groupby(sentences, key=lambda row: row.speaker):
        own = tuple(group)
        runs = (own[at : at + _JOINED] for at in range(0, len(own) - 1, 2 * _JOINED))
        found += [Source("read-aloud", "joined", run[0].id, run) for run in runs]
    return found


def make_augmentations(data, work):
    todo = [source for source in sources(data, work) if not source.path(work).exists()]
    order = np.random.default_rng(0).permutation(len(todo))
    in_parallel(partial(_store, data, work), [todo[number] for number in order])


def _store(data, work, source):
    stage(source.path(work), partial(_take, data, work, source))


def _take(data, work, source):
    condition, rooms = source.condition, real_rooms(data)
    rng = np.random.default_rng(zlib.crc32(f"{source.corpus}/{condition}/{source.name}".encode()))
    if not source.rows:
        return heard(degrade(noise(4 * RATE, rng), rooms, rng), [], read=False)
    sounds, timed, flatness = [read_audio(row.audio) for row in source.rows], None, 0.0
    samples = _joined(sounds, rng) if condition == "joined" else sounds[0]
    if not source.is_learner:
        words = audiobook_phones(data, work)[source.name]
        samples, timed = _edited(splice.cut_up(samples, words), condition, rng)
    if condition.startswith("revoiced"):
        samples, _ = splice.revoiced(samples, [], 2 ** rng.uniform(-0.35, 0.3), 1)
    if condition == "flattened":
        # Some keep their melody, so that the vocoder alone tells nothing.
        flatness = float(rng.choice([0, 0, rng.uniform(0.6, 1), 1, 1]))
        samples = splice.flattened(samples, 1 - flatness)
    is_clean = condition in {"fluent", "plain", "revoiced"}
    if condition.endswith("degraded") or (not is_clean and rng.random() < 0.45):
        if source.is_learner and rng.random() < 0.3:
            # Silence before and after the speech says nothing of the speaker.
            tail = coloured_noise(int(rng.uniform(0.5, 2) * RATE), 1, rng) * samples[:1600].std()
            samples = np.r_[samples, tail]
        samples = degrade(samples, rooms, rng)
    return heard(samples.astype(np.float32), timed, flatness, read=source.rated)


def _joined(sentences, rng):
    parts = []
    for sound in sentences:
        power = frame_power(sound)
        loud = np.flatnonzero(power > loud_level(power) - 25)
        margin = rng.integers(5, 15)
        parts.append(sound[max(loud[0] - margin, 0) * HOP : (loud[-1] + margin) * HOP])
    return np.concatenate(parts)


def _edited(pieces, condition, rng):
    if condition in {"mispronounced", "accented"}:
        as_accent = condition == "accented"
        share = rng.uniform(0.1, 0.66) if as_accent else rng.uniform(0.05, 0.6)
        pieces = splice.mispronounced(pieces, rng, share, as_accent=as_accent)
    # As short as a learner's sentence, or shortness would pass for an accent.
    if rng.random() < (0.25 if condition == "fluent" else 0.5):
        first = rng.integers(max(len(pieces) - 12, 1))
        pieces = pieces[first : first + rng.integers(7, 16)]
    if condition == "hesitant":
        pieces = splice.hesitant(
            pieces,
            rng,
            pauses=rng.choice([0.03, 0.1, 0.3, 0.6]),
            fillers=rng.uniform(0, 0.14),
            restarts=rng.uniform(0, 0.05),
            drawls=rng.uniform(0, 0.12),
        )
    if condition == "chopped":
        pieces = splice.chopped(pieces, rng, rng.uniform(0.5, 1.5), rng.uniform(0.25, 0.9))
    ends = np.cumsum([len(piece.sound) for piece in pieces])
    samples, timed = splice.join(pieces[: np.searchsorted(ends, _LONGEST_PASSAGE)])
    if condition != "fluent" and rng.random() < 0.65:
        slowest = 0.7 if condition == "hesitant" else 0.8
        return splice.revoiced(samples, timed, rng.uniform(0.9, 1.4), rng.uniform(slowest, 1.2))
    return samples, timed


@cache
def _whisper():
    return Whisper("base")


def heard(samples, timed, flatness=0.0, *, read):
    power = frame_power(samples)
    level = loud_level(power)
    windows = cut_windows(power, level)
    window = Window(windows[0].start, min(windows[-1].stop, windows[0].start + LONGEST))
    sound = window_samples(samples, level, window)
    encoding = _whisper().encode(sound)
    reading = _whisper().decode(encoding) if read else None
    return Augmentation(
        frame_features(sound, encoding), reading, window.start * FRAME_SECONDS, timed, flatness
    )
