"""Synthesise audio_samples/: python -m scripts.scoring.make_samples"""

import csv
import re
import tomllib
from pathlib import Path

import numpy as np

from oracy.scoring.forms import Form
from scripts.scoring import voices

SAMPLES = Path(__file__).parents[2] / "audio_samples"
ANSWERS = tomllib.loads(Path(__file__).with_name("sample_answers.toml").read_text(encoding="utf-8"))


def room(seconds: float, loudness: float) -> np.ndarray:
    """Noise that is strongest in the low notes, as a fan's is."""
    white = np.random.default_rng(0).normal(size=round(seconds * voices.RATE))
    noise = np.convolve(white, 0.9 ** np.arange(64), mode="same")
    return noise * loudness / noise.std()


def main() -> None:
    tasks = Form.load("six-task").tasks
    rows = []

    def add(name: str, speech: np.ndarray, script: str = "", **cells: object) -> None:
        voices.save(speech, SAMPLES / f"{name}.opus")
        said = re.sub(r" ?\[[\d.]+\]", "", script)
        rows.append({"id": Path(name).name, "audio": f"{name}.opus", "said": said, **cells})

    for test, voice, slowness in (("fluent", voices.WOMAN, 1.0), ("hesitant", voices.MAN, 1.3)):
        for number, (task, script) in enumerate(zip(tasks, ANSWERS[test], strict=True), 1):
            speech = voices.say(script, voice, slowness)
            cells = {"test": test, "task": number, "prompt": task.prompt}
            add(f"{test}/{test}-{number}", speech, script, **cells)
    add("anomalous/silence", voices.silence(8))
    add("anomalous/noise", room(8, 0.05))
    brief, spanish = ANSWERS["too_brief"], ANSWERS["not_english"]
    add("anomalous/too-brief", voices.say(brief, voices.MAN), brief)
    add("anomalous/not-english", voices.say(spanish, voices.WOMAN, language="es"), spanish)

    with (SAMPLES / "manifest.csv").open("w", encoding="utf-8", newline="") as file:
        columns = ["id", "audio", "test", "task", "prompt", "said"]
        writer = csv.DictWriter(file, columns, lineterminator="\n")
        writer.writeheader()
        writer.writerows(rows)


if __name__ == "__main__":
    main()
