"""Which syllable of a word was stressed, by a network fitted on speech whose stress was moved."""

from collections.abc import Sequence

import numpy as np

from oracy.core.probability import softmax
from oracy.language.lexicon.dialects import accepted_stresses
from oracy.language.lexicon.pronouncing import is_listed
from oracy.speech import network
from oracy.speech.network import Array, Dropout, Floats, Parameters, dense, relu, span_means
from oracy.speech.rate.inputs import RaterInputs
from oracy.speech.slips.judged import Judged


def vowel_rows(word: Judged) -> list[int]:
    return [row for row, phone in zip(word.rows, word.phones, strict=True) if phone[-1].isdigit()]


def stress_evidence(inputs: RaterInputs, word: Judged) -> Floats:
    """A row for each vowel: how it sounded, and nothing of what the dictionary has."""
    rows = vowel_rows(word)
    prosody, place = inputs.prosody[rows], np.arange(len(rows))
    # A last syllable is drawn out before a pause, stressed or not.
    position = [place == 0, place == place[-1], (place == place[-1]) & (not word.after)]
    return np.column_stack(
        [inputs.states[rows], prosody, prosody - prosody.mean(axis=0), *position]
    ).astype(np.float32)


def stress_logits(
    parameters: Parameters,
    evidence: Array,
    words: Array,
    owners: Array,
    drop: Dropout = network.keep_all,
) -> Array:
    """`words` are ranges of rows, and `owners` each row's word. `evidence` is standardised."""
    x = relu(dense(parameters, "input", evidence))
    rivals = span_means(x, words[:, 0], words[:, 1])[owners]
    x = relu(dense(parameters, "itself", drop(x)) + dense(parameters, "rivals", drop(rivals)))
    return dense(parameters, "stressed", drop(x))[:, 0]


def stress_chances(parameters: Parameters, evidence: Sequence[Floats]) -> list[Floats]:
    """For each word, the probability that each of its vowels had the stress."""
    sizes = np.array([len(each) for each in evidence])
    ends, owners = sizes.cumsum(), np.repeat(np.arange(len(sizes)), sizes)
    rows = network.standardized(parameters, "evidence", np.concatenate(evidence))
    logits = stress_logits(parameters, rows, np.column_stack([ends - sizes, ends]), owners)
    return [softmax(each) for each in np.split(logits, ends[:-1])]


def wrong_stresses(
    parameters: Parameters, inputs: RaterInputs, words: Sequence[Judged]
) -> dict[int, float]:
    """For the row of each vowel that surely and wrongly took the stress, the probability."""
    barred = [
        (word, wrong)
        for word in words
        # Wrong stress makes the recogniser coin words. A real one was more likely said.
        if not (word.heard and all(map(is_listed, word.heard.split())))
        if (count := len(vowel_rows(word))) > 1
        if (wrong := sorted(set(range(count)) - accepted_stresses(word.text, word.phones)))
    ]
    if not barred:
        return {}
    chances = stress_chances(parameters, [stress_evidence(inputs, word) for word, _ in barred])
    return {
        vowel_rows(word)[wrong[int(own[wrong].argmax())]]: float(own[wrong].max())
        for (word, wrong), own in zip(barred, chances, strict=True)
        if own[wrong].sum() >= parameters["sure_from"]
    }
