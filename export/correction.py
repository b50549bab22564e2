"""The gated correction: two small MLPs, and their training on forecasts of countries that were left out."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn
from tqdm import trange

from trea_edge.arrays import Floats

BATCH = 1024
WEIGHT_DECAY = 1.0


def _mlp(inputs: int, hidden: tuple[int, ...], dropout: float) -> nn.Sequential:
    layers: list[nn.Module] = []
    for before, after in zip((inputs, *hidden), hidden, strict=False):
        layers += [nn.Linear(before, after), nn.ReLU(), nn.Dropout(dropout)]
    return nn.Sequential(*layers, nn.Linear(hidden[-1], 1))


class GatedCorrection(nn.Module):
    def __init__(self, inputs: int, hidden: tuple[int, ...] = (64, 16), dropout: float = 0.0) -> None:
        super().__init__()
        self.gate = _mlp(inputs, hidden, dropout)
        self.delta = _mlp(inputs, hidden, dropout)
        nn.init.constant_(self.gate.get_parameter(f"{len(self.gate) - 1}.bias"), 0.2)

    def forward(self, inputs: Tensor) -> tuple[Tensor, Tensor]:
        """The gate and Δ, each [...], from inputs [..., features]."""
        return torch.sigmoid(self.gate(inputs))[..., 0], self.delta(inputs)[..., 0]


@dataclass(frozen=True)
class Lessons:
    """inputs: [samples, features]. miss: [samples], what the backbone missed by. weight: [samples]."""

    inputs: Floats
    miss: Floats
    weight: Floats


def train_correction(groups: Sequence[Lessons], *, steps: int, seed: int, blind: Sequence[int] = ()) -> GatedCorrection:
    """Minimises the absolute error, drawing samples by their weight. The inputs numbered in `blind` get no say."""
    torch.manual_seed(seed)
    inputs = torch.tensor(np.concatenate([group.inputs for group in groups])).float()
    inputs[:, list(blind)] = 0
    miss = torch.tensor(np.concatenate([group.miss for group in groups])).float()
    weight = np.concatenate([group.weight for group in groups]).astype(float)
    draws = torch.tensor(np.random.default_rng(seed).choice(len(weight), (steps, BATCH), p=weight / weight.sum()))
    model = GatedCorrection(inputs.shape[1])
    optimiser = torch.optim.AdamW(model.parameters(), weight_decay=WEIGHT_DECAY, fused=True)
    for step in trange(steps, desc="correction", mininterval=10):
        gate, delta = model(inputs[draws[step]])
        (gate * delta - miss[draws[step]]).abs().mean().backward()
        optimiser.param_groups[0]["lr"] = 4e-3 * (1 - step / steps)
        optimiser.step()
        optimiser.zero_grad()
    for layers in (model.gate, model.delta):
        layers.get_parameter("0.weight").data[:, list(blind)] = 0
    return model.eval()
