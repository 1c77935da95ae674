"""Recordings of one person or several, made from read speech, in one real room and one noise."""

from dataclasses import dataclass, replace
from functools import cache, lru_cache

import numpy as np
import soxr
from scipy import signal

from oracy.core.audio import RATE, read_audio
from oracy.speech.signal.loudness import HOP, frame_power, loud_level
from scripts.hearing import degrade
from scripts.hearing.corpora import FOLDS, rows
from scripts.voices import disturbances

HELD_OUT = 0
"""The fold of speakers and of rooms that nothing is fitted or tuned on."""
SEVERAL = ("interview", "pair", "prompt", "aside", "three")
ALONE = ("sentence", "answer", "long", "cough", "laugh", "distance", "raised")
OLDEST_CHILD = 15
_LOWEST_WOMAN_HZ = 155
_TAKE = 2 * RATE


@dataclass(frozen=True)
class Person:
    name: str
    clips: tuple
    sex: str
    child: bool
    learner: bool
    speed: float = 1.0
    """Played faster or slower, a speaker is another person to fit on."""


@dataclass(frozen=True)
class Part:
    who: int
    """0 is the candidate."""
    sound: np.ndarray
    gap: float
    """Seconds of silence before it."""
    far: float = 0.0
    """dB by which the direct sound is weaker than in the room's own response."""
    is_speech: bool = True
    text: str = ""


