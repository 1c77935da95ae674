"""What holds for the features of length, delivery and signal, whatever was said."""

import math
from dataclasses import replace

import pytest
from builders import heard, sample, word
from hypothesis import given, settings
from hypothesis import strategies as st

from oracy.core.analysis import FRAME_SECONDS, Phone, Sound
from oracy.measures import fluency, length, pronunciation, prosody, signal
from oracy.measures.catalogue import measure
from oracy.measures.declaration import Feature
from oracy.scoring.screening import EVIDENCE

NAMES = [
    each.name
    for module in (length, fluency, pronunciation, prosody, signal)
    for each in vars(module).values()
    if isinstance(each, Feature)
]
# A word, the frames of silence before it, its own frames, its power and its pitch.
TOKEN = st.tuples(
    st.sampled_from(["a", "b", "c", "d", "um"]),
    st.integers(0, 130),
    st.integers(2, 40),
    st.integers(-40, -10),
    st.sampled_from([0, 90, 140, 300]),
)
TOKENS = st.lists(TOKEN, min_size=1, max_size=12)
quickly = settings(max_examples=40)


def build(tokens, padding=0, padding_power=-120.0, gain=0.0):
    words, power, pitch = [], [padding_power] * padding, [0.0] * padding
    for text, gap, frames, loudness, hertz in tokens:
        start = len(power) + gap
        a, b, c = (round(at * FRAME_SECONDS, 2) for at in (start, start + 1, start + frames))
        phones = (Phone("T", a, b, cost=0.3, gop=-0.1), Phone("AA", b, c, 1, cost=0.5, gop=0.0))
        words.append(word(text, a, c, phones=phones))
        power += [-60.0 + gain] * gap + [loudness + gain] * frames
        pitch += [0.0] * gap + [hertz] * frames
    power, pitch = power + [padding_power] * padding, pitch + [0.0] * padding
    return heard(words, sound=Sound(tuple(power), tuple(pitch), level=-10 + gain))


@quickly
@given(TOKENS)
def test_every_value_is_finite_and_the_durations_nest(tokens):
    values = measure(sample(build(tokens)), NAMES)
    assert all(value is None or math.isfinite(value) for value in values.values())
    if values["numwds"]:
        assert values["segdur"] - 1e-6 <= values["uttsegdur"] <= values["globsegdur"]
        assert values["numtok"] == values["numwds"] + values["numdff"]
        assert values["longpfreq"] <= values["numsil"]
        assert 1 <= values["wdpchk"] <= values["numwds"]
        assert 0 < values["phonation_ratio"] <= 1


@quickly
@given(TOKENS, st.integers(1, 300), st.sampled_from([-120.0, -65.0]))
def test_silence_at_either_end_changes_nothing(tokens, frames, power):
    plain, padded = (
        measure(sample(a), NAMES) for a in (build(tokens), build(tokens, frames, power))
    )
    assert padded == pytest.approx(plain, abs=1e-6)


@quickly
@given(TOKENS, st.integers(-40, 9))
def test_the_recording_level_moves_three_features_and_none_of_the_filters(tokens, gain):
    usual, other = sample(build(tokens)), sample(build(tokens, gain=gain))
    expected = measure(usual, NAMES)
    for name in ("powmean", "powmin", "powmax"):
        expected[name] += gain
    assert measure(other, NAMES) == pytest.approx(expected, abs=1e-6)
    for evidence in EVIDENCE.values():
        assert evidence(other) == pytest.approx(evidence(usual), abs=1e-6)


@quickly
@given(TOKENS, st.floats(0.5, 3))
def test_a_higher_voice_has_the_same_melody(tokens, factor):
    low = build(tokens)
    high = replace(low, sound=replace(low.sound, pitch=tuple(factor * p for p in low.sound.pitch)))
    assert measure(sample(high), NAMES) == pytest.approx(measure(sample(low), NAMES), abs=1e-6)
