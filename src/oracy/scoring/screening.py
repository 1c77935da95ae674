"""Whether a response can be scored at all and, if not, what the speaker should fix.

Physical faults have rules, and the rest is asked of three small fitted classifiers. Turning away a
real attempt is the worst error, so their cutoffs ask for strong evidence. The recording level only
ever chooses between two names for a fault: it turns nothing away.
"""

from collections.abc import Callable
from functools import cache
from math import log, sqrt

import numpy as np

from oracy.core.analysis import LEAST_TEXT_MATCH, Analysis, Sound
from oracy.core.files import MODELS
from oracy.core.task import USUAL_SECONDS, Task
from oracy.measures.grammar import lmscore
from oracy.measures.length import types
from oracy.measures.pronunciation import amscore, confavg
from oracy.measures.sample import Sample
from oracy.measures.signal import powmean, powmeandev, sound_of
from oracy.scoring.predictors import Linear, scores_of
from oracy.scoring.stored import Data, Stored

REASONS = {
    "silence": "The recording is silent. Check that the right microphone is on and not muted.",
    "no-speech": "We heard sound, but no words. Speak towards the microphone once it is recording.",
    "too-quiet": "Your voice is too faint to score fairly. Move closer to the microphone, or turn "
    "up its level.",
    "too-noisy": "The background is too loud to score you fairly. Find a quieter place, or move "
    "closer to the microphone.",
    "distorted": "The recording is so loud that it is distorted. Move back from the microphone, or "
    "turn down its level.",
    "too-brief": "There are too few words to score. Say a few sentences, even simple ones.",
    "not-english": "This did not sound like English. Please answer in English.",
    "wrong-sentence": "This did not sound like the sentence of this task. Say it word for word.",
    "wrong-transcript": "The transcript does not match this recording. Correct or remove it.",
    "filtered": "This is not like the answers that your programme scores. Answer the question "
    "fully, in a quiet place.",
}
TECHNICAL_FAULTS = frozenset({"too-quiet", "too-noisy", "distorted", "wrong-transcript"})
"""The speaker made an attempt, and a fault that is not theirs lost it."""

FEATURES = ("types", "confavg", "powmean", "powmeandev")
"""Those of the filter in Xi et al. 2008, section 7."""
FEWEST_WORDS = 8
FAINT_DBFS = -55.0
MOST_CLIPPING = 0.35
LEAST_SNR, LEAST_SNR_IF_UNSURE, SURE_WORDS = 8.0, 12.0, 0.65
"""Noise is borne further where `confavg` shows that the words came through it."""
_VOICE_SECONDS = 2.0


EVIDENCE: dict[str, Callable[[Sample], float]] = {
    "types": lambda sample: log(1 + (types(sample) or 0)),
    "confavg": lambda sample: confavg(sample) or 0.0,
    "powmean": lambda sample: (powmean(sample) or sound_of(sample).level) - sound_of(sample).level,
    "powmeandev": lambda sample: powmeandev(sample) or 0.0,
    "amscore": lambda sample: log(amscore(sample) or 1),
    "lmscore": lambda sample: log(lmscore(sample) or 1),
    "speech_seconds": lambda sample: log(sound_of(sample).speech_seconds + 0.1),
    "no_speech": lambda sample: sound_of(sample).no_speech,
    "english": lambda sample: log(sound_of(sample).english + 1e-4),
    "text_match": lambda sample: sample.analysis.text_match or 0.0,
}
"""What the checks may read. None of it depends on the task's length or the recording level."""


class Check(Data):
    """A logistic regression on `EVIDENCE`, and the log odds under which a response fails."""

    judge: Linear
    cutoff: float

    def passes(self, sample: Sample) -> bool:
        columns = {name: np.array([EVIDENCE[name](sample)]) for name in self.judge.features}
        return bool(scores_of(self.judge, columns)[0] >= self.cutoff)


class Filter(Stored):
    format: str = "oracy-filter"
    version: int = 2
    fitted_on: str
    speech: Check
    """The words were said, and were not made of a noise."""
    english: Check
    transcript: Check
    """The given words are this recording's."""


@cache
def shipped_filter() -> Filter:
    return Filter.read(MODELS / "filter.json")


def fewest_words(task: Task) -> int:
    # The root, because those who say little do not say twice as much in twice the time.
    share = sqrt(min(task.expected_seconds, 60) / USUAL_SECONDS)
    return 1 if task.scripted else max(1, round(FEWEST_WORDS * share))


def is_noise(analysis: Analysis, model: Filter | None = None) -> bool:
    """Whether the recogniser made its words of a sound that is no speech."""
    if not analysis.timed or not analysis.recognized or analysis.recognizer == "transcript":
        return False
    return not (model or shipped_filter()).speech.passes(Sample(analysis))


def screen(sample: Sample, model: Filter | None = None) -> str:
    """The name of the reason why the response is anomalous, or "" if it can be scored."""
    analysis, sound, model = sample.analysis, sample.analysis.sound, model or shipped_filter()
    enough = len(analysis.spoken) >= fewest_words(sample.task)
    if sound is None:
        return "" if enough else "too-brief" if analysis.spoken else "no-speech"

    wordless = "silence" if sound.level < FAINT_DBFS else "no-speech"
    # First, because a transcript's words can be aligned to any sound at all.
    if not sound.speech_seconds:
        return wordless
    noise = is_noise(analysis, model)
    has_voice = sound.speech_seconds >= _VOICE_SECONDS or (enough and not noise)
    if has_voice and (fault := _poor_sound(sound, confavg(sample) or 0.0)):
        return fault
    if not noise and analysis.text_match is not None and analysis.text_match < LEAST_TEXT_MATCH:
        return "wrong-sentence"
    if noise or not analysis.spoken:
        return wordless
    if not enough:
        return "too-brief"
    if sample.task.scripted:
        return ""
    if analysis.recognizer == "transcript":
        return "" if model.transcript.passes(sample) else "wrong-transcript"
    return "" if model.english.passes(sample) else "not-english"


def _poor_sound(sound: Sound, confidence: float) -> str:
    if sound.clipping > MOST_CLIPPING:
        return "distorted"
    if sound.snr < (LEAST_SNR if confidence >= SURE_WORDS else LEAST_SNR_IF_UNSURE):
        return "too-quiet" if sound.level < FAINT_DBFS else "too-noisy"
    return ""
