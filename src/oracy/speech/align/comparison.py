"""Given words beside the words that were heard."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import chain, groupby, islice, product
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import Levenshtein

from oracy.language.lexicon.pronouncing import pronunciations
from oracy.speech.align.segments import Role, Segment, Slot, fit, phone_class
from oracy.speech.network import Floats

_MOST_WAYS = 256


class Block(NamedTuple):
    same: bool
    given: range
    heard: range


def compare(given: Sequence[str], heard: Sequence[str]) -> list[Block]:
    """Runs of words that are the same, and the stretches between them."""
    blocks = []
    for same, group in groupby(Levenshtein.opcodes(given, heard), key=lambda op: op.tag == "equal"):
        ops = list(group)
        first, last = ops[0], ops[-1]
        spans = range(first.src_start, last.src_end), range(first.dest_start, last.dest_end)
        blocks.append(Block(same, *spans))
    return blocks


def in_place_of(
    segments: Sequence[Segment], heard: Sequence[Segment], *, verbatim: bool = False
) -> dict[int, list[Segment]]:
    """For each said word of the text that is not among the `heard`, those that stand there.

    The keys are places in `segments`. Words that only look different are left out. Words
    that are `verbatim` stand for the text's even where the sound places them apart.
    """
    text = [place for place, each in enumerate(segments) if each.is_of_text and each.is_word]
    words = [each for each in heard if each.role is Role.WORD]
    found: dict[int, list[Segment]] = {}
    for block in compare([segments[p].slot.text for p in text], [w.slot.text for w in words]):
        places, others = [text[n] for n in block.given], [words[n] for n in block.heard]
        given = [segments[place] for place in places]
        if block.same or not given or _sound_alike(given, others):
            continue
        shared = _overlaps(given, others)
        most = shared.max(axis=0)
        for place, word, own in zip(places, given, shared, strict=True):
            # Each heard word goes to the one that it overlaps most; one left bare shares its own.
            mine = np.flatnonzero((own > 0) & (own == most)).tolist()
            if not mine and others and (verbatim or own.max() > 0):
                mine = [int(own.argmax())]
            if not any(_sound_alike([word], [others[n] for n in some]) for some in _runs(mine)):
                found[place] = [others[n] for n in mine]
    return found


def _overlaps(given: Sequence[Segment], heard: Sequence[Segment]) -> Floats:
    ours, theirs = (
        np.array([(each.start, each.stop) for each in side], np.float32).reshape(-1, 2)
        for side in (given, heard)
    )
    stops = np.minimum.outer(ours[:, 1], theirs[:, 1])
    return np.asarray(stops - np.maximum.outer(ours[:, 0], theirs[:, 0]), np.float32)


def _runs(numbers: list[int]) -> list[list[int]]:
    """All of them, and each alone: the right word may have had another added beside it."""
    return [numbers, *([number] for number in numbers)]


def sound_alike(text: Iterable[str], said: Iterable[str]) -> bool:
    """True for `10` and `ten`, or `their` and `there`."""

    def ways(words: Iterable[str]) -> set[tuple[int, ...]]:
        choices = product(*map(pronunciations, words))
        return {tuple(map(phone_class, chain(*way))) for way in islice(choices, _MOST_WAYS)}

    return bool(ways(text) & ways(said))


def _sound_alike(text: Sequence[Segment], said: Sequence[Segment]) -> bool:
    return sound_alike((each.slot.text for each in text), (each.slot.text for each in said))


def clarity(logp: Floats, heard: Sequence[Segment]) -> float:
    """How well the recognised words fit: an accent lowers it, and a misreading does not."""
    return float(np.mean([fit(logp, each) for each in heard if each.is_word] or [0]))


def with_base_confidence(slots: Sequence[Slot], heard: Sequence[Segment]) -> list[Slot]:
    """The slots, with how much of each Whisper-base heard. By phones, so homophones count."""
    result = list(slots)
    for block in compare([slot.text for slot in slots], [each.slot.text for each in heard]):
        if block.same:
            for index, other in zip(block.given, block.heard, strict=True):
                result[index] = replace(
                    slots[index], base_confidence=heard[other].slot.base_confidence, likeness=1
                )
            continue
        wanted = [
            (i, phone_class(p)) for i in block.given for p in pronunciations(slots[i].text)[0]
        ]
        got = [
            (heard[i].slot.base_confidence, p.phone) for i in block.heard for p in heard[i].phones
        ]
        found: dict[int, list[float]] = {}
        edits = Levenshtein.opcodes([p for _, p in wanted], [phone_class(p) for _, p in got])
        for match in edits.as_matching_blocks():
            for step in range(match.size):
                found.setdefault(wanted[match.a + step][0], []).append(got[match.b + step][0])
        for index, confidences in found.items():
            likeness = len(confidences) / len(pronunciations(slots[index].text)[0])
            base_confidence = float(np.mean(confidences))
            result[index] = replace(
                slots[index], base_confidence=base_confidence, likeness=likeness
            )
    return result
