"""Evidence of whether a word of the text was left out, or only said unclearly or as another."""

from collections.abc import Sequence
from itertools import groupby

import numpy as np

from oracy.speech.align.comparison import clarity
from oracy.speech.align.segments import Role, Segment, fit
from oracy.speech.frames.posteriors import UH
from oracy.speech.network import Floats

# More skipped words in a row than this were not mumbled.
_LONGEST_RUN = 40


def omission_evidence(
    logp: Floats, segments: Sequence[Segment], heard: Sequence[Segment]
) -> tuple[list[int], Floats]:
    """The places in `segments` of the words in doubt, and a row for each."""
    text = [place for place, each in enumerate(segments) if each.is_of_text]
    words = [segments[place] for place in text]
    if all(word.is_word and word.slot.likeness == 1 for word in words):
        return [], np.zeros((0, 0), np.float32)
    speech = np.r_[0, np.exp(logp[:, :UH]).sum(axis=1).cumsum()]
    fits = [fit(logp, word) for word in words]
    said = [word for word in words if word.is_word]
    pace = sum(w.stop - w.start for w in said) / max(sum(len(w.phones) for w in said), 1)
    overall = [clarity(logp, heard), np.log1p(pace)]

    def neighbour(number: int) -> list[float]:
        if not 0 <= number < len(words):
            return [1, 0, 1, 1, 0]
        word = words[number]
        each = (word.stop - word.start) / len(word.phones)
        return [0, not word.is_word, fits[number], word.slot.likeness, np.log1p(each)]

    places, rows = [], []
    for is_said, group in groupby(range(len(words)), key=lambda number: words[number].is_word):
        numbers = list(group)
        if not is_said and len(numbers) > _LONGEST_RUN:
            continue
        # A word that was placed is judged alone, and one that was skipped with its run.
        doubted = [[n] for n in numbers if words[n].slot.likeness < 1] if is_said else [numbers]
        for run in doubted:
            before, after = run[0] - 1, run[-1] + 1
            first = text[before] + 1 if before >= 0 else 0
            last = text[after] if after < len(words) else len(segments)
            start = segments[first - 1].stop if first else 0
            stop = segments[last].start if last < len(segments) else len(logp)
            phones = sum(len(words[number].phones) for number in run)
            frames = [
                sum(each.stop - each.start for each in segments[first:last] if each.role is role)
                for role in (Role.WORD, Role.FRAGMENT, Role.FILLER)
            ]
            room = np.array([*frames, speech[stop] - speech[start], min(stop - start, 100)])
            shared = [*np.log1p(room), *np.log1p(room / phones), np.log(min(phones, 20))]
            shared += [*neighbour(before), *neighbour(after), *overall]
            for number in run:
                slot, size = words[number].slot, len(words[number].phones)
                own = [is_said, fits[number], np.log(min(size, 12)), slot.likeness]
                own += [slot.base_confidence, np.log(slot.skip_cost)]
                places.append(text[number])
                rows.append(own + shared)
    return places, np.array(rows, np.float32)
