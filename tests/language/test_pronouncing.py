import pytest
from hypothesis import given
from hypothesis import strategies as st

from oracy.language.lexicon.numbers import readings
from oracy.language.lexicon.pronouncing import PHONES, pronunciations
from oracy.language.lexicon.tokens import as_filler, split_words


@pytest.mark.parametrize(
    ("written", "said"),
    [
        ("1990", "nineteen ninety"),
        ("2005", "two thousand and five"),
        ("3,000", "three thousand"),
        ("100", "a hundred"),
        ("3.14", "three point one four"),
        ("$4.50", "four dollars and fifty cents"),
        ("21st", "twenty first"),
        ("50%", "fifty percent"),
        ("10:05", "ten oh five"),
        ("1990s", "nineteen nineties"),
        ("007", "oh oh seven"),
    ],
)
def test_numbers_are_read_as_people_say_them(written, said):
    assert said.split() in readings(written)


@pytest.mark.parametrize(
    ("word", "phones"),
    [
        ("think", "TH IH1 NG K"),
        ("café", "K AE0 F EY1"),
        ("p.m.", "P IY1 EH1 M"),
        ("tokyo's", "T OW1 K IY0 OW0 Z"),
        ("zorblax", "Z AO1 R B L AE1 K S"),
    ],
)
def test_listed_and_unknown_words_get_phones(word, phones):
    assert tuple(phones.split()) in pronunciations(word)


def test_writing_is_split_whatever_its_punctuation():
    words = split_words("“Don’t”—said Zoë, at 10:30 p.m. (twenty-one & up)")
    assert words == ["don't", "said", "zoë", "at", "10:30", "p.m.", "twenty", "one", "and", "up"]


def test_fillers_have_two_spellings():
    spellings = ["er", "uhh", "erm", "hmm", "am", "err"]
    assert [as_filler(word) for word in spellings] == ["uh", "uh", "um", "um", None, None]


@given(st.text(max_size=30) | st.text("0123456789.,:$%'sth ", max_size=30))
def test_any_writing_can_be_pronounced(writing):
    for word in split_words(writing):
        ways = pronunciations(word)
        assert all(ways)
        assert {phone.rstrip("012") for way in ways for phone in way} <= set(PHONES)
