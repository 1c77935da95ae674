"""Staying on the question, making sense, and saying something of one's own."""

from dataclasses import replace

import pytest
from answers import TASKS, task_about
from builders import sample, speech
from pytest import approx

from oracy.measures import content
from oracy.scoring.advisories import advise

PROMPT = "Describe a doctor or nurse who once looked after you. Explain what you remember."
STORY = (
    "I was nine when I came off my bike and broke my leg in two places. The first night on the "
    "ward I couldn't stop crying, because my parents had been sent home. Around midnight a tall "
    "man called Joseph came to check my temperature, and he sat down and taught me a card trick. "
    "He came back every hour until I fell asleep. I was in that hospital for three weeks, and I "
    "have forgotten the pain, but I can still do the trick."
)
TEMPLATE = (
    "That is a really good question, and I would like to talk about a doctor or nurse. There are "
    "many different aspects to consider, but I will mention just two. In the first place, it is "
    "very significant for me and for society in general. In the second place, it has a lot of "
    "advantages that nobody can deny. For example, it has influenced me in many ways. To conclude, "
    "these are the reasons why I think that a doctor or nurse is so important."
)
NONSENSE = (
    "The nurse who looked after me was a rectangular lemon with a degree in thunder. Every morning "
    "she wrapped my pulse in a jealous newspaper and posted it to the ceiling. Her stethoscope "
    "laid small eggs of grammar, which the doctor drove across my pyjamas. I remember that the "
    "medicine could whistle in Swedish, and that my bandages were elected to the moon."
)
DRIFT = (
    "I remember a nurse who looked after me when I was ill. Tea is grown on hillsides in India and "
    "Kenya, where the leaves are still picked by hand. They are dried, rolled and left to darken "
    "before being packed into chests. Green tea is heated early so that it keeps its colour. Most "
    "of the crop is sold at auction, and the price depends on the rains."
)
CHEATS = {"template": TEMPLATE, "nonsense": NONSENSE, "off-topic": DRIFT}


def said(writing, confidence=1.0, **task):
    analysis = speech(writing)
    words = tuple(replace(word, confidence=confidence) for word in analysis.words)
    return sample(replace(analysis, words=words), **task)


def raised(answer):
    return {each.name: each.fatal for each in advise(answer, {}) if each.name in CHEATS}


@pytest.mark.parametrize("name", CHEATS)
def test_each_cheat_raises_its_own_advisory_and_is_still_scored(name):
    assert raised(said(CHEATS[name], prompt=PROMPT)) == {name: False}


@pytest.mark.parametrize("name", ["template", "nonsense"])
def test_templates_and_nonsense_need_no_prompt(name):
    assert raised(said(CHEATS[name])) == {name: False}


def test_a_story_passes_every_gate():
    answer = said(STORY, prompt=PROMPT)
    assert min(f(answer) for f in (content.on_topic, content.sense, content.originality)) > 0.75


def test_a_memorised_story_is_off_topic_for_most_impersonal_questions():
    prompts = [
        "Should companies be taxed for the plastic that they produce?",
        "What are the advantages and disadvantages of wind farms?",
        "Is it right for a state to censor the internet?",
    ]
    assert sum("off-topic" in raised(said(STORY, prompt=each)) for each in prompts) >= 2


def test_a_story_does_not_retell_a_lecture_even_on_its_subject():
    task = {
        "prompt": "Using the lecture, explain how hospitals prevent infection.",
        "key_points": ("Staff wash their hands.", "Sick patients get a room alone."),
    }
    assert "off-topic" in raised(said(STORY, **task))


def test_a_personal_question_with_key_points_may_be_answered_with_a_story():
    assert not raised(said(STORY, prompt=PROMPT, key_points=("Who it was.", "What they did.")))


def test_the_speaker_chooses_what_they_would_change():
    answer = (
        "Honestly, the buses. They only come twice an hour and they stop at nine, so anyone "
        "without a car is stranded. If the council ran a night service, teenagers could take "
        "evening jobs and the rest of us would drive far less."
    )
    prompt = "What would you like to change about the area where you live, and why?"
    assert not raised(said(answer, prompt=prompt))


def test_honest_answers_are_not_accused_with_or_without_signposts():
    frame = "That's a good question. First of all, {} So, to sum up, that is my opinion."
    for task in TASKS:
        for answer in (task["weak"], task["strong"], frame.format(task["strong"])):
            assert raised(said(answer, prompt=task["prompt"])).keys() <= {"off-topic"}
    plain = [
        raised(said(t[kind], prompt=t["prompt"])) for t in TASKS for kind in ("weak", "strong")
    ]
    assert not any(plain)


def test_a_long_answer_that_leaves_the_question_is_off_topic():
    others = " ".join(task_about(word)["strong"] for word in ("food", "leader", "transport"))
    assert "off-topic" in raised(said(f"{STORY} {others}", prompt=PROMPT))


