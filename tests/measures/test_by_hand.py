"""Each feature of length, delivery and signal against a value worked out by hand."""

from dataclasses import replace
from math import exp, sqrt
from pathlib import Path

import pytest
from builders import heard, sample, speech, timeline, word

from oracy.core.analysis import Disfluency, Outcome, Phone, Ratings, Sound, Span, Turn
from oracy.core.errors import UsageError
from oracy.core.thresholds import Thresholds
from oracy.measures import fluency, length, pronunciation, prosody, signal
from oracy.measures.catalogue import CATALOGUE, TABLE_6, TABLE_21, measure
from oracy.measures.declaration import Feature
from oracy.measures.sample import Sample

# Pauses of 0.15, 0.2, 0.6 and 2.4 s; chunks of 4, 1 and 1 words that last 1.15, 0.2 and 0.4 s.
HALTING = heard(
    [
        word("so", 1.0, 1.2, confidence=0.5, disfluency=Disfluency.REPAIR),
        word("i", 1.2, 1.4, disfluency=Disfluency.REPETITION),
        word("i", 1.55, 1.75),
        word("think", 1.75, 2.15, confidence=0.6),
        word("um", 2.35, 2.65, confidence=0.1),
        word("it", 3.25, 3.45),
        word("works", 5.85, 6.25, confidence=0.7),
    ],
    ratings=Ratings(pronunciation=6.0, fluency=5.0, prosody=7.0, delivery=6.5),
)

# Vocalic intervals 0.1, 0.2, 0.1 | 0.4 s; consonantal ones 0.1, 0.1, 0.3 | 0.1 s.
BANANAS = (
    Phone("B", 0.0, 0.1, cost=0.2, gop=0.0),
    Phone("AH", 0.1, 0.2, stress=0, cost=0.4, gop=-1.0),
    Phone("N", 0.2, 0.3, cost=0.2, gop=0.0),
    Phone("AE", 0.3, 0.5, stress=1, cost=0.4, gop=0.0),
    Phone("N", 0.5, 0.6, cost=1.0, gop=-0.5),
)
GO = (Phone("G", 0.6, 0.8, cost=0.2, gop=0.0), Phone("OW", 0.8, 0.9, stress=1, cost=0.4, gop=-2.0))
SO = (Phone("S", 1.5, 1.6, cost=1.2, gop=-1.5), Phone("OW", 1.6, 2.0, stress=1, cost=0.5, gop=0.0))
PHONED = heard(
    [
        word("banan", 0, 0.6, phones=BANANAS),
        word("go", 0.6, 0.9, phones=GO),
        word("so", 1.5, 2.0, phones=SO),
    ]
)
# Times between stresses of 0.2 and 0.6 s.
STRESSES = [Phone("AA", at, at + 0.1, stress=1) for at in (0.0, 0.2, 0.8)]
BEATING = heard([word("lalala", 0, 0.9, phones=tuple(STRESSES))])

# The word covers five frames, one of them digital silence. The first and last lie outside it.
SOUNDING = timeline(
    "yes 0.02-0.12",
    sound=Sound(
        power=(-5, -10, -20, -120, -30, -40, -70),
        pitch=(900, 100, 200, 0, 200, 400, 900),
        level=-10,
        snr=31,
        clipping=0.02,
    ),
)

READ = heard(
    [
        word("we", 0.0, 0.5, outcome=Outcome.SAID),
        word("call", 0.5, 1.0, outcome=Outcome.MISPRONOUNCED, heard="tall"),
        word("it", 1.0, 1.0, outcome=Outcome.OMITTED),
        word("the", 1.0, 1.5, outcome=Outcome.INSERTED),
        word("bear", 1.5, 2.0, outcome=Outcome.SAID),
    ],
    text="We call it bear.",
)

