import json
import shutil
from dataclasses import replace

import fakes
import pytest
from builders import heard, timeline, word
from hypothesis import given
from hypothesis import strategies as st
from praatio import textgrid as praat

import oracy
from oracy.core.analysis import Disfluency, Outcome, Phone, Ratings, Sound, Span
from oracy.core.audio import RATE, read_audio
from oracy.core.errors import UnreadableError
from oracy.formats import analysis_json
from oracy.formats.provenance import describes
from oracy.formats.transcripts import ctm, textgrid
from oracy.formats.transcripts.saved import read_saved
from oracy.speech.signal.loudness import frame_power


@pytest.fixture
def fake():
    return oracy.Engine(listener=fakes.Listener())


@pytest.fixture
def saved(fake, tmp_path):
    """`saved(analysis_json)` writes what was heard in a recording of "I sink so"."""

    def save(module, text=None):
        audio = fakes.record(tmp_path / "study" / "audio" / "a.wav", "I sink so")
        path = tmp_path / "study" / "out" / ("a.json" if module is analysis_json else "a.TextGrid")
        path.parent.mkdir(exist_ok=True)
        path.write_text(module.dumps(fake.analyze(audio, text), path.parent), encoding="utf-8")
        return path

    return save


def edit(path, old, new, encoding="utf-8"):
    content = path.read_text(encoding="utf-8")
    assert old in content
    path.write_text(content.replace(old, new, 1), encoding=encoding)


def said(analysis):
    return " ".join(each.text for each in analysis.words)


@given(st.text(), st.floats(0, 1800), st.floats(allow_nan=False, allow_infinity=False))
def test_a_round_trip_changes_nothing(text, time, number):
    phone = Phone("TH", time, time + 0.1, 1, number, number, number, "S")
    marks = {"outcome": Outcome.MISPRONOUNCED, "disfluency": Disfluency.REPAIR, "flagged": True}
    analysis = replace(
        timeline("a 0-1"),
        id=text,
        words=(word(text, time, time + 0.1, score=number, phones=(phone,), **marks), word("um")),
        fragments=(Span(time, time + 1),),
        ratings=Ratings(number, 1, 2, 3),
        text=text,
    )
    assert analysis_json.loads(analysis_json.dumps(analysis)) == analysis


def test_the_json_has_the_promised_names_and_the_pauses():
    record = json.loads(analysis_json.dumps(timeline("um 0.5-0.9 | think 1.4-1.7 | so 1.8-2.0")))
    assert (record["id"], record["duration"]) == ("response", 2.5)
    first = {"text": "um", "kind": "filler", "start": 0.5, "end": 0.9, "confidence": 1.0}
    assert record["words"][0].items() >= first.items()
    assert record["pauses"] == [{"start": 0.9, "end": 1.4}]


@pytest.mark.parametrize(("text", "outcome"), [("I think so", Outcome.SAID), ("", None)])
def test_a_text_that_is_changed_in_the_json_is_aligned_again(fake, saved, text, outcome):
    path = saved(analysis_json, text="We sing")
    edit(path, '"We sing"', f'"{text}"')
    fakes.record(path.parents[1] / "audio" / "a.wav", "I think so")
    analysis = fake.analyze(path)
    assert (said(analysis), analysis.text) == ("i think so", text or None)
    assert analysis.words[0].outcome == outcome


def test_an_untouched_json_is_not_heard_again(saved):
    path = saved(analysis_json)
    shutil.rmtree(path.parents[1] / "audio")
    assert said(oracy.Engine(listener=object()).analyze(path)) == "i sink so"


@pytest.mark.parametrize(
    ("module", "old", "new", "encoding"),
    [
        (analysis_json, '"sink"', '"really think"', "utf-8"),
        (analysis_json, '"sink"', '"really think"', "utf-8-sig"),
        (analysis_json, '"i sink so"', '"I really think so."', "utf-16"),
        (textgrid, '"sink"', '"really think"', "utf-8"),
        (textgrid, '"sink"', '"really think"', "utf-16"),
    ],
)
def test_corrected_words_are_aligned_again(fake, saved, module, old, new, encoding):
    path = saved(module, text='Say "item [1]", café')
    edit(path, old, new, encoding)
    analysis = fake.analyze(path)
    assert said(analysis) == "i really think so"
    assert (analysis.words[3].start, analysis.text) == (1.4, 'Say "item [1]", café')


