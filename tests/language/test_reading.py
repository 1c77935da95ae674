"""Texts as people write them, read without audio."""

from dataclasses import replace
from functools import cache

import pytest
from hypothesis import given
from hypothesis import strategies as st

from oracy.core.analysis import Kind, Outcome, Phone, Word
from oracy.language.lexicon.pronouncing import pronunciations
from oracy.language.lexicon.tokens import split_words
from oracy.language.reading.forms import forms, written_words
from oracy.language.reading.spoken import as_read, as_written, spellings

READINGS = {
    "$2.5 million": "two point five million dollars; two and a half million dollars",
    "£3.20": "three pounds twenty; three twenty; three pounds and twenty pence",
    "$1": "one dollar; a dollar",
    "$5.00": "five dollars",
    "$.99": "ninety nine cents",
    "€2,50": "two euros fifty",
    "5 €": "five euros",
    "£40k": "forty thousand pounds; forty grand",
    "US$7": "seven u.s. dollars; seven dollars",
    "$9/hour": "nine dollars an hour; nine dollars per hour",
    "$2-3 million": "two to three million dollars",
    "between $5-$8": "between five and eight dollars",
    "5 km": "five kilometers; five k.",
    "1kg": "one kilogram; a kilo",
    "60 km/h": "sixty kilometers an hour; sixty kilometers per hour",
    "30 sq ft": "thirty square feet",
    "8 cm³": "eight cubic centimeters",
    "3 x 4 m": "three by four meters",
    "−4 ºC": "minus four degrees; negative four degrees celsius",
    "5'9\"": "five foot nine; five feet nine inches",
    "0.05": "nought point oh five; zero point zero five",
    "2,350": "two thousand three hundred and fifty; twenty three hundred fifty",
    "2 + 2 = 4": "two plus two equals four; two and two is four",
    "½ a cup": "half a cup",
    "½ tsp": "half a teaspoon; one half teaspoon",
    "3/4": "three quarters; three fourths; three out of four",
    "1/8": "an eighth; one eighth",
    "2¾": "two and three quarters",
    "1 1/3": "one and a third",
    "24/7": "twenty four seven",
    "6-8 mins": "six to eight minutes",
    "5 kg – 7 kg": "five kilos to seven kilos",
    "1990–1995": "nineteen ninety to nineteen ninety five",
    "2-0": "two nil; two nothing; two to zero",
    "Mon-Fri": "monday to friday; monday through friday",
    "555-0100": "five five five oh one oh oh; double five five oh one double oh",
    "10:00": "ten; ten o'clock",
    "6:15": "six fifteen; quarter past six; a quarter after six",
    "23:50": "twenty three fifty; ten to twelve; eleven fifty p.m.",
    "at 7.30": "at seven thirty; at half past seven",
    "8 PM": "eight p.m.; eight in the evening",
    "3:1": "three to one",
    "5 May": "the fifth of may; may fifth; may the fifth",
    "Sept. 1, 2001": "september first two thousand one; the first of september twenty oh one",
    "the 2nd of June": "the second of june",
    "3-5 July": "the third to the fifth of july",
    "2020-03-09": "march ninth twenty twenty; the ninth of march twenty twenty",
    "3/9/20": "march ninth twenty twenty; the third of september twenty twenty",
    "the 1980s": "the nineteen eighties",
    "figs, e.g. these, etc.": "figs for example these et cetera; figs for instance these and so on",
    "St. Ann's St.": "saint ann's street",
    "Gen. Lee": "general lee",
    "see p. 4, #2": "see page four number two",
    "Henry VIII's wives": "henry the eighth's wives",
    "Elizabeth I was": "elizabeth the first was",
    "World War II": "world war two",
    "Super Bowl XLII": "super bowl forty two",
    "WWII": "world war two; the second world war",
}


def read(text, said):
    return as_read(text, [(word, pronunciations(word)[0]) for word in said.split()])


def sounds(text, word):
    (found,) = (each for each in read(text, "") if each == word)
    return {" ".join(way) for way in pronunciations(found)}


