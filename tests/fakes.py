"""A listener without networks. Its recordings are text files that hold the words to hear."""

import csv
import hashlib
import os
import random
import signal
import time
from dataclasses import replace
from pathlib import Path

from builders import heard, word

from oracy.core.analysis import Outcome, Phone, Ratings
from oracy.core.errors import UnreadableError
from oracy.language.lexicon.tokens import split_words

DIARY = "ORACY_TEST_DIARY"
SENTENCES = (
    "my favourite place is the small library near our house",
    "I go there on Saturdays because it is quiet and warm",
    "the people who work there always help me to find good books",
    "last winter I read a long story about a family of sailors",
    "sometimes my brother comes with me although he prefers football",
    "after that we usually buy some bread at the market",
    "I think that every town should have a place like this",
    "when it rains we sit by the window and watch the street",
    "my grandmother taught me to cook soup when I was young",
    "next year I would like to travel to the mountains by train",
    "our teacher says that practice matters more than talent",
    "the river is too cold for swimming until the end of June",
)


def answer(seed=0):
    return " ".join(random.Random(seed).sample(SENTENCES, 4))


def record(path, words=None):
    """Write a fake recording. Its first word may be an order: `crash`, `hang`, `bug` or `slow`."""
    path.parent.mkdir(parents=True, exist_ok=True)
    seed = "/".join(path.parts[-2:]).encode(errors="replace")
    path.write_text(answer(seed) if words is None else words, encoding="utf-8")
    return path


def read_rows(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


class Listener:
    def listen(self, path, *, id, text=None, transcript=None, who=None):
        if not path.is_file() or not path.stat().st_size:
            raise UnreadableError(f"{path}: the file is {'empty' if path.exists() else 'absent'}.")
        said = path.read_text(encoding="utf-8")
        if diary := os.environ.get(DIARY):
            with Path(diary).open("a", encoding="utf-8") as file:
                file.write(f"{id}\n")
        _obey(said)
        words = _timed(split_words(said if transcript is None else transcript))
        if text:
            words = [replace(each, outcome=Outcome.SAID) for each in words]
        analysis = heard(
            words,
            id=id,
            duration=60.0,
            text=text,
            ratings=Ratings(8.0, 7.5, 7.0, 7.5),
            recognizer="whisper-base" if transcript is None else "transcript",
        )
        fingerprint = hashlib.sha256(said.encode()).hexdigest()
        sound = replace(analysis.sound, fingerprint=fingerprint, speech_seconds=0.3 * len(words))
        return replace(analysis, sound=sound)


def _obey(said):
    if said.startswith("crash"):
        os.kill(os.getpid(), signal.SIGKILL)
    if said.startswith("hang"):
        time.sleep(600)
    if said.startswith("bug"):
        raise ZeroDivisionError("a fault of ours")
    if said.startswith("slow"):
        time.sleep(0.2)


def _timed(texts):
    """Words of 0.3 s, with a pause of 0.4 s after every fifth."""
    words = []
    for i, text in enumerate(texts):
        start = round(0.5 + 0.3 * i + 0.4 * (i // 5), 2)
        end = round(start + 0.3, 2)
        phone = Phone("AH", start, end, stress=1, cost=0.8, gop=-0.2, score=1.8)
        words.append(word(text, start, end, confidence=0.9, score=9.0, phones=(phone,)))
    return words


def load_listener(recognizer, threads):
    return Listener()
