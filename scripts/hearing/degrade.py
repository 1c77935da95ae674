"""What rooms, microphones and codecs do to speech. Nothing here moves it in time."""

import io
from functools import cache

import av
import numpy as np
from scipy import signal

from oracy.core.audio import RATE, read_audio
from oracy.speech.signal.loudness import frame_power, loud_level

_CODECS = (("libopus", "ogg", 10_000, 28_000), ("mp3", "mp3", 16_000, 48_000))


@cache
def real_rooms(data):
    return [read_audio(path) for path in sorted((data / "rooms").glob("*.wav"))]


def degrade(samples, rooms, rng):
    """The speech through a random room, noise, microphone and codec."""
    if (draw := rng.random()) < 0.4:
        samples = in_real_room(samples, rooms[rng.integers(len(rooms))], rng.uniform(0.15, 1))
    elif draw < 0.5:
        samples = in_room(samples, rng.uniform(0.15, 0.7), rng.uniform(2, 16), rng)
    if rng.random() < 0.7:
        samples = with_noise(samples, noise(len(samples), rng), rng.uniform(12, 40))
    if rng.random() < 0.5:
        samples = _coloured(samples, rng)
    if (draw := rng.random()) < 0.2:
        samples = band_limited(samples, 300, 3400)
    elif draw < 0.35:
        samples = band_limited(samples, rng.uniform(60, 250), rng.uniform(4000, 7500))
    if rng.random() < 0.15:
        samples = clipped(samples, rng.uniform(0.002, 0.04))
    if rng.random() < 0.3:
        codec, container, lowest, highest = _CODECS[rng.integers(len(_CODECS))]
        samples = _through_codec(samples, codec, container, int(rng.uniform(lowest, highest)))
    return (samples * 10 ** rng.uniform(-1, 0)).astype(np.float32)


def in_real_room(samples, response, distance):
    """At a `distance` of 1 the response is as it was measured; nearer, the voice outweighs it."""
    response = distance * response / np.linalg.norm(response)
    response[0] += 1 - distance
    return signal.fftconvolve(samples, response)[: len(samples)]


def in_room(samples, reverberation_seconds, direct_db, rng):
    time = np.arange(int(reverberation_seconds * RATE)) / RATE
    echo = rng.normal(size=len(time)) * 10 ** (-3 * time / reverberation_seconds) * (time > 0.003)
    echo *= 10 ** (-direct_db / 20) / np.linalg.norm(echo)
    echo[0] = 1
    return signal.fftconvolve(samples, echo)[: len(samples)]


def with_noise(samples, background, snr):
    level = loud_level(frame_power(samples.astype(np.float32)))
    return samples + background * 10 ** ((level - snr) / 20) / (background.std() + 1e-9)


def band_limited(samples, low, high):
    return signal.sosfilt(signal.butter(6, (low, high), "bandpass", fs=RATE, output="sos"), samples)


def clipped(samples, share):
    ceiling = np.quantile(np.abs(samples), 1 - share)
    return samples.clip(-ceiling, ceiling)


def coloured_noise(count, slope, rng):
    """White at slope 0, pink at 1, brown at 2."""
    size = 1 << count.bit_length()
    hertz = np.maximum(np.fft.rfftfreq(size, 1 / RATE), 50)
    sound = np.fft.irfft(np.fft.rfft(rng.normal(size=size)) * hertz ** (-slope / 2))[:count]
    return sound / sound.std()


def noise(count, rng):
    """Hiss, with some of: swell, hum, knocks, notes and cries."""
    time = np.arange(count) / RATE
    sound = _coloured(coloured_noise(count, rng.uniform(-0.3, 2), rng), rng)
    if rng.random() < 0.3:
        sound *= 1 + 0.7 * np.sin(2 * np.pi * 10 ** rng.uniform(-1, 1.3) * time)
    if rng.random() < 0.15:
        sound += _harmonics(np.full(count, rng.uniform(45, 130)), rng)
    for event in (_knock, _note, _cry):
        if rng.random() < 0.25:
            for start in rng.integers(count, size=1 + int(time[-1] * rng.uniform(0.3, 3))):
                piece = event(rng)[: count - start] * rng.uniform(2, 15)
                sound[start : start + len(piece)] += piece
    return sound


def _knock(rng):
    count = int(RATE * 10 ** rng.uniform(-1.8, -0.3))
    return _coloured(coloured_noise(count, rng.uniform(0, 2), rng), rng) * _fading(count)


def _note(rng):
    count = int(RATE * rng.uniform(0.15, 1.2))
    return _harmonics(np.full(count, 110 * 2 ** (rng.integers(-12, 36) / 12)), rng) * _fading(count)


def _cry(rng):
    count = int(RATE * rng.uniform(0.1, 1.2))
    tune = np.interp(np.linspace(0, 3, count), range(4), rng.normal(0, 0.2, 4))
    return _harmonics(rng.uniform(450, 1200) * np.exp(tune), rng) * np.hanning(count)


def _fading(count):
    return np.exp(np.linspace(0, -5, count))


def _harmonics(hertz, rng):
    phase = (2 * np.pi * np.cumsum(hertz) / RATE).astype(np.float32)
    orders = range(1, int(np.clip(RATE / 2 / hertz.max(), 2, 8)))
    return sum(np.sin(order * phase) * rng.random() for order in orders)


def _coloured(samples, rng):
    gains = 10 ** (rng.normal(0, 4.5, 7) / 20)
    taps = signal.firwin2(65, [0, 300, 700, 1500, 3000, 5000, RATE / 2], gains, fs=RATE)
    return signal.fftconvolve(samples, taps, "same")


def _through_codec(samples, codec, container_format, bit_rate):
    scaled = (samples * 0.9 / np.abs(samples).max()).astype(np.float32)
    frame = av.AudioFrame.from_ndarray(scaled[None], format="flt", layout="mono")
    frame.sample_rate, frame.pts = RATE, 0
    content = io.BytesIO()
    with av.open(content, "w", format=container_format) as container:
        stream = container.add_stream(codec, rate=RATE, layout="mono")
        stream.bit_rate, stream.options = bit_rate, {"compression_level": "4"}
        container.mux(stream.encode(frame) + stream.encode(None))
    content.seek(0)
    resampler = av.AudioResampler(format="flt", rate=RATE)
    with av.open(content) as container:
        blocks = [b for f in container.decode(audio=0) for b in resampler.resample(f)]
    decoded = np.concatenate([block.to_ndarray()[0] for block in blocks])
    return np.pad(decoded, (0, len(samples)))[: len(samples)]
