"""Texts and transcripts that are far too long."""

import tracemalloc
from itertools import islice, product

import pytest

from oracy.core.analysis import Analysis
from oracy.core.audio import RATE, read_audio
from oracy.core.errors import UnreadableError
from oracy.engine import Engine
from oracy.formats.analysis_json import dumps
from oracy.language.transcript import analyze_transcript
from oracy.speech.align import forced
from oracy.speech.align.segments import Slot
from oracy.speech.given import check_pace, check_words

SAID = "the place i enjoy most is a small park beside the river"


@pytest.mark.parametrize("field", ["text", "transcript"])
@pytest.mark.parametrize(
    ("writing", "limit"),
    [
        pytest.param("a" * 80_000, "100 letters in a word", id="letters"),
        pytest.param("a." * 20_000, "100 letters in a word", id="initials"),
        pytest.param("1" * 5_000, "100 letters in a word", id="digits"),
        pytest.param("a " * 10_001, "10,000 words", id="words"),
        pytest.param(("a" * 99 + " ") * 1_001, "100,000 characters", id="characters"),
    ],
)
def test_past_a_limit_is_refused_before_the_recording_is_read(engine, field, writing, limit):
    with pytest.raises(UnreadableError, match=f"absent.wav: its {field} is past .* {limit}"):
        engine.load().listen("absent.wav", id="", **{field: writing})


@pytest.mark.parametrize("field", ["text", "transcript"])
def test_the_limits_hold_with_no_recording_too(tmp_path, field):
    given = {"transcript": SAID, field: "a" * 101}
    path = tmp_path / "a.json"
    path.write_text(dumps(analyze_transcript("a", **given)))
    with pytest.raises(UnreadableError, match=f"a.json: its {field} is past .* 100 letters"):
        Engine().analyze(path)
    with pytest.raises(UnreadableError, match=f"row: its {field} is past .* 100 letters"):
        Engine().analyze(Analysis("row", 0.0, ()), **given)


def test_the_limits_themselves_are_allowed():
    check_words("a.wav", "a" * 100, "nineteen " * 10_000)
    check_pace("a.wav", "a " * 80, 3.0)


def test_a_transcript_that_cannot_have_been_said_is_refused(engine, samples):
    with pytest.raises(UnreadableError, match="8,000 words, which cannot be said in"):
        engine.load().listen(samples / "fluent" / "fluent-1.opus", id="", transcript="a " * 8_000)


@pytest.mark.parametrize("before", [0, 4_000])
def test_a_little_of_a_long_text_is_found_in_its_place(engine, samples, before):
    listener = engine.load()
    sound = read_audio(samples / "fluent" / "fluent-1.opus")[: 4 * RATE]
    said = [word.text for word in listener.analyze(sound, id="").spoken]
    # Each word that was said comes many times more, but never beside its neighbour.
    others = [word for pair in islice(product(SAID.split() * 400, ["we"]), 4_000) for word in pair]
    words = [*others[:before], *said, *others[before:]]
    tracemalloc.start()
    analysis = listener.analyze(sound, id="", text=" ".join(words))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert [word.text for word in analysis.words] == words
    read = [n for n, word in enumerate(analysis.words) if word.end > word.start]
    assert read == list(range(before, before + len(said)))
    assert analysis.text_match > 0.5
    assert peak < 400e6


def test_a_crowded_piece_is_cut_and_an_ordinary_one_is_not():
    assert forced._bounded([Slot("cat")] * 300, [(0, 0), (300, 6000)]) == [(0, 0), (300, 6000)]
    crowded = forced._bounded([Slot("cat")] * 1200, [(0, 0), (1200, 6000)])
    assert crowded == [(0, 0), (600, 3000), (1200, 6000)]
