"""Any recording to 16 kHz mono samples, or to an error that names the cause."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain, groupby
from pathlib import Path

import av
import av.container
import numpy as np
from numpy.typing import NDArray

from oracy.core.containers import (
    Framing,
    inspect_framing,
    is_between_mp3_frames,
    states_its_duration,
)
from oracy.core.errors import UnreadableError

Samples = NDArray[np.float32]

RATE = 16_000
MAX_SECONDS = 30 * 60
# Only formats that hold their own sound: a playlist would open other files and addresses.
_FORMATS = (
    "wav,w64,flac,mp3,ogg,matroska,mov,asf,aac,aiff,caf,amr,au,nistsphere,wv,ac3,"
    "avi,mpeg,mpegts,flv"
)
_CUT_OFF = "the file is cut off before its end. Copy it or record it again."
# FFmpeg works out their duration from the sound that is there.
_MEASURED_FORMATS = frozenset({"ogg", "wav", "w64", "asf"})


class TooLongError(UnreadableError):
    """The recording is past the limit."""


def read_audio(path: Path, name: str | None = None) -> Samples:
    """The recording's samples. Errors call the file `name`, or by its path."""
    name = name or str(path)
    with _opened(path, name, MAX_SECONDS) as (container, stated_seconds):
        blocks, count = [], 0
        for block in _blocks(container):
            blocks.append(block)
            count += block.shape[1]
            _check_length(count / RATE, MAX_SECONDS, name)
    # Codecs pad and trim by a few frames, so a small shortfall is no damage.
    if stated_seconds and count / RATE < 0.98 * stated_seconds - 0.3:
        raise UnreadableError(f"{name}: {_CUT_OFF}")
    if not count:
        raise UnreadableError(f"{name}: the file holds no audio. Record it again.")
    channels = np.concatenate(blocks, axis=1)
    if not np.isfinite(channels).all():
        raise UnreadableError(f"{name}: the file is damaged (some samples are not numbers).")
    return _mono(channels)


def probe(path: Path, max_seconds: float = MAX_SECONDS, name: str | None = None) -> None:
    """Raise what `read_audio` would for a file that is no recording or too long, decoding none."""
    name = name or str(path)
    with _opened(path, name, max_seconds) as (container, _):
        # A browser's WebM states no duration, but its packets carry their times.
        first = None
        for packet in container.demux(container.streams.audio[0]):
            if packet.pts is not None and packet.time_base:
                first = packet.pts if first is None else first
                _check_length(float((packet.pts - first) * packet.time_base), max_seconds, name)


def embeddable(path: Path) -> tuple[bytes, str]:
    """The sound to put in a page, and its MIME type: the file itself where that will do."""
    with _opened(path, str(path), MAX_SECONDS) as (container, _):
        if _plays_as_it_is(container):
            return path.read_bytes(), "audio/ogg"
    return playable(path)


def playable(path: Path) -> tuple[bytes, str]:
    """A small MP3 copy, which every browser plays, and its MIME type."""
    samples = read_audio(path)
    peak = max(float(np.abs(samples).max()), 1e-3)
    frame = av.AudioFrame.from_ndarray(samples[None] * (0.9 / peak), format="fltp", layout="mono")
    frame.sample_rate = RATE
    content = io.BytesIO()
    with av.open(content, "w", format="mp3") as container:
        stream = container.add_stream("mp3", rate=RATE, layout="mono")
        stream.bit_rate = 32_000
        stream.options = {"compression_level": "9"}
        container.mux(stream.encode(frame))
        container.mux(stream.encode(None))
    return content.getvalue(), "audio/mpeg"


def _plays_as_it_is(container: av.container.InputContainer) -> bool:
    """Small mono Opus needs no second encoding, unless its tags could say who is speaking."""
    stream = container.streams.audio[0]
    tags = {name.lower() for name in (*container.metadata, *stream.metadata)}
    return (
        (container.format.name, stream.codec_context.name) == ("ogg", "opus")
        and len(container.streams) == stream.channels == 1
        and 0 < (container.bit_rate or 0) <= 64_000
        and tags <= {"encoder", "encoder_options"}
    )


