"""Placing words that a person gave: a transcript of what was said, or a text to be read."""

import math
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import groupby, pairwise

import numpy as np

from oracy.language.lexicon.pronouncing import pronunciations
from oracy.language.lexicon.tokens import as_filler, split_words
from oracy.speech.align.comparison import compare, with_base_confidence
from oracy.speech.align.excerpt import out_of_reach
from oracy.speech.align.segments import CERTAIN, Role, Segment, Slot, align, skipped
from oracy.speech.align.written import spelt_out
from oracy.speech.network import Floats

# What it costs to call a word of the text omitted, by what the recogniser heard in its place.
_IF_SAME, _IF_OTHER, _IF_NOTHING = 30.0, 18.0, 4.0
# A word that the text lacks must earn its place.
_INSERTED = -6.0
# Frames by which a word's edges may differ from those of what was heard.
_LEEWAY = 3
# Time and memory grow with the square of what is aligned at once.
_PIECE_FRAMES, _LONGEST_PIECE = 1500, 6000
# Frames times states, at 20 bytes each. Two minutes of ordinary speech have 20 million.
_LARGEST_SEARCH, _GAP_STATES = 24_000_000, 5

LeftOut = Callable[[Sequence[Segment]], dict[int, bool]]
"""For each word in doubt, by its place among the segments, whether it was omitted."""


def place_transcript(
    logp: Floats, transcript: str, heard: Sequence[Segment], *, of_text: bool = False
) -> list[Segment]:
    """One that is `of_text` is spelt out as the text will be, so that the two can be compared."""
    words = spelt_out(logp, transcript, heard) if of_text else split_words(transcript)
    slots = [Slot(as_filler(word) or word, skip_cost=CERTAIN) for word in words]
    return _place(logp, slots, heard, verbatim=True)


def place_text(
    logp: Floats,
    text: str,
    said: Sequence[Segment],
    heard: Sequence[Segment],
    left_out: LeftOut,
    *,
    verbatim: bool = False,
) -> list[Segment]:
    """`heard` is from Whisper-base; `said` from the recogniser, or a `verbatim` transcript."""
    words = spelt_out(logp, text, said)
    tokens = [each for each in said if each.role is not Role.FRAGMENT]
    unread = {index for run in out_of_reach(words, said) for index in run}
    near = [word for index, word in enumerate(words) if index not in unread]
    segments = _place(logp, _slots(near, tokens, verbatim=verbatim), heard, verbatim=verbatim)
    if not verbatim and (settled := _settled(segments, left_out(segments))):
        segments = _place(logp, settled, heard, verbatim=False)
    kept = [each for each in segments if each.slot.scripted or each.role is not Role.SKIPPED]
    return _with_unread(_fragments_named(kept, tokens), words, unread)


def _with_unread(segments: list[Segment], words: list[str], unread: set[int]) -> list[Segment]:
    result: list[Segment] = []
    upcoming = 0
    for segment in [*segments, None]:
        while upcoming in unread:
            slot = Slot(words[upcoming], 0, _IF_NOTHING, scripted=True)
            result.append(skipped(slot, result[-1].stop if result else segments[0].start))
            upcoming += 1
        if segment:
            result.append(segment)
            upcoming += segment.is_of_text
    return result


def _slots(words: list[str], tokens: list[Segment], *, verbatim: bool) -> list[Slot]:
    slots: list[Slot] = []
    for block in compare(words, [each.slot.text for each in tokens]):
        wanted = [words[index] for index in block.given]
        if block.same:
            cost = CERTAIN if verbatim else _IF_SAME
            slots += [Slot(word, 0, cost, scripted=True) for word in wanted]
        else:
            others = [tokens[index].slot for index in block.heard]
            slots += _where_they_differ(wanted, others, verbatim=verbatim)
    return slots


def _where_they_differ(wanted: list[str], others: list[Slot], *, verbatim: bool) -> list[Slot]:
    """Slots for some words of the text, and for what was said in their place."""
    extra = [replace(other, skip_cost=CERTAIN if verbatim else _INSERTED) for other in others]
    # Where a transcript has a word for each of the text's, none of them was left out.
    all_tried = verbatim and len(wanted) <= sum(not as_filler(other.text) for other in others)
    read = [Slot(word, 0, CERTAIN if all_tried else _IF_OTHER, scripted=True) for word in wanted]
    first_word = next((n for n, other in enumerate(others) if not as_filler(other.text)), None)
    if not wanted or first_word is None:
        return extra + [replace(slot, skip_cost=_IF_NOTHING, ruled_out=verbatim) for slot in read]
    # The text's words stand for the other words. Only a transcript's fillers are kept as well.
    fillers = [slot for slot in extra if verbatim and as_filler(slot.text)]
    return [*fillers[:first_word], *read, *fillers[first_word:]]


