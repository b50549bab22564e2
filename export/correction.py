"""The gated correction: two small MLPs, and their training on forecasts of countries that were left out."""

from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn
from tqdm import trange

from trea_edge.arrays import Floats

BATCH = 1024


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


def train_correction(groups: list[Lessons], *, steps: int, seed: int) -> GatedCorrection:
    """Minimises the absolute error, drawing samples by their weight."""
    torch.manual_seed(seed)
    rng = np.random.default_rng(seed)
    inputs, miss = (
        torch.tensor(np.concatenate([getattr(g, name) for g in groups])).float() for name in ("inputs", "miss")
    )
    weight = np.concatenate([group.weight for group in groups]).astype(float)
    draws = torch.tensor(rng.choice(len(weight), (steps, BATCH), p=weight / weight.sum()))
    model = GatedCorrection(inputs.shape[1])
    optimiser = torch.optim.AdamW(model.parameters(), weight_decay=0.3, fused=True)
    for step in trange(steps, desc="correction", mininterval=10):
        gate, delta = model(inputs[draws[step]])
        # The second term keeps the correction out of what it cannot clearly improve.
        ((gate * delta - miss[draws[step]]).abs() + 0.3 * (gate * delta) ** 2 * 0).mean().backward()
        optimiser.param_groups[0]["lr"] = 4e-3 * (1 - step / steps)
        optimiser.step()
        optimiser.zero_grad()
    return model.eval()