BY_HAND = [
    (HALTING, "numwds", 6),
    (HALTING, "numtok", 7),
    (HALTING, "globsegdur", 5.25),
    (HALTING, "segdur", 1.6),
    (HALTING, "uttsegdur", 2.85),
    (HALTING, "types", 5),
    (HALTING, "wdpchk", 2),
    (HALTING, "secpchk", 1.75 / 3),
    (HALTING, "wpsec", 3.75),
    (HALTING, "wpsecutt", 6 / 2.85),
    (HALTING, "secpchkmeandev", 3.4 / 9),
    (HALTING, "wdpchkmeandev", 4 / 3),
    (HALTING, "numsil", 4),
    (HALTING, "silpwd", 3.35 / 6),
    (HALTING, "silpsec", 3.35 / 1.6),
    (HALTING, "silmean", 0.8375),
    (HALTING, "silmeandev", 0.78125),
    (HALTING, "silstddev", sqrt(0.84421875)),
    (HALTING, "longpfreq", 2),
    (HALTING, "longpmn", 1.5),
    (HALTING, "longpwd", 1 / 3),
    (HALTING, "longpmeandev", 0.9),
    (HALTING, "longpstddev", 0.9),
    (HALTING, "numdff", 1),
    (HALTING, "dpsec", 0.625),
    (HALTING, "repfreq", 1 / 6),
    (HALTING, "repairs", 1 / 6),
    (HALTING, "time_used", (5.25 - 0.4) / 45),
    (HALTING, "tpsec", 3.125),
    (HALTING, "tpsecutt", 5 / 2.85),
    (HALTING, "phonation_ratio", 1.9 / 5.25),
    (HALTING, "confavg", 0.8),
    (HALTING, "conftimeavg", 1.22 / 1.6),
    (HALTING, "pronunciation", 6.0),
    (HALTING, "fluency", 5.0),
    (HALTING, "prosody", 7.0),
    (HALTING, "delivery", 6.5),
    (PHONED, "amscore", exp(0.5)),
    (PHONED, "gop_vowels", -0.75),
    (PHONED, "gop_consonants", -0.4),
    (PHONED, "speech_rate", 2),
    (PHONED, "articulation_rate", 4 / 1.4),
    (PHONED, "percent_v", 100 * 0.8 / 1.4),
    (PHONED, "npvi_v", 200 / 3),
    (PHONED, "rpvi_c", 100),
    (PHONED, "varco_v", 100 * sqrt(0.015) / 0.2),
    (PHONED, "varco_c", 100 * sqrt(0.0075) / 0.15),
    (PHONED, "stress_interval", 0.5),
    (PHONED, "stress_ratio", 7 / 3),
    (BEATING, "stress_varco", 50),
    (SOUNDING, "powmean", -25),
    (SOUNDING, "powmeandev", 10),
    (SOUNDING, "powvar", 125),
    (SOUNDING, "powstddev", sqrt(125)),
    (SOUNDING, "powmin", -40),
    (SOUNDING, "powmax", -10),
    (SOUNDING, "powdelta", 30),
    (SOUNDING, "snr", 31),
    (SOUNDING, "clipping", 0.02),
    (SOUNDING, "pitmeandevnorm", 87.5 / 225),
    (SOUNDING, "pitminnorm", 100 / 225),
    (SOUNDING, "pitmaxnorm", 400 / 225),
    (SOUNDING, "pitdeltanorm", 300 / 225),
    # Semitones 0, 12, 12 and 24, whose 5th and 95th percentiles are 1.8 and 22.2.
    (SOUNDING, "pitch_range", 20.4),
    (SOUNDING, "pitch_variation", sqrt(72)),
    (READ, "completeness", 0.75),
    (READ, "fidelity", 0.75),
    (READ, "wcpm", 60),
    (replace(READ, turns=(Turn(1, 0, 2), Turn(2, 3, 4), Turn(1, 5, 6)), voice=1), "voices", 2),
]


@pytest.mark.parametrize(("analysis", "name", "value"), BY_HAND, ids=[c[1] for c in BY_HAND])
def test_value(analysis, name, value):
    assert CATALOGUE[name](sample(analysis)) == pytest.approx(value)


def test_no_feature_of_these_modules_lacks_a_value_by_hand():
    modules = (length, fluency, pronunciation, prosody, signal)
    declared = {f.name for m in modules for f in vars(m).values() if isinstance(f, Feature)}
    assert declared == {name for _, name, _ in BY_HAND}


def test_the_reports_tables_come_first_and_in_order():
    assert (len(TABLE_6), len(TABLE_21)) == (29, 14)
    assert tuple(CATALOGUE)[:43] == TABLE_6 + TABLE_21


def test_a_pause_of_200_ms_ends_a_chunk():
    assert fluency.wdpchk(sample(timeline("I 0.0-0.2 | think 0.2-0.6 | so 0.8-1.0"))) == 1.5
    assert fluency.wdpchk(sample(timeline("I 0.0-0.2 | think 0.2-0.6 | so 0.79-1.0"))) == 3


def test_each_threshold_can_be_set():
    loose = Sample(HALTING, thresholds=Thresholds(pause=0.5, chunk=1.0, long_pause=2.0))
    values = measure(loose, ["numsil", "wdpchk", "longpfreq"])
    assert values == {"numsil": 2, "wdpchk": 3, "longpfreq": 1}


def test_a_broken_word_is_a_repair_and_no_pause():
    broken = replace(timeline("a 0-0.2 | b 1-1.2"), fragments=(Span(0.3, 0.9), Span(2, 3)))
    assert measure(sample(broken), ["numsil", "repairs"]) == {"numsil": 0, "repairs": 0.5}


def test_speech_without_pauses_has_pause_features_of_zero():
    values = measure(sample(speech("no pause here")), ["silmean", "longpmn", "silstddev"])
    assert set(values.values()) == {0}


def test_nothing_is_measured_in_digital_silence():
    silent = heard([], sound=Sound(power=(-120.0,) * 250, pitch=(0.0,) * 250, level=-120))
    assert set(measure(sample(silent)).values()) == {None}


def test_sound_without_words_has_power_but_no_fluency():
    noise = heard([], sound=Sound(power=(-120, -80, -20, -30, -80), pitch=(0,) * 5))
    assert measure(sample(noise), ["powmean", "wpsec"]) == {"powmean": -25, "wpsec": None}


def test_a_transcript_alone_has_counts_but_no_times():
    values = measure(sample(speech("um so it is", sound=None)), ["numwds", "numdff", "wpsec"])
    assert values == {"numwds": 3, "numdff": 1, "wpsec": None}


def test_an_unknown_feature_is_named():
    with pytest.raises(UsageError, match="does not measure: charm"):
        measure(sample(HALTING), ["wpsec", "charm"])


def test_the_manual_lists_every_feature_as_it_is_declared():
    page = (Path(__file__).parents[2] / "docs" / "features.md").read_text(encoding="utf-8")
    stale = [n for n, f in CATALOGUE.items() if f.formula.replace("|", "\\|") not in page]
    assert not stale, "Run python -m scripts.scoring.features_page"


@pytest.mark.parametrize(
    ("seconds", "untimed", "share"),
    [(120, False, 0.075), (120, True, 0.2), (18, True, 0.5), (None, False, 0.2), (5, False, 1)],
)
def test_time_is_judged_by_the_limit_or_else_by_at_most_the_usual_time(seconds, untimed, share):
    nine_seconds = sample(speech("word " * 9, 1.0), speaking_seconds=seconds, untimed=untimed)
    assert fluency.time_used(nine_seconds) == pytest.approx(share)
