"""Whisper's decoder: greedy, verbatim, and with numbers in words."""

import json
import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from tokenizers.decoders import ByteLevel

from oracy.core.analysis import FRAME_SECONDS
from oracy.core.probability import softmax
from oracy.core.runtime import session
from oracy.language.lexicon.tokens import as_filler, split_words
from oracy.speech.network import Floats, Indices
from oracy.speech.recognizer import Token
from oracy.speech.whisper.encoder import Encoding

_TOKENS_PER_SECOND = 9
_LOOP_REPEATS = 6
_LONGEST_LOOP = 12
_HEAD_WIDTH = 64
_LIKELY_NATS, _MOST_LIKELY = 8.0, 32

_Arrays = dict[str, Any]
"""Each has a row for each window."""


@dataclass(frozen=True)
class Reading:
    tokens: list[Token]
    english: float
    no_speech: float


@dataclass
class _Text:
    limit: float
    ids: list[int] = field(default_factory=list)
    logprobs: list[float] = field(default_factory=list)
    ended: bool = False
    """Whisper ended it itself."""


class Decoder:
    def __init__(self, folder: Path, *, cuda: bool = False) -> None:
        self._memory = session(folder / "memory.onnx", 1, cuda=cuda)
        self._step = session(folder / "decoder.onnx", 1, cuda=cuda)
        settings = json.loads((folder / "generation.json").read_bytes())
        self._end, self._start = settings["eos_token_id"], settings["decoder_start_token_id"]
        self._languages = list(settings["lang_to_id"].values())
        self._english = settings["lang_to_id"]["<|en|>"]
        task = [settings["task_to_id"]["transcribe"], settings["no_timestamps_token_id"]]
        self._no_speech = settings["no_timestamps_token_id"] - 1
        self._opening = [self._start, self._english, *task]
        self._verbatim = [settings["prev_sot_token_id"], *settings["verbatim_ids"], *self._opening]
        self._pieces: list[str] = settings["pieces"]
        self._embeddings = np.asarray(np.load(folder / "tokens.npy", mmap_mode="r"))
        self._centre = np.load(folder / "centre.npy")
        self._banned = np.zeros(self._end + 1, np.float32)
        self._banned[
            [token for token in settings["suppress_tokens"] if token < self._end]
        ] = -np.inf
        self._memory_names = [output.name for output in self._memory.get_outputs()]
        self._past_names = [each.name for each in self._step.get_inputs() if "past" in each.name]

    def __call__(self, encoding: Encoding) -> Reading:
        return self.together([encoding])[0]

    def together(self, encodings: Sequence[Encoding]) -> list[Reading]:
        """A step is bound by reading the weights, so windows that share it cost little more."""
        memory = self._remembered(encodings)
        languages = self._languages_in(memory)
        limits = [12 + _TOKENS_PER_SECOND * each.frames * FRAME_SECONDS for each in encodings]
        readings = []
        for row, text in enumerate(self._greedy(memory, limits, self._verbatim)):
            if not text.ended:
                (text,) = self._greedy(_of_rows(memory, [row]), [limits[row]], self._opening)
            readings.append(Reading(self._words(text.ids, text.logprobs), *languages[row]))
        return readings

    def language(self, encoding: Encoding) -> tuple[float, float]:
        """A reading's `english` and `no_speech`, which take one step and no words."""
        return self._languages_in(self._remembered([encoding]))[0]

    def _languages_in(self, memory: _Arrays) -> list[tuple[float, float]]:
        states, roughs, _ = self._advance(memory, [[self._start]] * len(memory["bias"]), None)
        english, no_speech = self._languages.index(self._english), self._no_speech
        return [
            (
                float(softmax(self._logits(state, self._languages))[english]),
                float(self._chances(state, rough, no_speech)[no_speech]),
            )
            for state, rough in zip(states, roughs, strict=True)
        ]

    def _remembered(self, encodings: Sequence[Encoding]) -> _Arrays:
        length, parts = max(len(each.bias) for each in encodings), []
        for encoding in encodings:
            # What fills out the shorter windows has no weight.
            filling = (0, length - len(encoding.bias))
            states = np.pad(encoding.layers[-1], (filling, (0, 0)), "edge")
            bias = np.pad(encoding.bias, filling, constant_values=-1e4)
            parts.append([*self._memory.run(None, {"states": states}), bias[None, None, None]])
        stacks = map(np.concatenate, zip(*parts, strict=True))
        return dict(zip([*self._memory_names, "bias"], stacks, strict=True))

    def _greedy(self, memory: _Arrays, limits: Sequence[float], opening: list[int]) -> list[_Text]:
        texts = [_Text(limit) for limit in limits]
        going, past = texts, None
        while going:
            latest = [text.ids[-1:] or opening for text in going]
            states, roughs, past = self._advance(memory, latest, past)
            rows = [n for n, text in enumerate(going) if self._extend(text, states[n], roughs[n])]
            if len(rows) < len(going):
                going = [going[row] for row in rows]
                memory, past = _of_rows(memory, rows), _of_rows(past, rows)
        return texts

    def _extend(self, text: _Text, state: Floats, rough: Floats) -> bool:
        """Add the likeliest token, and say whether more may follow."""
        allowed = self._end + bool(text.ids)
        chances = self._chances(state, rough[:allowed] + self._banned[:allowed])
        if (best := int(chances.argmax())) == self._end:
            text.ended = True
            return False
        text.ids.append(best)
        text.logprobs.append(math.log(chances[best]))
        return len(text.ids) < text.limit and not _loops(text.ids)

    def _advance(
        self, memory: _Arrays, ids: list[list[int]], past: _Arrays | None
    ) -> tuple[Floats, Floats, _Arrays]:
        """For each window, the state after its tokens and every rough logit; and the new past."""
        if past is None:
            nothing = np.zeros((*memory["k0"].shape[:2], 0, _HEAD_WIDTH), np.float32)
            past = dict.fromkeys(self._past_names, nothing)
        done = past[self._past_names[0]].shape[2]
        inputs = {
            "embeddings": self._embeddings[np.array(ids)].astype(np.float32),
            "positions": np.arange(done, done + len(ids[0]), dtype=np.int64),
        }
        states, roughs, *present = self._step.run(None, inputs | memory | past)
        return states[:, 0], roughs[:, 0], dict(zip(self._past_names, present, strict=True))

    def _chances(self, state: Floats, rough: Floats, *wanted: int) -> Floats:
        """Exact logits take the place of the largest rough ones, and of those that are `wanted`."""
        near = np.flatnonzero(rough > rough.max() - _LIKELY_NATS)
        if len(near) > _MOST_LIKELY:
            near = near[np.argpartition(rough[near], -_MOST_LIKELY)[-_MOST_LIKELY:]]
        near = np.append(near, wanted) if wanted else near
        rough[near] = self._logits(state, near)
        return softmax(rough)

    def _logits(self, state: Floats, tokens: Indices | list[int]) -> Floats:
        return np.asarray((self._embeddings[tokens] - self._centre) @ state)

    def _words(self, ids: list[int], logprobs: list[float]) -> list[Token]:
        """A word's confidence is the probability of its letters' tokens, without punctuation."""
        groups: list[tuple[list[str], list[float]]] = []
        spell = ByteLevel().decode
        for token, logprob in zip(ids, logprobs, strict=True):
            piece = spell([self._pieces[token]])
            if piece.startswith(" ") or not groups:
                groups.append(([], []))
            groups[-1][0].append(self._pieces[token])
            groups[-1][1].append(logprob if any(map(str.isalpha, piece)) else 0.0)
        return [
            Token(as_filler(word) or word, float(np.exp(sum(logs))))
            for pieces, logs in groups
            for word in split_words(spell(pieces))
        ]


def _of_rows(arrays: _Arrays, rows: list[int]) -> _Arrays:
    return {name: array[rows] for name, array in arrays.items()}


def _loops(ids: list[int]) -> bool:
    return any(
        ids[-period * _LOOP_REPEATS :] == ids[-period:] * _LOOP_REPEATS
        for period in range(1, _LONGEST_LOOP + 1)
    )
