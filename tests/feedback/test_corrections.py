import pytest
from builders import speech

from oracy.core.findings import Finding, FindingKind
from oracy.core.results import ResponseScore, Status
from oracy.feedback.answer import Answer
from oracy.feedback.corrections import corrections
from oracy.feedback.patterns import pattern_of, reason_for


def finding(type, said, better, at=0):
    return Finding(FindingKind.GRAMMAR, type, at, at + len(said.split()), said, better, 0.9)


@pytest.mark.parametrize(
    ("type", "before", "said", "better", "reason"),
    [
        ("article", "ate", "a", "an", "“an” before a vowel sound"),
        ("article", "was", "", "a", "A singular noun needs"),
        ("agreement", "my sister and i", "is", "are", "For more than one"),
        ("tense", "i wish i", "can", "could", "takes “could”"),
        ("plural", "many", "advices", "advice", "We do not count “advice”"),
        ("plural", "me", "many advices", "a lot of advice", "We do not count “advice”"),
        ("plural", "three", "year", "years", "more than one"),
        ("plural", "two", "childs", "children", "The plural of “child” is “children”"),
        ("plural", "every", "days", "day", "After “every”, use the singular"),
        ("agreement", "i", "is", "am", "With “I”, use “am”"),
        ("agreement", "father", "work", "works", "For one person or thing"),
        ("verb-form", "she", "teached", "taught", "“Teach” is irregular"),
        ("verb-form", "can", "went", "go", "After “can”, use the basic form"),
        ("verb-form", "about", "go", "going", "After “about”, use the -ing form"),
        ("verb-form", "have", "meet", "met", "past participle"),
        ("tense", "we", "go", "went", "use the past form"),
        ("tense", "we", "went", "go", "takes “go”, not “went”"),
        ("preposition", "us", "since", "for", "a length of time"),
        ("unheard-of", "is", "very", "", "does not need “very”"),
    ],
)
def test_a_reason_gives_the_rule_that_the_words_prove(type, before, said, better, reason):
    assert reason in reason_for(finding(type, said, better), before.split(), "dog")


def test_no_rule_is_given_that_the_next_word_belies():
    assert reason_for(finding("article", "", "a"), [], "few") == "This phrase needs “a”."
    assert "more than one" not in reason_for(finding("agreement", "is", "are"), [], "you")


@pytest.mark.parametrize(
    ("type", "said", "better", "summary"),
    [
        ("tense", "is", "was", "Five verbs needed the past tense"),
        ("tense", "went", "go", "Five verbs needed another tense"),
        ("verb-form", "meet", "met", "Five verbs needed another form"),
        ("verb-form", "teached", "taught", "Five verbs needed another form"),
    ],
)
def test_only_a_change_to_the_past_is_called_one(type, said, better, summary):
    assert pattern_of(finding(type, said, better)).summary(5) == summary


def test_a_better_phrase_keeps_no_filler_and_no_error_that_its_neighbour_corrects():
    found = (finding("tense", "teached", "taught", 1), finding("preposition", "since", "for", 4))
    analysis = speech("she teached us um since three years")
    first, second = corrections(Answer(ResponseScore("r", Status.SCORED, findings=found), analysis))
    assert (first.said, first.better) == (
        "she teached us since three years",
        "she taught us for three years",
    )
    assert second.better == "she taught us for three years"
    assert (first.start, first.end) == (0.0, 2.8)


@pytest.mark.parametrize(
    ("writing", "error", "better"),
    [
        ("we eat at noon and she don't like it", ("don't", "doesn't", 6), "she doesn't like it"),
        ("we met in high school he teach art", ("teach", "teaches", 6), "he teaches art"),
        ("we found that a kind old man have a key", ("have", "has", 7), "a kind old man has a key"),
        (
            "i told them it depend on luck because it",
            ("depend", "depends", 4),
            "it depends on luck",
        ),
        ("my sister and i was late", ("was", "were", 4), "sister and I were late"),
    ],
)
def test_a_phrase_starts_at_its_subject(writing, error, better):
    result = ResponseScore("r", Status.SCORED, findings=(finding("agreement", *error),))
    assert corrections(Answer(result, speech(writing)))[0].better == better
