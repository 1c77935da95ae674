from itertools import pairwise

import pytest

from oracy.language.syntax.clauses import find_clauses
from oracy.language.syntax.constructions import find_constructions
from oracy.language.syntax.text import Text


@pytest.mark.parametrize(
    "expected",
    [
        "i like the park | because it is quiet",
        "the man is reading a book | and the children are playing",
        "she doesn't want to go | but he can stay",
        "i have a friend | who lives in the city",
        "i think | it's a good idea",
    ],
)
def test_a_clause_starts_at_its_conjunction_or_subject(expected):
    text = Text(expected.replace("| ", "").split())
    starts = [clause.start for clause in find_clauses(text)]
    parts = (" ".join(text.words[a:b]) for a, b in pairwise([*starts, len(text)]))
    assert " | ".join(parts) == expected


@pytest.mark.parametrize(
    ("name", "sentence"),
    [
        ("past", "we walked home"),
        ("progressive", "she is reading a book"),
        ("perfect", "i have never seen it"),
        ("passive", "the bridge was built last year"),
        ("future", "i'm gonna call you"),
        ("modal", "you can't go"),
        ("hypothetical", "it would be nice"),
        ("conditional", "call me if you can"),
        ("relative", "i met a man who sells fish"),
        ("adverbial", "i left because it was late"),
        ("complement", "i think it is fine"),
        ("embedded question", "i know what you mean"),
        ("infinitive", "i want to go"),
        ("gerund", "she is good at making friends"),
        ("participle", "i see a man standing by the door"),
        ("comparison", "this one is bigger"),
        ("existential", "there is a cat"),
        ("phrasal verb", "he picked up the phone"),
    ],
)
def test_each_construction_is_found(name, sentence):
    assert name in find_constructions(Text(sentence.split()))


def test_a_plain_sentence_has_none():
    assert find_constructions(Text(["i", "like", "my", "dog"])) == set()


def test_windows_of_100_words_cover_a_long_text_evenly():
    windows = Text(f"{i}" for i in range(250)).windows
    assert [(each.words[0], len(each), len(each.tags)) for each in windows] == [
        ("0", 100, 100),
        ("75", 100, 100),
        ("150", 100, 100),
    ]
