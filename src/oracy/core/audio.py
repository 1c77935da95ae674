"""Any recording to 16 kHz mono samples, or to an error that names the cause."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain, groupby, pairwise
from pathlib import Path
from typing import NamedTuple

import av
import av.container
import numpy as np
from numpy.typing import NDArray

from oracy.core.containers import Framing, inspect_framing, is_between_mp3_frames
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
# In other formats FFmpeg's duration may be a guess from the bit rate.
_STATED_FORMATS = frozenset({"aiff", "au", "flac", "matroska,webm", "nistsphere", "wv"})
# Codecs pad and trim by a few frames, so a small shortfall is no damage.
_SHORTFALL_SECONDS = 0.3
# Browsers' timestamps jitter, so a smaller jump is no gap.
_GAP_SECONDS = 0.2


class TooLongError(UnreadableError):
    """The recording is past the limit."""


class _Span(NamedTuple):
    """Where a packet of sound lies: its first byte, and its times in seconds."""

    position: int
    start: float
    end: float


def read_audio(path: Path, name: str | None = None) -> Samples:
    """The recording's samples. Errors call the file `name`, or by its path."""
    name = name or str(path)
    probe(path, MAX_SECONDS, name)
    with _opened(path, name) as container:
        blocks, count = [], 0
        for block in _blocks(container):
            blocks.append(block)
            count += block.shape[1]
            _check_length(count / RATE, MAX_SECONDS, name)
    if not count:
        raise UnreadableError(f"{name}: the file holds no audio. Record it again.")
    channels = np.concatenate(blocks, axis=1)
    if not np.isfinite(channels).all():
        raise UnreadableError(f"{name}: the file is damaged (some samples are not numbers).")
    return _mono(channels)


def probe(path: Path, max_seconds: float = MAX_SECONDS, name: str | None = None) -> None:
    """Refuse a file that is no recording, too long or cut off, decoding none of it."""
    name = name or str(path)
    with _opened(path, name) as container:
        sound = container.streams.audio[0]
        spans, file_end = [], 0.0
        for packet in container.demux():
            if packet.pts is not None and packet.time_base:
                tick = float(packet.time_base)
                start, end = packet.pts * tick, (packet.pts + (packet.duration or 0)) * tick
                file_end = max(file_end, end)
                if packet.stream is sound:
                    spans.append(_Span(packet.pos or 0, start, end))
                    _check_length(start - spans[0].start, max_seconds, name)
        if spans and _shortfall(container, spans, file_end) > _SHORTFALL_SECONDS:
            raise UnreadableError(f"{name}: {_CUT_OFF}")
        if _skipped_seconds(container, spans) > 1:
            raise UnreadableError(f"{name}: the file is damaged in the middle. Copy it again.")


def embeddable(path: Path) -> tuple[bytes, str]:
    """The sound to put in a page, and its MIME type: the file itself where that will do."""
    with _opened(path, str(path)) as container:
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
def _opened(path: Path, name: str) -> Iterator[av.container.InputContainer]:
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
                yield container
    except FileNotFoundError as error:
        raise UnreadableError(f"{name}: there is no such file. Check the path.") from error
    except (av.FFmpegError, ValueError) as error:
        raise UnreadableError(
            f"{name}: the file is damaged or cut off, and cannot be decoded to its end."
        ) from error
    except OSError as error:
        raise UnreadableError(f"{name}: the file cannot be opened ({error.strerror}).") from error


def _why_unopened(head: bytes) -> str:
    known = (b"caff", b"fLaC", b"ID3", b"OggS", b"RIFF", b"\x1a\x45\xdf\xa3", b"\x30\x26\xb2\x75")
    if head.startswith(known) or head[4:8] == b"ftyp":
        return "the file is damaged or cut off. Copy it or record it again."
    return "this is not a recording (no audio in a known format)."


def _shortfall(
    container: av.container.InputContainer, spans: list[_Span], file_end: float
) -> float:
    """By how many seconds the packets end before the header says that they do."""
    sound, kind = container.streams.audio[0], container.format.name
    if kind in _STATED_FORMATS:
        # This duration is the whole file's, and a video's sound may end before its picture does.
        return (container.duration or 0) / av.time_base - file_end
    seconds = ((sound.frames if kind == "caf" else sound.duration) or 0) * (sound.time_base or 0)
    # An MP3 need not state its duration, but no guess comes to more bytes than there are.
    held_bytes = (container.size or 0) - spans[0].position
    overruns = seconds * (sound.bit_rate or 0) / 8 > 1.005 * held_bytes
    is_stated = kind.startswith(("caf", "mov")) or (kind == "mp3" and overruns)
    return float(seconds) - spans[-1].end if is_stated else 0


def _skipped_seconds(container: av.container.InputContainer, spans: list[_Span]) -> float:
    """FFmpeg steps over damage, which leaves a gap that, unlike a recorder's, takes up bytes."""
    if container.format.name not in _STATED_FORMATS or len(container.streams) > 1:
        return 0
    per_byte = sum(span.end - span.start for span in spans) / (container.size or 1)
    gaps = (min(b.start - a.end, (b.position - a.position) * per_byte) for a, b in pairwise(spans))
    return max(gaps, default=0)


def _check_length(seconds: float, max_seconds: float, name: str) -> None:
    if seconds > max_seconds + 1:
        raise TooLongError(
            f"{name}: the recording is longer than the limit of {max_seconds / 60:g} minutes. "
            "Split it into responses."
        )


def _blocks(container: av.container.InputContainer) -> Iterator[Samples]:
    layout = None
    # Joined files, and a change of microphone, alter the rate or the channels midway.
    timed = _with_gaps(_frames(container))
    for _, frames in groupby(timed, lambda f: (f.rate, f.layout.name, f.format.name)):
        resampler = av.AudioResampler(format="fltp", layout=layout, rate=RATE, frame_size=RATE)
        for frame in chain(frames, [None]):
            for block in resampler.resample(frame):
                layout = block.layout
                yield np.asarray(block.to_ndarray(), np.float32)


def _frames(container: av.container.InputContainer) -> Iterator[av.AudioFrame]:
    for packet in container.demux(container.streams.audio[0]):
        try:
            yield from packet.decode()
        except av.InvalidDataError:
            if container.format.name != "mp3" or not is_between_mp3_frames(bytes(packet)):
                raise


def _with_gaps(frames: Iterator[av.AudioFrame]) -> Iterator[av.AudioFrame]:
    """Silence wherever the timestamps jump ahead. Otherwise the samples alone set the time."""
    due = None
    for frame in frames:
        start = frame.time or 0
        due = start if due is None else due
        gap = round((start - due) * frame.rate) if start - due > _GAP_SECONDS else 0
        # A second at a time, so that a wild timestamp meets the length limit, not the memory's.
        for done in range(0, gap, frame.rate):
            silence = av.AudioFrame("flt", frame.layout, min(frame.rate, gap - done))
            silence.planes[0].update(bytes(silence.planes[0].buffer_size))
            silence.rate = frame.rate
            yield silence
        due, frame.pts = max(due, start) + frame.samples / frame.rate, None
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
