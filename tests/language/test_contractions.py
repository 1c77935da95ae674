import pytest

from oracy.language.syntax.constructions import find_constructions
from oracy.language.syntax.text import Text


@pytest.mark.parametrize(
    ("short", "full"),
    [
        ("she's finished", "she has finished"),
        ("she's finished her homework", "she has finished her homework"),
        ("he's never seen it", "he has never seen it"),
        ("it's changed a lot", "it has changed a lot"),
        ("he's been working", "he has been working"),
        ("it's been sold", "it has been sold"),
        ("it's made of wood", "it is made of wood"),
        ("he's loved by all", "he is loved by all"),
        ("it's getting cold", "it is getting cold"),
        ("i'd finish my work", "i would finish my work"),
        ("i'd have gone", "i would have gone"),
        ("she'd already left", "she had already left"),
        ("i'd walked home", "i had walked home"),
        ("i'd better go", "i had better go"),
        ("i'd like tea", "i would like tea"),
    ],
)
def test_a_contraction_is_read_as_the_words_that_it_stands_for(short, full):
    voice_and_mood = {"perfect", "passive", "progressive", "hypothetical"}
    found, expected = (find_constructions(Text(each.split())) for each in (short, full))
    assert found & voice_and_mood == expected & voice_and_mood


def test_shes_finished_is_a_perfect_and_no_passive():
    assert find_constructions(Text(["she's", "finished"])) == {"perfect"}


def test_a_possessive_is_no_verb():
    assert find_constructions(Text(["my", "father's", "broken", "car"])) == set()
