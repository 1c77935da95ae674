"""The sounds and errors that the learners of a batch share."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from oracy.core.findings import Finding, FindingKind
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
        self.learners: set[str] = set()
        self._found: dict[FindingKind, dict[str, Shared]] = defaultdict(dict)

    def add(self, learner: str, findings: Iterable[Finding]) -> None:
        self.learners.add(learner)
        for finding in findings:
            name, change = _described(finding)
            shared = self._found[finding.kind].setdefault(name, Shared(name))
            shared.learners.add(learner)
            shared.changes[change] += 1

    def shared(self) -> dict[str, list[Shared]]:
        """Under each heading, what two learners or more have, the commonest first."""
        found = {
            heading: sorted(
                (each for each in self._found[kind].values() if len(each.learners) > 1),
                key=lambda each: (-len(each.learners), each.name),
            )[:_MOST_SHOWN]
            for kind, heading in _HEADINGS.items()
        }
        return {heading: shared for heading, shared in found.items() if shared}


def _described(finding: Finding) -> tuple[str, str]:
    """What the learners share, and what this one did."""
    said, better = finding.said, finding.suggestion
    if finding.kind == FindingKind.SOUND:
        return f"/{better}/", f"said as /{said}/" if said else "left out"
    said, better = capitalized(said), capitalized(better)
    if finding.kind != FindingKind.GRAMMAR:
        other = "another word" if finding.word_end > finding.word_start else "left out"
        return better, f"said as “{said}”" if said else other
    if said and better:
        return pattern_of(finding).name, f"“{said}” for “{better}”"
    return pattern_of(finding).name, f"an extra “{said}”" if said else f"no “{better}”"
