"""Training plain dictionaries of parameters."""

import numpy as np
import torch


def new_layers(shapes, seed):
    generator = torch.Generator().manual_seed(seed)
    parameters = {}
    for name, (inputs, outputs) in shapes.items():
        weight = torch.randn(inputs, outputs, generator=generator) * 0.6 / inputs**0.5
        parameters |= {f"{name}.weight": weight, f"{name}.bias": torch.zeros(outputs)}
    return parameters


def standardizer(name, values):
    values = values.astype(np.float32)
    scale = 1 / np.maximum(values.std(axis=0), 0.1)
    return {f"{name}.mean": torch.tensor(values.mean(axis=0)), f"{name}.scale": torch.tensor(scale)}


def dropout(rate):
    return lambda x: x * (torch.rand(x.shape) >= rate) / (1 - rate)


def train(parameters, batches, loss_of, *, rate, decay):
    """AdamW over one cycle of the learning rate. Gives NumPy arrays, rounded as they ship."""
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    parameters = {name: torch.as_tensor(value).clone() for name, value in parameters.items()}
    learned = [v.requires_grad_() for k, v in parameters.items() if k.endswith(("weight", "bias"))]
    groups = [
        {"params": [each for each in learned if each.ndim > 1], "weight_decay": decay},
        {"params": [each for each in learned if each.ndim == 1], "weight_decay": 0},
    ]
    optimizer = torch.optim.AdamW(groups, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, rate, len(batches), pct_start=0.1)
    for batch in batches:
        optimizer.zero_grad()
        loss_of(parameters, batch).backward()
        torch.nn.utils.clip_grad_norm_(learned, 1.0)
        optimizer.step()
        schedule.step()
    return {k: v.detach().half().float().numpy() for k, v in parameters.items()}
