import math
from statistics import fmean

import numpy as np
import pytest
from answers import TASKS, task_about
from builders import sample, speech
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from oracy.language.meaning import embedding, topic
from oracy.measures import content, grammar, vocabulary
from oracy.measures.declaration import Feature

ODD_WORDS = ["oh", "um", "i", "don't", "25", "$4", "a.m.", "é", "東京", "dog", "is", "of", "x's"]
POINTS = (
    "The library will close earlier, at nine, to save money.",
    "The student disagrees with the plan.",
    "Many students study late, in exam weeks or after their jobs.",
    "The dormitories are too noisy to study in.",
)


def said(writing, **task):
    return sample(speech(writing), **task)


@pytest.fixture
def axes(monkeypatch):
    """A network for which `cat`, `dog` and any other word are three directions at right angles."""

    def run(words):
        vectors = np.eye(384, dtype=np.float32)[[{"cat": 0, "dog": 1}.get(w, 2) for w in words]]
        return embedding.unit(vectors.sum(axis=0)), vectors

    monkeypatch.setattr(embedding, "_run", run)
    monkeypatch.setattr(embedding, "_embed", embedding._embed.__wrapped__)
    monkeypatch.setattr(topic, "read_prompt", topic.read_prompt.__wrapped__)
    monkeypatch.setattr(topic, "read_point", topic.read_point.__wrapped__)


def test_prompt_similarity_is_a_cosine(axes):
    answer = said("cat " * 3 + "dog " * 4, prompt="Cat?")
    assert content.prompt_similarity(answer) == approx(3 / 5)


def test_coherence_compares_neighbouring_pieces(axes):
    assert content.coherence(said("cat " * 60 + "dog " * 30)) == approx((1 + 0) / 2)
    assert content.coherence(said("cat " * 30)) is None


def test_key_points_is_the_mean_coverage(axes):
    assert content.key_points(said("cat", key_points=("cat", "dog"))) == approx((1 + 0) / 2)


def test_key_points_credits_a_paraphrase_and_not_the_topic_alone():
    full = (
        "The university wants to cut costs by shutting the library at nine, and the woman thinks "
        "that's a bad idea. She says that lots of people work during the day, so they can only "
        "study at night, especially before exams. Also she can't concentrate in her dorm, because "
        "it's so loud there."
    )
    vague = "The library is a nice building. I like to borrow books and read them with my friends."
    assert content.key_points(said(full, key_points=POINTS)) > 0.7
    assert content.key_points(said(vague, key_points=POINTS)) < 0.3


def test_discourse_markers_counts_kinds():
    answer = "I stayed because it rained, but I went later, for example on Monday, but not for long"
    assert content.discourse_markers(said(answer)) == 3
    assert content.discourse_markers(said("The butter is so thick")) == 0


def test_development_counts_the_speakers_own_ideas():
    answer = "My favourite season is summer, as I can swim in the sea and go swimming in the lake"
    # Summer, swim, sea, go and lake; then favourite and season too.
    asked = said(answer, prompt="Complete this: my favourite season is ...")
    assert content.development(asked) == approx(5 / 40, rel=0.01)
    assert content.development(said(answer)) == approx(7 / 40, rel=0.01)


def test_repetitiveness_is_the_share_said_before():
    assert content.repetitiveness(said("I like my dog and I like my cat too")) == 3 / 10


def test_prompt_copying_is_the_share_taken_from_prompt_or_passage():
    answer = "the new plan is bad and fees will rise soon"
    assert content.prompt_copying(said(answer, prompt="Is the new plan good?")) == 3 / 10
    both = said(answer, prompt="Is the new plan good?", passage="Fees will rise.")
    assert content.prompt_copying(both) == 6 / 10


@pytest.mark.parametrize(
    "name", ["relevance", "on_topic", "prompt_similarity", "key_points", "prompt_copying"]
)
def test_with_no_prompt_a_feature_that_needs_one_is_absent(name):
    assert getattr(content, name)(said("I like dogs")) is None


@pytest.mark.parametrize(
    "prompt",
    [
        "Please describe this picture.",
        "Talk about anything you like for 45 seconds.",
        "Summarize the main points made in the lecture.",
        "???",
    ],
)
def test_a_prompt_that_names_no_subject_is_not_checked(prompt):
    assert content.relevance(said(TASKS[0]["strong"], prompt=prompt)) is None


@pytest.mark.parametrize("kind", ["strong", "weak"])
def test_relevance_tells_an_answer_from_another_questions(kind):
    own = [content.relevance(said(task[kind], prompt=task["prompt"])) for task in TASKS]
    other = [
        content.relevance(said(task[kind], prompt=TASKS[i - 7]["prompt"]))
        for i, task in enumerate(TASKS)
    ]
    assert sum(each < 0.5 for each in own) <= 1
    assert fmean(each < 0.5 for each in other) >= 0.65


def test_a_value_does_not_depend_on_what_was_embedded_before():
    task = task_about("leader")
    first = content.relevance(said(task["strong"], prompt=task["prompt"]))
    content.coherence(said(TASKS[0]["strong"]))
    topic.read_prompt.cache_clear()
    assert content.relevance(said(task["strong"], prompt=task["prompt"])) == first


@given(
    st.lists(
        st.sampled_from(ODD_WORDS),
        max_size=40,
    )
)
def test_any_words_give_finite_values_or_none(words):
    answer = said(" ".join(words), prompt="Do you like dogs?", key_points=("Dogs bark.", "?"))
    for module in (vocabulary, grammar, content):
        for feature in vars(module).values():
            if isinstance(feature, Feature):
                value = feature(answer)
                assert value is None or math.isfinite(value)
