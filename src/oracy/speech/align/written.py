"""Which reading a text's figures and abbreviations were given."""

from collections.abc import Sequence

from oracy.language.lexicon.pronouncing import InContext, Pronunciation
from oracy.language.reading.spoken import as_read
from oracy.speech.align.segments import CERTAIN, Segment, Slot, align
from oracy.speech.network import Floats


def spelt_out(logp: Floats, writing: str, said: Sequence[Segment]) -> list[str]:
    """The words that were to be said, by the words of `said` or, where they fail, by the sound."""
    words = [each for each in said if each.phones]

    def best(near: slice, left: list[str], ways: list[Pronunciation], right: list[str]) -> int:
        form = InContext()
        form.ways = tuple(ways)
        slot = Slot(form, skip_cost=CERTAIN)
        frames = logp[words[near][0].start : words[near][-1].stop]
        placed = align(frames, [*map(Slot, left), slot, *map(Slot, right)], verbatim=True)
        phones = next(each.phones for each in placed if each.slot is slot)
        return ways.index(tuple(each.phone for each in phones))

    return as_read(writing, [(w.slot.text, [p.phone for p in w.phones]) for w in words], best)
