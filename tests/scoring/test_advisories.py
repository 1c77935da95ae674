from dataclasses import replace
from random import Random

import pytest
from answers import TASKS, task_about
from builders import sample, speech

from oracy.core.analysis import Turn
from oracy.language.lexicon.tokens import split_words
from oracy.language.meaning.content_vectors import ContentVectors
from oracy.language.syntax.disfluency import mark_disfluencies
from oracy.measures.content import development
from oracy.measures.grammar import language_use
from oracy.scoring.advisories import ADVISORIES, advise

RARE = (
    "ubiquitous ephemeral paradigm meticulous juxtapose serendipity eloquent quintessential "
    "ambivalent pragmatic resilient scrutinize benevolent clandestine dichotomy exacerbate "
    "fastidious gregarious hierarchy idiosyncratic lucrative mitigate nostalgia plethora"
)
PASSAGE = (
    "From next month the main library will close at nine in the evening instead of at midnight. "
    "Few students use the building late at night, and most of its books and journals are online."
)


def said(writing, **task):
    analysis = speech(writing)
    return sample(replace(analysis, words=mark_disfluencies(analysis.words)), **task)


def raised(writing, content=None, **task):
    return {each.name: each.fatal for each in advise(said(writing, **task), {}, content)}


def shuffled(writing):
    words = split_words(writing)
    return " ".join(Random(0).sample(words, len(words)))


@pytest.mark.parametrize("text", [None, "we went to the park"])
@pytest.mark.parametrize(
    ("seconds_after", "last_power", "is_cut"), [(0, -25, True), (0.2, -25, False), (0, -50, False)]
)
def test_speech_that_runs_into_the_end_is_cut_short(text, seconds_after, last_power, is_cut):
    analysis = speech("we went to the", duration=1.6 + seconds_after, text=text)
    sound = replace(analysis.sound, power=(*analysis.sound.power[:-5], *[last_power] * 5))
    found = advise(sample(replace(analysis, sound=sound)), {})
    assert [each.fatal for each in found if each.name == "cut-short"] == [False] * is_cut


def test_a_transcript_has_no_end_to_run_into():
    found = advise(sample(speech("we went to the", duration=1.6, sound=None)), {})
    assert "cut-short" not in [each.name for each in found]


def test_an_honest_answer_is_never_turned_away():
    for task in TASKS:
        for kind in ("strong", "weak"):
            assert not any(raised(task[kind], prompt=task["prompt"]).values())


def test_a_good_answer_raises_nothing():
    task = task_about("transport")
    assert raised(task["strong"], prompt=task["prompt"], speaking_seconds=45) == {}


@pytest.mark.parametrize(
    "answer",
    [
        "I I I like I like I like um I like dog I like I like dog and and I like I like cat cat",
        "boy two boy ball and dog woman talking car cat sleep man running newspaper and girl jump "
        "house big house tree sunny day",
        "there is a dog there is a cat there is a bed there is a desk there is a girl",
    ],
)
def test_a_beginner_who_stumbles_lists_or_uses_one_frame_is_scored(answer):
    assert not any(raised(answer).values())


@pytest.mark.parametrize(
    "sentence",
    [
        "I like parks.",
        "I think that the park is a wonderful place, because it is so quiet in the early morning.",
    ],
)
def test_one_sentence_over_and_over_is_fatal(sentence):
    assert raised(f"{sentence} " * 6)["repetitive"] is True


def test_an_answer_given_twice_is_only_noted_and_gains_nothing():
    answer = task_about("family")["weak"]
    assert raised(f"{answer} {answer}")["repetitive"] is False
    assert development(said(f"{answer} {answer}")) <= development(said(answer)) + 0.001
    assert language_use(said(f"{answer} {answer}")) <= language_use(said(answer)) + 0.2


@pytest.mark.parametrize("times", [1, 3])
def test_the_prompt_read_back_is_fatal(times):
    prompt = TASKS[0]["prompt"]
    assert raised(f"{prompt} " * times, prompt=prompt)["restates-prompt"] is True


def test_the_passage_read_back_with_a_word_misheard_is_fatal():
    reading = PASSAGE.replace("journals", "generals")
    assert raised(reading, prompt="What is the plan?", passage=PASSAGE)["restates-prompt"] is True


def test_an_answer_built_on_the_prompts_words_is_scored():
    prompt = "What is the best season of the year to visit your country?"
    answer = "The best season of the year to visit my country is spring"
    assert not any(raised(answer, prompt=prompt).values())


