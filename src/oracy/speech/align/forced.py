"""Placing words that a person gave: a transcript of what was said, or a text to be read."""

import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import chain, groupby, islice, pairwise, product

import numpy as np

from oracy.language.lexicon.pronouncing import pronunciations
from oracy.language.lexicon.tokens import as_filler, split_words
from oracy.speech.align import miscues
from oracy.speech.align.comparison import compare, with_base_confidence
from oracy.speech.align.excerpt import out_of_reach
from oracy.speech.align.segments import CERTAIN, Role, Segment, Slot, align, phone_class, skipped
from oracy.speech.align.written import spelt_out
from oracy.speech.network import Floats

# What it costs to call a word of the text omitted, by what the recogniser heard in its place.
_IF_SAME, _IF_OTHER, _IF_NOTHING = 30.0, 18.0, 4.0
# A word that the text lacks must earn its place.
_INSERTED = -6.0
_MOST_WAYS = 256
# Time and memory grow with the square of what is aligned at once.
_PIECE_FRAMES, _LONGEST_PIECE = 1500, 6000
# Frames times states, at 20 bytes each. Two minutes of ordinary speech have 20 million.
_LARGEST_SEARCH, _GAP_STATES = 24_000_000, 5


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
    *,
    verbatim: bool = False,
) -> list[Segment]:
    """`heard` is from Whisper-base; `said` from the recogniser, or a `verbatim` transcript."""
    words = spelt_out(logp, text, said)
    tokens = [each for each in said if each.role is not Role.FRAGMENT]
    unread = {index for run in out_of_reach(words, said) for index in run}
    near = [word for index, word in enumerate(words) if index not in unread]
    return _with_unread(_place_words(logp, near, tokens, heard, verbatim=verbatim), words, unread)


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
            upcoming += segment.slot.scripted and segment.role is not Role.REPEAT
    return result


def _place_words(
    logp: Floats,
    words: list[str],
    tokens: list[Segment],
    heard: Sequence[Segment],
    *,
    verbatim: bool,
) -> list[Segment]:
    slots: list[Slot] = []
    for block in compare(words, [each.slot.text for each in tokens]):
        wanted = [words[index] for index in block.given]
        if block.same:
            cost = CERTAIN if verbatim else _IF_SAME
            slots += [Slot(word, 0, cost, scripted=True) for word in wanted]
        else:
            others = [tokens[index].slot for index in block.heard]
            slots += _where_they_differ(wanted, others, verbatim=verbatim)
    segments = _place(logp, slots, heard, verbatim=verbatim)
    if not verbatim:
        segments = miscues.strays_skipped(segments)
        if attempted := miscues.with_attempts_required(logp, segments):
            segments = _place(logp, attempted, heard, verbatim=False)
        segments = miscues.substitutions_marked(logp, segments, heard)
    kept = [each for each in segments if each.slot.scripted or each.role is not Role.SKIPPED]
    return _fragments_named(kept, tokens)


def _where_they_differ(wanted: list[str], others: list[Slot], *, verbatim: bool) -> list[Slot]:
    """Slots for some words of the text, and for what was said in their place."""
    extra = [replace(other, skip_cost=CERTAIN if verbatim else _INSERTED) for other in others]
    misread = verbatim and not _sound_alike(wanted, [other.text for other in others])
    read = [Slot(word, 0, _IF_OTHER, scripted=True, misread=misread) for word in wanted]
    first_word = next((n for n, other in enumerate(others) if not as_filler(other.text)), None)
    if not wanted or first_word is None:
        return extra + [replace(slot, skip_cost=_IF_NOTHING, ruled_out=verbatim) for slot in read]
    # The text's words stand for the other words. Only a transcript's fillers are kept as well.
    fillers = [slot for slot in extra if verbatim and as_filler(slot.text)]
    return [*fillers[:first_word], *read, *fillers[first_word:]]


def _sound_alike(text: Sequence[str], said: Sequence[str]) -> bool:
    """True for `10` and `ten`, or `their` and `there`."""

    def ways(words: Sequence[str]) -> set[tuple[int, ...]]:
        choices = product(*(pronunciations(word) for word in words if not as_filler(word)))
        return {tuple(map(phone_class, chain(*way))) for way in islice(choices, _MOST_WAYS)}

    return bool(ways(text) & ways(said))


def _place(
    logp: Floats, slots: Sequence[Slot], heard: Sequence[Segment], *, verbatim: bool
) -> list[Segment]:
    tokens = [each for each in heard if each.role is not Role.FRAGMENT]
    slots = with_base_confidence(slots, tokens)
    segments = []
    for (first, start), (last, stop) in pairwise(_bounded(slots, _cuts(slots, tokens, len(logp)))):
        piece = align(logp[start:stop], slots[first:last], verbatim=verbatim)
        segments += [segment.shifted(start) for segment in piece]
    return segments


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
