from dataclasses import replace

import pytest
from builders import heard, word

from oracy.core.analysis import Disfluency, Outcome, Phone
from oracy.core.findings import Finding, FindingKind
from oracy.core.results import ResponseScore, Status
from oracy.core.task import Task
from oracy.feedback.advice.strengths import clear_words, smooth_run
from oracy.feedback.tips import advise, scored_answers
from oracy.language.lexicon.pronouncing import pronunciations

STRONG = (
    "my uncle runs a small bakery which opens at five because the fishermen need bread before "
    "they sail and although he complains about the hours he would be miserable if he retired"
)
STOCK = "it plays a significant role in modern society and there are many reasons for this"
GOOD = {"pronunciation": 9, "pitch_variation": 3, "language_use": 8, "subordination": 0.4}
GOOD |= {"proficiency": 9, "time_used": 0.9, "specificity": 0.9, "completeness": 1}


def spoken(script, seconds=0.3, **fields):
    """A number is a pause, `word+` was said twice, `word!` was unclear, and `word?` is a guess."""
    words, now = [], 0.0
    for token in script.split():
        if token[0].isdigit():
            now += float(token)
            continue
        text = token.rstrip("+!?")
        phones = tuple(Phone(each.rstrip("012"), now, now) for each in pronunciations(text)[0])
        repeated = Disfluency.REPETITION if "+" in token else None
        rating = {"score": 4.0, "flagged": True} if "!" in token else {"score": 9.5}
        rating |= {"confidence": 0.3} if "?" in token else {}
        words.append(word(text, now, now + seconds, phones=phones, disfluency=repeated, **rating))
        now += seconds
    return heard(words, **fields)


def result(analysis, features=(), **fields):
    fields = {"task": Task(text=analysis.text), "score": 3.5, "scale": (1, 4)} | fields
    features = GOOD | dict(features)
    return ResponseScore("r", Status.SCORED, features=features, analysis=analysis, **fields)


def advice(*results):
    return advise(scored_answers(results))


def titles(*results):
    return [tip.title for tip in advice(*results).tips]


def tense(at, said, better):
    return Finding(FindingKind.GRAMMAR, "tense", at, at + 1, said, better, 0.9)


def reading(text, **changes):
    words = (replace(each, outcome=Outcome.SAID) for each in spoken(text.lower()).words)
    return heard([replace(each, **changes.get(each.text, {})) for each in words], text=text)


def test_a_word_of_a_text_that_was_recognised_as_another_is_not_praised():
    analysis = replace(reading("the farmer walked"), recognized="the farmer worked")
    assert clear_words(scored_answers([result(analysis)])).title == "One word was very clear"


OMITTED = {"outcome": Outcome.OMITTED}
PAST = "last year we go to rome and we see the forum which is older than our town"
PLANTED = {
    "Pause less": (
        result(spoken(STRONG.replace("runs a", "runs 1 a 2.4").replace("about", "about 0.8"))),
        "for 2.4 seconds after “my uncle runs a”. We counted 3 long stops, of 4 seconds in all",
    ),
    "Say “uh” and “um” less": (
        result(spoken(STRONG.replace(" the ", " um the uh "))),
        "4 times, as in “five because um the uh”",
    ),
    "Say it once": (
        result(spoken(STRONG.replace(" he ", " he+ he "))),
        "3 times, as in “although he he complains”",
    ),
    "Speak a little faster": (result(spoken(STRONG, 0.6)), "about 100 words a minute"),
    "Make key words stand out": (result(spoken(STRONG), {"pitch_variation": 0.5}), "one note"),
    "Say some words more clearly": (
        result(spoken(STRONG.replace("bakery", "bakery!")), {"pronunciation": 6}),
        "“bakery” was hard to understand",
    ),
    "Say more": (
        result(
            spoken(STRONG), {"time_used": 0.2}, task=Task("Describe a job.", speaking_seconds=45)
        ),
        "about 9 of your 45 seconds",
    ),
    "Answer the question": (
        result(spoken(STRONG), advisories=("off-topic",), task=Task("Describe a film.")),
        "“miserable”",
    ),
    "Use your own ideas": (
        result(spoken(STOCK), advisories=("template",)),
        "any question, such as “",
    ),
    "Say something new": (
        result(spoken(f"{STRONG} my uncle runs a small bakery"), advisories=("repetitive",)),
        "“my uncle runs a small bakery”",
    ),
    "Cover the main points": (
        result(spoken(STRONG), {"key_points": 0.3}, task=Task(key_points=("a", "b", "c"))),
        "about 1 of the 3 main points",
    ),
    "Use the past tense": (
        result(spoken(PAST), findings=(tense(3, "go", "went"), tense(8, "see", "saw"))),
        "Two verbs needed the past tense. You said “last year we go to rome”. ",
    ),
    "Join your ideas": (
        result(
            spoken(
                "i have a dog he is brown we walk every day he likes the park i feed him at six"
            ),
            {"language_use": 3.5, "subordination": 0},
        ),
        "never said “because”",
    ),
    "Choose more exact words": (
        result(spoken(f"{STRONG} it is good bread and a good job in a good town")),
        "“good” 3 times",
    ),
    "Say every word": (result(reading("We call it bear", call=OMITTED)), "not hear “call”"),
    "Say the words of the text": (
        result(reading("The Sheep ran", sheep={"heard": "ship"})),
        "“ship” for “Sheep”",
    ),
}


