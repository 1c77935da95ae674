from dataclasses import replace

from builders import heard, word

from oracy.core.analysis import Outcome, Phone
from oracy.feedback.sounds import SOUNDS, ipa, sound_findings, sounds_to_practise
from oracy.feedback.stress import stress_findings
from oracy.language.lexicon.pronouncing import pronunciations


def said(text, start=0.0, changes=None, **fields):
    """A word with phones of 0.1 s, and `changes` to some by their places."""
    phones = [
        Phone(name.rstrip("012"), start + at / 10, start + (at + 1) / 10, score=1.0)
        for at, name in enumerate(pronunciations(text)[0])
    ]
    for at, name in enumerate(pronunciations(text)[0]):
        stress = int(name[-1]) if name[-1].isdigit() else None
        phones[at] = replace(phones[at], stress=stress, **(changes or {}).get(at, {}))
    return word(text, start, phones[-1].end, phones=tuple(phones), **fields)


def made(phone, confidence=0.9):
    return {"made": phone, "wrong": confidence}


def test_a_sound_finding_names_both_sounds_at_the_phone():
    words = [said("i"), said("think", 1, {0: made("S")}), said("cats", 2, {3: made("", 0.8)})]
    found = [
        (each.type, each.word_start, each.word_end, each.said, each.suggestion, each.start)
        for each in sound_findings(heard(words))
    ]
    assert found == [("substitution", 1, 2, "s", "θ", 1.0), ("deletion", 2, 3, "", "s", 2.3)]


def test_a_wrong_sound_that_we_cannot_name_is_unclear():
    think = said("think", 0, {0: made(None)})
    assert [(each.type, each.said) for each in sound_findings(heard([think]))] == [("unclear", "")]
    assert [(each.ipa, each.heard) for each in sounds_to_practise([think])] == [("θ", None)]


def test_a_low_score_or_a_likelier_phone_alone_is_nothing_to_practise():
    assert sounds_to_practise([said("think", 0, {0: {"heard": "S"}})]) == []


def test_the_commonest_wrong_sound_comes_first_with_its_words():
    words = [said("very", 0, {0: made("W", 0.99)})]
    words += [said(text, 1, {0: made("S")}) for text in ("think", "three", "think")]
    first, second = sounds_to_practise(words)
    assert (first.ipa, first.heard, second.ipa) == ("θ", "s", "v")
    assert [each.text for each in first.examples] == ["think", "three"]


def test_a_word_that_was_never_attempted_has_no_wrong_sounds():
    sheep = said("sheep", 0, {0: made("HH")}, heard="horse", outcome=Outcome.MISPRONOUNCED)
    assert sound_findings(heard([sheep])) == []


def test_a_stress_finding_shows_both_ways():
    words = [said("hotel", 0, {1: {"misstressed": 0.9}}), said("develop", 1)]
    words.append(said("business", 2, {4: {"misstressed": 0.8}}))
    hotel, business = stress_findings(heard(words))
    assert (hotel.said, hotel.suggestion, hotel.confidence) == ("HO-tel", "ho-TEL", 0.9)
    assert (business.word_start, business.said, business.suggestion) == (
        2,
        "/bɪz.ˈnɪs/",
        "/ˈbɪz.nɪs/",
    )


def test_a_near_miss_keeps_its_wrong_sound():
    sheep = said("sheep", 0, {1: made("IH")}, heard="ship", outcome=Outcome.MISPRONOUNCED)
    assert [(each.ipa, each.heard) for each in sounds_to_practise([sheep])] == [("i", "ɪ")]


def test_every_phone_has_its_own_symbol_and_an_unstressed_ah_is_schwa():
    assert len({symbol for symbol, _ in SOUNDS.values()}) == 39
    assert [ipa(Phone("AH", 0, 0, stress)) for stress in (0, 1)] == ["ə", "ʌ"]
