"""Decoding: every ordinary file gives its sound, and every other names its fault."""

import io
import struct

import av
import numpy as np
import pytest
import soundfile

from oracy.core import audio
from oracy.core.audio import RATE, TooLongError, playable, probe, read_audio
from oracy.core.errors import UnreadableError

SECONDS = 4


def tone(rate=RATE, seconds=SECONDS):
    time = np.arange(rate * seconds) / rate
    hiss = np.random.default_rng(0).normal(0, 0.003, len(time))
    return (0.3 * np.sin(2 * np.pi * 440 * time) + hiss).astype(np.float32)


class Stream:
    """Cannot seek, so a header is never completed: how browsers record."""

    def __init__(self):
        self.content = b""

    def write(self, block):
        self.content += bytes(block)
        return len(block)


def encoded(
    container_format, codec, rate=48_000, *, live=False, video=False, layout="mono", delay=None
):
    """`delay` is a time in the sound, and how many seconds late the packets from there on are."""
    output = Stream() if live else io.BytesIO()
    with av.open(output, "w", format=container_format) as container:
        picture = container.add_stream("mpeg4", rate=1, width=32, height=32) if video else None
        if codec:
            stream = container.add_stream(codec, rate=rate, layout=layout, bit_rate=64_000)
            frame = av.AudioFrame.from_ndarray(tone(rate)[None], format="flt", layout="mono")
            frame.sample_rate, frame.pts = rate, 0
            for packet in stream.encode(frame) + stream.encode(None):
                if delay and packet.pts * packet.time_base >= delay[0]:
                    packet.pts = packet.dts = packet.pts + round(delay[1] / packet.time_base)
                container.mux(packet)
        for second in range(SECONDS + 2 if picture else 0):
            # A new frame holds stray memory, which would move every later byte of the file.
            pixels = np.random.default_rng(second).integers(256, size=(48, 32), dtype=np.uint8)
            frame = av.VideoFrame.from_ndarray(pixels, format="yuv420p")
            frame.pts = second
            container.mux(picture.encode(frame))
    return output.content if live else output.getvalue()


def saved(tmp_path, content, name="answer.wav"):
    (tmp_path / name).write_bytes(content)
    return tmp_path / name


def assert_is_the_tone(samples):
    assert len(samples) / RATE == pytest.approx(SECONDS, abs=0.12)
    middle = samples[RATE : 2 * RATE]
    assert np.abs(np.fft.rfft(middle)).argmax() == 440
    assert middle.std() == pytest.approx(0.3 / 2**0.5, rel=0.1)


FORMATS = [
    ("wav", "pcm_s16le"),
    ("wav", "pcm_s24le"),
    ("wav", "pcm_f32le"),
    ("flac", "flac"),
    ("mp3", "mp3"),
    ("ogg", "libopus"),
    ("webm", "libopus"),
    ("ipod", "aac"),
    ("asf", "wmav2"),
    ("caf", "pcm_s16le"),
    ("au", "pcm_s16be"),
    ("w64", "pcm_s16le"),
    ("aiff", "pcm_s16be"),
    ("caf", "alac"),
]


@pytest.mark.parametrize(("container", "codec"), FORMATS)
def test_the_content_decides_the_format(tmp_path, container, codec):
    assert_is_the_tone(read_audio(saved(tmp_path, encoded(container, codec))))


