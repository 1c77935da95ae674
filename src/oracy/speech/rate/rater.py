"""What raters would give each phone, each word and the whole."""

from dataclasses import dataclass

import numpy as np

from oracy.speech import network
from oracy.speech.network import Array, Dropout, Floats, Parameters, dense, relu, span_means
from oracy.speech.rate.inputs import RaterInputs

# Two convolutions, then the mean over about a sentence: raters hear a phone in its company.
STEPS = (1, 2, 16)
# The networks' outputs are centred and scaled by these.
PHONE_SCALE, WORD_SCALE, WHOLE_SCALE = (1.8, 0.4), (9.0, 1.8), (7.7, 1.5)
_ROWS = 2048


@dataclass(frozen=True)
class PredictedRatings:
    phones: Floats
    """0 to 2 for each unit."""
    words: Floats
    """0 to 10."""
    faulted: Floats
    """For each word, the probability that raters would give it 6 or less."""
    whole: Floats
    """Pronunciation, fluency, prosody and delivery, 0 to 10."""


def rating_outputs(
    parameters: Parameters,
    evidence: Array,
    narrow: Array,
    around: list[Array],
    words: Array,
    responses: Array,
    drop: Dropout = network.keep_all,
) -> tuple[Array, Array, Array]:
    """The whole is rated from means over its units, so length itself counts for nothing."""
    x = relu(dense(parameters, "evidence", evidence) + dense(parameters, "widen", narrow))
    x = network.in_context(parameters, x, around[:-1], drop)
    company = dense(parameters, "company", span_means(x, around[-1][:, 0], around[-1][:, 2] + 1))
    local = drop(x + relu(company + dense(parameters, "itself", drop(x))))

    def pooled(name: str, x: Array, spans: Array) -> Array:
        means = span_means(relu(dense(parameters, f"{name}.unit", x)), spans[:, 0], spans[:, 1])
        return dense(parameters, name, means + relu(dense(parameters, f"{name}.mean", means)))

    whole = pooled("whole", drop(x), responses)
    return dense(parameters, "phone", local), pooled("word", local, words), whole


class Rater:
    """The mean of several networks, and for the whole a regression on the response's means."""

    def __init__(self, parameters: Parameters) -> None:
        self._parameters = parameters
        self._members: dict[str, dict[str, Array]] = {}
        for key, value in parameters.items():
            member, _, name = key.partition("/")
            if name:
                self._members.setdefault(member, {})[name] = value

    def __call__(self, inputs: RaterInputs) -> PredictedRatings:
        count = len(inputs.kinds)
        # The states are wide, and a long text has tens of thousands of rows.
        blocks = [self._narrowed(inputs.states[n : n + _ROWS]) for n in range(0, count, _ROWS)]
        layout = network.neighbours([count], STEPS), inputs.words, np.array([[0, count]])
        evidence = network.standardized(self._parameters, "evidence", inputs.evidence)
        outputs = [
            rating_outputs(member, evidence, np.concatenate(narrow), *layout)
            for member, *narrow in zip(self._members.values(), *blocks, strict=True)
        ]
        phones, words, whole = (np.mean(each, axis=0) for each in zip(*outputs, strict=True))
        means = network.standardized(self._parameters, "means", inputs.means())
        whole += self._parameters["means.share"] * (dense(self._parameters, "means", means) - whole)
        return PredictedRatings(
            _unscaled(phones[:, 0], PHONE_SCALE).clip(0, 2),
            _unscaled(words[:, 0], WORD_SCALE).clip(0, 10),
            1 / (1 + np.exp(-words[:, 1].clip(-30, 30))),
            _unscaled(whole[0], WHOLE_SCALE).clip(0, 10),
        )

    def _narrowed(self, rows: Array) -> list[Floats]:
        states = network.standardized(self._parameters, "states", rows.astype(np.float32))
        return [dense(member, "states", states) for member in self._members.values()]


def _unscaled(outputs: Floats, scale: tuple[float, float]) -> Floats:
    return np.asarray(scale[0] + scale[1] * outputs, np.float32)
