"""Whether speech is an attempt at a text, however poor or partial, or some other sentence."""

from collections.abc import Sequence

import numpy as np

from oracy.speech.align.segments import Segment, fit
from oracy.speech.network import Floats, Parameters, log_odds


def match_evidence(logp: Floats, segments: Sequence[Segment]) -> Floats:
    """How well the text's words fit, as shares of the text and as shares of the speech."""
    text = [each for each in segments if each.is_of_text]
    speech = max(sum(each.stop - each.start for each in segments), 1)
    sizes = np.array([max(len(word.phones), 1) for word in text])
    frames = np.array([word.stop - word.start for word in text])
    likeness = np.array([word.slot.likeness for word in text]) * (frames > 0)
    fits = np.array([fit(logp, word) for word in text])
    names = {word.slot.text for word in text}
    foreign = sum(each.is_word and each.slot.text not in names for each in segments)
    evidence = [np.log(sizes.sum()), np.log(speech), np.log1p(foreign)]
    evidence += [np.log1p(foreign / len(text))]
    for quality in (frames > 0, likeness, likeness == 1, fits, fits > 0.5):
        said = sizes @ quality / max(sizes @ (frames > 0), 1)
        evidence += [sizes @ quality / sizes.sum(), frames @ quality / speech, said]
    # Lengths past those of the training sentences say no more than the longest of them.
    most = [4.0, 6.0, 3.5, 3.0] + [1.0] * (len(evidence) - 4)
    return np.minimum(evidence, most).astype(np.float32)


def text_match(parameters: Parameters, logp: Floats, segments: Sequence[Segment]) -> float:
    odds = log_odds(parameters, "match", match_evidence(logp, segments))
    return float(1 / (1 + np.exp(-odds.clip(-30, 30))))
