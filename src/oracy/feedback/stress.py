"""Words that were stressed on the wrong syllable."""

from oracy.core.analysis import Analysis, Word
from oracy.core.findings import Finding, FindingKind
from oracy.feedback.sounds import ipa
from oracy.language.lexicon.syllables import spelt_syllables, syllables


def stress_findings(analysis: Analysis) -> list[Finding]:
    found = []
    for at, word in enumerate(analysis.words):
        vowels = [phone for phone in word.phones if phone.stress is not None]
        made = next((n for n, vowel in enumerate(vowels) if vowel.misstressed), None)
        right = next((n for n, vowel in enumerate(vowels) if vowel.stress == 1), None)
        if made is not None and right is not None:
            ways = _stressed(word, made), _stressed(word, right)
            sure, times = vowels[made].misstressed or 0.0, (word.start, word.end)
            found.append(Finding(FindingKind.STRESS, "syllable", at, at + 1, *ways, sure, *times))
    return found


def _stressed(word: Word, beat: int) -> str:
    """`ho-TEL`; or `/ˈbɪz.nəs/`, where the spelling hides the syllables."""
    spans = syllables([phone.phone for phone in word.phones])
    if parts := spelt_syllables(word.text, len(spans)):
        return "-".join(part.upper() if n == beat else part for n, part in enumerate(parts))
    parts = ["".join(ipa(word.phones[place]) for place in span) for span in spans]
    return "/" + ".".join("ˈ" * (n == beat) + part for n, part in enumerate(parts)) + "/"
