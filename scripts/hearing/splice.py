"""Fluent, aligned speech made hesitant, mispronounced, flat or childlike, with its labels true."""

from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import pairwise

import av
import numpy as np
import pyworld
import soxr
from scipy.ndimage import uniform_filter1d

from oracy.core.analysis import VOWELS
from oracy.core.audio import RATE
from oracy.language.lexicon.near_misses import ACCENTS

_FADE = 48
_GLIDE = 9
_VOCODER_STEP = 0.005
_FILLER_VOWELS = {"AH", "EH", "ER", "AA", "AE", "UH"}


@dataclass(frozen=True)
class Piece:
    """A word, a filler, a silence or a spliced disfluency, as consecutive (phone, sound)."""

    kind: str
    text: str
    parts: tuple
    wrong: frozenset = frozenset()
    """The places of the phones that were swapped for others."""

    @property
    def sound(self):
        return np.concatenate([sound for _, sound in self.parts])


def cut_up(samples, words):
    pieces, done = [], 0
    for text, phones in words:
        edges = [round(start * RATE) for _, start, _ in phones] + [round(phones[-1][2] * RATE)]
        if edges[0] > done:
            pieces.append(_silence(samples[done : edges[0]]))
        sounds = [samples[start:end] for start, end in pairwise(edges)]
        names = [phone for phone, _, _ in phones]
        pieces.append(Piece("word", text, tuple(zip(names, sounds, strict=True))))
        done = edges[-1]
    return [*pieces, _silence(samples[done:])]


def join(pieces):
    """The samples, and each piece with its phones as (phone, start, end) in seconds."""
    timed, done = [], 0
    for piece in pieces:
        edges = done + np.cumsum([0] + [len(sound) for _, sound in piece.parts])
        spans = zip(piece.parts, pairwise(edges / RATE), strict=True)
        timed.append((replace(piece, parts=()), [(phone, *span) for (phone, _), span in spans]))
        done = edges[-1]
    return np.concatenate([piece.sound for piece in pieces]).astype(np.float32), timed


def hesitant(pieces, rng, *, pauses=0.0, fillers=0.0, restarts=0.0, drawls=0.0):
    """Each rate is the chance for each word. Splices are made in the speaker's own voice."""
    quiet = _room_tone(pieces, rng)
    words = [piece for piece in pieces if piece.kind == "word"]
    result = []
    for index, piece in enumerate(pieces):
        before = []
        if piece.kind == "word":
            if rng.random() < fillers and (filler := _filler(words, rng)):
                before += [quiet(0.5) if rng.random() < 0.7 else None, filler]
                before += [quiet(0.5) if rng.random() < 0.7 else None]
            elif rng.random() < restarts:
                before += [*_restart(pieces[index:], words, rng), quiet(0.4)]
            elif rng.random() < pauses:
                before += [quiet(1.2, shortest=0.2)]
            if rng.random() < drawls:
                piece = _drawled(piece, rng)
        if before and result:
            result[-1], piece = _faded(result[-1]), _faded(piece)
        result += [*filter(None, before), piece]
    return result


def chopped(pieces, rng, every, seconds):
    """A silence after about `every` seconds of speech, wherever that falls."""
    quiet, result, since = _room_tone(pieces, rng), [], 0.0
    for piece in pieces:
        parts = []
        for part in piece.parts:
            if piece.kind == "word" and since >= every:
                pause, since = quiet(1.2 * seconds, 0.8 * seconds), 0.0
                if parts:
                    parts += pause.parts
                else:
                    result.append(pause)
            parts.append(part)
            since += len(part[1]) / RATE
        result.append(replace(piece, parts=tuple(parts)))
    return result


def flattened(samples, kept):
    """Through the vocoder, with only the share `kept` of the pitch's movement."""
    pitch, envelope, breath = _analysed(samples)
    if pitch.any():
        usual = np.median(pitch[pitch > 0])
        pitch = np.where(pitch > 0, usual * (np.maximum(pitch, 1) / usual) ** kept, 0)
    return np.pad(_synthesised(pitch, envelope, breath), (0, RATE))[: len(samples)]