@pytest.mark.parametrize("written", READINGS)
def test_every_usual_reading_is_followed(written):
    for said in READINGS[written].split("; "):
        assert " ".join(read(written, said)) == said
        assert " ".join(read(f"so {written} then", f"so {said} then")) == f"so {said} then"


@pytest.mark.parametrize(
    ("written", "said", "expected"),
    [
        ("$25 each", "thirty five dollars each", "twenty five dollars each"),
        ("$25 each", "twenty five pounds each", "twenty five dollars each"),
        ("add 3/4 of it", "add two quarters of it", "add three quarters of it"),
        ("at 4:15 today", "at quarter past five today", "at quarter past four today"),
        ("Henry VIII died", "henry the sixth died", "henry the eighth died"),
    ],
)
def test_a_wrong_value_is_no_reading(written, said, expected):
    assert " ".join(read(written, said)) == expected


@pytest.mark.parametrize(
    "text",
    [
        "I sat in the sun, and said no. May I go? Mar the art; wed in June.",
        "“Don’t”—said Zoë, a well-known co-worker & friend. The war I fought.",
        "IT IS US WHO MIX IT IN THE T V ROOM",
        "Mİ",
        "mm, um, yes",
    ],
)
def test_plain_words_stay_as_they_are(text):
    assert read(text, "") == written_words(text) == split_words(text)


def test_each_of_many_figures_gets_its_own_reading():
    said = "in nineteen ninety we had one thousand nine hundred and ninety sheep and then " * 30
    assert read("In 1990 we had 1990 sheep, and then " * 40, said)[: 14 * 30] == said.split()


def test_the_recognisers_own_abbreviations_are_understood():
    assert pronunciations("km")[0] == pronunciations("kilometers")[0]
    assert pronunciations("the")[0] + pronunciations("eighth")[0] in pronunciations("viii")
    (_, _, numeral) = read("World War I", "world war i")
    assert ("W", "AH1", "N") in pronunciations(numeral)


@pytest.mark.parametrize(
    ("text", "word", "expected"),
    [
        ("in the US today", "us", {"Y UW1 EH1 S"}),
        ("an IT expert", "it", {"AY1 T IY1"}),
        ("give it to US", "us", {"AH1 S", "Y UW1 EH1 S"}),
        ("GIVE IT TO US", "us", {"AH1 S"}),
        ("she has never read it", "read", {"R EH1 D"}),
        ("did she read it", "read", {"R IY1 D"}),
        ("she read it", "read", {"R EH1 D"}),
        ("I read it two days ago", "read", {"R EH1 D"}),
        ("I read books", "read", {"R EH1 D", "R IY1 D"}),
        ("I read what he wrote yesterday", "read", {"R EH1 D", "R IY1 D"}),
        ("I have to read it", "read", {"R IY1 D"}),
        ("we live here", "live", {"L IH1 V"}),
        ("a live show", "live", {"L AY1 V"}),
        ("listen to live music", "live", {"L AY1 V", "L IH1 V"}),
        ("a cold wind", "wind", {"W IH1 N D"}),
        ("we must record it", "record", {"R IH0 K AO1 R D"}),
        ("break the record", "record", {"R EH1 K ER0 D"}),
    ],
)
def test_a_words_place_settles_its_sound_only_where_that_is_clear(text, word, expected):
    assert sounds(text, word) == expected


@pytest.mark.parametrize(
    ("text", "word", "right"),
    [
        ("the poor live here", "live", "L IH1 V"),
        ("many live in towns", "live", "L IH1 V"),
        ("we bring you live sport", "live", "L AY1 V"),
        ("we have live music", "live", "L AY1 V"),
        ("how can wind help", "wind", "W IH1 N D"),
        ("it came to a close", "close", "K L OW1 Z"),
        ("please stay close", "close", "K L OW1 S"),
        ("are we close", "close", "K L OW1 S"),
        ("were they present", "present", "P R EH1 Z AH0 N T"),
        ("all he does is read", "read", "R IY1 D"),
        ("I suggest he read it", "read", "R IY1 D"),
        ("it is a good read", "read", "R IY1 D"),
        ("it is a lead pipe", "lead", "L EH1 D"),
    ],
)
def test_the_right_sound_is_not_ruled_out(text, word, right):
    assert right in sounds(text, word)


