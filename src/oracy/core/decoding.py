"""Packets to frames of sound that keep the recording's time."""

from collections.abc import Iterable, Iterator
from typing import Any, TypeAlias

import av

from oracy.core.containers import is_between_mp3_frames

Packets: TypeAlias = Iterable["av.Packet[Any]"]

# Browsers' timestamps jitter, so a smaller jump is no gap.
_GAP_SECONDS = 0.2
_AMR_FRAMES_A_SECOND = 50
# By the frame's type. The smallest describe the background, or are only a header.
_AMR_BYTES = {
    "amrnb": (13, 14, 16, 18, 20, 21, 27, 32, 6, 1, 1, 1, 1, 1, 1, 1),
    "amrwb": (18, 24, 33, 37, 41, 47, 51, 59, 61, 6, 1, 1, 1, 1, 1, 1),
}
_AMR_SILENCE_BYTES = 6
# Junk can pass for a frame or two, but not for this many.
_SURELY_SOUND_FRAMES = 10


def decode(packets: Packets, sound: av.AudioStream) -> Iterator[av.AudioFrame]:
    codec = sound.codec_context
    if codec is None:
        raise ValueError("FFmpeg has no decoder for it")
    if codec.name in _AMR_BYTES:
        return _with_gaps(_amr(packets, codec))
    if sound.container.format.name == "mp3":
        return _with_gaps(_mp3(packets, codec))
    return _with_gaps(frame for packet in packets for frame in codec.decode(packet))


def _amr(packets: Packets, codec: av.AudioCodecContext) -> Iterator[av.AudioFrame]:
    """A phone stores no sound for a pause, and FFmpeg refuses the frames that stand for one."""
    sizes, rate = _AMR_BYTES[codec.name], codec.sample_rate
    for packet in packets:
        content, at = bytes(packet), 0
        # In 3GP a packet may hold several frames.
        while at < len(content):
            size = sizes[content[at] >> 3 & 15]
            if size > _AMR_SILENCE_BYTES:
                (frame,) = codec.decode(av.Packet(content[at : at + size]))
            else:
                frame = _silence(codec.layout, rate, rate // _AMR_FRAMES_A_SECOND)
            if not at and packet.time_base:
                frame.pts, frame.time_base = packet.pts, packet.time_base
            at += size
            yield frame


def _mp3(packets: Packets, codec: av.AudioCodecContext) -> Iterator[av.AudioFrame]:
    """Bytes that do not decode are damage if the sound goes on after them, and otherwise junk."""
    fault: av.FFmpegError | None = None
    held: list[av.AudioFrame] | None = None
    header = None
    for packet in packets:
        header = header or bytes(packet)[:2]
        try:
            frames = codec.decode(packet)
        except av.FFmpegError as error:
            if held is None and bytes(packet).startswith(header):
                raise  # This is one of the sound's own frames.
            held = held or []
            fault = fault if is_between_mp3_frames(bytes(packet)) else error
            continue
        if held is None:
            yield from frames
        elif len(held := held + frames) >= _SURELY_SOUND_FRAMES:
            if fault:
                raise fault
            yield from held
            held = None


def _with_gaps(frames: Iterator[av.AudioFrame]) -> Iterator[av.AudioFrame]:
    """Silence wherever the timestamps jump ahead. Otherwise the samples alone set the time."""
    due = None
    for frame in frames:
        start = frame.time or 0
        due = start if due is None else due
        gap = round((start - due) * frame.rate) if start - due > _GAP_SECONDS else 0
        # A second at a time, so that a wild timestamp meets the length limit, not the memory's.
        for done in range(0, gap, frame.rate):
            yield _silence(frame.layout, frame.rate, min(frame.rate, gap - done))
        due, frame.pts = max(due, start) + frame.samples / frame.rate, None
        yield frame


def _silence(layout: av.AudioLayout, rate: int, samples: int) -> av.AudioFrame:
    # In the decoders' own format, so that the resampler need not start again.
    frame = av.AudioFrame("fltp", layout, samples)
    for plane in frame.planes:
        plane.update(bytes(plane.buffer_size))
    frame.rate = rate
    return frame
