"""The small classifiers that `network.log_odds` runs."""

import numpy as np
from sklearn.neural_network import MLPClassifier


def fit_network(name, evidence, truths, weights=None, *, members=3, epochs=20):
    """Several small networks, laid side by side as one that gives their mean."""
    mean, scale = evidence.mean(axis=0), 1 / np.maximum(evidence.std(axis=0), 0.3)
    evidence, networks = (evidence - mean) * scale, []
    for seed in range(members):
        network = MLPClassifier(
            (48,), alpha=0.1, batch_size=256, random_state=np.random.RandomState(seed)
        )
        for _ in range(epochs):
            network.partial_fit(evidence, truths, weights, classes=[False, True])
        networks.append(network)
    return {
        f"{name}.mean": mean,
        f"{name}.scale": scale,
        f"{name}.hidden.weight": np.hstack([each.coefs_[0] for each in networks]),
        f"{name}.hidden.bias": np.hstack([each.intercepts_[0] for each in networks]),
        f"{name}.weight": np.vstack([each.coefs_[1] for each in networks]) / members,
        f"{name}.bias": np.mean([each.intercepts_[1] for each in networks], axis=0),
    }
