"""Time-marked words: NIST's CTM, and the form of the SpeechRater report's Appendix B."""

import re
from urllib.parse import quote

from oracy.core.analysis import Analysis
from oracy.core.errors import UnreadableError


def nist(analysis: Analysis) -> str:
    """`file channel start duration word confidence` for each word and filler."""
    return "".join(f"{_label(analysis)} {line}\n" for line in _words(analysis))


def speechrater(analysis: Analysis, amscore: float | None, lmscore: float | None) -> str:
    """The whole response as one utterance, between its signal tracks and its two costs."""
    label, sound = _label(analysis), analysis.sound
    words = _words(analysis)
    assert sound is not None
    acoustic, language = ("NA" if cost is None else f"{cost:.4f}" for cost in (amscore, lmscore))
    lines = [
        f"HEADER {label}",
        " ".join(["UTT-Power", *(f"{power:.1f}" for power in sound.power)]),
        " ".join(["UTT-SmoothPitch", *(f"{pitch:.1f}" for pitch in sound.pitch)]),
        *(f"CTM {label}_0 {line}" for line in words),
        f"TRAILER AM: {acoustic} LM: {language}",
    ]
    return "\n".join(lines) + "\n"


def _label(analysis: Analysis) -> str:
    # A space would start another field, and a semicolon a comment.
    return re.sub(r"[\s;%]", lambda match: quote(match[0]), analysis.id)


def _words(analysis: Analysis) -> list[str]:
    if not analysis.timed:
        raise UnreadableError(f"{analysis.id}: with no recording there are no times to write.")
    return [
        f"1 {word.start:.3f} {word.duration:.3f} {word.text} {word.confidence:.3f}"
        for word in analysis.tokens
    ]
