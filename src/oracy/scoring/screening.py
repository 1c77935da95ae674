"""Whether a response can be scored at all and, if not, what the speaker should fix.

Turning away a real attempt is the worst error, so each rule asks for strong evidence. The
recording level only ever chooses between two names for a fault: it turns nothing away.
"""

from functools import cache
from math import sqrt

import numpy as np

from oracy.core.analysis import Sound
from oracy.core.files import MODELS
from oracy.core.task import Task
from oracy.language.lexicon.tokens import split_words
from oracy.measures.catalogue import measure
from oracy.measures.pronunciation import amscore
from oracy.measures.sample import Sample
from oracy.scoring.predictors import Linear, scores_of
from oracy.scoring.stored import Stored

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
USUAL_SECONDS = 45.0
FEWEST_WORDS = 8
AMPLE_TYPES = 16
FAINT_DBFS = -55.0
LEAST_SNR = 8.0
LEAST_SNR_IF_UNSURE = 12.0
MOST_CLIPPING = 0.35
LEAST_TEXT_MATCH = 0.35
WORDS_TO_DOUBT = 20
"""One sentence by a beginner can fit as badly as another language does."""
SURE_WORDS = 0.65
"""A `confavg` above which the recogniser surely heard English words."""
GUESSED_WORDS = 0.45
"""A `confavg` below which most words are guesses."""
LOOSE_WORDS, ILL_FITTING_WORDS, UNRELATED_WORDS = 7.0, 10.0, 25.0
"""Values of `amscore` above which it is ever less likely that the words are what was said."""


class Filter(Stored):
    """Classification by regression (Xi et al. 2008, section 7): 1 is scorable, 0 anomalous."""

    format: str = "oracy-filter"
    version: int = 1
    fitted_on: str
    judge: Linear
    cutoff: float

    def accepts(self, inputs: dict[str, float]) -> bool:
        columns = {name: np.array([value]) for name, value in inputs.items()}
        return bool(scores_of(self.judge, columns)[0] >= self.cutoff)


@cache
def shipped_filter() -> Filter:
    return Filter.read(MODELS / "filter.json")


def filter_inputs(sample: Sample) -> dict[str, float]:
    """The report's four features, freed from the task's length and the recording level."""
    values = measure(sample, FEATURES)
    inputs = {name: value or 0.0 for name, value in values.items()}
    task, sound = sample.task, sample.analysis.sound
    ample = AMPLE_TYPES * _share_of_usual(task)
    if task.text:
        ample = min(ample, len(set(split_words(task.text))) or 1)
    inputs["types"] = min(1.0, inputs["types"] / ample)
    if sound and values["powmean"] is not None:
        inputs["powmean"] -= sound.level
    return inputs


def fewest_words(task: Task) -> int:
    return 1 if task.scripted else max(1, round(FEWEST_WORDS * _share_of_usual(task)))


def screen(sample: Sample, model: Filter | None = None) -> str:
    """The name of the reason why the response is anomalous, or "" if it can be scored."""
    analysis, sound = sample.analysis, sample.analysis.sound
    enough = len(analysis.spoken) >= fewest_words(sample.task)
    if sound is None:
        return "" if enough else "too-brief" if analysis.spoken else "no-speech"

    wordless = "silence" if sound.level < FAINT_DBFS else "no-speech"
    # First, because a transcript's words can be aligned to any sound at all.
    if not sound.speech_seconds:
        return wordless

    inputs = filter_inputs(sample)
    accepted = bool(analysis.spoken) and (model or shipped_filter()).accepts(inputs)
    sure = inputs["confavg"] >= SURE_WORDS
    misfit = amscore(sample) or 0.0
    has_voice = sound.speech_seconds >= 2 or (accepted and enough)
    if has_voice and (fault := _poor_sound(sound, sure)):
        return fault
    if analysis.text_match is not None and analysis.text_match < LEAST_TEXT_MATCH:
        return "wrong-sentence"
    if not analysis.spoken:
        return wordless
    if enough and not sample.task.scripted:
        # Whisper doubts many accents too, but the English words that it then hears fit the sound.
        if sound.english < 0.01 and misfit > LOOSE_WORDS:
            return "not-english"
        if analysis.recognizer == "transcript" and misfit > UNRELATED_WORDS:
            return "wrong-transcript"
        limit = LOOSE_WORDS if inputs["confavg"] < GUESSED_WORDS else ILL_FITTING_WORDS
        limit = limit if sound.english < 0.1 else UNRELATED_WORDS
        if misfit > limit and not sure and len(analysis.spoken) >= WORDS_TO_DOUBT:
            return "not-english"
    if accepted and enough:
        return ""
    return "too-brief" if sound.speech_seconds >= 0.3 and misfit <= UNRELATED_WORDS else "no-speech"


def _share_of_usual(task: Task) -> float:
    # The root, because those who say little do not say twice as much in twice the time.
    return sqrt(min(task.speaking_seconds or USUAL_SECONDS, 60) / USUAL_SECONDS)


def _poor_sound(sound: Sound, sure: bool) -> str:
    if sound.clipping > MOST_CLIPPING:
        return "distorted"
    if sound.snr < (LEAST_SNR if sure else LEAST_SNR_IF_UNSURE):
        return "too-quiet" if sound.level < FAINT_DBFS else "too-noisy"
    return ""
