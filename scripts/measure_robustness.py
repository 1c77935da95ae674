"""How far the form of a recording moves its score.

    python -m scripts.measure_robustness DATA WORK [--every N]

Forms that lose nothing are tried several at a time. Analyses are kept under WORK, for each
version of the weights, so that a new scoring model is measured without hearing again.
"""

import tempfile
import zlib
from functools import partial
from pathlib import Path

import av
import numpy as np
import soundfile
import soxr

from oracy.core.audio import RATE, read_audio
from oracy.core.task import Task
from oracy.scoring.scorer import score_response
from oracy.speech.identity import identity
from scripts.hear_corpora import listener
from scripts.hearing import degrade
from scripts.hearing.corpora import rows
from scripts.hearing.stages import arguments, in_parallel, stage


def wav(samples, path, rate=RATE, subtype="PCM_16", gains=(1,)):
    sound = np.outer(soxr.resample(samples.astype(np.float32), RATE, rate), gains)
    soundfile.write(path, sound.clip(-1, 1), rate, subtype, format="WAV")


def coded(samples, path, container_format, codec, bit_rate, rate):
    sound = soxr.resample(samples, RATE, rate)
    frame = av.AudioFrame.from_ndarray(sound[None], format="flt", layout="mono")
    frame.sample_rate, frame.pts = rate, 0
    with av.open(path, "w", format=container_format) as container:
        stream = container.add_stream(codec, rate=rate, layout="mono", bit_rate=bit_rate)
        container.mux(stream.encode(frame) + stream.encode(None))


def room_noise(samples, count):
    return degrade.coloured_noise(count, 1, np.random.default_rng(zlib.crc32(samples)))


def with_silence(samples, path):
    """Hiss at -65 dBFS, of a length that also moves the speech against the frames."""
    hiss = room_noise(samples, 5 * RATE + 137) * 10 ** (-65 / 20)
    wav(np.r_[hiss, samples, hiss], path)


def with_noise(samples, path):
    """20 dB below the recording's mean power."""
    wav(samples + room_noise(samples, len(samples)) * samples.std() / 10, path)


FORMS = {
    "original": None,
    "44.1 kHz, 24-bit, one channel dead, digital zeros": lambda x, path: wav(
        np.pad(x, 5 * RATE), path, 44_100, "PCM_24", (0, 1)
    ),
    "48 kHz, float, one channel inverted, DC offset": lambda x, path: wav(
        0.9 * x + 0.05, path, 48_000, "FLOAT", (1, -1)
    ),
    "20 dB quieter, 16-bit": lambda x, path: wav(x / 10, path),
    "5 s of hiss at each end": with_silence,
    "MP3, 64 kbit/s": lambda x, path: coded(x, path, "mp3", "mp3", 64_000, 44_100),
    "AAC, 64 kbit/s": lambda x, path: coded(x, path, "ipod", "aac", 64_000, 44_100),
    "WMA, 64 kbit/s": lambda x, path: coded(x, path, "asf", "wmav2", 64_000, 44_100),
    "Opus, 32 kbit/s": lambda x, path: coded(x, path, "webm", "libopus", 32_000, 48_000),
    "telephone band, 8 kHz": lambda x, path: wav(degrade.band_limited(x, 300, 3400), path, 8000),
    "1% of samples clipped": lambda x, path: wav(degrade.clipped(x, 0.01), path),
    "pink noise at 20 dB SNR": with_noise,
}


def scored(work, job):
    form, row = job

    def hear():
        if FORMS[form] is None:
            return listener().listen(row.audio, id=row.id)
        with tempfile.TemporaryDirectory() as folder:
            FORMS[form](read_audio(row.audio), Path(folder) / "recording")
            return listener().listen(Path(folder) / "recording", id=row.id)

    folder = work / "forms" / identity().replace("/", "-") / form.replace("/", "")
    analysis = stage(folder / f"{row.id}.pickle", hear)
    score = score_response(analysis, Task()).score
    return np.nan if score is None else score, analysis.voices, analysis.voice or 1


def main():
    parser = arguments(__doc__)
    parser.add_argument("--every", type=int, default=1, help="use one recording in this many")
    options = parser.parse_args()
    recordings = rows(options.data, "spontaneous")[:: options.every]
    print(
        f"| Form ({len(recordings)} recordings) | Mean | Largest | Changes of status "
        "| Changes of voice | Mean of the rest | Their largest |"
    )
    original = None
    for form in FORMS:
        jobs = [(form, row) for row in recordings]
        scores, *voices = np.transpose(in_parallel(partial(scored, options.work), jobs))
        if original is None:
            original, first_voices = scores, voices
            continue
        moves, changes = np.abs(scores - original), (np.isnan(scores) != np.isnan(original)).sum()
        same = np.equal(voices, first_voices).all(axis=0)
        print(f"| {form} | {_sizes(moves)} | {changes} | {sum(~same)} | {_sizes(moves[same])} |")


def _sizes(moves):
    return f"{np.nanmean(moves):.3f} | {np.nanmax(moves):.3f}"


if __name__ == "__main__":
    main()
