from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import soundfile
from builders import heard, word
from fakes import read_rows

from oracy.batch.findings import finding_rows
from oracy.batch.inputs.responses import Response
from oracy.core.analysis import Outcome, Ratings
from oracy.core.audio import RATE, read_audio
from oracy.core.findings import Finding, FindingKind
from oracy.feedback.findings import findings
from oracy.language.transcript import analyze_transcript

READING = heard(
    [
        word("the", 0.1, 0.3, outcome=Outcome.SAID),
        word("um", 0.3, 0.6, outcome=Outcome.INSERTED),
        word("old", 0.6, 0.6, outcome=Outcome.OMITTED),
        word("sheep", 0.6, 1.0, outcome=Outcome.MISPRONOUNCED, heard="ship"),
    ],
    text="The old sheep.",
    ratings=Ratings(9.5, 9, 9, 9),
)


def brief(found):
    return [(f.type, f.word_start, f.word_end, f.said, f.suggestion) for f in found]


def test_a_reading_has_a_finding_for_each_word_that_is_misread_or_left_out():
    found = findings(READING)
    assert brief(found) == [("omitted", 2, 2, "", "old"), ("misread", 3, 4, "ship", "sheep")]
    assert (found[1].kind, found[1].start, found[1].end) == ("word", 0.6, 1.0)


def test_an_accent_makes_a_miscue_less_sure():
    # .025 * .92 / (.025 * .92 + .975 * .0042), and the same with .82 and .023
    accented = replace(READING, ratings=Ratings(7, 7, 7, 7))
    assert [findings(each)[1].confidence for each in (READING, accented)] == [0.849, 0.478]


def test_words_that_are_guesses_have_no_findings_but_a_brief_answer_has():
    assert findings(READING, "too-noisy") == findings(READING, "wrong-sentence") == ()
    assert findings(READING, "too-brief") == findings(READING)


def test_a_few_words_that_may_not_be_english_have_no_findings():
    foreign = replace(READING, sound=replace(READING.sound, english=0.1))
    assert findings(foreign, "too-brief") == ()


def test_an_offensive_guess_is_not_named():
    guess = replace(READING, words=(replace(READING.words[3], text="sheet", heard="shit"),))
    assert brief(findings(guess)) == [("misread", 0, 1, "", "sheet")]


@pytest.mark.parametrize(
    ("text", "transcript", "expected"),
    [
        ("The old sheep ran.", "the um ship ran", [("misread", 2, 3, "ship", "old sheep")]),
        ("The sheep ran off.", "the ship ran off", [("misread", 1, 2, "ship", "sheep")]),
        ("We ran off home.", "we ran home", [("omitted", 2, 2, "", "off")]),
        ("We paid $25.", "we paid", [("omitted", 2, 2, "", "$25")]),
        ("We paid $25 there.", "we we paid twenty-five dollars uh their", []),
        ("The sheep ran off to the hills.", "my mother cooks rice every single day", []),
        ("Ages 6-8 pay ten.", "ages six to eight pay 10", []),
    ],
)
def test_a_transcript_is_compared_with_its_text(text, transcript, expected):
    assert brief(findings(analyze_transcript("r", transcript, text))) == expected


@pytest.mark.parametrize(
    ("found", "expected"),
    [
        ((1, 2, "have", "has"), (4, 5, "have", "has")),
        ((3, 3, "", "a"), (6, 6, "", "a")),
        ((4, 5, "years", "year"), (6, 7, "ten-years-old", "ten-year-old")),
        ((7, 7, "", "now"), (8, 8, "", "now")),
    ],
)
def test_a_transcripts_words_are_counted_as_they_were_given(found, expected):
    cells = {"transcript": "She [door slams] - have [um] ten-years-old dog. [noise]"}
    finding = Finding(FindingKind.GRAMMAR, "any", *found, 0.9)
    [row] = finding_rows(Response("", None, cells=cells), [finding])
    assert (row["word_start"], row["word_end"], row["said"], row["suggestion"]) == expected


def test_the_command_writes_a_row_for_each_finding_and_goes_on_past_a_lost_response(cli, tmp_path):
    manifest = tmp_path / "rows.csv"
    manifest.write_text(
        "id,audio,text,transcript\n"
        "a,,The well-fed sheep ran off to the hills.,The well-fed ship ran off to the hills.\n"
        "b,absent.wav,,\n",
        "utf-8",
    )
    result = cli("feedback", manifest, "-o", tmp_path / "found.csv")
    assert result.exit_code == 1 and "absent.wav" in result.stderr
    assert [",".join(row.values()) for row in read_rows(tmp_path / "found.csv")] == [
        "a,word,misread,2,3,,,ship,sheep,1.0"
    ]
    assert cli("feedback", manifest).stdout.startswith(
        "id,kind,type,word_start,word_end,start,end,said,suggestion,confidence"
    )


def test_score_and_feedback_write_the_same_findings_for_each_voice(cli, tmp_path):
    turns = Path(__file__).parents[1] / "voices" / "audio"
    sounds = [read_audio(turns / f"{name}.opus") for name in ("question-1", "answer-1")]
    soundfile.write(talk := tmp_path / "talk.wav", np.concatenate(sounds), RATE)
    manifest = tmp_path / "rows.csv"
    manifest.write_text(
        f"id,audio,voice,text,transcript\ntalk,{talk},all,,\nr,,,We ran off home.,we ran home\n",
        "utf-8",
    )
    out = tmp_path / "out"
    cli("score", manifest, "-o", out, "-j", 1)
    cli("feedback", manifest, "-o", tmp_path / "found.csv", "--cache", out / ".oracy", "-j", 1)
    found = read_rows(out / "findings.csv")
    assert found == read_rows(tmp_path / "found.csv") and found[-1]["suggestion"] == "off"
    first, second, _ = read_rows(out / "responses.csv")
    assert (second["id"], second["voice"], second["voices"]) == ("talk-voice2", "2", "2")
    assert second["other_words"] == first["words"]
