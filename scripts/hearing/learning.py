"""Training plain dictionaries of parameters."""

from functools import cache

import torch

_MASK = 2**25


def new_layers(shapes, seed):
    generator = torch.Generator().manual_seed(seed)
    parameters = {}
    for name, (inputs, outputs) in shapes.items():
        weight = torch.randn(inputs, outputs, generator=generator) * 0.6 / inputs**0.5
        parameters |= {f"{name}.weight": weight, f"{name}.bias": torch.zeros(outputs)}
    return parameters


def standardizer(name, values, least=0.1):
    values = torch.as_tensor(values).float()
    found = {"mean": values.mean(axis=0), "scale": 1 / values.std(axis=0).clamp(min=least)}
    return {f"{name}.{key}": value.half().float().numpy() for key, value in found.items()}


@cache
def dropout(rate, dtype=torch.float32):
    """Each call takes a stretch of one long mask, since drawing is as slow as all the rest."""
    kept = torch.rand(_MASK, generator=torch.Generator().manual_seed(0)) >= rate
    mask = (kept / (1 - rate)).to(dtype)

    def drop(x):
        start = torch.randint(_MASK - x.numel(), ()).item()
        return x * mask[start : start + x.numel()].view(x.shape)

    return drop


def train(parameters, batches, loss_of, *, rate, decay):
    """AdamW over one cycle of the learning rate. Gives NumPy arrays, rounded as they ship."""
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    parameters = {name: torch.as_tensor(value).clone() for name, value in parameters.items()}
    weights, biases = (
        [value.requires_grad_() for name, value in parameters.items() if name.endswith(ending)]
        for ending in ("weight", "bias")
    )
    groups = [{"params": weights, "weight_decay": decay}, {"params": biases, "weight_decay": 0}]
    optimizer = torch.optim.AdamW(groups, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, rate, len(batches), pct_start=0.1)
    for batch in batches:
        optimizer.zero_grad()
        loss_of(parameters, batch).backward()
        torch.nn.utils.clip_grad_norm_(weights + biases, 1.0)
        optimizer.step()
        schedule.step()
    return {k: v.detach().half().float().numpy() for k, v in parameters.items()}