@pytest.mark.parametrize("title", PLANTED)
def test_a_planted_weakness_is_the_only_tip_and_has_the_speakers_own_evidence(title):
    planted, evidence = PLANTED[title]
    assert titles(planted) == [title]
    assert evidence in advice(planted).tips[0].advice


@pytest.mark.parametrize(
    ("script", "features"),
    [
        (STRONG.replace("small", "small? 4"), {}),
        (STRONG.replace("small", "um small? um").replace("bread", "uh small? uh"), {}),
        (STRONG.replace(" he ", " small+? small? he "), {}),
        (f"{STRONG} small?", {"time_used": 0.2}),
        (f"it is small? good bread and a good job in a good town {STRONG}", {}),
    ],
)
def test_no_tip_quotes_a_word_that_may_have_been_misheard(script, features):
    [tip] = advice(result(spoken(script), features)).tips
    assert "small" not in tip.advice.partition(". ")[0]


def test_a_stop_after_a_guess_is_placed_by_the_clock():
    [tip] = advice(result(spoken(STRONG.replace("small", "small? 4")))).tips
    assert "You stopped for 4.0 seconds at 0:01." in tip.advice


def test_the_example_of_a_stop_is_one_of_the_longest():
    [tip] = advice(
        result(spoken(STRONG.replace("small", "small? 9").replace("about", "about 1")))
    ).tips
    assert "9.0 seconds" in tip.advice


def test_agreeing_is_no_filler():
    assert titles(result(spoken(STRONG.replace(" he ", " uh huh uh huh he ")))) == []


def test_a_recording_that_ran_out_was_not_ended_by_its_speaker():
    short = result(spoken(STRONG), {"time_used": 0.2})
    assert "ended with" in advice(short).tips[0].advice
    assert "ended with" not in advice(replace(short, advisories=("cut-short",))).tips[0].advice


def test_a_speaker_who_was_hardly_heard_is_still_told_one_true_good_thing():
    guesses = spoken(" ".join(f"{each}?" for each in STRONG.split()), 1.0)
    assert advice(result(guesses)).strength.advice == "You spoke for about 32 seconds."


def test_a_strong_answer_gets_praise_and_no_tip_for_resting_between_ideas():
    found = advice(result(spoken(STRONG.replace(" and ", " 1.2 and "))))
    assert found.tips == [] and found.strength


def test_one_correction_is_no_pattern_in_a_strong_answer():
    one = {"findings": (tense(3, "go", "went"),)}
    assert titles(result(spoken(PAST), **one)) == []
    assert titles(result(spoken(PAST), {"proficiency": 5, "language_use": 5}, **one)) == [
        "Use the past tense"
    ]


def test_one_doubtful_correction_is_no_tip():
    doubtful = (replace(tense(3, "go", "went"), confidence=0.45),)
    assert (
        titles(result(spoken(PAST), {"proficiency": 5, "language_use": 5}, findings=doubtful)) == []
    )


def test_fillers_among_guesses_are_placed_by_the_clock_and_the_task():
    guesses = result(spoken("my? uncle? runs? um a? um small? um bakery? um at? um five?"))
    assert (
        "for example at 0:01 in task 2." in advice(result(spoken(STRONG)), guesses).tips[0].advice
    )


def test_a_speaker_who_joins_ideas_is_not_told_to():
    assert titles(result(spoken(STRONG), {"language_use": 3, "subordination": 0.1})) == []


def test_one_word_says_nothing_of_pace_or_melody():
    assert titles(result(reading("Sheep"), {"pitch_variation": 0.1})) == []


def test_a_word_that_may_have_been_misheard_is_none_to_practise():
    guess = replace(spoken("bakery!").words[0], confidence=0.3)
    assert titles(result(heard([guess]), {"pronunciation": 5})) == []


