"""The part of a long text that a recording can hold.

In thousands of words, any few that were heard turn up in order by chance, and aligning them all
takes gigabytes. So what lies out of reach of the speech is omitted before any search.
"""

import math
from collections.abc import Sequence
from difflib import SequenceMatcher
from itertools import pairwise

from oracy.speech.align.segments import Segment

# So many words in a row, heard as they are written, show where the reader was.
_ANCHOR_WORDS = 4
# Ten words a second, which no reader reaches.
_FRAMES_PER_WORD = 5
# Beside an anchor, for the small words that a recogniser drops.
_SPARE_WORDS = 3
# A shorter omission is left for the sound to decide.
_SHORTEST_OMISSION = 50


def out_of_reach(words: Sequence[str], said: Sequence[Segment]) -> list[range]:
    """Runs of `words` that there was no time to read, before or after what was clearly read."""
    if len(words) < _SHORTEST_OMISSION:
        return []
    heard = _phrases([each.slot.text for each in said])
    blocks = SequenceMatcher(None, heard, _phrases(words), autojunk=False).get_matching_blocks()
    # (word, segment) at the two ends of each stretch that lies between anchors.
    edges = [(0, 0)]
    for segment, word, phrases in blocks[:-1]:
        count = phrases + _ANCHOR_WORDS - 1
        edges += [(word, segment), (word + count, segment + count)]
    edges.append((len(words), len(said)))
    runs = []
    for (first, start), (last, stop) in list(pairwise(edges))[::2]:
        frames = sum(each.stop - each.start for each in said[start:stop])
        reach = math.ceil(frames / _FRAMES_PER_WORD)
        after = reach + _SPARE_WORDS * (first > 0)
        before = (reach + _SPARE_WORDS) * (last < len(words))
        runs.append(range(first + after, last - before))
    return [run for run in runs if len(run) >= _SHORTEST_OMISSION]


def _phrases(words: Sequence[str]) -> list[tuple[str, ...]]:
    return list(zip(*(words[shift:] for shift in range(_ANCHOR_WORDS)), strict=False))
