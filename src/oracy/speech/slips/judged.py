"""The words whose sounds and stress can be held against the dictionary."""

from collections.abc import Sequence
from typing import NamedTuple

from oracy.language.lexicon.pronouncing import is_listed
from oracy.speech.align.segments import CERTAIN, Role, Segment
from oracy.speech.rate.inputs import RaterInputs

_SURE_WORD = 0.9
_JOINED_FRAMES = 5


class Judged(NamedTuple):
    text: str
    phones: list[str]
    rows: range
    """Among the rater's inputs."""
    after: str
    """The next word's first phone, unless a pause comes first."""
    heard: str | None


def judged_words(segments: Sequence[Segment], inputs: RaterInputs) -> list[Judged]:
    """A word that may have been misheard, or whose phones are a guess, is no model to judge by."""
    words = [each for each in segments if each.is_word]
    found = []
    for word, later, rows in zip(words, [*words[1:], None], inputs.words, strict=True):
        slot = word.slot
        is_known = slot.scripted or slot.skip_cost >= CERTAIN or slot.confidence >= _SURE_WORD
        if is_known and word.role is Role.WORD and is_listed(slot.text):
            joined = later is not None and later.start - word.stop < _JOINED_FRAMES
            after = later.phones[0].phone if later and joined else ""
            phones = [placed.phone for placed in word.phones]
            found.append(Judged(slot.text, phones, range(*rows), after, slot.heard))
    return found
