"""What became of a text's words: three small networks, fitted on readings of altered texts.

They are kept apart from the ratings, whose raters were lenient with a clear but wrong word.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from oracy.speech.align.comparison import in_place_of
from oracy.speech.align.near_words import NearWords
from oracy.speech.align.omissions import omission_evidence
from oracy.speech.align.rivals import Contest
from oracy.speech.align.segments import Role, Segment
from oracy.speech.frames.posteriors import Posteriors
from oracy.speech.identity import HEADS
from oracy.speech.network import Floats, Parameters, load_parameters, log_odds

PATH, NEAR_WORDS = HEADS / "miscues.npz", HEADS / "near-words.npz"


@dataclass(frozen=True)
class Miscues:
    parameters: Parameters

    @classmethod
    def load(cls) -> "Miscues":
        return cls(load_parameters(PATH))

    def left_out(
        self, posteriors: Posteriors, heard: Sequence[Segment], segments: Sequence[Segment]
    ) -> dict[int, bool]:
        """For each word in doubt, by its place in `segments`, whether it was omitted."""
        places, evidence = omission_evidence(posteriors.blended, segments, heard)
        if not places:
            return {}
        omitted = log_odds(self.parameters, "omitted", evidence) > 0
        return dict(zip(places, omitted.tolist(), strict=True))

    def misread(self, found: Sequence[Contest]) -> dict[int, str]:
        """For each word that was said as another, by its place among the segments, that other."""
        if not found:
            return {}
        names, evidence = self.likeliest_rivals(found)
        odds = log_odds(self.parameters, "misread", evidence)
        return {
            contest.place: name
            for contest, name, each in zip(found, names, odds, strict=True)
            if each >= self.parameters["misread_from"]
        }

    def likeliest_rivals(self, found: Sequence[Contest]) -> tuple[list[str], Floats]:
        """For each contest, the word that was said if any other was, and the evidence."""
        rows = rival_rows(found)
        odds = log_odds(self.parameters, "rival", rows)
        ends = np.cumsum([len(contest.rivals) for contest in found])
        best = [
            end - len(contest.rivals) + int(odds[end - len(contest.rivals) : end].argmax())
            for contest, end in zip(found, ends, strict=True)
        ]
        names = [name for contest in found for name in contest.rivals]
        # Frequency helps to name a word, but a rare one is no less a misreading.
        return [names[row] for row in best], rows[best, :-1]


@cache
def near_words() -> NearWords:
    return NearWords(NEAR_WORDS)


def rival_rows(found: Sequence[Contest]) -> Floats:
    shared = np.repeat([each.evidence for each in found], [len(each.rivals) for each in found], 0)
    return np.hstack([shared, np.concatenate([each.rival_evidence for each in found])])


def transcribed_otherwise(said: Sequence[Segment], segments: Sequence[Segment]) -> dict[int, str]:
    """As `Miscues.misread`, where a person wrote down what was `said`."""
    return {
        place: " ".join(each.slot.text for each in others)
        for place, others in in_place_of(segments, said, verbatim=True).items()
        if others
    }


def with_misreadings(segments: Sequence[Segment], misread: dict[int, str]) -> list[Segment]:
    """A misread word also takes the sound beside it that belongs to the word which was said."""
    result = list(segments)
    taken: set[int] = set()
    for place, heard in misread.items():
        word = segments[place]
        phones = list(word.phones)
        for beside in {place - 1, place + 1} - {-1, len(segments)} - taken:
            other = segments[beside]
            touches = other.start == word.stop or other.stop == word.start
            is_added = other.role is Role.WORD and not other.slot.scripted
            if (touches and other.role is Role.FRAGMENT) or (
                is_added and other.slot.text in heard.split()
            ):
                taken.add(beside)
                phones[0] = phones[0]._replace(start=min(phones[0].start, other.start))
                phones[-1] = phones[-1]._replace(stop=max(phones[-1].stop, other.stop))
        slot = replace(word.slot, heard=heard)
        result[place] = Segment(word.role, slot, phones[0].start, phones[-1].stop, tuple(phones))
    return [each for place, each in enumerate(result) if place not in taken]
