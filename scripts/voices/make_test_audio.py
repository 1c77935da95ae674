"""Make the turns that tests/voices joins into dialogues."""

from pathlib import Path

from scripts.scoring.voices import MAN, WOMAN, save, say

FOLDER = Path(__file__).parents[2] / "tests" / "voices" / "audio"
LINES = {
    "question-1": (WOMAN, "Let's talk about your home. Can you tell me where you live?"),
    "question-2": (WOMAN, "I see. And what do you like to do there in your free time?"),
    "next": (WOMAN, "Thank you. Next, please."),
    "answer-1": (MAN, "I live in small town [0.5] near the sea."),
    "answer-2": (MAN, "I like to play football [0.6] with my brother."),
    "repeated": (MAN, "Please leave your bags at the desk."),
}

if __name__ == "__main__":
    for name, (voice, script) in LINES.items():
        save(say(script, voice, 1.2 if voice == MAN else 1.0), FOLDER / f"{name}.opus")
