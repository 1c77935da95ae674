import math
from statistics import fmean

import pytest
from answers import TASKS, task_about
from builders import sample, speech, timeline
from pytest import approx

from oracy.language import stored
from oracy.language.encoder.network import encode
from oracy.language.lexicon import trigram
from oracy.language.lexicon.tokens import split_words
from oracy.measures import grammar
from scripts.language.encoder import corpora

NATS = math.log(1.0001)


def said(writing):
    return sample(speech(writing))


@pytest.fixture
def weights(monkeypatch):
    """Replace every fitted model with an intercept and a few weights."""

    def use(**models):
        monkeypatch.setattr(
            stored.CueWeights, "load", lambda name: stored.CueWeights(*models[name])
        )

    return use


def test_lmscore_is_the_mean_cost_of_a_word():
    # `the` costs 31995 in the model's units, and a word that it does not know 17 nats.
    assert grammar.lmscore(said("the um zzxq")) == approx((31995 * NATS + 17) / 2)


def test_lmscore_is_lower_for_better_english():
    good = grammar.lmscore(said("yesterday I went to the park with my friends"))
    assert 0 < good < grammar.lmscore(said("yesterday I go park with my friend together"))


def test_a_number_in_digits_is_no_unknown_word():
    assert grammar.lmscore(said("I am 25 years old")) == grammar.lmscore(
        said("I am twenty years old")
    )


def test_word_order_is_what_context_adds():
    # `the` costs 31995 alone and 7041 after `one of`, and the first word has no context.
    of = trigram.log_probability("of", ["one"]) - trigram.log_frequency("of")
    assert grammar.word_order(said("one of the")) == approx((0 + of + (31995 - 7041) * NATS) / 3)
    assert grammar.word_order(said("the of one")) < 0


def test_clause_length_and_subordination():
    answer = said("I like the park, because it is quiet, and my dog can run.")
    assert grammar.clause_length(answer) == 13 / 3
    assert grammar.subordination(answer) == 1 / 3


def test_words_with_no_verb_have_no_clause():
    assert grammar.clause_length(said("a big dog")) is None
    assert grammar.subordination(said("a big dog")) is None


def test_constructions_counts_each_kind_once():
    # The past twice, an infinitive and an adverbial clause.
    assert grammar.constructions(said("I wanted to leave because I was hungry")) == 3


def test_accuracy_falls_with_the_mean_chance_of_an_error():
    errors = encode(("she", "have", "dog")).error
    assert grammar.accuracy(said("she um have dog")) == approx(0.955 - 0.495 * errors.sum() / 3)


@pytest.mark.parametrize(
    ("right", "wrong"),
    [
        ("she has a dog", "she have dog"),
        ("he goes to school every day", "he go to school every day"),
        ("there are two boys in the park", "there is two boy in park"),
        ("I listen to music", "I listen music"),
    ],
)
def test_accuracy_falls_with_a_learners_errors(right, wrong):
    assert grammar.accuracy(said(right)) > grammar.accuracy(said(wrong))


def test_pauses_are_told_apart_by_where_they_fall():
    analysis = timeline(
        "I 0.0-0.2 | like 0.2-0.4 | um 0.7-0.9 | dogs 1.2-1.5 | because 2.0-2.3 | they 2.3-2.5"
        "| are 2.5-2.6 | kind 2.6-3.0 | and 3.0-3.2 | they 3.2-3.3 | run 3.3-3.6"
    )
    # Two edges and seven other gaps. The two pauses around `um` are in one gap.
    assert grammar.pauses_within(sample(analysis)) == 1 / 7
    assert grammar.pauses_between(sample(analysis)) == 1 / 2


def test_pauses_need_a_recording():
    assert grammar.pauses_within(sample(speech("I like dogs", sound=None))) is None


def test_language_use_is_the_curve_of_its_evidence_times_connectedness(weights):
    # Six words give each pattern 1 / sqrt(16). Evidence 0 is level 6.25; even odds halve the rise.
    blend = {"language-use": (6.0, {"patterns": 1.0})}
    patterns = {"language-use-patterns": (-1.0, {"the": 4.0})}
    weights(connectedness=(-math.log(20), {}), **patterns, **blend)
    assert grammar.language_use(said("the dog is in my house")) == approx(1 + 5.25 / 2)


@pytest.mark.parametrize(("blended", "levels"), [(-99, (1, 1)), (99, (9, 10))])
def test_a_level_stays_on_its_scale(weights, blended, levels):
    blends = dict.fromkeys(("language-use", "proficiency"), (blended, {}))
    weights(connectedness=(99, {}), **blends, **{f"{name}-patterns": (0, {}) for name in blends})
    answer = said("the dog is in my house")
    assert (grammar.language_use(answer), grammar.proficiency(answer)) == levels


def test_taking_the_corrections_raises_proficiency():
    passages = [part for _, part in corpora.planted("dev")]
    gains = []
    for part in passages:
        wrong = [word.text for word in part.words]
        right = list(wrong)
        for error in reversed(part.errors):
            right[error.start : error.end] = error.correction
        before, after = (grammar.proficiency(said(" ".join(words))) for words in (wrong, right))
        gains.append(after - before)
    # A sentence or two is little to go on, so a few fall.
    assert fmean(gains) > 0.5 and fmean(gain > 0 for gain in gains) > 0.8


def test_proficiency_allows_for_a_short_answer_and_for_misheard_words():
    strong = [split_words(task["strong"]) for task in TASKS]
    brief = [words[:25] for words in strong]
    misheard = [["then" if n % 10 == 5 else w for n, w in enumerate(words)] for words in strong]
    for answers in (strong, brief, misheard):
        assert fmean(grammar.proficiency(said(" ".join(words))) for words in answers) > 8
    assert max(grammar.proficiency(said(task["weak"])) for task in TASKS) < 4.5


def test_strong_answers_are_near_the_top_and_weak_ones_low():
    assert min(grammar.language_use(said(task["strong"])) for task in TASKS) > 7
    assert max(grammar.language_use(said(task["weak"])) for task in TASKS) < 4.5


def test_language_use_is_not_length():
    brief = [" ".join(split_words(task["strong"])[:25]) for task in TASKS]
    endless = " ".join(task["weak"] for task in TASKS)
    assert fmean(grammar.language_use(said(each)) for each in brief) > 5.5
    assert grammar.language_use(said(endless)) < 4.5


def test_language_use_hardly_moves_with_the_topic():
    frame = "there is a {} in the {} and I think the {} is looking at the {} because it is new"
    levels = [
        grammar.language_use(said(frame.format(*nouns.split())))
        for nouns in (
            "teacher classroom student desk",
            "waiter restaurant woman wine",
            "cat room girl bed",
        )
    ]
    assert max(levels) - min(levels) < 0.75


def test_punctuation_capitals_and_fillers_change_nothing():
    answer = task_about("leader")["strong"]
    plain = " um ".join(split_words(answer)).upper()
    assert grammar.language_use(said(answer)) == grammar.language_use(said(plain))