def restressed(piece, stressed, unstressed, rng):
    """A word through the vocoder, one vowel longer, louder and higher, and another less so."""
    changes = np.zeros((len(piece.parts), 3))
    changes[stressed] = rng.uniform(0.3, 0.9), rng.uniform(2, 7), rng.uniform(0.5, 4.5)
    if unstressed is not None:
        changes[unstressed] = -rng.uniform(0.3, 0.7), -rng.uniform(3, 8), -rng.uniform(0, 3.5)
    return _vocoded(piece, np.exp(changes[:, 0]), *changes[:, 1:].T)


def mispronounced(pieces, rng, share, *, as_accent=False):
    """That share of the phones swapped for other phones of their class, in the same voice."""
    stock = [part for piece in pieces if piece.kind == "word" for part in piece.parts]
    result = []
    for piece in pieces:
        parts, wrong = list(piece.parts), set()
        for place, (phone, sound) in enumerate(parts * (piece.kind == "word")):
            # Half of the splices keep the phone, so that a splice alone tells nothing.
            if (draw := rng.random()) < 1.5 * share:
                same = draw >= share
                others = [
                    (other, clip)
                    for other, clip in stock
                    if (other == phone) == same
                    and (other in VOWELS) == (phone in VOWELS)
                    and (same or not as_accent or other in ACCENTS.get(phone, "").split())
                    and 0.7 * len(sound) <= len(clip) <= 2 * len(sound) + 400
                ]
                if others:
                    other, clip = others[rng.integers(len(others))]
                    parts[place] = (other, _fade(clip))
                    wrong |= set() if same else {(place, phone)}
        result.append(replace(piece, parts=tuple(parts), wrong=frozenset(wrong)))
    return result


def revoiced(samples, timed, pitch, tempo):
    """Pitch and formants raised by one factor, as in a smaller speaker, at another tempo."""
    raised = soxr.resample(samples, RATE * pitch, RATE)
    graph = av.filter.Graph()
    source = graph.add_abuffer(
        sample_rate=RATE, format="flt", layout="mono", time_base=Fraction(1, RATE)
    )
    graph.link_nodes(source, graph.add("atempo", f"{tempo / pitch}"), graph.add("abuffersink"))
    graph.configure()
    frame = av.AudioFrame.from_ndarray(raised[None], format="flt", layout="mono")
    frame.sample_rate, frame.pts = RATE, 0
    graph.push(frame)
    graph.push(None)
    blocks = []
    try:
        while True:
            blocks.append(graph.pull().to_ndarray()[0])
    except av.EOFError:
        pass
    scaled = [(piece, [(p, a / tempo, b / tempo) for p, a, b in phones]) for piece, phones in timed]
    return np.concatenate(blocks), scaled


def _silence(sound):
    return Piece("silence", "", (("SIL", sound),))


def _fade(sound, length=_FADE):
    place = np.arange(len(sound))
    return sound * np.minimum(np.minimum(place, place[::-1]) / length, 1)


def _faded(piece):
    edges = np.cumsum([len(sound) for _, sound in piece.parts])[:-1]
    sounds = np.split(_fade(piece.sound), edges)
    return replace(piece, parts=tuple(zip([p for p, _ in piece.parts], sounds, strict=True)))


