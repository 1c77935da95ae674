"""Recordings as files: their names, and what their framing says where FFmpeg does not tell."""

import re
import struct
import zlib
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
_OGG_HEADER = struct.Struct("<4sxBqIIIB")
_BITS_REVERSED = bytes(int(f"{byte:08b}"[::-1], 2) for byte in range(256))
_TAGS = (b"ID3", b"TAG", b"APETAGEX", b"LYRICSBEGIN")
_ASF_FILE_PROPERTIES = bytes.fromhex("a1dcab8c47a9cf118ee400c00c205365")
_LARGEST_MP3_FRAME = 1441
_MP3_COUNT = re.compile(rb"(?s)(?:(?:Xing|Info)\0{3}[\1\3\5\7\t\v\r\17]|VBRI\x00\x01.{8})(.{4})")
# Photographs come in RIFF and in MP4's boxes too.
_RECORDING = re.compile(
    rb"(?s)caff|fLaC|ID3|OggS|RF64|riff|wvpk|FLV\x01|NIST_1A|#!AMR|\.snd|FORM.{4}AIF"
    rb"|RIFF.{4}(WAVE|AVI )|\x1a\x45\xdf\xa3|\x30\x26\xb2\x75|.{4}ftyp(?!hei|avi|mif1|crx)"
)


class Framing(Enum):
    WHOLE = auto()
    CUT_OFF = auto()
    WRONG_LENGTH = auto()
    """The header misstates the length, and the sound runs to the end of the file."""


def inspect_framing(file: BinaryIO, size: int) -> Framing:
    """For the formats whose duration FFmpeg fits to what is there, so that a cut does not show."""
    head = _read(file, 0, _HEAD_BYTES)
    match head[:4]:
        case b"OggS":
            return _ogg(_read(file, max(0, size - 2 * _LARGEST_OGG_PAGE), 2 * _LARGEST_OGG_PAGE))
        case b"RIFF" if head[8:12] == b"WAVE":
            return _wav(file, size)
        case b"RIFF" if head[8:12] == b"AVI ":
            length = head[4:8]
        case b"RF64":
            length = head[20:28]
        case b"riff":  # Wave64
            length = head[16:24]
        case b"\x30\x26\xb2\x75":
            length = head.partition(_ASF_FILE_PROPERTIES)[2][24:32]
        case _:
            return Framing.WHOLE
    cut_off = size + _SLACK_BYTES < int.from_bytes(length, "little") < _PLACEHOLDER_LENGTH
    return Framing.CUT_OFF if cut_off else Framing.WHOLE


def begins_as_recording(file: BinaryIO) -> bool:
    return bool(_RECORDING.match(_read(file, 0, 12)))


def stated_mp3_frames(file: BinaryIO, first_frame: int) -> int:
    """The count that an encoder left in a silent frame before the sound, or 0.

    FFmpeg gives a duration either way, and does not say whether it is a guess.
    """
    start = max(0, first_frame - _LARGEST_MP3_FRAME)
    found = _MP3_COUNT.search(_read(file, start, first_frame - start))
    return int.from_bytes(found[1], "big") if found else 0


def is_between_mp3_frames(content: bytes) -> bool:
    """Tags and padding, which taggers append and which joining two files leaves in the middle."""
    is_padding = len(content) <= 4 * _SLACK_BYTES and not any(content)
    return is_padding or content.startswith(_TAGS)


def lacks_ogg_pages(file: BinaryIO) -> bool:
    """FFmpeg steps over a page that is spoiled or gone, and the clock then shows only a pause."""
    due: dict[int, int] = {}
    at, ended = 0, False
    while len(header := _read(file, at, _OGG_HEADER.size)) == _OGG_HEADER.size:
        magic, flags, clock, stream, number, _, segments = _OGG_HEADER.unpack(header)
        if magic != b"OggS":
            return not ended and not header.startswith(_TAGS)
        table = _read(file, at + len(header), segments)
        page = _read(file, at, len(header) + segments + sum(table))
        if not _has_its_checksum(page) or number > due.get(stream, number):
            return True
        # A recording that joined a broadcast numbers its first sound from there.
        if clock > 0 or stream in due:
            due[stream] = number + 1
        if ended := bool(flags & _OGG_LAST_PAGE):
            due.pop(stream, None)
        at += len(page)
    return False


def _has_its_checksum(page: bytes) -> bool:
    """Ogg's CRC is zlib's, with the bits in the other order and no inversion."""
    blanked = (page[:22] + bytes(4) + page[26:]).translate(_BITS_REVERSED)
    checksum = zlib.crc32(blanked, 0xFFFFFFFF) ^ 0xFFFFFFFF
    return checksum.to_bytes(4, "big").translate(_BITS_REVERSED) == page[22:26]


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
