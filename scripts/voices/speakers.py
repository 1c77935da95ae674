"""The speaker embedding: a small network that learns to name the speakers, by an angular margin."""

import numpy as np
import pandas as pd
import torch
from scipy import linalg
from torch.nn import functional

from oracy.speech.network import standardized
from oracy.speech.voices.embedding import ROOM_WIDTH, WIDTH, speaker_network
from scripts.hearing import learning

_HIDDEN, _STEPS, _RATE, _DECAY = 384, 800, 3e-3, 0.3
_DROPOUTS, _SHARPNESS, _MARGIN = (0.2, 0.1), 17, 0.1
# A batch: some takes from each of some crowds, and takes from the other scenes.
_ROOMS, _AT_ONCE, _LONE, _ROWS = 24, 6, 64, 12
_IN_ROOM, _RECOLOURED = 0.25, 1.3
_TAKE_PIECES, _SHRINKAGE = 10, 0.1


class Takes:
    """About two seconds each of one person, as ranges of rows of `states`."""

    def __init__(self, examples):
        states, takes, done = [], [], 0
        for scene, each in enumerate(examples):
            states.append(torch.from_numpy(each.states).flatten(0, 1).bfloat16())
            edges = np.flatnonzero(np.diff(each.part, prepend=-2, append=-2))
            for part in np.split(np.arange(len(each.who)), edges[1:-1]):
                for own in np.array_split(part, max(1, round(len(part) / _TAKE_PIECES))):
                    if len(own) > 3 and len(set(each.who[own])) == 1:
                        person, rows = each.people[each.who[own[0]]], done + 3 * own[0]
                        name = f"{person.name} {person.speed}"
                        takes.append((rows, 3 * len(own), scene, each.fold, each.kind, name))
            done += len(states[-1])
        self.table = pd.DataFrame(takes, columns=["start", "rows", "scene", "fold", "kind", "name"])
        self.scaling = learning.standardizer("states", torch.cat(states[::40]))
        self.states = torch.empty(done, states[0].shape[1], dtype=torch.bfloat16)
        while states:
            some = torch.from_numpy(
                standardized(self.scaling, "states", states.pop().float().numpy())
            )
            self.states[done - len(some) : done] = some
            done -= len(some)
        spans = zip(self.table.start, self.table.rows, strict=True)
        self.means = np.stack([self.states[at : at + n].float().mean(dim=0) for at, n in spans])


def fit_embedding(takes, without):
    """Each speaker is heard in many rooms, from near and far, so only the voice can name them."""
    table, rng = takes.table[takes.table.fold != without], np.random.default_rng(0)
    names = torch.tensor(np.unique(table.name, return_inverse=True)[1])
    starts, sizes = table.start.to_numpy(), table.rows.to_numpy()
    in_crowd = (table.kind == "crowd").to_numpy()
    scenes, lone = table.groupby("scene").indices.values(), np.flatnonzero(~in_crowd)
    crowds = [own for own in scenes if in_crowd[own[0]] and len(own) >= _AT_ONCE]
    # What a room adds to the states of all who speak in it can be added to anyone else's.
    means = pd.DataFrame(takes.means[table.index])
    added = (means - means.groupby(names.numpy()).transform("mean")).to_numpy()
    colours = _RECOLOURED * torch.tensor(np.stack([added[own].mean(axis=0) for own in crowds]))
    torch.manual_seed(0)

    def loss_of(parameters, _):
        rooms = [rng.permutation(crowds[at])[:_AT_ONCE] for at in rng.choice(len(crowds), _ROOMS)]
        batch = np.concatenate([*rooms, rng.choice(lone, _LONE)])
        places = (rng.random((len(batch), _ROWS)) + np.arange(_ROWS)) / _ROWS * sizes[batch, None]
        rows = torch.tensor(starts[batch, None] + places.astype(int))
        x = takes.states.index_select(0, rows.ravel()).view(len(batch), _ROWS, -1)
        x = x + colours[rng.integers(len(colours), size=len(batch)), None].bfloat16()
        halves = {name: value.bfloat16() for name, value in parameters.items()}
        outer, inner = map(_dropout_by_take, _DROPOUTS)
        vectors = speaker_network(halves, outer(x), inner).float().mean(dim=1)
        centres = functional.normalize(parameters["names.weight"], dim=0)
        return _loss(functional.normalize(vectors), centres, names[batch])

    shapes = {
        "first": (takes.states.shape[1], WIDTH + _HIDDEN),
        "middle": (_HIDDEN, _HIDDEN),
        "last": (_HIDDEN, WIDTH + 1),
        "names": (WIDTH, int(names.max()) + 1),
    }
    layers = learning.new_layers(shapes, 0)
    fitted = learning.train(layers, range(_STEPS), loss_of, rate=_RATE, decay=_DECAY)
    fitted = {name: value for name, value in fitted.items() if not name.startswith("names")}
    some = takes.states.unflatten(0, (-1, 3))[::499].float().numpy()
    usual = np.linalg.norm(speaker_network(fitted, some).mean(axis=1), axis=1).mean()
    return fitted | takes.scaling | {"usual_length": usual}


def fit_rooms(examples, scaling):
    """Linear discriminants that name the room, whoever speaks in it."""
    rooms, within = [], []
    for each in examples:
        if each.kind == "crowd":
            x = standardized(
                scaling, "states", torch.from_numpy(each.states).float().mean(1).numpy()
            )
            takes = np.stack([x[each.part == part].mean(axis=0) for part in set(each.part)])
            rooms.append(takes.mean(axis=0))
            within.append(takes - rooms[-1])
    within = np.cov(np.vstack(within).T, dtype=np.float32)
    within += _SHRINKAGE * within.diagonal().mean() * np.eye(len(within))
    directions = linalg.eigh(np.cov(np.array(rooms).T, dtype=np.float32), within)[1]
    return {"room": directions[:, : -ROOM_WIDTH - 1 : -1].astype(np.float32)}


def _dropout_by_take(rate):
    """The same units throughout a take, or the mean would undo it."""
    return lambda x: x * learning.dropout(rate)(torch.ones_like(x[:, :1]))


def _loss(vectors, centres, right):
    def naming(vectors, right):
        margins = _MARGIN * functional.one_hot(right, centres.shape[1])
        cosines = functional.normalize(vectors) @ centres
        return functional.cross_entropy(_SHARPNESS * (cosines - margins), right)

    # What all in a room share does no harm there, so it is also tried with that taken away.
    count = _ROOMS * _AT_ONCE
    errors = (vectors - centres.T[right])[:count].view(_ROOMS, _AT_ONCE, WIDTH)
    shared = (errors.sum(dim=1, keepdim=True) - errors).view(count, WIDTH) / (_AT_ONCE - 1)
    in_room = naming(vectors[:count] - shared, right[:count])
    return torch.lerp(naming(vectors, right), in_room, _IN_ROOM)
