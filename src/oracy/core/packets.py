"""A recording's packets of sound, from a file that is whole and within the limit."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

import av
from av.container import InputContainer
from av.stream import Disposition

from oracy.core.containers import (
    Framing,
    begins_as_recording,
    inspect_framing,
    lacks_ogg_pages,
    stated_mp3_frames,
)
from oracy.core.errors import UnreadableError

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
_MOST_PADDING_BYTES = 4096


class TooLongError(UnreadableError):
    """The recording is past the limit."""


class NoRecordingError(UnreadableError):
    """The file is something else, as opposed to a recording with a fault."""


class Track(NamedTuple):
    file: BinaryIO
    container: InputContainer
    sound: av.AudioStream
    name: str


class _Span(NamedTuple):
    """Where a packet of sound lies: its first byte, and its times in seconds."""

    position: int
    start: float
    end: float


class _Gap(NamedTuple):
    """A time in which no track has a packet, and the bytes that lie between those around it."""

    seconds: float
    size: int


@contextmanager
def open_track(path: Path, name: str) -> Iterator[Track]:
    """The track that a player would play. Faults within the block get the file's name too."""
    try:
        size = path.stat().st_size
        if not path.is_file():
            raise NoRecordingError(f"{name}: this is not a file.")
        if not size:
            raise NoRecordingError(f"{name}: the file is empty (0 bytes). Record it again.")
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
                raise _unopened(file, name) from error
            with container:
                if not container.streams.audio:
                    raise NoRecordingError(f"{name}: the file has no audio track.")
                sound = max(container.streams.audio, key=_is_default)
                yield Track(file, container, sound, name)
    except FileNotFoundError as error:
        raise UnreadableError(f"{name}: there is no such file. Check the path.") from error
    except (av.FFmpegError, ValueError) as error:
        raise UnreadableError(
            f"{name}: the file is damaged or cut off, and cannot be decoded to its end."
        ) from error
    except OSError as error:
        raise UnreadableError(f"{name}: the file cannot be opened ({error.strerror}).") from error


def checked_packets(track: Track, max_seconds: float) -> Iterator["av.Packet[Any]"]:
    """The track's packets. That the file is cut off or damaged shows only after the last."""
    container, wanted = track.container, track.sound.index
    ticks = {stream.index: float(stream.time_base or 0) for stream in container.streams}
    spans: list[_Span] = []
    last: list[av.Packet[Any]] = []
    gaps: list[_Gap] = []
    file_end, byte_end = 0.0, 0
    for packet in container.demux():
        index, pts = packet.stream.index, packet.pts
        if pts is not None and (tick := ticks.get(index)):
            start, end = pts * tick, (pts + (packet.duration or 0)) * tick
            position = packet.pos or 0
            if spans and start - file_end > _SHORTFALL_SECONDS:
                gaps.append(_Gap(start - file_end, position - byte_end))
            file_end, byte_end = max(file_end, end), position + packet.size
            if index == wanted:
                spans.append(_Span(position, start, end))
                check_length(start - spans[0].start, max_seconds, track.name)
                last = [*last[-1:], packet]
        if index == wanted:
            yield packet
    if spans and _is_cut_off(track, spans, file_end, [bytes(packet) for packet in last]):
        raise UnreadableError(f"{track.name}: {_CUT_OFF}")
    if _lost_its_middle(track, spans, gaps):
        raise UnreadableError(f"{track.name}: the file is damaged in the middle. Copy it again.")


def check_length(seconds: float, max_seconds: float, name: str) -> None:
    if seconds > max_seconds + 1:
        raise TooLongError(
            f"{name}: the recording is longer than the limit of {max_seconds / 60:g} minutes. "
            "Split it into responses."
        )


def _is_default(stream: av.AudioStream) -> bool:
    return Disposition.default in stream.disposition


def _unopened(file: BinaryIO, name: str) -> UnreadableError:
    if begins_as_recording(file):
        return UnreadableError(
            f"{name}: the file is damaged or cut off. Copy it or record it again."
        )
    return NoRecordingError(f"{name}: this is not a recording (no audio in a known format).")


def _is_cut_off(track: Track, spans: list[_Span], file_end: float, last: list[bytes]) -> bool:
    """Whether the packets end before the header says that they do."""
    sound, kind, reached = track.sound, track.container.format.name, spans[-1].end
    if kind in _STATED_FORMATS:
        # This duration is the whole file's, and a video's sound may end before its picture does.
        stated, reached = (track.container.duration or 0) / av.time_base, file_end
    elif kind.startswith(("caf", "mov")):
        ticks = sound.frames if kind == "caf" else sound.duration
        stated = (ticks or 0) * float(sound.time_base or 0)
    elif kind == "mp3" and (frames := stated_mp3_frames(track.file, spans[0].position)):
        stated = frames * (spans[0].end - spans[0].start)
    else:
        return kind == "mp3" and _stops_in_zeros(last)
    return stated - reached > _SHORTFALL_SECONDS


def _stops_in_zeros(last: list[bytes]) -> bool:
    """A download that stopped leaves zeros from within a frame, and padding starts after one."""
    return len(last[-1]) > _MOST_PADDING_BYTES and not any(last[0][-1:] + last[-1])


def _lost_its_middle(track: Track, spans: list[_Span], gaps: list[_Gap]) -> bool:
    """FFmpeg steps over damage, which leaves a gap in the clock as a recorder's pause does."""
    kind = track.container.format.name
    if kind == "ogg":
        return lacks_ogg_pages(track.file)
    if kind in ("flac", "wv"):  # Their clock counts samples, so it has no gaps of its own.
        return bool(gaps)
    if kind != "matroska,webm":
        return False
    # Unlike a recorder's, such a gap takes up bytes: here, enough to have held a second.
    heard = sum(span.end - span.start for span in spans)
    rest = (track.container.size or 0) - sum(gap.size for gap in gaps)
    return any(gap.seconds > 1 and gap.size * heard > rest for gap in gaps)
