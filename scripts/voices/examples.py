"""Scenes to fit on, as the encoder's states for pieces of speech whose speaker is known."""

import shutil
from dataclasses import dataclass, replace
from functools import cache, partial

import numpy as np
import onnx

from oracy.core import blas
from oracy.speech.signal.loudness import HOP, frame_power, loud_level
from oracy.speech.signal.windows import cut_windows, window_samples
from oracy.speech.voices.embedding import LAYERS, cut_pieces, piece_states
from oracy.speech.whisper.encoder import Encoder
from oracy.speech.whisper.weights import whisper_folder
from scripts.hearing.corpora import FOLDS
from scripts.hearing.stages import in_parallel, load, stage
from scripts.voices.scenes import HELD_OUT, make_scene, make_take, people

FITTED_FOLDS = [fold for fold in range(FOLDS) if fold != HELD_OUT]
SPEEDS = (0.88, 1.0, 1.0, 1.13)
_TAKE_SPEEDS = (0.8, 0.88, 1.0, 1.0, 1.13, 1.25)
_TAKES_AT_ONCE = 3
_KINDS = {
    "interview": 6,
    "pair": 2,
    "prompt": 4,
    "aside": 7,
    "three": 1,
    "sentence": 5,
    "answer": 5,
    "long": 1,
    "distance": 4,
    "raised": 5,
}
"""A round of scenes. Coughs and laughs are not among them, since only words are embedded."""


@dataclass(frozen=True)
class Example:
    kind: str
    fold: int
    people: list
    """Each one's name and speed."""
    pieces: np.ndarray
    who: np.ndarray
    states: np.ndarray


def examples(data, work, rounds):
    kinds = [kind for kind, count in _KINDS.items() for _ in range(count)] * rounds
    return _made(data, work, kinds)


def takes(data, work, count):
    """Few speakers teach little unless each is heard in very many rooms, so these are brief."""
    return _made(data, work, ["takes"] * count)


def _made(data, work, kinds):
    jobs = [(fold, kind, seed) for seed, kind in enumerate(kinds) for fold in FITTED_FOLDS]
    if missing := [job for job in jobs if not _path(work, job).exists()]:
        _cut_encoder(work)
        in_parallel(partial(_store, data, work), missing)
    return [load(_path(work, job)) for job in jobs]


def _path(work, job):
    return work / "scenes" / "{}-{}-{}.pickle".format(*job)


def _store(data, work, job):
    stage(_path(work, job), partial(_example, data, work, *job))


@blas.one_thread()
def _example(data, work, fold, kind, seed):
    if kind == "takes":
        cast, samples, who = _joined_takes(data, fold, seed)
    else:
        scene = make_scene(data, fold, kind, seed, SPEEDS)
        cast, samples, who = scene.people, scene.samples(), scene.truth()
    power = frame_power(samples)
    level = loud_level(power)
    pieces, states = [], []
    for window in cut_windows(power, level):
        frames = np.arange(*window)
        own = cut_pieces(np.isin(frames, np.flatnonzero(who >= 0)))
        states.append(piece_states(_encoder(work)(window_samples(samples, level, window)), own))
        pieces.append(own + window.start)
    pieces = np.concatenate(pieces)
    names = [(person.name, person.speed) for person in cast]
    return Example(
        kind, fold, names, pieces, who[pieces.sum(axis=1) // 2], np.vstack(states, dtype=np.float16)
    )


def _joined_takes(data, fold, seed):
    rng, everyone = np.random.default_rng([fold, seed, 1]), people(data, fold)
    cast = [
        replace(everyone[rng.integers(len(everyone))], speed=rng.choice(_TAKE_SPEEDS))
        for _ in range(_TAKES_AT_ONCE)
    ]
    sounds, truths = [], []
    for number, person in enumerate(cast):
        take = make_take(data, person, rng)
        truths.append(np.where(take.truth() < 0, -1, number)[:-45])
        sounds.append(take.samples()[: len(truths[-1]) * HOP] * 10 ** rng.uniform(-0.4, 0))
    return cast, np.concatenate(sounds, dtype=np.float32), np.concatenate(truths)


def _cut_encoder(work):
    """Only the first layers are read, so the rest need not be computed."""
    folder = whisper_folder("base", quantized=True)
    model = onnx.load(folder / "encoder.onnx")
    del model.graph.output[LAYERS:]
    needed, nodes = {output.name for output in model.graph.output}, []
    for node in reversed(model.graph.node):
        if needed.intersection(node.output):
            needed.update(node.input)
            nodes.insert(0, node)
    weights = [each for each in model.graph.initializer if each.name in needed]
    graph = onnx.helper.make_graph(nodes, "cut", model.graph.input, model.graph.output, weights)
    model.graph.CopyFrom(graph)
    work.mkdir(parents=True, exist_ok=True)
    onnx.save(model, work / "encoder.onnx")
    shutil.copy(folder / "mel.npy", work)


@cache
def _encoder(work):
    return Encoder(work)
