"""One response, as advice and reports quote it."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise, takewhile
from math import fsum

from oracy.core.analysis import Analysis, Kind, Outcome, Word
from oracy.core.findings import Finding, FindingKind
from oracy.core.results import ResponseScore
from oracy.feedback.spelling import Spelt, is_withheld, spell
from oracy.language.lexicon.word_classes import INTERJECTIONS
from oracy.measures.message import message, message_words
from oracy.measures.sample import Sample

SURELY_HEARD = 0.6
"""The recogniser's confidence from which a word may be quoted as the speaker's."""
ASSENT = INTERJECTIONS | {"yes", "no"}
_STOPS = frozenset(".?!")
_FEWEST_ERRORS = 0.25


@dataclass(frozen=True, eq=False)
class Answer:
    """A place is an index of the analysis's `words`."""

    result: ResponseScore
    analysis: Analysis
    number: int = 1
    candid: bool = False
    """It is shown to staff, from whom no word is withheld."""

    @property
    def words(self) -> tuple[Word, ...]:
        return self.analysis.words

    @property
    def scripted(self) -> bool:
        return self.result.task.scripted

    @cached_property
    def spelt(self) -> list[Spelt]:
        return spell(self.analysis, candid=self.candid)

    @cached_property
    def meant(self) -> list[int]:
        """The places of its words, without fillers, repetitions and repairs."""
        return [
            at
            for at, word in enumerate(self.words)
            if word.kind == Kind.WORD and not word.disfluency and word.outcome != Outcome.OMITTED
        ]

    @cached_property
    def sentences(self) -> list[list[int]]:
        """The places in `meant`, cut at each stop."""
        meant = set(self.meant)
        sentences: list[list[int]] = [[]]
        for at, spelt in enumerate(self.spelt):
            sentences[-1] += [at] * (at in meant)
            if _STOPS & set(spelt.after):
                sentences.append([])
        return list(filter(None, sentences))

    @cached_property
    def faulted(self) -> set[int]:
        """The places at which a finding stands, or before which a word is missing."""
        found = self.result.findings
        return {at for f in found for at in range(f.word_start, max(f.word_end, f.word_start + 1))}

    @cached_property
    def doubts(self) -> dict[int, float]:
        """For each place of free speech, the probability of an error of grammar there."""
        return self._encoded("error")

    @cached_property
    def oddities(self) -> dict[int, float]:
        """The same, of a word that makes no sense there, as a misheard one does not."""
        return self._encoded("nonsense")

    def _encoded(self, head: str) -> dict[int, float]:
        if self.scripted or not self.analysis.spoken:
            return {}
        sample = Sample(self.analysis)
        values = getattr(message(sample).encoded, head).tolist()
        found = dict(zip(map(id, message_words(sample)), values, strict=True))
        return {at: found[id(word)] for at, word in enumerate(self.words) if id(word) in found}

    def findings(self, kind: FindingKind) -> list[Finding]:
        return [each for each in self.result.findings if each.kind == kind]

    def is_sure(self, at: int) -> bool:
        """Whether this is the word that the speaker meant to say."""
        word = self.words[at]
        if self.scripted:
            return word.outcome != Outcome.INSERTED
        believed = word.confidence >= SURELY_HEARD and not is_withheld(word)
        return believed and self.oddities.get(at, 0) < 0.5

    def is_sound(self, places: Sequence[int]) -> bool:
        """These words were surely heard, and are unlikely to hold an error among them."""
        expected = fsum(self.doubts.get(at, 0) for at in places)
        right = expected < _FEWEST_ERRORS and self.faulted.isdisjoint(places)
        return right and all(map(self.is_sure, places))

    def phrase(self, places: Iterable[int]) -> str:
        spelt = [self.spelt[at] for at in places]
        # The stops of free speech are only ours.
        inner = "".join(each.text + (each.after if self.scripted else " ") for each in spelt[:-1])
        return " ".join((inner + spelt[-1].text).split()) if spelt else ""

    def quote(self, places: Iterable[int]) -> str:
        return f"“{self.phrase(places)}”"

    def around(self, start: int, end: int, before: int, after: int) -> list[int]:
        """The places from `start` to `end`, with so many more of their sentence on each side."""
        sentence = next((each for each in self.sentences if each[-1] >= start), self.meant)
        left = [at for at in sentence if at < start][-before:] if before else []
        return [*left, *range(start, end), *[at for at in sentence if at >= end][:after]]

    def uttered(self, start: int, end: int, before: int, after: int) -> list[int]:
        """As `around`, but just as it was said, with any fillers and fresh starts."""
        said = [at for at, word in enumerate(self.words) if word.outcome != Outcome.OMITTED]
        first, stop = bisect_left(said, start), bisect_left(said, end)
        return said[max(first - before, 0) : stop + after]

    def evidence(self, start: int, end: int, before: int, after: int) -> list[int]:
        """As `uttered`, but only as far as the sentence goes and its words were surely heard."""

        def is_fit(at: int) -> bool:
            return self.is_sure(at) or self.words[at].kind == Kind.FILLER

        def ends(at: int) -> bool:
            return not _STOPS.isdisjoint(self.spelt[at].after)

        said = self.uttered(start, end, before, after)
        own = [at for at in said if start <= at < end]
        if not own or not all(map(is_fit, own)):
            return []
        left = takewhile(lambda at: is_fit(at) and not ends(at), said[: said.index(own[0])][::-1])
        onward = pairwise(said[said.index(own[-1]) :])
        right = takewhile(lambda pair: is_fit(pair[1]) and not ends(pair[0]), onward)
        return [*reversed([*left]), *own, *(at for _, at in right)]

    def is_statement(self, sentence: Sequence[int]) -> bool:
        """It is sound, and is neither a question nor a reply to somebody else's."""
        asks = "?" in self.spelt[sentence[-1]].after
        replies = self.words[sentence[0]].text in ASSENT
        whole = sentence[-1] - sentence[0] == len(sentence) - 1
        return whole and not (asks or replies) and self.is_sound(sentence)

    def clock(self, at: int) -> str:
        """Where a word ends in the recording, as a player shows it."""
        minutes, seconds = divmod(int(self.words[at].end), 60)
        return f"{minutes}:{seconds:02}"
