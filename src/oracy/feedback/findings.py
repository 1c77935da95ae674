"""All the findings of one response, in the order of its words."""

from oracy.core.analysis import Analysis, Sound
from oracy.core.findings import Finding, FindingKind
from oracy.feedback.grammar import grammar_findings
from oracy.feedback.miscues import miscue_findings
from oracy.feedback.sounds import sound_findings
from oracy.feedback.spelling import is_withheld
from oracy.feedback.stress import stress_findings
from oracy.language.lexicon.offensive import is_offensive

# With these faults the words are guesses, or are those of some other task.
_MISHEARD = frozenset(
    {
        *("silence", "no-speech", "too-quiet", "too-noisy", "distorted", "not-english"),
        *("wrong-sentence", "wrong-transcript"),
    }
)


def findings(analysis: Analysis, reason: str = "") -> tuple[Finding, ...]:
    """`reason` is why the response has no score. One that is only too brief keeps its findings."""
    if reason in _MISHEARD or (analysis.sound and _is_doubtful(analysis, analysis.sound, reason)):
        return ()
    kinds = (miscue_findings, grammar_findings, sound_findings, stress_findings)
    found = [each for kind in kinds for each in kind(analysis) if _is_fit(each, analysis)]
    return tuple(sorted(found, key=lambda each: (each.word_start, each.word_end)))


def _is_doubtful(analysis: Analysis, sound: Sound, reason: str) -> bool:
    """Screening does not ask whether a few words are English."""
    foreign = sound.english < 0.5 and analysis.recognizer != "transcript"
    return reason == "disconnected" or (reason == "too-brief" and foreign)


def _is_fit(finding: Finding, analysis: Analysis) -> bool:
    """Nobody is taught an offensive word, or corrected in one that we may only have guessed."""
    if finding.kind == FindingKind.WORD:
        return True
    words = analysis.words[finding.word_start : finding.word_end]
    return not is_offensive(finding.suggestion) and not any(map(is_withheld, words))