@pytest.mark.parametrize(("container", "codec"), FORMATS)
def test_a_file_that_is_cut_off_says_so(tmp_path, container, codec):
    content = encoded(container, codec)
    with pytest.raises(UnreadableError, match=r"answer\.wav: .*cut off"):
        read_audio(saved(tmp_path, content[: len(content) * 3 // 5]))


@pytest.mark.parametrize(
    ("container", "codec"), [("mp4", "aac"), ("matroska", "libopus"), ("avi", "mp3")]
)
def test_a_video_that_is_cut_off_says_so(tmp_path, container, codec):
    content = encoded(container, codec, video=True)
    assert_is_the_tone(read_audio(saved(tmp_path, content)))
    with pytest.raises(UnreadableError, match="cut off"):
        read_audio(saved(tmp_path, content[: len(content) * 3 // 5]))


@pytest.mark.parametrize("kind", ["RF64", "NIST"])
def test_a_research_format_that_is_cut_off_says_so(tmp_path, kind):
    soundfile.write(tmp_path / "a.wav", tone(), RATE, format=kind)
    assert_is_the_tone(read_audio(tmp_path / "a.wav"))
    with pytest.raises(UnreadableError, match="cut off"):
        read_audio(saved(tmp_path, (tmp_path / "a.wav").read_bytes()[:70_000]))


@pytest.mark.parametrize(("container", "codec"), [("ogg", "libopus"), ("mp3", "mp3")])
def test_a_download_that_stopped_and_left_zeros_says_so(tmp_path, container, codec):
    content = encoded(container, codec, live=True)
    with pytest.raises(UnreadableError, match="cut off"):
        read_audio(saved(tmp_path, content[: len(content) // 2].ljust(len(content), b"\0")))


def test_a_video_whose_end_is_zeros_says_so(tmp_path):
    content = encoded("matroska", "libopus", video=True)
    with pytest.raises(UnreadableError, match="cut off"):
        read_audio(saved(tmp_path, content[: len(content) // 2].ljust(len(content), b"\0")))


def test_a_guess_at_an_mp3s_duration_is_not_held_against_it(tmp_path):
    # The quiet start has a low bit rate, from which FFmpeg guesses far too long a duration.
    soundfile.write(tmp_path / "a.mp3", np.r_[np.zeros(3 * RATE), tone()], RATE)
    path = saved(tmp_path, (tmp_path / "a.mp3").read_bytes().replace(b"Xing", bytes(4)))
    assert len(read_audio(path)) / RATE == pytest.approx(3 + SECONDS, abs=0.2)


@pytest.mark.parametrize(("container", "codec"), [("ipod", "aac"), ("webm", "libopus")])
def test_a_gap_in_the_timestamps_is_silence_of_its_length(tmp_path, container, codec):
    samples = read_audio(saved(tmp_path, encoded(container, codec, delay=(2, 1.5))))
    assert len(samples) / RATE == pytest.approx(SECONDS + 1.5, abs=0.05)
    assert not samples[round(2.1 * RATE) : round(3.4 * RATE)].any()


def test_a_gap_that_damage_left_is_not_taken_for_a_pause(tmp_path):
    soundfile.write(tmp_path / "a.flac", tone(seconds=30), RATE)
    content = bytearray((tmp_path / "a.flac").read_bytes())
    content[100_000:200_000] = bytes(100_000)
    with pytest.raises(UnreadableError, match="damaged in the middle"):
        read_audio(saved(tmp_path, content))


@pytest.mark.parametrize(
    ("container", "codec", "filling"),
    [
        ("ogg", "libopus", b"\0"),
        ("ogg", "libopus", b""),
        ("flac", "flac", b""),
        ("matroska", "libopus", b"\0"),
    ],
)
def test_a_lost_middle_is_not_taken_for_a_pause(tmp_path, container, codec, filling):
    content = encoded(container, codec, video=container == "matroska")
    start, stop = len(content) * 2 // 10, len(content) * 6 // 10
    with pytest.raises(UnreadableError, match="damaged in the middle"):
        read_audio(saved(tmp_path, content[:start] + filling * (stop - start) + content[stop:]))


def ogg_pages(**how):
    """Two of headers, then a second of sound in each."""
    return [b"OggS" + page for page in encoded("ogg", "libopus", **how).split(b"OggS")[1:]]


@pytest.mark.parametrize(
    ("at", "spoil"),
    [
        (3, lambda page: b""),
        (2, lambda page: bytes(len(page))),
        (3, lambda page: page[:-1] + bytes([page[-1] ^ 1])),
        (-1, lambda page: page[:-50] + bytes(50)),
    ],
    ids=["gone", "zeros", "one bit", "last"],
)
def test_an_ogg_that_lacks_one_page_is_damaged(tmp_path, at, spoil):
    pages = ogg_pages()
    pages[at] = spoil(pages[at])
    with pytest.raises(UnreadableError, match="damaged"):
        read_audio(saved(tmp_path, b"".join(pages)))


def test_whole_oggs_are_not_taken_for_damaged(tmp_path):
    def seconds(pages):
        return round(len(read_audio(saved(tmp_path, b"".join(pages)))) / RATE, 1)

    pages = ogg_pages()
    assert seconds(ogg_pages(delay=(2, 1.5))) == SECONDS + 1.5
    assert seconds(pages + ogg_pages()) == seconds(pages * 2) == 2 * SECONDS
    assert seconds([*pages, b"TAG" + bytes(125)]) == SECONDS
    # As one who joins a broadcast gets it.
    assert seconds(pages[:2] + pages[3:]) == SECONDS - 1


def test_a_gap_in_a_videos_sound_is_a_pause(tmp_path):
    content = encoded("matroska", "libopus", video=True, delay=(2, 1.5))
    assert len(read_audio(saved(tmp_path, content))) / RATE == pytest.approx(5.5, abs=0.05)


def test_jitter_in_the_timestamps_changes_no_sample(tmp_path):
    steady = read_audio(saved(tmp_path, encoded("webm", "libopus")))
    jittery = read_audio(saved(tmp_path, encoded("webm", "libopus", delay=(2, 0.1))))
    np.testing.assert_array_equal(jittery, steady)


@pytest.mark.parametrize("container", ["ogg", "webm"])
def test_a_clock_that_starts_late_adds_nothing(tmp_path, container):
    assert_is_the_tone(read_audio(saved(tmp_path, encoded(container, "libopus", delay=(-1, 3000)))))


@pytest.mark.parametrize("tail", [bytes(2000), b"LYRICSBEGIN" + b"la" * 200], ids=["zeros", "tag"])
def test_what_taggers_append_to_an_mp3_is_no_damage(tmp_path, tail):
    assert_is_the_tone(read_audio(saved(tmp_path, encoded("mp3", "mp3") + tail)))


@pytest.mark.parametrize(("rate", "layout"), [(48_000, "mono"), (44_100, "stereo")])
def test_joined_mp3s_are_read_whole(tmp_path, rate, layout):
    content = encoded("mp3", "mp3") + encoded("mp3", "mp3", rate, layout=layout)
    for half in np.array_split(read_audio(saved(tmp_path, content)), 2):
        assert_is_the_tone(half)


def test_a_large_cover_picture_does_not_hide_that_an_mp3_is_cut_off(tmp_path):
    # A tag of 2**18 bytes, and frames of 192 that are cut between two.
    cover, content = b"ID3\3\0\0\0\x10\0\0" + bytes(2**18), encoded("mp3", "mp3")
    frames = content[content.index(b"\xff\xfb") :]
    assert_is_the_tone(read_audio(saved(tmp_path, cover + frames)))
    with pytest.raises(UnreadableError, match="cut off"):
        read_audio(saved(tmp_path, cover + frames[: 192 * 100]))


@pytest.mark.parametrize(
    ("container", "codec"),
    [
        ("webm", "libopus"),
        ("wav", "pcm_s16le"),
        ("mp3", "mp3"),
        ("au", "pcm_s16be"),
        ("avi", "mp3"),
        ("asf", "wmav2"),
    ],
)
def test_a_stream_with_no_stated_length_is_read_whole(tmp_path, container, codec):
    assert_is_the_tone(read_audio(saved(tmp_path, encoded(container, codec, live=True))))


@pytest.mark.parametrize("length", [0, 1000, 10**7, 0x7FFFFFFF, 0xFFFFFFFF])
def test_a_wav_header_with_the_wrong_length(tmp_path, length):
    content = bytearray(encoded("wav", "pcm_s16le"))
    struct.pack_into("<I", content, content.index(b"data") + 4, length)
    assert_is_the_tone(read_audio(saved(tmp_path, content)))


def test_a_wav_whose_lengths_both_count_the_header(tmp_path):
    content = bytearray(encoded("wav", "pcm_s16le"))
    at = content.index(b"data") + 4
    struct.pack_into("<I", content, at, len(content))
    struct.pack_into("<I", content, 4, len(content) + at - 4)
    assert_is_the_tone(read_audio(saved(tmp_path, content)))


def test_samples_that_spell_a_name_do_not_end_a_wav(tmp_path):
    content = bytearray(encoded("wav", "pcm_s16le"))
    struct.pack_into("<I1000x8s", content, content.index(b"data") + 4, 1000, b"a1b2c3d4")
    assert_is_the_tone(read_audio(saved(tmp_path, content)))


@pytest.mark.parametrize("chunk", [b"LIST", b"iXML"])
def test_tags_after_a_wav_are_not_sound(tmp_path, chunk):
    content = encoded("wav", "pcm_s16le", RATE) + chunk + struct.pack("<I", 64) + b"INFO" * 16
    assert len(read_audio(saved(tmp_path, content))) == SECONDS * RATE


def test_a_tag_that_is_not_utf8_is_no_fault(tmp_path):
    content = encoded("wav", "pcm_s16le", RATE)
    tag, at = b"INFOINAM" + struct.pack("<I", 4) + b"Zo\xeb\0", content.index(b"data")
    body = content[8:at] + b"LIST" + struct.pack("<I", len(tag)) + tag + content[at:]
    tagged = b"RIFF" + struct.pack("<I", len(body)) + body
    assert_is_the_tone(read_audio(saved(tmp_path, tagged)))


@pytest.mark.parametrize(("container", "codec"), [("mp4", "aac"), ("matroska", "libopus")])
def test_a_video_gives_its_sound_track(tmp_path, container, codec):
    assert_is_the_tone(read_audio(saved(tmp_path, encoded(container, codec, video=True), "Ñ 录音")))


@pytest.mark.parametrize("gains", [(1, 1), (1, 0), (0, 1), (1, -1), (0, 0, 1, 0, 0, 0)])
def test_no_layout_of_channels_loses_the_sound(tmp_path, gains):
    soundfile.write(tmp_path / "a.wav", np.outer(tone(44_100), gains), 44_100)
    assert_is_the_tone(read_audio(tmp_path / "a.wav"))


def test_nine_channels(tmp_path):
    soundfile.write(tmp_path / "a.wav", np.outer(tone(), np.ones(9)), RATE)
    assert_is_the_tone(read_audio(tmp_path / "a.wav"))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b"Ana was absent today.\n" * 9, "not a recording"),
        (encoded("mp4", None, video=True), "no audio track"),
    ],
    ids=["empty", "notes", "silent film"],
)
def test_what_is_no_recording_names_the_cause(tmp_path, content, cause):
    with pytest.raises(UnreadableError, match=rf"answer\.wav: .*{cause}"):
        read_audio(saved(tmp_path, content))


def test_a_header_with_no_samples(tmp_path):
    soundfile.write(tmp_path / "a.wav", np.zeros(0), RATE)
    with pytest.raises(UnreadableError, match="no audio"):
        read_audio(tmp_path / "a.wav")


def test_samples_that_are_not_numbers(tmp_path):
    soundfile.write(tmp_path / "a.wav", np.r_[tone(), np.nan], RATE, "FLOAT")
    with pytest.raises(UnreadableError, match="not numbers"):
        read_audio(tmp_path / "a.wav")


def test_a_wrong_path(tmp_path):
    with pytest.raises(UnreadableError, match="no such file"):
        read_audio(tmp_path / "absent.wav")


@pytest.mark.parametrize(
    "playlist",
    [
        "ffconcat version 1.0\nfile other.mp3\n",
        "#EXTM3U\n#EXT-X-TARGETDURATION:4\n#EXTINF:4,\nother.mp3\n#EXT-X-ENDLIST\n",
    ],
)
def test_a_playlist_opens_no_other_file(tmp_path, monkeypatch, playlist):
    monkeypatch.chdir(tmp_path)
    saved(tmp_path, encoded("mp3", "mp3"), "other.mp3")
    with pytest.raises(UnreadableError, match="not a recording"):
        read_audio(saved(tmp_path, playlist.encode(), "answer.m3u8"))


@pytest.mark.parametrize("live", [False, True])
def test_a_recording_past_the_limit_is_refused(tmp_path, monkeypatch, live):
    path = saved(tmp_path, encoded("webm", "libopus", live=live))
    probe(path, max_seconds=SECONDS)
    with pytest.raises(TooLongError, match="longer than the limit"):
        probe(path, max_seconds=2)
    monkeypatch.setattr(audio, "MAX_SECONDS", 2)
    with pytest.raises(TooLongError, match="longer than the limit"):
        read_audio(path)


def test_the_playable_copy_keeps_the_times(tmp_path):
    soundfile.write(tmp_path / "a.wav", np.r_[np.zeros(RATE), tone()], RATE)
    content, mime_type = playable(tmp_path / "a.wav")
    copy = read_audio(saved(tmp_path, content))
    assert mime_type == "audio/mpeg"
    assert np.flatnonzero(np.abs(copy) > 0.3)[0] / RATE == pytest.approx(1, abs=0.01)


def test_the_playable_copy_is_mp3_without_the_tags(tmp_path):
    with soundfile.SoundFile(tmp_path / "a.ogg", "w", RATE, 1, "OPUS") as file:
        file.artist = "Ana Lima"
        file.write(tone())
    content, _ = playable(tmp_path / "a.ogg")
    assert av.open(io.BytesIO(content)).format.name == "mp3"
    assert b"Ana Lima" not in content
    assert b"Info" not in content[:200]  # The table by which Chromium seeks badly.


def test_what_was_just_read_is_not_decoded_again_unless_it_changed(tmp_path, monkeypatch):
    path = tmp_path / "a.wav"
    soundfile.write(path, tone(seconds=1), RATE)
    read_audio(path)
    soundfile.write(path, tone(), RATE)
    fresh, _ = playable(path)
    assert len(read_audio(saved(tmp_path, fresh))) / RATE == pytest.approx(SECONDS, abs=0.05)
    read_audio(path)
    monkeypatch.delattr(audio, "decode")
    assert playable(path)[0] == fresh


@pytest.mark.parametrize("live", [False, True])
@pytest.mark.parametrize(
    "junk",
    [
        b"\xff" * 600,
        bytes(20_000),
        b"<html>Thank you</html>",
        np.random.default_rng(0).bytes(99_000),
    ],
    ids=["erased", "zeros", "text", "picture"],
)
def test_junk_at_the_end_of_an_mp3_changes_no_sample(tmp_path, junk, live):
    content = encoded("mp3", "mp3", live=live)
    clean = read_audio(saved(tmp_path, content))
    samples = read_audio(saved(tmp_path, content + junk))
    assert_is_the_tone(samples)
    np.testing.assert_array_equal(samples[: 3 * RATE], clean[: 3 * RATE])


@pytest.mark.parametrize(("rest", "cause"), [(0, "cut off"), (9000, "damaged")])
def test_junk_in_place_of_an_mp3s_sound_is_refused(tmp_path, rest, cause):
    content = encoded("mp3", "mp3", live=bool(rest))
    spoiled = content[:15_000].ljust(len(content) - rest, b"\xff") + content[len(content) - rest :]
    with pytest.raises(UnreadableError, match=cause):
        read_audio(saved(tmp_path, spoiled))


def in_3gp(amr, to_a_packet):
    output, sizes = io.BytesIO(), []
    with av.open(io.BytesIO(amr)) as source, av.open(output, "w", format="3gp") as container:
        stream = container.add_stream_from_template(source.streams[0], opaque=True)
        for packet in filter(lambda each: each.size, source.demux()):
            sizes.append(packet.size)
            packet.stream = stream
            container.mux(packet)
    # FFmpeg writes a frame to a packet, so the tables are changed to group them as phones do.
    content, sizes = bytearray(output.getvalue()), np.reshape(sizes, (-1, to_a_packet)).sum(axis=1)
    ticks = stream.rate // 50 * to_a_packet
    struct.pack_into(">2I", content, content.rindex(b"stts") + 12, len(sizes), ticks)
    struct.pack_into(">I", content, content.rindex(b"stsc") + 16, len(sizes))
    struct.pack_into(
        f">{len(sizes) + 1}I", content, content.rindex(b"stsz") + 12, len(sizes), *sizes
    )
    return content


def test_an_amr_file_that_ends_within_a_frame_is_cut_off(tmp_path):
    with pytest.raises(UnreadableError, match="cut off"):
        read_audio(saved(tmp_path, b"#!AMR\n" + (b"\x3c" + bytes(range(31))) * 50 + b"\x3c12"))


@pytest.mark.parametrize("to_a_packet", [None, 1, 10])
@pytest.mark.parametrize(
    ("magic", "speech", "size", "background"),
    [(b"#!AMR\n", 0x3C, 31, 0x44), (b"#!AMR-WB\n", 0x14, 32, 0x4C)],
    ids=["narrow", "wide"],
)
def test_a_pause_that_a_phone_left_out_is_silence_of_its_length(
    tmp_path, magic, speech, size, background, to_a_packet
):
    # Any bits are some sound to this codec. Each frame is 20 ms.
    random = np.random.default_rng(0)
    sound = [bytes([speech]) + random.bytes(size) for _ in range(50)]
    frames = sound + [bytes([background]) + bytes(5), *[b"\x7c"] * 9] * 5 + sound + [b"\x7c"] * 10
    content = magic + b"".join(frames)
    samples = read_audio(saved(tmp_path, in_3gp(content, to_a_packet) if to_a_packet else content))
    assert len(samples) == 3.2 * RATE
    assert not samples[round(1.01 * RATE) : round(1.99 * RATE)].any()
    assert samples[round(2.01 * RATE) : round(2.03 * RATE)].any()


@pytest.mark.parametrize("container_format", ["mp4", "matroska"])
@pytest.mark.parametrize("default", [0, 1])
def test_the_default_track_is_the_one_read(tmp_path, container_format, default):
    with av.open(tmp_path / "a", "w", format=container_format) as container:
        streams = [container.add_stream("aac", rate=RATE, layout="mono") for _ in range(2)]
        streams[default].disposition = av.stream.Disposition.default.value
        for index, stream in enumerate(streams):
            samples = tone()[None] * (index == default)
            frame = av.AudioFrame.from_ndarray(samples, format="flt", layout="mono")
            frame.sample_rate, frame.pts = RATE, 0
            container.mux(stream.encode(frame) + stream.encode(None))
    assert_is_the_tone(read_audio(tmp_path / "a"))


def voice(start, stop, noise=0.001):
    time = np.arange(SECONDS * RATE) / RATE
    hiss = np.random.default_rng(round(start * 10)).normal(0, noise, len(time))
    return (tone() * ((start <= time) & (time < stop)) + hiss).astype(np.float32)


def mixed(tmp_path, *channels):
    soundfile.write(tmp_path / "a.wav", np.column_stack(channels), RATE, "FLOAT")
    return read_audio(tmp_path / "a.wav")


@pytest.mark.parametrize("unused", [voice(0, 0, 0.3), tone()], ids=["hiss", "hum"])
def test_noise_on_the_unused_channel_changes_no_sample(tmp_path, unused):
    np.testing.assert_array_equal(mixed(tmp_path, unused, voice(1, 3)), voice(1, 3))


@pytest.mark.parametrize("noise", [0, 0.001, 0.1])
def test_two_people_on_two_channels_are_both_heard(tmp_path, noise):
    samples = mixed(tmp_path, voice(0, 1), voice(2, 3, noise))
    for second in (0, 2):
        spectrum = np.abs(np.fft.rfft(samples[second * RATE : (second + 1) * RATE]))
        assert spectrum[440] / (RATE / 2) == pytest.approx(0.15, abs=0.04)