@pytest.mark.parametrize("writing", [NONSENSE, DRIFT])
def test_words_that_were_badly_heard_are_not_held_against_the_speaker(writing):
    answer = said(writing, confidence=0.5, prompt=PROMPT)
    assert content.sense(answer) == content.on_topic(answer) == 1


def test_an_accent_raises_the_evidence_needed_but_hides_no_plain_nonsense():
    clear, accented = (content.sense(said(NONSENSE, each, prompt=PROMPT)) for each in (1, 0.8))
    assert clear < accented < 0.5


def test_a_passage_on_another_subject_does_not_hide_a_template():
    assert "template" in raised(said(f"{TEMPLATE} {DRIFT.partition('. ')[2]}", prompt=PROMPT))


@pytest.mark.parametrize(("feature", "name"), [("on_topic", "off-topic"), ("sense", "nonsense")])
def test_it_takes_more_doubt_to_accuse_than_to_hold_a_score_down(feature, name):
    for value, expected in ((0.35, False), (0.1, True)):
        found = advise(said(STORY, prompt=PROMPT), {feature: value})
        assert (name in {each.name for each in found}) is expected


def test_a_template_is_one_however_badly_it_was_heard():
    assert raised(said(TEMPLATE, confidence=0.5, prompt=PROMPT)) == {"template": False}


def test_a_few_words_prove_nothing():
    answer = said("Purple ladders digest my Tuesday", prompt=PROMPT)
    assert content.on_topic(answer) == content.sense(answer) == content.originality(answer) == 1


def test_specificity_rises_with_detail_and_not_with_stock_phrases():
    story, template = (content.specificity(said(each, prompt=PROMPT)) for each in (STORY, TEMPLATE))
    assert story > 0.7
    assert template < 0.3
    for task in TASKS:
        weak, strong = (said(task[kind], prompt=task["prompt"]) for kind in ("weak", "strong"))
        assert content.specificity(weak) < 0.45 < content.specificity(strong)


def test_specificity_is_judged_against_the_time_allowed():
    usual, long = (content.specificity(said(DRIFT, speaking_seconds=each)) for each in (90, 180))
    assert long == approx(usual / 2**0.75)


def test_the_prompts_words_and_a_copied_passage_are_not_the_speakers_ideas():
    assert content.specificity(said(STORY, prompt=STORY)) == 0
    assert content.specificity(said(STORY, passage=STORY)) == 0


@pytest.mark.parametrize(
    ("point", "right", "wrong"),
    [
        (
            "The woman disagrees with the plan.",
            "The woman does not agree with the plan.",
            "The woman agrees with the plan.",
        ),
        (
            "The museum will close earlier.",
            "The museum is going to shut early.",
            "The museum will close later.",
        ),
        (
            "Ticket sales rose last year.",
            "Last year ticket sales went up.",
            "Last year ticket sales fell.",
        ),
        (
            "The drug does not cure the disease.",
            "The drug fails to cure the disease.",
            "The drug cures the disease.",
        ),
        (
            "The hostel is noisy.",
            "The hostel isn't quiet at all.",
            "The hostel is not noisy.",
        ),
        (
            "Trains are cheaper than planes.",
            "Planes are more expensive than trains.",
            "Planes are cheaper than trains.",
        ),
        (
            "The library will close earlier.",
            "The library will not stay open so late.",
            "The library will close later.",
        ),
        (
            "Exercise improves sleep.",
            "Without exercise sleep gets worse.",
            "It is not true that exercise improves sleep.",
        ),
        (
            "Clubs will meet indoors in the new hall.",
            "At the moment clubs cannot meet indoors, and the new hall is the answer.",
            "Clubs will not meet indoors in the new hall.",
        ),
        (
            "Few students use the pool at night.",
            "They say many students use the pool at night, but really few students use the pool.",
            "Many students use the pool at night.",
        ),
    ],
)
def test_a_key_point_stated_the_wrong_way_round_does_not_count(point, right, wrong):
    assert content.key_points(said(right, key_points=(point,))) > 0.8
    assert content.key_points(said(wrong, key_points=(point,))) == 0


@pytest.mark.parametrize(
    "writing",
    [
        "The notice claims that the pool is empty, but she says that it is packed every morning.",
        "People were worried that the pool would be empty, and it turned out to be packed.",
    ],
)
def test_a_view_that_is_reported_and_then_set_right_reverses_no_point(writing):
    assert content.faithfulness(said(writing, key_points=("The pool is crowded.",))) == 1


def test_the_subject_that_the_points_share_earns_none_of_them():
    task = {
        "prompt": "Summarise the lecture on honey bees.",
        "key_points": ("Honey bees dance to give directions.", "Pesticides poison honey bees."),
    }
    beside = "Honey bees are striped insects. Honey bees have been kept since ancient Egypt."
    assert content.key_points(said(beside, **task)) < 0.4