@contextmanager
def _opened(
    path: Path, name: str, max_seconds: float
) -> Iterator[tuple[av.container.InputContainer, float | None]]:
    """The open file, and its duration where it states one that can be trusted."""
    try:
        size = path.stat().st_size
        if not path.is_file():
            raise UnreadableError(f"{name}: this is not a file.")
        if not size:
            raise UnreadableError(f"{name}: the file is empty (0 bytes). Record it again.")
        # Opened by descriptor, so that FFmpeg sees no name and the content decides the format.
        with path.open("rb") as named, open(named.fileno(), "rb", closefd=False) as file:
            framing = inspect_framing(file, size)
            if framing is Framing.CUT_OFF:
                raise UnreadableError(f"{name}: {_CUT_OFF}")
            options = {"format_whitelist": _FORMATS, "protocol_whitelist": "none"}
            if framing is Framing.WRONG_LENGTH:
                options["ignore_length"] = "1"
            try:
                container = av.open(file, "r", container_options=options, metadata_errors="ignore")
            except (av.FFmpegError, OSError) as error:
                file.seek(0)
                raise UnreadableError(f"{name}: {_why_unopened(file.read(12))}") from error
            with container:
                if not container.streams.audio:
                    raise UnreadableError(f"{name}: the file has no audio track.")
                stated = _stated_seconds(container)
                exact = states_its_duration(file, container.format.name)
                if stated and (exact or container.format.name in _MEASURED_FORMATS):
                    _check_length(stated, max_seconds, name)
                yield container, stated if exact else None
    except FileNotFoundError as error:
        raise UnreadableError(f"{name}: there is no such file. Check the path.") from error
    except (av.FFmpegError, ValueError) as error:
        raise UnreadableError(
            f"{name}: the file is damaged or cut off, and cannot be decoded to its end."
        ) from error
    except OSError as error:
        raise UnreadableError(f"{name}: the file cannot be opened ({error.strerror}).") from error


def _why_unopened(head: bytes) -> str:
    known = (b"fLaC", b"ID3", b"OggS", b"RIFF", b"\x1a\x45\xdf\xa3", b"\x30\x26\xb2\x75")
    if head.startswith(known) or head[4:8] == b"ftyp":
        return "the file is damaged or cut off. Copy it or record it again."
    return "this is not a recording (no audio in a known format)."


def _stated_seconds(container: av.container.InputContainer) -> float | None:
    stream = container.streams.audio[0]
    if stream.duration and stream.time_base:
        return float(stream.duration * stream.time_base)
    # A video's sound may end before its picture does.
    alone = len(container.streams) == 1
    start = container.start_time or 0
    return (container.duration - start) / av.time_base if container.duration and alone else None


def _check_length(seconds: float, max_seconds: float, name: str) -> None:
    if seconds > max_seconds + 1:
        raise TooLongError(
            f"{name}: the recording is longer than the limit of {max_seconds / 60:g} minutes. "
            "Split it into responses."
        )


def _blocks(container: av.container.InputContainer) -> Iterator[Samples]:
    layout = None
    # Joined files, and a change of microphone, alter the rate or the channels midway.
    for _, frames in groupby(_frames(container), lambda f: (f.rate, f.layout.name, f.format.name)):
        resampler = av.AudioResampler(format="fltp", layout=layout, rate=RATE, frame_size=RATE)
        for frame in chain(frames, [None]):
            for block in resampler.resample(frame):
                layout = block.layout
                yield np.asarray(block.to_ndarray(), np.float32)


def _frames(container: av.container.InputContainer) -> Iterator[av.AudioFrame]:
    for packet in container.demux(container.streams.audio[0]):
        try:
            frames = packet.decode()
        except av.InvalidDataError:
            if container.format.name == "mp3" and is_between_mp3_frames(bytes(packet)):
                continue
            raise
        for frame in frames:
            # Browsers' timestamps jitter, and the samples alone set the time.
            frame.pts = None
            yield frame


def _mono(channels: Samples) -> Samples:
    """Mix by loudness and sign, so that a dead channel adds no noise and an inverted one adds."""
    if len(channels) == 1:
        return channels.ravel()
    channels -= channels.mean(axis=1, keepdims=True)
    products = channels @ channels.T
    loudness = np.sqrt(np.diag(products))
    weights = np.where(products[loudness.argmax()] < 0, -loudness, loudness)
    return np.asarray(weights / max(loudness.sum(), 1e-12) @ channels, np.float32)
