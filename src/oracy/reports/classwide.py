"""The sounds and errors that the learners of a batch share."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from oracy.core.findings import Finding, FindingKind
from oracy.feedback.miscues import OMITTED
from oracy.feedback.patterns import pattern_of
from oracy.feedback.spelling import capitalized

_MOST_SHOWN, _MOST_EXAMPLES = 6, 3
_HEADINGS = {
    FindingKind.GRAMMAR: "Grammar",
    FindingKind.SOUND: "Sounds",
    FindingKind.STRESS: "Word stress",
    FindingKind.WORD: "Words of the text",
}


@dataclass
class Shared:
    name: str
    learners: set[str] = field(default_factory=set)
    changes: Counter[str] = field(default_factory=Counter)

    @property
    def examples(self) -> list[str]:
        # In an order that does not depend on which worker finished first.
        return sorted(self.changes, key=lambda each: (-self.changes[each], each))[:_MOST_EXAMPLES]


class Classwide:
    """A tally that findings join as they arrive."""

    def __init__(self) -> None:
        self._learners: dict[FindingKind, set[str]] = defaultdict(set)
        self._found: dict[FindingKind, dict[str, Shared]] = defaultdict(dict)

    def add(self, learner: str, findings: Sequence[Finding], *, scripted: bool) -> None:
        for kind in set(FindingKind) - {FindingKind.GRAMMAR if scripted else FindingKind.WORD}:
            self._learners[kind].add(learner)
        omitted = {each.word_start for each in findings if each.type == OMITTED}
        for finding in findings:
            # Whoever skips a line, or stops early, has no trouble with its words.
            if finding.type == OMITTED and omitted & {
                finding.word_start - 1,
                finding.word_start + 1,
            }:
                continue
            name, change = _described(finding)
            shared = self._found[finding.kind].setdefault(name, Shared(name))
            shared.learners.add(learner)
            shared.changes[change] += 1

    def shared(self) -> Iterator[tuple[str, int, list[Shared]]]:
        """A heading, how many could have such findings, and the commonest that two or more have."""
        for kind, heading in _HEADINGS.items():
            found = [each for each in self._found[kind].values() if len(each.learners) > 1]
            found.sort(key=lambda each: (-len(each.learners), each.name))
            if found:
                yield heading, len(self._learners[kind]), found[:_MOST_SHOWN]


def _described(finding: Finding) -> tuple[str, str]:
    """What the learners share, and what this one did."""
    said, better = finding.said, finding.suggestion
    if finding.kind == FindingKind.SOUND:
        other = "left out" if finding.type == "deletion" else "unclear"
        return f"/{better}/", f"said as /{said}/" if said else other
    said, better = capitalized(said), capitalized(better)
    if finding.kind != FindingKind.GRAMMAR:
        other = "another word" if finding.word_end > finding.word_start else "left out"
        return better, f"said as “{said}”" if said else other
    if said and better:
        return pattern_of(finding).name, f"“{said}” for “{better}”"
    return pattern_of(finding).name, f"an extra “{said}”" if said else f"no “{better}”"
