"""All the findings of one response, in the order of its words."""

from oracy.core.analysis import Analysis
from oracy.core.findings import Finding
from oracy.feedback.miscues import miscue_findings

# With these faults the words are guesses, or are those of some other task.
_MISHEARD = frozenset(
    {
        *("silence", "no-speech", "too-quiet", "too-noisy", "distorted", "not-english"),
        *("wrong-sentence", "wrong-transcript"),
    }
)


def findings(analysis: Analysis, reason: str = "") -> tuple[Finding, ...]:
    """`reason` is why the response has no score. One that is only too brief keeps its findings."""
    if reason in _MISHEARD:
        return ()
    found = miscue_findings(analysis)
    return tuple(sorted(found, key=lambda each: (each.word_start, each.word_end)))
