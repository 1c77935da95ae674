"""Each training recording, in several conditions, heard once by the run-time encoder."""

import zlib
from dataclasses import dataclass
from functools import cache, partial

import numpy as np

from oracy.core.analysis import FRAME_SECONDS
from oracy.core.audio import RATE, read_audio
from oracy.speech.frames.features import FrameFeatures, frame_features
from oracy.speech.signal.loudness import frame_power, loud_level
from oracy.speech.signal.windows import LONGEST, Window, cut_windows, window_samples
from oracy.speech.whisper.decoder import Reading
from oracy.speech.whisper.model import Whisper
from scripts.hearing import splice
from scripts.hearing.bootstrap import audiobook_phones
from scripts.hearing.corpora import rows
from scripts.hearing.degrade import coloured_noise, degrade, noise
from scripts.hearing.stages import in_parallel, stage

BOOKS = ("fluent", "hesitant", "fluent-degraded", "mispronounced")
LEARNERS = ("learner", "learner-degraded", "learner-revoiced")
_NOISES = 240
_LONGEST_PASSAGE = 19 * RATE


@dataclass(frozen=True)
class Augmentation:
    features: FrameFeatures
    reading: Reading | None
    offset: float
    """Where the window starts, in seconds."""
    timed: list | None
    """For audiobooks, the true pieces and their phones, as `splice.join` gives them."""


def augmentation_path(work, condition, name):
    return work / "augmentations" / condition / f"{name}.pickle"


def book_rows(data, condition):
    return rows(data, "audiobooks")[:: 2 if condition == "mispronounced" else 1]


def learner_rows(data, condition):
    """Every sentence as it is, and each in one of the two other conditions."""
    number = LEARNERS.index(condition)
    return rows(data, "read-aloud")[number % 2 :: 2 if number else 1]


def noise_names():
    return [str(number) for number in range(_NOISES)]


def make_augmentations(data, work):
    phones = audiobook_phones(data, work)
    in_parallel(partial(_store, work, "noise"), [(name, None, None) for name in noise_names()])
    for condition in BOOKS:
        jobs = [(row.id, row.audio, phones[row.id]) for row in book_rows(data, condition)]
        in_parallel(partial(_store, work, condition), jobs)
    for condition in LEARNERS:
        jobs = [(row.id, row.audio, None) for row in learner_rows(data, condition)]
        in_parallel(partial(_store, work, condition), jobs)


def _store(work, condition, job):
    path = augmentation_path(work, condition, job[0])
    if not path.exists():
        stage(path, partial(_take, condition, *job))


def _take(condition, name, audio, words):
    rng = np.random.default_rng(zlib.crc32(f"{condition}/{name}".encode()))
    if condition == "noise":
        return heard(degrade(noise(4 * RATE, rng), rng), [], read=False)
    samples, timed = read_audio(audio), None
    if words:
        samples, timed = _edited(splice.cut_up(samples, words), condition, rng)
    if condition == "learner-revoiced":
        samples, _ = splice.revoiced(samples, [], 2 ** rng.uniform(-0.35, 0.3), 1)
    if condition in {"fluent", "learner"}:
        return heard(samples, timed)
    if condition.endswith("degraded") or rng.random() < 0.5:
        if not words and rng.random() < 0.3:
            # Silence before and after the speech says nothing of the speaker.
            tail = coloured_noise(int(rng.uniform(0.5, 2) * RATE), 1, rng) * samples[:1600].std()
            samples = np.r_[samples, tail]
        samples = degrade(samples, rng)
    return heard(samples, timed)


def _edited(pieces, condition, rng):
    if condition == "hesitant":
        pieces = splice.hesitant(
            pieces,
            rng,
            pauses=rng.choice([0.03, 0.1, 0.3, 0.6]),
            fillers=rng.uniform(0, 0.14),
            restarts=rng.uniform(0, 0.05),
            drawls=rng.uniform(0, 0.12),
        )
    if condition == "mispronounced":
        pieces = splice.mispronounced(pieces, rng, rng.uniform(0.1, 0.6))
    ends = np.cumsum([len(piece.sound) for piece in pieces])
    samples, timed = splice.join(pieces[: np.searchsorted(ends, _LONGEST_PASSAGE)])
    if condition != "fluent" and rng.random() < 0.65:
        slowest = 0.85 if condition == "fluent-degraded" else 0.7
        return splice.revoiced(samples, timed, rng.uniform(0.9, 1.4), rng.uniform(slowest, 1.2))
    return samples, timed


@cache
def _whisper():
    return Whisper("base")


def heard(samples, timed, read=True):
    power = frame_power(samples)
    level = loud_level(power)
    windows = cut_windows(power, level)
    window = Window(windows[0].start, min(windows[-1].stop, windows[0].start + LONGEST))
    sound = window_samples(samples, level, window)
    encoding = _whisper().encode(sound)
    reading = _whisper().decode(encoding) if read else None
    return Augmentation(
        frame_features(sound, encoding), reading, window.start * FRAME_SECONDS, timed
    )