def _room_tone(pieces, rng):
    sound = np.concatenate([piece.sound for piece in pieces])
    blocks = sound[: len(sound) // 1024 * 1024].reshape(-1, 1024)
    spectrum = np.abs(np.fft.rfft(blocks[blocks.var(axis=1).argmin()] * np.hanning(1024)))
    shape = np.fft.fftshift(np.fft.irfft(spectrum)) * np.hanning(1024) / np.sqrt(384)

    def quiet(longest, shortest=0.04):
        count = int(rng.uniform(shortest, longest) * RATE)
        return _silence(np.convolve(rng.normal(size=count + 1023), shape, "valid"))

    return quiet


def _restart(ahead, words, rng):
    """The next word or two said twice, a word broken off, or a wrong word that is abandoned."""
    coming = [piece for piece in ahead if piece.kind == "word"]
    if (draw := rng.random()) < 0.6:
        return [_faded(replace(p, kind="repetition")) for p in coming[: 1 + (draw < 0.2)]]
    if draw < 0.8 and len(coming[0].parts) > 3:
        return [_faded(Piece("repair", "", coming[0].parts[: rng.integers(2, 4)]))]
    long_words = [word for word in words if len(word.parts) > 2] or words
    return [_faded(replace(long_words[rng.integers(len(long_words))], kind="repair"))]


def _analysed(sound):
    sound = np.pad(sound.astype(np.float64), 400)
    step = _VOCODER_STEP * 1000
    pitch, times = pyworld.dio(sound, RATE, frame_period=step)
    envelope = pyworld.cheaptrick(sound, pitch, times, RATE)
    breath = pyworld.d4c(sound, pitch, times, RATE)
    return pitch[5:-5], np.log(envelope[5:-5]), breath[5:-5]


def _synthesised(pitch, envelope, breath):
    arrays = (np.ascontiguousarray(x) for x in (pitch, np.exp(envelope), breath))
    return pyworld.synthesize(*arrays, RATE, _VOCODER_STEP * 1000)


def _held(words, phones, seconds, rng):
    """The middle of one of the speaker's own phones, drawn out."""
    found = [
        (word, place)
        for word in words
        for place, (phone, sound) in enumerate(word.parts)
        if phone in phones and len(sound) >= 0.06 * RATE
    ]
    if not found:
        return None
    weights = np.array([3.0 if word.parts[place][0] == "AH" else 1 for word, place in found])
    word, place = found[rng.choice(len(found), p=weights / weights.sum())]
    pitch, envelope, breath = _analysed(word.parts[place][1])
    if not pitch.any():
        return None
    at = (np.linspace(0.35, 0.65, int(seconds / _VOCODER_STEP)) * len(pitch)).astype(int)
    return np.median(pitch[pitch > 0]), envelope[at], breath[at].clip(max=breath.mean(axis=0))


def _filler(words, rng):
    vowel = _held(words, _FILLER_VOWELS, rng.uniform(0.16, 0.6), rng)
    if vowel is None:
        return None
    hum = _held(words, {"M", "N"}, rng.uniform(0.1, 0.4), rng) if rng.random() < 0.5 else None
    envelope, breath = (np.concatenate([x[k] for x in (vowel, hum) if x]) for k in (1, 2))
    count = len(envelope)
    envelope = np.mean([np.pad(envelope, ((k, 8 - k), (0, 0)), "edge") for k in range(9)], axis=0)
    envelope = (
        envelope[4:-4] + np.linspace(rng.uniform(-1, 0.3), rng.uniform(-2.5, 0), count)[:, None]
    )
    wander = np.cumsum(rng.normal(0, 0.003, count)) + rng.normal(0, rng.uniform(0, 0.02), count)
    tune = np.linspace(0, rng.uniform(-0.18, 0.03), count) + wander
    pitch = vowel[0] * rng.uniform(0.75, 1) * np.exp(tune)
    sound = _fade(_synthesised(pitch, envelope, breath), rng.uniform(200, 700))
    text = "um" if hum else "uh"
    return Piece("filler", text, ((f"<{text}>", sound),))


def _drawled(piece, rng):
    """A word through the same vocoder with longer vowels: neither of those makes a filler."""
    stretch = [rng.uniform(1, 3 if phone in VOWELS else 1.5) for phone, _ in piece.parts]
    return _vocoded(piece, stretch, *np.zeros((2, len(stretch))))


def _vocoded(piece, stretch, decibels, semitones):
    """Each of those has a value for each phone."""
    pitch, envelope, breath = _analysed(piece.sound)
    step = _VOCODER_STEP * RATE
    edges = np.cumsum([0] + [len(sound) / step for _, sound in piece.parts])
    places = [
        np.arange(start, end, 1 / factor)
        for (start, end), factor in zip(pairwise(edges), stretch, strict=True)
    ]
    at = np.concatenate(places).astype(int).clip(max=len(pitch) - 1)
    cuts = np.cumsum([len(each) * int(step) for each in places])[:-1]
    gain, lift = (
        uniform_filter1d(np.repeat(each, [len(place) for place in places]), _GLIDE)
        for each in (decibels, semitones)
    )
    louder = envelope[at] + gain[:, None] * np.log(10) / 10
    sounds = np.split(_synthesised(pitch[at] * 2 ** (lift / 12), louder, breath[at]), cuts)
    return replace(piece, parts=tuple(zip([p for p, _ in piece.parts], sounds, strict=True)))