@dataclass(frozen=True)
class Scene:
    kind: str
    people: list
    parts: list
    room: np.ndarray
    seed: int

    def alone(self):
        """The candidate's own turns, one after another."""
        own = [part for part in self.parts if part.who == 0]
        return replace(self, parts=[replace(part, gap=min(part.gap, 0.4)) for part in own])

    def starts(self):
        sizes = [[round(part.gap * RATE), len(part.sound)] for part in self.parts]
        return np.cumsum(sizes)[::2]

    def truth(self):
        """For each frame, who speaks in it, or -1."""
        who = np.full(self.starts()[-1] // HOP + len(self.parts[-1].sound) // HOP + 50, -1)
        for part, start in zip(self.parts, self.starts(), strict=True):
            power = frame_power(part.sound)
            loud = np.convolve(power > loud_level(power) - 22, np.ones(5), "same") > 0
            who[start // HOP + np.flatnonzero(loud & part.is_speech)] = part.who
        return who

    def samples(self):
        rng = np.random.default_rng(self.seed)
        snr, slope = rng.uniform(14, 40), rng.uniform(0, 2)
        band = [None, None, None, (300, 3400), (150, 6000)][rng.integers(5)]
        microphone = disturbances.equaliser(rng, 4)
        mixed = np.zeros(len(self.truth()) * HOP + len(self.room), np.float32)
        levels = []
        for part, start in zip(self.parts, self.starts(), strict=True):
            wet = signal.fftconvolve(part.sound, _from_afar(self.room, part.far))
            mixed[start : start + len(wet)] += wet
            levels += [loud_level(frame_power(wet))] * (part.who == 0 and part.is_speech)
        mixed = mixed[: -len(self.room)]
        hiss = degrade.coloured_noise(len(mixed), slope, rng)
        mixed = mixed + hiss * 10 ** ((np.median(levels) - snr) / 20)
        mixed = signal.oaconvolve(mixed, microphone, "same")
        mixed = degrade.band_limited(mixed, *band) if band else mixed
        return (mixed * 0.7 / np.abs(mixed).max()).astype(np.float32)


@cache
def people(data, fold):
    found = []
    for corpus in ("audiobooks", "read-aloud"):
        own = [row for row in rows(data, corpus) if row.fold == fold]
        for name in sorted({row.speaker for row in own}):
            clips = tuple(row for row in own if row.speaker == name)
            cells = clips[0].cells
            sex = cells.get("gender") or _sex_by_pitch(clips[0].audio)
            child = int(cells.get("age", 99)) <= OLDEST_CHILD
            found.append(Person(f"{corpus}/{name}", clips, sex, child, corpus == "read-aloud"))
    return found


@cache
def rooms(data, held_out):
    """Responses from one building are held out together."""
    paths = sorted((data / "rooms").glob("*.wav"))
    buildings = sorted({path.name.split("-")[0] for path in paths})
    apart = buildings[2 :: FOLDS - 1]
    responses = [read_audio(p) for p in paths if (p.name.split("-")[0] in apart) == held_out]
    responses = [each[max(np.abs(each).argmax() - 8, 0) :] for each in responses]
    return [each / np.linalg.norm(each) for each in responses]


def make_scene(data, fold, kind, seed, speeds=(1.0,)):
    rng = np.random.default_rng([fold, seed])
    cast = _cast(people(data, fold), {"three": 3}.get(kind, 1 + (kind in SEVERAL)), rng)
    speed = rng.choice(speeds)
    cast = [replace(each, speed=speed) for each in cast]
    speakers = [_Speaker(who, person, rng) for who, person in enumerate(cast)]
    parts = (_dialogue if kind in SEVERAL else _monologue)(kind, speakers, rng)
    if kind == "cough":
        parts = disturbances.with_coughs(parts, rng, data if fold == HELD_OUT else None)
    elif kind == "laugh":
        parts = disturbances.with_laughs(parts, rng)
    elif kind == "distance":
        parts = disturbances.moved(parts, rng)
    elif kind == "raised":
        parts = disturbances.raised(parts, rng)
    return Scene(kind, cast, parts, any_room(data, fold == HELD_OUT, rng), seed)


def make_take(data, person, rng):
    """Two seconds from anywhere in a person's speech, in a room of their own."""
    sound = _clip(person.clips[rng.integers(len(person.clips))].audio, person.speed)
    start = rng.integers(max(len(sound) - _TAKE, 1))
    part = Part(0, sound[start : start + _TAKE], 0.1, rng.uniform(-4, 6))
    return Scene("take", [person], [part], any_room(data, False, rng), rng.integers(2**32))


def any_room(data, held_out, rng):
    """Most responses were taken metres away, so the speaker is often brought nearer."""
    choices = rooms(data, held_out)
    room = choices[rng.integers(len(choices))].copy()
    room[8] += np.sign(room[8]) * rng.choice([0, 0.5, 1, 2, 4])
    return room / np.linalg.norm(room)


def levelled(sound, decibels=0.0):
    """Without the silence at its ends, and at one level."""
    power = frame_power(sound)
    level = loud_level(power)
    loud = np.flatnonzero(power > level - 22)
    sound = sound[max(loud[0] - 4, 0) * HOP : (loud[-1] + 5) * HOP]
    return (sound * 10 ** ((decibels - 26 - level) / 20)).astype(np.float32)


class _Speaker:
    def __init__(self, who, person, rng):
        self._who, self._person, self._rng = who, person, rng
        self._next = int(rng.integers(len(person.clips)))
        apart = who and rng.random() < 0.5
        self._gain = rng.uniform(-6, 6) if apart else 0
        self._far = rng.uniform(-4, 8) if apart else 0

    def turn(self, seconds, whole=False):
        """About so much speech, cut in its quietest moment unless sentences must be `whole`."""
        rng, parts, left = self._rng, [], round(seconds * RATE)
        while not parts or left > RATE:
            row = self._person.clips[self._next % len(self._person.clips)]
            self._next += 1
            sound = _clip(row.audio, self._person.speed)
            if len(sound) > left * 1.3 and not whole:
                first = int(left * 0.8) // HOP
                power = np.convolve(frame_power(sound), np.ones(3), "same")
                sound = sound[: (first + power[first : int(left * 1.25) // HOP].argmin()) * HOP]
            gap = rng.uniform(0.1, 0.9) if parts else 10 ** rng.uniform(-1.2, 0.2)
            gain = np.float32(10 ** ((self._gain + rng.normal(0, 1)) / 20))
            parts.append(Part(self._who, sound * gain, gap, self._far, text=row.text))
            left -= len(sound)
        return parts


def _cast(everyone, count, rng):
    """Readers have more speech than learners, and like voices are the hard case."""
    weights = np.array([1.0 if each.learner else 1.6 for each in everyone])
    first = everyone[rng.choice(len(everyone), p=weights / weights.sum())]
    others = [each for each in everyone if each is not first]
    alike = [each for each in others if each.child == first.child and each.sex == first.sex]
    others = alike if len(alike) >= count and rng.random() < 0.35 else others
    return [first, *(others[at] for at in rng.choice(len(others), count - 1, replace=False))]


def _dialogue(kind, speakers, rng):
    own, other = speakers[:2]
    if kind == "prompt":
        played = [disturbances.played(part, rng) for part in other.turn(rng.uniform(2, 5))]
        return played + own.turn(rng.choice([2.5, 4, 12]))
    if kind == "aside":
        turns = [own.turn(rng.choice([2.5, 4, 10])) for _ in range(rng.integers(1, 3))]
        turns.insert(rng.integers(len(turns) + 1), other.turn(rng.uniform(0.8, 1.6)))
    elif kind == "interview":
        turns = []
        for _ in range(rng.integers(2, 5)):
            turns += [other.turn(rng.uniform(1.5, 5)), own.turn(rng.uniform(2, 8))]
    else:
        order = [speakers[n % len(speakers)] for n in range(rng.integers(2, 4) * len(speakers))]
        turns = [each.turn(rng.uniform(2, 7)) for each in order]
    return [part for turn in turns for part in turn]


def _monologue(kind, speakers, rng):
    if kind == "sentence":
        return speakers[0].turn(rng.uniform(1.5, 6))
    return speakers[0].turn(rng.uniform(50, 100) if kind == "long" else rng.uniform(7, 32))


@lru_cache(maxsize=4000)
def _read(path):
    return levelled(read_audio(path)).astype(np.float16)


def _clip(path, speed):
    sound = _read(path).astype(np.float32)
    return sound if speed == 1 else soxr.resample(sound, RATE * speed, RATE, "LQ")


def _from_afar(room, decibels):
    """Distance weakens the direct sound, and the echoes much less."""
    response = room * np.float32(10 ** (-decibels / 60))
    response[:48] = room[:48] * 10 ** (-decibels / 20)
    return response


def _sex_by_pitch(path):
    pitch = disturbances.pitch_of(read_audio(path)[: 6 * RATE])[0]
    return "f" if np.median(pitch[pitch > 0]) >= _LOWEST_WOMAN_HZ else "m"
