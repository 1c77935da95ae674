"""A feature is declared once. Tables, `--list`, the docs and the reports all read that."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, IntEnum, StrEnum, auto

from oracy.measures.sample import Sample

Measure = Callable[[Sample], float | None]


class Trait(StrEnum):
    LENGTH = "length"
    FLUENCY = "fluency"
    PRONUNCIATION = "pronunciation"
    PROSODY = "prosody"
    VOCABULARY = "vocabulary"
    GRAMMAR = "grammar"
    CONTENT = "content"
    SIGNAL = "signal"
    OWN = "own"


class Better(IntEnum):
    """The sign that a feature's weight must have."""

    LOWER = -1
    NEITHER = 0
    HIGHER = 1


class Needs(Enum):
    """Without this, a feature is absent and its function is not called."""

    WORDS = auto()
    """At least one word; a transcript with no recording will do."""
    SPEECH = auto()
    """At least one word, heard in a recording."""
    SOUND = auto()
    """A recording, with or without words."""

    def met_by(self, sample: Sample) -> bool:
        analysis = sample.analysis
        has_sound = analysis.timed or self is Needs.WORDS
        return has_sound and (bool(analysis.spoken) or self is Needs.SOUND)


@dataclass(frozen=True)
class Feature:
    name: str
    trait: Trait
    unit: str
    better: Better
    source: str
    needs: Needs
    label: str
    """What a learner would call it."""
    formula: str
    measure: Measure

    def __call__(self, sample: Sample) -> float | None:
        value = sample.derived(self.measure) if self.needs.met_by(sample) else None
        return None if value is None else float(value)


def feature(
    trait: Trait,
    *,
    unit: str,
    source: str,
    better: Better = Better.NEITHER,
    needs: Needs = Needs.SPEECH,
) -> Callable[[Measure], Feature]:
    """Declare a feature whose docstring reads `Label: formula.`"""

    def declare(measure: Measure) -> Feature:
        label, formula = " ".join((inspect.getdoc(measure) or "").split()).split(": ", 1)
        return Feature(
            measure.__name__, trait, unit, better, source, needs, label, formula, measure
        )

    return declare
