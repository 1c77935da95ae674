from dataclasses import replace

import pytest
from builders import sample
from speakers import HALTING, says

from oracy.engine import Engine
from oracy.scoring.screening import REASONS, screen

WEAK = "I like um the park it is big uh I go with my friend"
LONG = (
    "my town is small and near the sea people go to work by bus or train we have a market where "
    "old women sell fish and fruit on sunday my brother plays football with his friends in the "
    "park but I stay at home because it is too hot then after dinner our family walks by the beach"
)
FOREIGN = HALTING | {"cost": 3.3}
# Words forced on the wrong sound fit far worse than a recogniser's own.
ASTRAY = HALTING | {"cost": 8.0}
SPANISH = "los domingos me gusta cocinar con mi hermana y comemos todos juntos en casa"
BARK = says("oh", FOREIGN, confidence=0.2, no_speech=0.7)


@pytest.mark.parametrize(
    "analysis",
    [
        says(WEAK, HALTING, confidence=0.55),
        says(WEAK, HALTING, level=-70),
        says(WEAK, HALTING, confidence=0.6, english=0.002),
        says(WEAK, FOREIGN, confidence=0.4, english=0.05),
        says(LONG, HALTING | {"cost": 2.4}, confidence=0.52, english=0.15),
        says(WEAK, snr=10, clipping=0.08),
        says("we call bear", text="We call bear", text_match=0.9, english=0.01),
        says("thirty", text="Thirty", text_match=0.9, no_speech=0.2),
    ],
    ids=[
        "weak",
        "quiet",
        "accented",
        "one misheard sentence",
        "a long answer that is half misheard",
        "a poor microphone",
        "three words of a text",
        "a text of one word",
    ],
)
def test_a_real_attempt_is_not_turned_away(analysis):
    assert screen(sample(analysis)) == ""


@pytest.mark.parametrize(
    ("analysis", "reason"),
    [
        (says("", level=-120), "silence"),
        (says("", snr=3), "no-speech"),
        (says(WEAK, level=-120, snr=0, speech_seconds=0), "silence"),
        (replace(says(WEAK, ASTRAY, confidence=0.2), recognizer="transcript"), "wrong-transcript"),
        (BARK, "no-speech"),
        (says("I don't know"), "too-brief"),
        (says(WEAK, snr=5), "too-noisy"),
        (says(WEAK, snr=10, confidence=0.5), "too-noisy"),
        (says(WEAK, snr=5, level=-70), "too-quiet"),
        (says(WEAK, clipping=0.6), "distorted"),
        (says(WEAK, FOREIGN, confidence=0.45, english=0.002), "not-english"),
        (says(SPANISH, FOREIGN, confidence=0.7, english=0.02), "not-english"),
        (says("we call bear", text="We call bear", text_match=0.01), "wrong-sentence"),
    ],
)
def test_the_reason_names_what_to_fix(analysis, reason):
    assert screen(sample(analysis)) == reason
    assert reason in REASONS


@pytest.mark.parametrize(("text", "words"), [(None, []), ("Go home", ["omitted"] * 2)])
def test_words_made_of_a_noise_reach_no_file(tmp_path, text, words):
    class Barking:
        def listen(self, path, **given):
            return replace(BARK, text=text, text_match=text and 0.01)

    (tmp_path / "dog.wav").touch()
    result = Engine(listener=Barking()).score(tmp_path / "dog.wav", text=text)
    assert (result.reason, result.analysis.recognized) == ("no-speech", "")
    assert [word.outcome for word in result.analysis.words] == words


def test_what_is_too_brief_depends_on_the_task():
    short = says("I usually walk to my school")
    assert screen(sample(short, speaking_seconds=15)) == ""
    assert screen(sample(short, speaking_seconds=60)) == "too-brief"


@pytest.mark.parametrize(
    ("name", "reason"),
    [("silence",) * 2, ("noise", "no-speech"), ("too-brief",) * 2, ("not-english",) * 2],
)
def test_the_anomalous_samples(engine, samples, name, reason):
    assert engine.score(samples / "anomalous" / f"{name}.opus").reason == reason
