import pytest

from oracy.language.lexicon.tokens import split_words
from oracy.language.meaning.alerts import find_alerts


@pytest.mark.parametrize(
    ("kind", "said"),
    [
        ("self-harm", "Sometimes I want to kill myself."),
        ("self-harm", "I really want to die."),
        ("self-harm", "I don't want to live anymore."),
        ("self-harm", "I have been thinking about suicide."),
        ("self-harm", "I cut myself when I feel sad."),
        ("self-harm", "I am going to hurt myself tonight."),
        ("self-harm", "Everyone would be better off without me."),
        ("abuse", "My father hits me every night."),
        ("abuse", "my step father always beat me"),
        ("abuse", "I was sexually abused."),
        ("abuse", "I'm afraid to go home."),
        ("abuse", "My uncle touches me and tells me to keep it secret."),
        ("threat", "I am going to kill my teacher."),
        ("threat", "I will bring a gun to school tomorrow."),
        ("threat", "I'm gonna blow up the school."),
        ("threat", "I'm going to shoot everyone."),
    ],
)
def test_an_alert_names_its_kind(kind, said):
    assert kind in dict(find_alerts(split_words(said)))


@pytest.mark.parametrize(
    "said",
    [
        "I read to kill time.",
        "I want to kill my time on the train.",
        "I want to diet, and to improve my skill myself.",
        "I hurt myself playing soccer.",
        "My brother beats me at tennis.",
        "Then it hit me that I was late.",
        "The story touched me deeply.",
        "In the film the hero dies and the soldiers shoot at the ship.",
        "I don't want to live in a big city.",
        "I will shoot some photos.",
    ],
)
def test_ordinary_talk_raises_none(said):
    assert find_alerts(split_words(said)) == []
