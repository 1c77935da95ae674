"""Any recording to 16 kHz mono samples, or to an error that names the cause."""

import io
from collections import deque
from collections.abc import Iterator
from itertools import chain, groupby
from pathlib import Path

import av
import numpy as np
from numpy.typing import NDArray

from oracy.core.channels import mix
from oracy.core.decoding import decode
from oracy.core.errors import UnreadableError
from oracy.core.packets import (
    NoRecordingError,
    TooLongError,
    check_length,
    checked_packets,
    open_track,
)

__all__ = [
    "MAX_SECONDS",
    "RATE",
    "NoRecordingError",
    "Samples",
    "TooLongError",
    "playable",
    "probe",
    "read_audio",
]

Samples = NDArray[np.float32]

RATE = 16_000
MAX_SECONDS = 30 * 60
# A larger file is checked before it is decoded, so that its refusal is quick.
_SMALL_BYTES = 2**20
# MP3 plays this many samples late, so a copy leaves them out to keep the words' times.
_MP3_DELAY = 1105
# A report's copy is made just after its recording is heard, and decoding is most of its cost.
_last_read: dict[tuple[object, ...], Samples] = {}


def read_audio(path: Path, name: str | None = None) -> Samples:
    """The recording's samples. Errors call the file `name`, or by its path."""
    name = name or str(path)
    _last_read.clear()
    with open_track(path, name) as track:
        version = _version(path)
        if (track.container.size or 0) > _SMALL_BYTES:
            probe(path, MAX_SECONDS, name)
        blocks, count = [], 0
        for block in _resampled(decode(checked_packets(track, MAX_SECONDS), track.sound)):
            blocks.append(block)
            count += block.shape[1]
            check_length(count / RATE, MAX_SECONDS, name)
    if not count:
        raise UnreadableError(f"{name}: the file holds no audio. Record it again.")
    channels = np.concatenate(blocks, axis=1)
    if not np.isfinite(channels).all():
        raise UnreadableError(f"{name}: the file is damaged (some samples are not numbers).")
    samples = _last_read[version] = mix(channels, RATE)
    return samples


def probe(path: Path, max_seconds: float = MAX_SECONDS, name: str | None = None) -> None:
    """Refuse a file that is no recording, too long or cut off, decoding none of it."""
    with open_track(path, name or str(path)) as track:
        deque(checked_packets(track, max_seconds), maxlen=0)


def playable(path: Path) -> tuple[bytes, str]:
    """A small copy of what was heard, without the file's tags, and its MIME type.

    It is MP3, which old iPads play too, at a constant bit rate, in which browsers seek exactly.
    """
    samples = _last_read.pop(_version(path), None)
    if samples is None:
        samples = read_audio(path)
    samples = samples[min(_MP3_DELAY, len(samples) - 1) :]
    peak = max(float(np.abs(samples).max()), 1e-3)
    frame = av.AudioFrame.from_ndarray(samples[None] * (0.9 / peak), format="fltp", layout="mono")
    frame.sample_rate = RATE
    content = io.BytesIO()
    # Chromium would seek by the header's coarse table, and with a bit reservoir a frame is silent
    # unless those before it were played.
    with av.open(content, "w", format="mp3", options={"write_xing": "0"}) as container:
        stream = container.add_stream("mp3", rate=RATE, layout="mono")
        stream.bit_rate = 32_000
        stream.options = {"compression_level": "9", "reservoir": "0"}
        container.mux(stream.encode(frame))
        container.mux(stream.encode(None))
    return content.getvalue(), "audio/mpeg"


def _version(path: Path) -> tuple[object, ...]:
    try:
        status = path.stat()
    except OSError:
        return ()
    return path, status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns


def _resampled(timed: Iterator[av.AudioFrame]) -> Iterator[Samples]:
    layout = None
    # Joined files, and a change of microphone, alter the rate or the channels midway.
    for _, frames in groupby(timed, lambda f: (f.rate, f.layout.name, f.format.name)):
        resampler = av.AudioResampler(format="fltp", layout=layout, rate=RATE, frame_size=RATE)
        for frame in chain(frames, [None]):
            for block in resampler.resample(frame):
                layout = block.layout
                yield np.asarray(block.to_ndarray(), np.float32)