def test_a_cache_does_not_confuse_the_two_sounds():
    cached = cache(pronunciations)
    assert cached(read("she has read", "")[-1]) != cached(read("she will read", "")[-1])


def timed(words):
    return [
        Word(word, start=n, end=n + 1, score=9.0, outcome=Outcome.SAID)
        for n, word in enumerate(words)
    ]


def summary(words):
    return [(word.text, word.start, word.end, word.outcome) for word in as_written(words)]


def test_words_come_back_as_they_were_written():
    words = timed(read("Pay $2.5 million", "pay two point five million dollars"))
    said = Outcome.SAID
    assert summary(words) == [("pay", 0, 1, said), ("$2.5", 1, 4, said), ("million", 4, 6, said)]
    assert {type(word.text) for word in as_written(words)} == {str}


@pytest.mark.parametrize("fault", [Outcome.OMITTED, Outcome.MISPRONOUNCED])
def test_a_number_with_a_faulty_part_is_mispronounced(fault):
    first, second = timed(read("25", "twenty five"))
    assert [w.outcome for w in as_written([first, replace(second, outcome=fault)])] == [
        Outcome.MISPRONOUNCED
    ]


@pytest.mark.parametrize(
    ("text", "whole", "omitted", "outcome", "heard"),
    [
        ("22", "twenty two", "twenty", "mispronounced", "two"),
        ("105", "one hundred and five", "five", "mispronounced", "one hundred and"),
        ("105", "one hundred and five", "and", "said", None),
    ],
)
def test_a_number_that_lacks_a_part_is_misread_unless_that_is_a_reading(
    text, whole, omitted, outcome, heard
):
    (number,) = as_written(
        Word(part, outcome=Outcome.OMITTED if part == omitted else Outcome.SAID)
        for part in read(text, whole)
    )
    assert (number.text, number.outcome, number.heard) == (text, outcome, heard)


def test_a_word_that_was_heard_across_two_parts_is_named_once():
    parts = [replace(part, heard="thirty") for part in timed(read("25", "twenty five"))]
    assert [word.heard for word in as_written(parts)] == ["thirty"]


def test_a_number_that_was_not_read_is_one_omission():
    words = [Word(word, outcome=Outcome.OMITTED) for word in read("1,234", "")]
    assert summary(words) == [("1,234", 0, 0, Outcome.OMITTED)]


def test_a_hesitation_within_a_number_is_kept():
    first, second = timed(read("25", "twenty five"))
    late = replace(second, start=2, end=3)
    filler = Word("um", Kind.FILLER, 1, 2, outcome=Outcome.INSERTED)
    assert [word.text for word in as_written([first, filler, late])] == ["twenty", "um", "five"]
    assert [word.text for word in as_written([first, late])] == ["twenty", "five"]


@pytest.mark.parametrize(("heard", "outcome"), [("AY", "mispronounced"), ("IY", "said")])
def test_a_heteronym_with_its_other_vowel_is_mispronounced(heard, outcome):
    word = timed(read("we live", "we live"))[1]
    phones = (Phone("L", 0, 1), Phone("IH", 1, 2, stress=1, heard=heard), Phone("V", 2, 3))
    assert as_written([replace(word, phones=phones)])[0].outcome == outcome


PIECES = "0 1 12 30 1999 ٣ ½ ² . , : / - – $ £ % ° ' + # x m km pm st May I VIII US No read é"


@given(st.text(max_size=30) | st.lists(st.sampled_from([*PIECES.split(), " "])).map("".join))
def test_any_writing_has_a_few_readings_and_comes_back_whole(writing):
    for form in forms(writing):
        assert 0 < len(form.readings) <= 300
        assert all(len(each) == len(form.written) and all(each) for each in form.readings)
        assert all(word.split() == [word] for word in form.written)
    words = read(writing, "one to ten")
    assert all(all(pronunciations(word)) for word in words)
    assert spellings(words) == written_words(writing)
    assert words or not split_words(writing)
