"""The speaker embedding: a small network that names the speakers, and linear discriminants."""

import numpy as np
import pandas as pd
import torch
from scipy import linalg
from torch.nn import functional

from oracy.speech.network import standardized
from oracy.speech.voices.clustering import SECOND
from oracy.speech.voices.embedding import VIEWS, network_view
from scripts.hearing import learning

_HIDDEN, _WIDTH = 512, VIEWS[0].stop
# What each view is made from: the network's output; layer 2; the spectrum and layer 1.
_COLUMNS = (slice(-_WIDTH, None), slice(672, 1184), slice(672))
_SHRINKAGE = 0.15
_STEPS, _BATCH, _PIECES = 900, 256, 2
_DROPOUT, _SHARPNESS, _MARGIN = 0.3, 20, 0.1


def fit_embedding(examples):
    """Each speaker is heard in many rooms, from near and far, so only the voice can name them."""
    takes = [
        (str(person), each.states[own], np.diff(each.pieces[own])[:, 0])
        for each in examples
        for who, person in enumerate(each.people)
        if (own := each.who == who).sum() > _PIECES
    ]
    names = np.unique([name for name, _, _ in takes], return_inverse=True)[1]
    sizes = np.array([len(states) for _, states, _ in takes])
    states = torch.tensor(np.vstack([states for _, states, _ in takes]))
    shapes = {
        "hidden": (states.shape[1], _HIDDEN),
        "project": (_HIDDEN, _WIDTH),
        "names": (_WIDTH, names.max() + 1),
    }
    parameters = learning.new_layers(shapes, 0) | learning.standardizer(
        "states", states[::20].numpy()
    )
    rng = np.random.default_rng(0)
    torch.manual_seed(0)

    def loss_of(parameters, batch):
        firsts = (np.cumsum(sizes) - sizes)[batch] + rng.integers(sizes[batch] - _PIECES + 1)
        x = standardized(parameters, "states", states[firsts[:, None] + np.arange(_PIECES)].float())
        x = x * learning.dropout(_DROPOUT)(torch.ones_like(x[:, :1]))
        with torch.autocast("cpu", torch.bfloat16):
            vectors = network_view(parameters, x)
        centres = functional.normalize(parameters["names.weight"], dim=0)
        cosines = functional.normalize(vectors.float().mean(dim=1)) @ centres
        right = torch.tensor(names[batch])
        margins = _MARGIN * functional.one_hot(right, cosines.shape[1])
        return functional.cross_entropy(_SHARPNESS * (cosines - margins), right)

    batches = rng.choice(len(takes), (_STEPS, _BATCH), p=sizes**0.5 / (sizes**0.5).sum())
    fitted = learning.train(parameters, batches, loss_of, rate=2e-3, decay=0.3)
    fitted = {name: value for name, value in fitted.items() if not name.startswith("names")}
    return _with_discriminants(fitted, takes, names)


def _with_discriminants(parameters, takes, names):
    """Each view is whitened, so that a person's seconds of speech vary alike in all of them."""
    seconds, owners = [], []
    for (_, states, frames), name in zip(takes, names, strict=True):
        x = standardized(parameters, "states", states.astype(np.float32))
        starts = np.unique(np.cumsum(frames) // SECOND, return_index=True)[1]
        shares = (
            starts.searchsorted(np.arange(len(x)), "right") - 1 == np.c_[: len(starts)]
        ) * frames
        shares = shares[shares.sum(axis=1) > SECOND / 2].astype(np.float32)
        seconds.append(shares / shares.sum(axis=1)[:, None] @ np.c_[x, network_view(parameters, x)])
        owners += [name] * len(shares)
    seconds, owners = np.vstack(seconds), np.unique(owners, return_inverse=True)[1]
    centres = pd.DataFrame(seconds).groupby(owners).mean().to_numpy()
    residuals, mean = seconds - centres[owners], centres.mean(axis=0)
    rotations = []
    for columns, view in zip(_COLUMNS, VIEWS, strict=True):
        own, width = residuals[:, columns], view.stop - view.start
        within = own.T @ own / len(own)
        shrunk = within + _SHRINKAGE * within.diagonal().mean() * np.eye(len(within))
        rotation = linalg.eigh(np.cov(centres[:, columns].T), shrunk)[1][:, ::-1][:, :width]
        rotations.append(rotation / np.sqrt(np.trace(rotation.T @ within @ rotation) / _WIDTH))
    linear = np.zeros((len(mean) - _WIDTH, VIEWS[-1].stop))
    for columns, view, rotation in zip(_COLUMNS[1:], VIEWS[1:], rotations[1:], strict=True):
        linear[columns, view] = rotation
    whitened = {
        "project.weight": parameters["project.weight"] @ rotations[0],
        "project.bias": (parameters["project.bias"] - mean[-_WIDTH:]) @ rotations[0],
        "linear.weight": linear[:, _WIDTH:],
        "linear.bias": -mean[:-_WIDTH] @ linear[:, _WIDTH:],
    }
    return parameters | {name: value.astype(np.float32) for name, value in whitened.items()}
