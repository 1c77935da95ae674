from dataclasses import replace

from builders import word

from oracy.core.analysis import Phone
from oracy.feedback.sounds import SOUNDS, ipa, sounds_to_practise


def said(text, *phones):
    return word(text, phones=tuple(Phone(p, 0, 0, score=s, heard=h) for p, s, h in phones))


def test_of_misread_words_only_a_near_miss_gets_advice_on_its_sounds():
    sheep = said("sheep", ("SH", 2, None), ("IY", 0.5, "IH"), ("P", 2, None))
    for other, sounds in (("ship", ["i"]), ("horse", [])):
        assert [each.ipa for each in sounds_to_practise([replace(sheep, heard=other)])] == sounds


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
