"""Recordings as files: their names, and what their framing says where FFmpeg does not tell."""

import re
import struct
from enum import Enum, auto
from typing import BinaryIO

EXTENSIONS = frozenset(
    f".{name}"
    for names in (
        "wav wave w64 flac mp3 mpga mp2 ogg oga opus weba m4a m4b aac wma aif aiff aifc caf amr",
        "au sph mka wv ac3 webm mp4 m4v mov mkv avi wmv asf 3gp 3gpp ogv mpg mpeg flv",
    )
    for name in names.split()
)
_HEAD_BYTES = 1 << 17
_LARGEST_OGG_PAGE = 65_307
# Recorders that stream a WAV write a huge length, since they cannot know the real one.
_PLACEHOLDER_LENGTH = 0x7FFF0000
_ASF_FILE_PROPERTIES = bytes.fromhex("a1dcab8c47a9cf118ee400c00c205365")


class Framing(Enum):
    WHOLE = auto()
    CUT_OFF = auto()
    WRONG_LENGTH = auto()
    """The header misstates the length, and the sound runs to the end of the file."""


def inspect_framing(file: BinaryIO, size: int) -> Framing:
    head = _read(file, 0, _HEAD_BYTES)
    if head[:4] == b"RIFF" and head[8:12] == b"WAVE":
        return _wav(file, size)
    if head[:4] == b"OggS":
        return _ogg(_read(file, max(0, size - 2 * _LARGEST_OGG_PAGE), 2 * _LARGEST_OGG_PAGE))
    if head[:4] == b"\x30\x26\xb2\x75" and (at := head.find(_ASF_FILE_PROPERTIES)) >= 0:
        stated = int.from_bytes(head[at + 40 : at + 48], "little")
        return Framing.CUT_OFF if stated > size else Framing.WHOLE
    return Framing.WHOLE


def states_its_duration(file: BinaryIO, format_name: str) -> bool:
    """False where FFmpeg's duration is a guess from the bit rate, or from the file's size."""
    if format_name == "mp3":
        return re.search(rb"\x00(Xing|Info)\x00|VBRI", _read(file, 0, _HEAD_BYTES)) is not None
    return format_name.split(",")[0] in {"flac", "mov", "matroska", "aiff"}


def _read(file: BinaryIO, start: int, count: int) -> bytes:
    position = file.tell()
    file.seek(start)
    content = file.read(count)
    file.seek(position)
    return content


def _wav(file: BinaryIO, size: int) -> Framing:
    start = 12
    while len(header := _read(file, start, 8)) == 8 and header[:4] != b"\0\0\0\0":
        name, length = struct.unpack("<4sI", header)
        start += 8 + length + length % 2
        if name != b"data":
            continue
        if start > size + 1:
            # Two lengths that agree were written for a file that was once that long.
            stated = int.from_bytes(_read(file, 4, 4), "little") + 8
            agree = length < _PLACEHOLDER_LENGTH and start - 1 <= stated < _PLACEHOLDER_LENGTH
            return Framing.CUT_OFF if agree else Framing.WRONG_LENGTH
        after = _read(file, start - 1, 6)
        followed_by_tags = re.search(rb"LIST|[iI][dD]3|TAG", after) or re.fullmatch(
            rb"(?s).[A-Za-z_][A-Za-z0-9 ]{3}.", after
        )
        return Framing.WHOLE if len(after) < 6 or followed_by_tags else Framing.WRONG_LENGTH
    return Framing.CUT_OFF if len(header) < 8 else Framing.WHOLE


def _ogg(tail: bytes) -> Framing:
    page = tail[tail.rfind(b"OggS") :]
    if len(page) < 27:
        return Framing.CUT_OFF
    table = page[27 : 27 + page[26]]
    return Framing.CUT_OFF if len(page) < 27 + page[26] + sum(table) else Framing.WHOLE