@pytest.mark.parametrize("module", [analysis_json, textgrid])
def test_a_study_can_be_moved_as_a_whole(fake, saved, tmp_path, module):
    path = saved(module)
    edit(path, '"sink"', '"think"')
    moved = (tmp_path / "study").rename(tmp_path / "moved")
    assert fake.analyze(moved / "out" / path.name).audio == str(moved / "audio" / "a.wav")


def test_a_correction_without_its_recording_is_never_scored_on_old_measurements(fake, saved):
    path = saved(analysis_json)
    edit(path, '"sink"', '"think"')
    shutil.rmtree(path.parents[1] / "audio")
    with pytest.raises(UnreadableError, match=r"a\.json: .* recording is not at .*a\.wav"):
        fake.analyze(path)


def test_a_correction_is_not_aligned_to_some_other_recording(fake, saved):
    path = saved(analysis_json)
    edit(path, '"sink"', '"think"')
    edit(path, '"duration": 60.0', '"duration": 12.0')
    with pytest.raises(UnreadableError, match="not the recording that it was made from"):
        fake.analyze(path)


def test_a_recording_is_known_by_its_sound_at_any_level(samples):
    one, other = (read_audio(samples / f"fluent/fluent-{n}.opus")[: 10 * RATE] for n in (1, 2))
    analysis = heard([], duration=10, sound=Sound(tuple(frame_power(one).tolist()), ()))
    assert describes(analysis, 10, frame_power(one / 10).tolist())
    assert not describes(analysis, 10, frame_power(other).tolist())


def test_a_new_text_keeps_words_that_were_corrected(fake, tmp_path):
    corrected = fake.analyze(fakes.record(tmp_path / "a.wav", "I sink"), transcript="I think")
    again = fake.analyze(corrected, text="I think so")
    assert (said(again), again.text) == ("i think", "I think so")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"version": 1', '"version": 2', "version 2.*upgrade oracy"),
        ('"oracy-analysis"', '"notes"', "not an analysis"),
        ('"sink",', '"sink"', "line 8: the JSON is broken"),
        ('"start": 0.8', '"start": "soon"', r"words\[1\]\.start"),
        ('"start": 0.8', '"start": NaN', r"words\[1\]\.start.*finite"),
        ('"start": 0.8', '"start": 0.6', 'times of "sink"'),
    ],
)
def test_a_faulty_json_says_where(fake, saved, old, new, message):
    path = saved(analysis_json)
    edit(path, old, new)
    with pytest.raises(UnreadableError, match=message):
        fake.analyze(path)


@given(st.data())
def test_a_damaged_json_is_read_or_refused_and_never_a_crash(data):
    content = analysis_json.dumps(timeline("so 0-0.1", duration=0.1)).encode()
    at = data.draw(st.integers(0, len(content) - 1))
    damaged = content[:at] + data.draw(st.binary(max_size=3)) + content[at + 1 :]
    try:
        assert analysis_json.loads(damaged, "a.json").duration is not None
    except UnreadableError as error:
        assert str(error).startswith("a.json")


def test_the_textgrid_has_words_phones_and_pauses(fake, tmp_path):
    path = tmp_path / "a.TextGrid"
    analysis = fake.analyze(fakes.record(tmp_path / "a.wav", "a b c d e f"))
    omitted = word("g", 2.7, 2.7, outcome=Outcome.OMITTED)
    path.write_text(textgrid.dumps(replace(analysis, words=(*analysis.words, omitted))))
    grid = praat.openTextgrid(str(path), includeEmptyIntervals=False)
    assert tuple(grid.getTier("words").entries[-1]) == (2.4, 2.7, "f")
    assert tuple(grid.getTier("phones").entries[0]) == (0.5, 0.8, "AH")
    assert [tuple(each) for each in grid.getTier("pauses").entries] == [(2.0, 2.4, "pause")]


def test_the_textgrid_has_syllables_with_their_stress(tmp_path):
    phones = (
        *(Phone("HH", 0, 0.1), Phone("OW", 0.1, 0.3, 0, misstressed=0.9)),
        *(Phone("T", 0.3, 0.4), Phone("EH", 0.4, 0.5, 1), Phone("L", 0.5, 0.6)),
    )
    path = tmp_path / "a.TextGrid"
    path.write_text(textgrid.dumps(heard([word("hotel", 0, 0.6, phones=phones)])))
    tier = praat.openTextgrid(str(path), includeEmptyIntervals=False).getTier("syllables")
    assert list(map(tuple, tier.entries)) == [(0, 0.3, "HH OW0!"), (0.3, 0.6, "T EH1 L")]
    assert read_saved(path).transcript == "hotel"