def _settled(segments: Sequence[Segment], omitted: dict[int, bool]) -> list[Slot] | None:
    """Slots to align again, if any word in doubt was judged otherwise than it was placed."""
    if all(left_out != segments[place].is_word for place, left_out in omitted.items()):
        return None
    required = {p for p, left_out in omitted.items() if not (left_out or segments[p].is_word)}
    slots = []
    for place, each in enumerate(segments):
        if omitted.get(place):
            slots.append(replace(each.slot, ruled_out=True))
        elif each.is_of_text:
            slots.append(replace(each.slot, skip_cost=CERTAIN) if place in omitted else each.slot)
        # What was heard beside a word that must now be placed may have been the attempt at it.
        elif each.role is Role.FILLER or (
            each.role is Role.WORD and required.isdisjoint((place - 1, place + 1))
        ):
            slots.append(each.slot)
    return slots


def _place(
    logp: Floats, slots: Sequence[Slot], heard: Sequence[Segment], *, verbatim: bool
) -> list[Segment]:
    tokens = [each for each in heard if each.role is not Role.FRAGMENT]
    slots = with_base_confidence(slots, tokens)
    spans = [[]] * len(slots) if verbatim else _heard_at(slots, tokens)
    segments = []
    for (first, start), (last, stop) in pairwise(_bounded(slots, _cuts(slots, tokens, len(logp)))):
        own = [
            replace(slot, expected=_within(span, start, stop))
            for slot, span in zip(slots[first:last], spans[first:last], strict=True)
        ]
        piece = align(logp[start:stop], own, verbatim=verbatim)
        segments += [segment.shifted(start) for segment in piece]
    return segments


def _heard_at(slots: Sequence[Slot], heard: Sequence[Segment]) -> list[list[range]]:
    """For each slot, wherever its word was heard, or those in its place: a reader may go back.

    A wrong word fits its own frames no better than any others, and would push its way along.
    """
    places = defaultdict(list)
    for each in heard:
        places[each.slot.text].append(range(each.start - _LEEWAY, each.stop + _LEEWAY))
    spans = []
    for block in compare([slot.text for slot in slots], [each.slot.text for each in heard]):
        instead = set() if block.same else {heard[index].slot.text for index in block.heard}
        shared = [span for word in instead for span in places[word]]
        for index in block.given:
            spans.append(places[str(slots[index].text)] + shared if block.heard else [])
    return spans


def _within(spans: Sequence[range], start: int, stop: int) -> tuple[range, ...]:
    """Those that reach a piece, counted from its start."""
    inside = (each for each in spans if each.stop > start and each.start < stop)
    return tuple(range(max(each.start - start, 0), each.stop - start) for each in inside)


def _cuts(slots: Sequence[Slot], heard: Sequence[Segment], frames: int) -> list[tuple[int, int]]:
    """(slot, frame) pairs that split a long recording where both sides agree on the words."""
    cuts = [(0, 0)]
    for block in compare([slot.text for slot in slots], [each.slot.text for each in heard]):
        for step, index in enumerate(block.heard):
            agreed = block.same and 2 <= step <= len(block.heard) - 2
            if heard[index].start - cuts[-1][1] >= (_PIECE_FRAMES if agreed else _LONGEST_PIECE):
                slot = block.given.start + step * len(block.given) // len(block.heard)
                cuts.append((slot, heard[index].start))
    return [*cuts, (len(slots), frames)]


def _bounded(slots: Sequence[Slot], cuts: list[tuple[int, int]]) -> list[tuple[int, int]]:
    """The cuts, and even ones where a piece has far more words than were heard in it."""
    result = cuts[:1]
    for (first, start), (last, stop) in pairwise(cuts):
        sizes = [_GAP_STATES + sum(map(len, pronunciations(s.text))) for s in slots[first:last]]
        states = np.cumsum([0, *sizes])
        parts = math.ceil(math.sqrt(states[-1] * (stop - start) / _LARGEST_SEARCH))
        for part in range(1, parts):
            slot = first + int(states.searchsorted(states[-1] * part / parts))
            result.append((slot, start + (stop - start) * part // parts))
        result.append((last, stop))
    return result


def _fragments_named(segments: list[Segment], said: Sequence[Segment]) -> list[Segment]:
    """Speech outside the text becomes inserted words, where whole words were heard in it."""
    result: list[Segment] = []
    for role, group in groupby(segments, key=lambda segment: segment.role):
        run = list(group)
        start, stop = run[0].start, run[-1].stop
        inside = [
            _trimmed(each, start, stop)
            for each in (said if role is Role.FRAGMENT else ())
            if min(each.stop, stop) - max(each.start, start) > 0.75 * (each.stop - each.start)
        ]
        result += inside or run
    return result


def _trimmed(segment: Segment, start: int, stop: int) -> Segment:
    phones = [p._replace(start=max(p.start, start), stop=min(p.stop, stop)) for p in segment.phones]
    return replace(
        segment,
        start=max(segment.start, start),
        stop=min(segment.stop, stop),
        phones=tuple(phone for phone in phones if phone.stop > phone.start),
    )