@pytest.mark.parametrize(
    ("held_by", "first"),
    [("delivery_score", "Say “uh” and “um” less"), ("language_use_score", "Use the past tense")],
)
def test_the_trait_that_holds_the_score_down_comes_first(held_by, first):
    analysis = spoken(f"{PAST} um and uh then um we uh left um at uh six um")
    findings = (tense(3, "go", "went"), tense(8, "see", "saw"))
    assert titles(result(analysis, findings=findings, held_by=held_by))[0] == first


def test_a_reader_who_stops_is_told_where():
    left = dict.fromkeys(("over", "the", "hill"), OMITTED)
    [tip] = advice(result(reading("Two sheep ran over the hill", **left))).tips
    assert "stopped after “Two sheep ran”, with 3 words left" in tip.advice


def test_a_skipped_phrase_is_quoted_whole_and_a_long_list_says_that_it_goes_on():
    left = dict.fromkeys(("two", "old", "sheep"), OMITTED)
    [tip] = advice(result(reading("Two old sheep ran over a hill", **left))).tips
    assert "not hear “Two old sheep”" in tip.advice
    wrong = {word: {"heard": "ship"} for word in ("two", "old", "sheep", "ran", "over", "hill")}
    [tip] = advice(result(reading("Two old sheep ran over a hill", **wrong))).tips
    assert "“ship” for “ran” and 2 more" in tip.advice


def test_a_broken_sentence_is_not_praised():
    broken = spoken("i no like study because i am think it is bored")
    assert advice(result(broken)).strength.title != "You joined your ideas"


def test_no_part_of_a_faulty_sentence_is_praised():
    script = "we want to start a new club for people who likes old films"
    assert smooth_run(scored_answers([result(spoken(script.replace("likes", "like")))]))
    assert not smooth_run(scored_answers([result(spoken(script))]))


def test_short_everyday_words_are_not_called_advanced():
    found = advice(result(spoken("we had chips and gum and then we fixed the gear and the torch")))
    assert found.strength.title != "You used advanced words"


def test_a_speaker_who_uses_that_is_not_asked_for_which():
    script = "i have a dog that barks at every car and a cat that sleeps all day in the small box "
    [tip] = advice(result(spoken(f"{script} by the door"), {"language_use": 3})).tips
    assert tip.title == "Try new kinds of sentence" and "which" not in tip.advice


def test_a_garbled_sentence_is_not_quoted():
    def more(script):
        return advice(result(spoken(script), {"specificity": 0.1})).tips[0].advice

    assert "after “my brother lives near the station”" in more("my brother lives near the station")
    assert "after" not in more("anything else for describing me")


def test_empty_words_are_named_before_the_lack_of_detail_that_they_cause():
    script = f"{STRONG} it is good bread and a good job and a very good thing in a very nice town"
    thin = result(spoken(script), {"specificity": 0.2}, held_by="topic_development_score")
    assert titles(thin) == ["Choose more exact words", "Say more"]


def test_one_doubt_about_stress_is_no_fault_in_speech_as_clear_as_a_natives():
    found = (Finding(FindingKind.STRESS, "syllable", 5, 6, "ba-KER-y", "BA-ker-y", 0.9),)
    assert titles(result(spoken(STRONG), findings=found)) == []
    learner = result(spoken(STRONG), {"pronunciation": 8}, findings=found)
    assert titles(learner) == ["Stress the right part of the word"]


@pytest.mark.parametrize(
    ("held_by", "title"),
    [("on_topic", "Answer the question"), ("sense", "Make your meaning clear")],
)
def test_a_doubt_that_holds_the_score_gets_a_tip_after_any_plain_fault(held_by, title):
    assert titles(result(spoken(STRONG), held_by=held_by)) == [title]
    hesitant = spoken(STRONG.replace(" the ", " um the uh "))
    assert titles(result(hesitant, held_by=held_by)) == ["Say “uh” and “um” less", title]


def test_a_test_names_the_task_that_needs_the_tip():
    [tip] = advice(None, result(spoken(STRONG)), PLANTED["Use your own ideas"][0]).tips
    assert tip.advice.startswith("Task 3: ")


def test_a_template_earns_no_praise_for_its_language():
    text = "this matters because it is undoubtedly a profound and controversial dilemma"
    assert advice(result(spoken(text))).strength.title == "You used advanced words"
    learnt = advice(result(spoken(text), advisories=("template",)))
    assert learnt.strength.title in ("Your words were clear", "You spoke smoothly")
