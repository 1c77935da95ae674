"""Given words beside the words that were heard."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import Levenshtein

from oracy.language.lexicon.pronouncing import pronunciations
from oracy.speech.align.segments import Segment, Slot, phone_class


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
