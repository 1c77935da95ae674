from dataclasses import replace

from builders import heard, speech, timeline, word

from oracy.core.analysis import Outcome, Phone
from oracy.core.results import ResponseScore, Status
from oracy.core.task import Task
from oracy.feedback.sounds import SOUNDS, ipa, sounds_to_practise
from oracy.feedback.tips import things_to_work_on

GOOD = {"development": 1, "phonation_ratio": 0.9, "wpsecutt": 2.6, "relevance": 0.99, "dpsec": 0}
GOOD |= {"prosody": 9, "language_use": 8, "mattr": 0.85, "pronunciation": 9}


def tips(analysis, task=None, **features):
    result = ResponseScore(
        "r", Status.SCORED, features=GOOD | features, analysis=analysis, task=task or Task()
    )
    return things_to_work_on([result, None])


def said(text, *phones):
    return word(text, phones=tuple(Phone(p, 0, 0, score=s, heard=h) for p, s, h in phones))


def test_the_greatest_needs_come_first_with_the_speakers_own_evidence():
    analysis = timeline("I 0-0.2 | like 0.2-0.5 | um 2.9-3.2 | parks 4.4-5")
    found = tips(analysis, phonation_ratio=0.3, development=0.4, dpsec=0.2, prosody=8)
    titles = [tip.title for tip in found]
    assert titles == ["Keep going", "Say more about each idea", "Use fewer fillers"]
    assert "The longest was 2.4 seconds, after “I like”" in found[0].advice
    assert "had 3 words" in found[1].advice


def test_a_strong_answer_gets_two_things_and_no_false_charge():
    titles = {tip.title for tip in tips(speech("a fine answer"))}
    assert len(titles) == 2
    assert not titles & {"Answer the question", "Use fewer fillers", "Build up your pace"}


def test_a_scripted_task_names_omitted_words_and_not_ideas():
    analysis = heard([word("we", 0, 1), word("call", 1, 1, outcome=Outcome.OMITTED)])
    found = tips(analysis, Task(text="We call"), completeness=0.5, development=0)
    assert "did not hear “call”" in found[0].advice
    assert "Say more about each idea" not in [tip.title for tip in found]


def test_misread_words_are_named_and_only_a_near_miss_gets_advice_on_its_sounds():
    sheep = replace(said("sheep", ("SH", 2, None), ("IY", 0.5, "IH"), ("P", 2, None)), flagged=True)
    for other, sounds in (("ship", ["i"]), ("horse", [])):
        misread = replace(sheep, end=1, outcome=Outcome.MISPRONOUNCED, heard=other)
        assert [sound.ipa for sound in sounds_to_practise([misread])] == sounds
        found = tips(heard([misread]), Task(text="sheep"), fidelity=0, pronunciation=5)
        assert f"We heard “{other}” for “sheep”" in found[0].advice
        assert ("Practise a few words" in [tip.title for tip in found]) == bool(sounds)


def test_a_sound_that_is_always_wrong_outranks_a_common_one_that_slips():
    words = [said("think", ("TH", 0.5, "S")), said("three", ("TH", 0.2, "S"))]
    words += [said("top", ("T", 1.0, None))] * 4 + [said("two", ("T", 2.0, None))] * 30
    words += [said("very", ("V", 1.0, "W")), said("sun", ("S", 1.4, None), ("N", 1.9, None))]
    first, second, third = sounds_to_practise(words)
    assert (first.ipa, first.heard, [w.text for w in first.examples]) == (
        "θ",
        "s",
        ["three", "think"],
    )
    assert (second.ipa, [w.text for w in second.examples]) == ("t", ["top"])
    assert (third.ipa, third.heard) == ("v", None)


def test_a_word_that_no_dictionary_has_is_no_example():
    assert sounds_to_practise([said("canarywret", ("T", 0.5, None))]) == []


def test_good_speech_has_no_sound_to_practise():
    assert sounds_to_practise([said("sun", ("S", 1.9, None), ("N", None, None))]) == []


def test_every_phone_has_its_own_symbol_and_an_unstressed_ah_is_schwa():
    assert len({symbol for symbol, _ in SOUNDS.values()}) == 39
    assert [ipa(Phone("AH", 0, 0, stress)) for stress in (0, 1)] == ["ə", "ʌ"]
