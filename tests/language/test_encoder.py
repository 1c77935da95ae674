import hashlib

import numpy as np
import pytest
from pytest import approx

from oracy.language import stored
from oracy.language.encoder import network
from oracy.language.encoder.network import encode
from oracy.language.lexicon.tokens import split_words
from oracy.language.lexicon.word_classes import is_content
from oracy.language.syntax import edits
from oracy.language.syntax.inflection import inflect
from oracy.language.syntax.text import Text


def nonsense(writing):
    words = tuple(split_words(writing))
    return encode(words).nonsense[[is_content(word) for word in words]].mean()


def test_the_table_describes_these_weights_and_these_edits():
    table = stored.load("encoder")
    weights = stored.path_of("encoder").with_suffix(".npz").read_bytes()
    assert hashlib.sha256(weights).hexdigest().startswith(table["checksum"])
    assert table["edits"] == [list(edits.INSERTIONS), list(edits.CHANGES)]


@pytest.mark.parametrize(
    "words",
    [
        (),
        ("a",),
        ("日本語", "café", "$4.50", "\u200b"),
        ("zq" * 40,) * 160,
        ("x" * 500,),
        ("so",) * 161,
    ],
    ids=["none", "one", "foreign", "many pieces", "endless", "two runs"],
)
def test_any_words_get_one_row_each(words):
    encoded = encode(words)
    assert {len(values) for values in vars(encoded).values()} == {len(words)}
    assert encoded.changes.sum(axis=1) == approx(np.ones(len(words)), abs=1e-4)


@pytest.mark.parametrize("size", [1, 160, 161, 280, 281, 1000])
def test_the_runs_of_a_long_text_answer_for_each_word_once(size):
    runs = [(range(size)[seen], kept) for seen, kept in network._parts(size)]
    assert [i for seen, kept in runs for i in seen[kept]] == list(range(size))
    assert max(len(seen) for seen, _ in runs) <= network.LONGEST


def test_a_window_takes_its_values_from_the_whole_text():
    text = Text(split_words("We walked to the lake and had lunch there. " * 15))
    assert list(text.windows[-1].encoded.error) == list(text.encoded.error[-100:])


def test_nonsense_stands_out_from_a_beginners_words_and_from_a_scholars():
    surreal = (
        "The purple economy swims beneath logical sandwiches, and my ladder drinks the weekend."
    )
    beginner = "I like dog. My house have two dog. Sunday I go park and play ball with they."
    scholar = "Tariffs shield domestic producers, but they invite retaliation and raise prices."
    assert nonsense(surreal) > 0.6
    assert max(nonsense(beginner), nonsense(scholar)) < 0.25


def test_the_end_of_a_sentence_is_found():
    words = tuple(split_words("My aunt lives in Peru. She grows coffee there"))
    assert encode(words).sentence_end[:-1].argmax() == words.index("peru")


@pytest.mark.parametrize(
    ("word", "tag", "form"),
    [
        ("teached", "VBD", "taught"),
        ("found", "VB", "find"),
        ("wrote", "VBN", "written"),
        ("study", "VBZ", "studies"),
        ("childs", "NNS", "children"),
        ("leaves", "NN", "leaf"),
        ("advices", "NN", "advice"),
        ("advice", "NNS", None),
        ("good", "RB", "well"),
        ("zzxq", "NNS", None),
    ],
)
def test_inflect(word, tag, form):
    assert inflect(word, tag) == form


def test_the_indefinite_article_follows_the_sound_and_not_the_spelling():
    words = ["hour", "university", "apple", "dog", "8"]
    assert [edits.indefinite_article(word) for word in words] == ["an", "a", "an", "a", "an"]
