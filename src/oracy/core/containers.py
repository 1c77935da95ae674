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
# Recorders count the header in the length, or drop their last buffer: under 0.07 s of sound.
_SLACK_BYTES = 1024
_OGG_LAST_PAGE = 4
_MATROSKA_SEGMENT = bytes.fromhex("18538067")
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
    cut_off = size + _SLACK_BYTES < _stated_size(head) < _PLACEHOLDER_LENGTH
    return Framing.CUT_OFF if cut_off else Framing.WHOLE


def states_its_duration(file: BinaryIO, format_name: str) -> bool:
    """False where FFmpeg's duration is a guess from the bit rate, or from the file's size."""
    if format_name == "mp3":
        first_frames = _read(file, _id3_size(_read(file, 0, 10)), _HEAD_BYTES)
        return re.search(rb"\x00(Xing|Info)\x00|VBRI", first_frames) is not None
    return format_name.split(",")[0] in {"flac", "mov", "matroska", "aiff"}


def is_between_mp3_frames(content: bytes) -> bool:
    """Tags and padding, which taggers append and which joining two files leaves in the middle."""
    is_padding = len(content) <= 4 * _SLACK_BYTES and not any(content)
    return is_padding or content.startswith((b"ID3", b"TAG", b"APETAGEX", b"LYRICSBEGIN"))


def _id3_size(head: bytes) -> int:
    """The size of a leading tag, which with a cover picture may be megabytes."""
    if head[:3] != b"ID3":
        return 0
    return 10 + sum(byte << 7 * place for place, byte in enumerate(reversed(head[6:10])))


def _stated_size(head: bytes) -> int:
    """The bytes that the header promises, in formats that FFmpeg reads as far as they go."""

    def little(start: int, count: int) -> int:
        return int.from_bytes(head[start : start + count], "little")

    def big(start: int, count: int) -> int:
        return int.from_bytes(head[start : start + count], "big")

    match head[:4]:
        case b"RIFF":  # AVI
            return 8 + little(4, 4)
        case b"RF64":
            return 8 + little(20, 8)
        case b"riff":  # Wave64
            return little(16, 8)
        case b".snd":
            return big(4, 4) + big(8, 4)
        case b"caff" if (at := head.find(b"data\0\0\0\0")) >= 0:
            return at + 12 + big(at + 4, 8)
        case b"\x30\x26\xb2\x75" if (at := head.find(_ASF_FILE_PROPERTIES)) >= 0:
            return little(at + 40, 8)
        case b"\x1a\x45\xdf\xa3" if (at := head.find(_MATROSKA_SEGMENT)) >= 0:
            # The first set bit gives the number's width, and all ones mean "unknown".
            width = 9 - big(at + 4, 1).bit_length()
            unknown = (1 << 7 * width) - 1
            length = big(at + 4, width) & unknown
            return 0 if length == unknown else at + 4 + width + length
    return 0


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
            cut_off = agree and start > size + _SLACK_BYTES
            return Framing.CUT_OFF if cut_off else Framing.WRONG_LENGTH
        return Framing.WRONG_LENGTH if _is_more_sound(file, start, size) else Framing.WHOLE
    return Framing.CUT_OFF if len(header) < 8 else Framing.WHOLE


def _is_more_sound(file: BinaryIO, start: int, size: int) -> bool:
    """Whether what follows a WAV's stated sound is neither tags nor another chunk."""
    # From a byte early, since some writers leave out the byte that pads an odd length.
    after = _read(file, start - 1, 9)
    if len(after) < 9 or re.match(rb"(?s).?(LIST|[iI][dD]3|TAG)", after):
        return False
    # Samples can spell a name, but hardly also a length that fits.
    fits = start + 8 + int.from_bytes(after[5:], "little") <= size + 1
    return not (fits and re.fullmatch(rb"[A-Za-z_][A-Za-z0-9 ]{3}", after[1:5]))


def _ogg(tail: bytes) -> Framing:
    page = tail[tail.rfind(b"OggS") :]
    if len(page) < 27:
        return Framing.CUT_OFF
    table = page[27 : 27 + page[26]]
    spare = len(page) - (27 + page[26] + sum(table))
    # A download that stopped may leave zeros where the later pages belong.
    stopped = spare > 0 and not page[5] & _OGG_LAST_PAGE and not any(page[-spare:])
    return Framing.CUT_OFF if spare < 0 or stopped else Framing.WHOLE