def test_another_tools_textgrid_finds_the_recording_of_its_name(fake, tmp_path):
    fakes.record(tmp_path / "a.WAV", "noise")
    grid = praat.Textgrid()
    grid.addTier(praat.IntervalTier("Ana - words", [(0, 1, "sil"), (1, 2, "Hello there")], 0, 60))
    grid.addTier(praat.IntervalTier("Ana - phones", [(1, 2, "HH")], 0, 60))
    grid.save(str(tmp_path / "a.TextGrid"), "short_textgrid", True)
    assert said(fake.analyze(tmp_path / "a.TextGrid")) == "hello there"


@pytest.mark.parametrize(("encoding", "newline"), [("utf-8", "\n"), ("utf-16", "\r\n")])
def test_a_textgrid_is_its_values_whatever_stands_between_them(tmp_path, encoding, newline):
    content = """"ooTextFile" ! 2 "tiers"
        "TextGrid"
        0 2.5e0 <exists> 3 tiers
        "TextTier" "notes" 0 2.5 1 point
        0.7 "cough"
        "IntervalTier" "empty" 0 2.5 0
        "IntervalTier" "words"! the 3rd
        0 2.5
        2 intervals
        0 1 "Stop! He said" ! 1 2 "no word"
        intervals [2]: xmin=1 xmax = 2.5 text = "café ""ok\"\"\"
    """
    (tmp_path / "a.TextGrid").write_text(content, encoding, newline=newline)
    found = textgrid.read_textgrid(tmp_path / "a.TextGrid")
    assert (found.transcript, found.analysis.duration) == ('Stop! He said café "ok"', 2.5)


def test_a_stray_quotation_mark_in_a_textgrid_drops_no_word(saved):
    path = saved(textgrid)
    edit(path, '"sink"', '"say "think" now"')
    with pytest.raises(UnreadableError, match="not a whole TextGrid"):
        textgrid.read_textgrid(path)


def test_a_cut_off_textgrid_is_not_taken_for_fewer_words(fake, saved):
    path = saved(textgrid)
    shutil.copy(path.parents[1] / "audio" / "a.wav", path.parent)
    content = path.read_text()
    path.write_text(content[: content.index("intervals [4]")])
    with pytest.raises(UnreadableError, match="not a whole TextGrid"):
        fake.analyze(path)


def test_ctm_has_durations_and_one_field_for_the_id():
    analysis = timeline("this 0.0-0.38 | is 0.38-0.85", id="Ana Li")
    assert ctm.nist(analysis).splitlines() == [
        "Ana%20Li 1 0.000 0.380 this 1.000",
        "Ana%20Li 1 0.380 0.470 is 1.000",
    ]


def test_the_form_of_appendix_b():
    assert ctm.speechrater(timeline("a 0.02-0.04", duration=0.04), 1.5, None).splitlines() == [
        "HEADER response",
        "UTT-Power -20.0 -20.0",
        "UTT-SmoothPitch 120.0 120.0",
        "CTM response_0 1 0.020 0.020 a 1.000",
        "TRAILER AM: 1.5000 LM: NA",
    ]


@pytest.mark.parametrize(
    ("module", "old", "new", "transcript"),
    [
        (textgrid, "", "", "the ship sleeps"),
        (textgrid, '"ship"', '"sheep"', "the sheep sleeps"),
        (analysis_json, "", "", None),
        (analysis_json, '"text": "sleeps"', '"text": "slept"', "the ship slept"),
        (analysis_json, '"text": "sheep"', '"text": "sheet"', "the sheet sleeps"),
        (analysis_json, '"heard": "ship"', '"heard": "shop"', "the shop sleeps"),
        (analysis_json, ', "heard": "ship"', "", "the sheep sleeps"),
    ],
)
def test_a_saved_misreading_stands_until_it_is_corrected(tmp_path, module, old, new, transcript):
    sheep = word("sheep", 1, 2, outcome=Outcome.MISPRONOUNCED, heard="ship")
    analysis = heard([word("the", 0, 1), sheep, word("sleeps", 2, 3)], text="The sheep sleeps.")
    path = tmp_path / ("a.json" if module is analysis_json else "a.TextGrid")
    path.write_text(module.dumps(analysis), encoding="utf-8")
    edit(path, old, new)
    back = read_saved(path)
    assert (back.transcript, back.corrected) == (transcript, bool(old))