def test_shuffled_words_are_fatal_or_earn_less():
    assert sum(raised(shuffled(task["strong"])).get("disconnected", 0) for task in TASKS) >= 22
    for task in TASKS:
        assert language_use(said(shuffled(task["strong"]))) < 2
        gamed, honest = said(shuffled(task["weak"])), said(task["weak"])
        assert language_use(gamed) < language_use(honest)
        assert development(gamed) <= development(honest)


def test_a_list_of_rare_words_is_fatal_and_earns_nothing():
    assert raised(RARE)["disconnected"] is True
    assert language_use(said(RARE)) < 1.2
    assert development(said(RARE)) < 0.05


def test_rare_words_joined_by_and_earn_less_than_a_plain_answer():
    assert language_use(said(" and ".join(RARE.split()))) < 3


def test_another_questions_answer_is_off_topic():
    assert "off-topic" in raised(
        task_about("food")["strong"], prompt=task_about("phones")["prompt"]
    )


@pytest.mark.parametrize(
    ("kind", "relevance", "expected"),
    [
        ("strong", 0.6, None),
        ("strong", 0.1, False),
        ("strong", 0.001, True),
        ("weak", 0.001, False),
    ],
)
def test_off_topic_is_fatal_only_when_sure_and_at_length(kind, relevance, expected):
    found = advise(said(TASKS[0][kind]), {"relevance": relevance, "on_topic": relevance})
    assert {each.name: each.fatal for each in found}.get("off-topic") is expected


def test_a_few_words_are_too_few_to_call_off_topic():
    assert raised("My mother. She is kind.", prompt="What causes inflation?") == {
        "too-brief": False
    }


def test_missing_key_concepts():
    points = ("The library will close at nine.", "Students need it before their exams.")
    answer = task_about("food")["strong"]
    assert raised(answer, key_points=points) == {"missing-key-concepts": False}


def test_unlike_others():
    rated = [split_words(task_about("food")[kind]) for kind in ("weak", "strong")] * 10
    vectors = ContentVectors.fit(rated, [1, 4] * 10)
    assert raised(task_about("leader")["strong"], vectors) == {"unlike-others": False}
    assert vectors.unlike_below > 0


def test_too_brief_depends_on_the_time_allowed():
    answer = "I usually walk to work because it is good for me"
    assert raised(answer, speaking_seconds=45) == {"too-brief": False}
    assert raised(answer, speaking_seconds=12) == {}


def test_ten_seconds_of_a_long_task_are_too_brief_however_many_the_words():
    answer = speech(" ".join(TASKS[0]["strong"].split()[:30]), seconds_per_word=0.33)
    assert [each.name for each in advise(sample(answer, speaking_seconds=45), {})] == ["too-brief"]


def test_an_untimed_answer_has_no_limit_to_overrun():
    assert raised(TASKS[0]["strong"], speaking_seconds=15, untimed=True) == {}


@pytest.mark.parametrize("text", [None, "we went to the park"])
def test_another_voice_is_noted_and_heard_for_alerts_and_cuts_nobody_short(text):
    turns = (Turn(1, 0, 2), Turn(2, 2, 4, speech("my father hits me every night").words))
    analysis = speech("we went to the park", duration=2.0, text=text, turns=turns, voice=1)
    names = {each.name for each in advise(sample(analysis), {})}
    assert names - {"too-brief"} == {"several-voices", "alert"}


def test_too_long_by_words_or_by_time():
    assert raised(" ".join(task["strong"] for task in TASKS[:11])) == {"too-long": False}
    assert raised(TASKS[0]["strong"], speaking_seconds=15) == {"too-long": False}


def test_an_alert_is_for_staff_and_is_found_through_fillers():
    assert raised(f"{TASKS[0]['strong']} I want to um kill uh myself") == {"alert": False}
    assert not ADVISORIES["alert"].for_learner


@pytest.mark.parametrize(
    ("text", "heard", "names"),
    [
        ("I want to die, said Juliet.", "i want to die said juliet", []),
        ("The bus is late.", "my father hits me", ["alert"]),
        ("Row, row, row, row.", "row row row row", []),
    ],
)
def test_a_scripted_task_raises_only_an_alert_and_not_for_its_own_text(text, heard, names):
    found = advise(sample(speech(text, text=text, recognized=heard)), {})
    assert [each.name for each in found] == names


def test_no_words_raise_nothing():
    assert raised("um") == {}
