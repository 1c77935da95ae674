"""Texts with figures and abbreviations, against the same texts spelt out, in Piper's voices.

python -m scripts.measure_written WORK
"""

import hashlib
import re
import sys
import tomllib
from functools import cache
from pathlib import Path

import pandas as pd

from oracy.core.analysis import Outcome
from oracy.core.audio import read_audio
from oracy.engine import Engine
from oracy.speech.assembly import describe
from scripts.scoring import voices

SENTENCES = Path(__file__).with_name("written_forms.toml")
VOICES = (voices.WOMAN, voices.MAN)
WRITTEN, SPOKEN, OTHER = range(3)
engine = cache(Engine)


def version(sentence, which, template="{}"):
    def filled(match):
        ways = match[1].split("|")
        return template.format(ways[which] if which < len(ways) else ways[WRITTEN])

    return re.sub(r"\{(.*?)\}", filled, sentence)


def heard(script, number, work):
    """Piper says a script differently each time, so its recordings are kept."""
    voice = VOICES[number % 2]
    path = work / f"{voice}-{hashlib.sha256(script.encode()).hexdigest()[:12]}.opus"
    if not path.exists():
        voices.save(voices.say(script, voice), path)
    return engine().load().hear(read_audio(path))


def scored(recording, text):
    """The score, and the words that are marked as mispronounced, omitted or inserted."""
    analysis = describe(recording, engine().load().heads, "", text)
    marked = [word.text for word in analysis.words if word.outcome is not Outcome.SAID]
    return engine().score(analysis).score or 0.0, marked


def forms(kinds, work):
    rows = []
    for kind, sentences in kinds.items():
        for number, sentence in enumerate(sentences):
            written, spoken, other = (version(sentence, n) for n in (WRITTEN, SPOKEN, OTHER))
            recording = heard(spoken, number, work)
            (score, marked), (spelt, also) = scored(recording, written), scored(recording, spoken)
            wrong = other != written
            rows.append(
                {
                    "kind": kind,
                    "sentences": 1,
                    "within 0.2": abs(score - spelt) <= 0.2,
                    "marked, written": bool(marked),
                    "marked, spelt out": bool(also),
                    "wrong numbers": wrong,
                    "of those, marked": wrong and len(scored(recording, other)[1]) > len(marked),
                    "difference": abs(score - spelt),
                }
            )
            if marked or also or not rows[-1]["within 0.2"]:
                print(f"{written} {score:.2f} {marked}; spelt out {spelt:.2f} {also}")
            if wrong and not rows[-1]["of those, marked"]:
                print(f"Not marked: {other}")
    table = pd.DataFrame(rows).set_index("kind")
    differences = table.pop("difference")
    counts = table.groupby("kind", sort=False).sum()
    print(pd.concat([counts, counts.sum().to_frame("all").T]).to_string())
    print(f"Difference in score: mean {differences.mean():.3f}, largest {differences.max():.2f}")


def heteronyms(sentences, work):
    for name, which in (("rightly", SPOKEN), ("with the other sound", OTHER)):
        count = 0
        for number, sentence in enumerate(sentences):
            recording = heard(version(sentence, which, "[[{}]]"), number, work)
            word = re.search(r"\{(\w+)", sentence)[1]
            count += word in scored(recording, version(sentence, WRITTEN))[1]
        print(f"Heteronyms said {name}: {count} of {len(sentences)} marked")


if __name__ == "__main__":
    given = tomllib.loads(SENTENCES.read_text("utf-8"))
    forms(given["forms"], Path(sys.argv[1]))
    heteronyms(given["heteronyms"]["sentences"], Path(sys.argv[1]))
