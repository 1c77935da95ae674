import pytest

from oracy.language.lexicon.dialects import accepted_stresses, is_native_variant
from oracy.language.lexicon.near_misses import near_miss
from oracy.language.lexicon.pronouncing import pronunciations
from oracy.language.lexicon.syllables import spelt_syllables, syllables


def plain(word):
    return [phone.rstrip("012") for phone in pronunciations(word)[0]]


def is_variant(words, phone, made):
    word, *rest = words.split()
    after = pronunciations(rest[0])[0][0] if rest else ""
    place = len(plain(word)) - 1 - plain(word)[::-1].index(phone)
    return is_native_variant(word, pronunciations(word)[0], place, made, after)


@pytest.mark.parametrize(
    ("words", "phone", "made"),
    [
        ("bath", "AE", "AA"),
        ("hot", "AA", "AO"),
        ("car", "R", ""),
        ("party", "R", ""),
        ("bird", "ER", "AH"),
        ("teacher", "ER", "AH"),
        ("water", "T", "D"),
        ("twenty", "T", ""),
        ("dogs", "Z", "S"),
        ("him", "HH", ""),
        ("and then", "D", ""),
        ("that", "AE", "AH"),
        ("last night", "T", ""),
        ("ten people", "N", "M"),
        ("news", "UW", "IY"),
        ("vitamins", "AY", "IH"),
        ("get it", "T", ""),
        ("good morning", "D", ""),
    ],
)
def test_dialects_and_connected_speech_are_no_errors(words, phone, made):
    assert is_variant(words, phone, made)


@pytest.mark.parametrize(
    ("words", "phone", "made"),
    [
        ("think", "TH", "S"),
        ("right", "R", "L"),
        ("very", "V", "W"),
        ("sheep", "IY", "IH"),
        ("bad", "AE", "EH"),
        ("zoo", "Z", "S"),
        ("cats", "S", ""),
        ("house", "HH", ""),
        ("walked in", "T", ""),
        ("bed", "D", "T"),
        ("this", "DH", "Z"),
        ("work", "ER", "AO"),
    ],
)
def test_a_learners_slip_is_one(words, phone, made):
    assert not is_variant(words, phone, made)


@pytest.mark.parametrize(
    ("word", "accepted"),
    [
        ("hotel", {1}),
        ("photography", {1}),
        ("record", {0, 1}),
        ("afternoon", {0, 2}),
        ("telephone", {0}),
        ("garages", {0, 1, 2}),
        ("into", {0, 1}),
        ("fifteenth", {0, 1}),
    ],
)
def test_the_syllables_that_a_native_may_stress(word, accepted):
    assert accepted_stresses(word, pronunciations(word)[0]) == accepted


@pytest.mark.parametrize(
    ("word", "parts"),
    [
        ("extra", "EH K.S T R AH"),
        ("singing", "S IH NG.IH NG"),
        ("react", "R IY.AE K T"),
        ("a", "AH"),
    ],
)
def test_consonants_go_to_the_next_vowel_where_they_could_begin_a_word(word, parts):
    phones = plain(word)
    assert ".".join(" ".join(phones[at] for at in span) for span in syllables(phones)) == parts


@pytest.mark.parametrize(
    "spelt",
    [
        "de-ve-lop",
        "ta-ble",
        "com-plete-ly",
        "play-er",
        "chick-en",
        "ma-chines",
        "cre-ate",
        "sci-ence",
        "ex-pe-ri-ence",
        "wan-ted",
    ],
)
def test_a_word_is_spelt_in_its_syllables(spelt):
    assert spelt_syllables(spelt.replace("-", ""), spelt.count("-") + 1) == spelt.split("-")


@pytest.mark.parametrize(("word", "count"), [("business", 2), ("vegetable", 3), ("someone", 2)])
def test_a_spelling_that_hides_its_syllables_is_not_split(word, count):
    assert spelt_syllables(word, count) is None


def test_a_near_miss_has_one_phone_wrong():
    assert near_miss(plain("sheep"), "ship") == ["SH", "IH", "P"]
    assert near_miss(plain("sheep"), "horse") is None
