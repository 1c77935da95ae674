"""Whisper's decoder: greedy, verbatim, and with numbers in words."""

import json
import math
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from tokenizers import Tokenizer

from oracy.core.analysis import FRAME_SECONDS
from oracy.core.runtime import session
from oracy.language.lexicon.tokens import as_filler, split_words
from oracy.speech.network import Floats, Indices, softmax
from oracy.speech.recognizer import Token
from oracy.speech.whisper.encoder import Encoding

# Whisper continues in the style of what came before, so this makes it keep fillers and repeats.
_VERBATIM = " Uh, good morning. Um, please begin."
_TOKENS_PER_SECOND = 9
_LOOP_REPEATS = 6
_LONGEST_LOOP = 12
_HEAD_WIDTH = 64
_TILE = 16
_LIKELY_NATS, _MOST_LIKELY = 8.0, 32


@dataclass(frozen=True)
class Reading:
    tokens: list[Token]
    english: float
    no_speech: float


class Decoder:
    def __init__(self, folder: Path, *, cuda: bool = False) -> None:
        self._memory = session(folder / "memory.onnx", 1, cuda=cuda)
        self._step = session(folder / "decoder.onnx", 1, cuda=cuda)
        self._tokenizer = Tokenizer.from_buffer((folder / "tokenizer.json").read_bytes())
        settings = json.loads((folder / "generation.json").read_bytes())
        self._end, self._start = settings["eos_token_id"], settings["decoder_start_token_id"]
        self._languages = list(settings["lang_to_id"].values())
        self._english = settings["lang_to_id"]["<|en|>"]
        task = [settings["task_to_id"]["transcribe"], settings["no_timestamps_token_id"]]
        self._no_speech = settings["no_timestamps_token_id"] - 1
        self._opening = [self._start, self._english, *task]
        style = self._tokenizer.encode(_VERBATIM, add_special_tokens=False).ids
        self._verbatim = [settings["prev_sot_token_id"], *style, *self._opening]
        self._embeddings = np.asarray(np.load(folder / "tokens.npy", mmap_mode="r"))
        self._centre = np.load(folder / "centre.npy")
        self._banned = np.zeros(self._end + 1, np.float32)
        self._banned[
            [token for token in settings["suppress_tokens"] if token < self._end]
        ] = -np.inf
        self._memory_names = [output.name for output in self._memory.get_outputs()]
        self._past_names = [each.name for each in self._step.get_inputs() if "past" in each.name]

    def __call__(self, encoding: Encoding) -> Reading:
        # The 8-bit kernels are twice as fast on whole tiles. What fills the last has no weight.
        filling = (0, -len(encoding.bias) % _TILE)
        states = np.pad(encoding.layers[-1], (filling, (0, 0)), "edge")
        memory = dict(
            zip(self._memory_names, self._memory.run(None, {"states": states}), strict=True)
        )
        memory["bias"] = np.pad(encoding.bias, filling, constant_values=-1e4)
        state, rough, _ = self._advance(memory, [self._start], None)
        languages = softmax(self._logits(state, self._languages))
        english = languages[self._languages.index(self._english)]
        no_speech = self._chances(state, rough, self._no_speech)[self._no_speech]
        ids, logprobs, ended = self._greedy(memory, encoding, self._verbatim)
        if not ended:
            ids, logprobs, _ = self._greedy(memory, encoding, self._opening)
        return Reading(self._words(ids, logprobs), float(english), float(no_speech))

    def _greedy(
        self, memory: dict[str, Any], encoding: Encoding, opening: list[int]
    ) -> tuple[list[int], list[float], bool]:
        """Tokens, their log probabilities, and whether Whisper ended them itself."""
        ids: list[int] = []
        logprobs: list[float] = []
        past = None
        while len(ids) < 12 + _TOKENS_PER_SECOND * encoding.frames * FRAME_SECONDS:
            state, rough, past = self._advance(memory, ids[-1:] or opening, past)
            allowed = self._end + bool(ids)
            chances = self._chances(state, rough[:allowed] + self._banned[:allowed])
            if (best := int(chances.argmax())) == self._end:
                return ids, logprobs, True
            ids.append(best)
            logprobs.append(math.log(chances[best]))
            if _loops(ids):
                break
        return ids, logprobs, False

    def _advance(
        self, memory: dict[str, Any], ids: list[int], past: list[Floats] | None
    ) -> tuple[Floats, Floats, list[Floats]]:
        """The state after these tokens, every token's rough logit, and the new past."""
        if past is None:
            nothing = np.zeros((1, memory["k0"].shape[1], 0, _HEAD_WIDTH), np.float32)
            past = [nothing] * len(self._past_names)
        done = past[0].shape[2]
        inputs = {
            "embeddings": self._embeddings[ids][None].astype(np.float32),
            "positions": np.arange(done, done + len(ids), dtype=np.int64),
        }
        state, rough, *present = self._step.run(
            None, inputs | memory | dict(zip(self._past_names, past, strict=True))
        )
        return state.ravel(), rough.ravel(), present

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
        groups: list[tuple[list[int], list[float]]] = []
        for token, logprob in zip(ids, logprobs, strict=True):
            piece = self._tokenizer.decode([token])
            if piece.startswith(" ") or not groups:
                groups.append(([], []))
            groups[-1][0].append(token)
            groups[-1][1].append(logprob if any(map(str.isalpha, piece)) else 0.0)
        return [
            Token(as_filler(word) or word, float(np.exp(sum(logs))))
            for pieces, logs in groups
            for word in split_words(self._tokenizer.decode(pieces))
        ]


def _loops(ids: list[int]) -> bool:
    return any(
        ids[-period * _LOOP_REPEATS :] == ids[-period:] * _LOOP_REPEATS
        for period in range(1, _LONGEST_LOOP + 1)
    )
