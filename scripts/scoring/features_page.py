"""Write docs/features.md from the catalogue: python -m scripts.scoring.features_page"""

# ruff: noqa: E501

from pathlib import Path

from oracy.core.thresholds import Thresholds
from oracy.measures.catalogue import CATALOGUE, FEATURE_VERSION
from oracy.measures.declaration import Better, Feature, Needs, Trait

PAGE = Path(__file__).parents[2] / "docs" / "features.md"
NEEDS = {Needs.WORDS: "words", Needs.SPEECH: "speech", Needs.SOUND: "sound"}

INTRODUCTION = f"""\
# Features

`oracy features` measures these {len(CATALOGUE)} features (feature version {FEATURE_VERSION}). Its
table starts with the 29 of Table 6 and the 14 of Table 21 of the SpeechRater report (Xi, Higgins,
Zechner & Williamson 2008). `python -m scripts.scoring.features_page` writes this page from their
declarations. A source names where a measure comes from; the formula here is the one in use.

## Terms

| Term | Meaning |
| --- | --- |
| Word, filler | A filler is `uh` or `um`, and is not a word. A repeated word is a word |
| Pause | A silence of {Thresholds.pause} s or more between the first word or filler and the last. A broken-off word is not silence |
| Long pause | A silence of {Thresholds.long_pause} s or more |
| Chunk | The words between silences of {Thresholds.chunk} s or more. A filler does not end one |
| Utterance | The speech between silences of 2 s or more. The report does not define it |
| Power | dB relative to full scale, for each 20 ms frame from the first word to the last or, with no words, from the first sound to the last. Frames 60 dB or more under the loud ones, such as digital zeros, are left out |
| Pitch | Hz, for each voiced frame of the same stretch |
| Vocalic, consonantal interval | A run of vowels, or of consonants, across word edges but not across a pause or a filler |
| Standard deviation, variance | Of the values themselves: divided by n |

The thresholds for a pause, a long pause and a chunk are options of `oracy features`. A model is
scored with those that it was fitted with.

A feature needs *words* (a transcript will do), *speech* (words heard in a recording) or *sound* (a
recording). Without that, or without the prompt or text that it compares with, it is empty. Speech
with no pauses has pause features of 0, as in the report.
"""


def row(feature: Feature) -> str:
    better = "" if feature.better == Better.NEITHER else feature.better.name.lower()
    meaning = f"**{feature.label}**: {feature.formula}".replace("|", "\\|")
    cells = (f"`{feature.name}`", meaning, feature.unit, better, NEEDS[feature.needs])
    return f"| {' | '.join(cells)} | {feature.source} |"


def page() -> str:
    lines = [INTRODUCTION]
    for trait in (each for each in Trait if each is not Trait.OWN):
        lines += [f"## {trait.capitalize()}", ""]
        lines += ["| Feature | Formula | Unit | Better | Needs | Source |", "| --- " * 6 + "|"]
        lines += [row(feature) for feature in CATALOGUE.values() if feature.trait == trait]
        lines.append("")
    return "\n".join(lines)


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
