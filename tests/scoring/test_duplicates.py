import json

from answers import TASKS
from builders import speech

from oracy.core.analysis import Sound
from oracy.scoring.duplicates import find_duplicates, signature


def signed(writing, fingerprint="", **fields):
    sound = Sound((), (), fingerprint=fingerprint)
    return json.loads(json.dumps(signature(speech(writing, sound=sound, **fields))))


def test_nearly_the_same_words_mark_both_responses_and_no_other():
    batch = {f"s{i}": signed(task["strong"]) for i, task in enumerate(TASKS)}
    copy = TASKS[0]["strong"].replace("chemistry", "history").replace("Personally,", "Um, well")
    assert find_duplicates(batch) == set()
    assert find_duplicates(batch | {"copy": signed(copy)}) == {"s0", "copy"}


def test_a_whole_class_with_one_memorised_answer_is_found():
    assert len(find_duplicates({i: signed(TASKS[1]["strong"]) for i in range(50)})) == 50


def test_the_same_recording_is_a_duplicate_whatever_its_words():
    batch = {"a": signed("yes", "f1"), "b": signed("yes", "f1"), "c": signed("yes", "f2")}
    assert find_duplicates(batch) == {"a", "b"}


def test_two_readings_of_one_text_are_not_duplicates():
    text = TASKS[0]["strong"]
    assert find_duplicates({id: signed(text, id, text=text) for id in "ab"}) == set()


def test_short_answers_may_be_the_same_by_chance():
    assert (
        find_duplicates({id: signed("I like dogs because they are cute") for id in "ab"}) == set()
    )


def test_an_empty_batch():
    assert find_duplicates({}) == set()
