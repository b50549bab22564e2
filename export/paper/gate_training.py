"""The three-input gate and Δ, pooled over backbones and reweighted over systems."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from export.correction import GatedCorrection
from export.paper.early_stopping import absolute_error, train
from export.paper.profiles import Budget
from export.paper.systems import System
from export.stages import Arrays
from trea_edge.arrays import Floats

HIDDEN, DROPOUT, RATE = (64,), 0.5, 5e-5


@dataclass(frozen=True, eq=False)
class Opinions:
    """One backbone's forecasts of a system, with ETSIR's unless that input is left out."""

    system: System
    backbone: Floats
    prior: Floats | None

    def inputs(self) -> Tensor:
        """[origins, regions, horizons, 3 or 1]"""
        columns = [self.system.scaled(self.backbone)]
        if self.prior is not None:
            prior = self.system.scaled(self.prior)
            columns += [prior, np.abs(columns[0] - prior)]
        return torch.tensor(np.stack(columns, axis=-1), dtype=torch.float32)

    def miss(self) -> Floats:
        return (self.system.truth - self.backbone) / self.system.span


def train_gate(pool: Sequence[Opinions], seed: int, budget: Budget) -> Arrays:
    """The weights by name, and the `epochs` run."""
    torch.manual_seed(seed)

    def by_window(values: list[np.ndarray]) -> Tensor:
        """From an array [origins] for each of the pool."""
        regions = (len(one.system.panel.regions) for one in pool)
        return torch.tensor(np.concatenate([part.repeat(n) for part, n in zip(values, regions, strict=True)]))

    inputs = torch.cat([one.inputs().flatten(0, 1) for one in pool])
    miss = torch.cat([torch.tensor(one.miss()).float().flatten(0, 1) for one in pool])
    sizes = [one.system.training.sum() * len(one.system.panel.regions) for one in pool]
    weight = by_window([np.full(len(one.backbone), min(sizes) / n) for one, n in zip(pool, sizes, strict=True)]).float()
    model = GatedCorrection(inputs.shape[-1], HIDDEN, DROPOUT)

    def loss(rows: Tensor) -> Tensor:
        gate, delta = model(inputs[rows])
        return absolute_error(gate * delta, miss[rows], weight[rows, None])

    training = by_window([one.system.training for one in pool]).argwhere()[:, 0]
    validation = by_window([one.system.validation for one in pool]).argwhere()[:, 0]
    epochs = train(model, loss, training, validation, RATE, budget)
    return {name: values.numpy() for name, values in model.state_dict().items()} | {"epochs": np.array(epochs)}


def gate_and_delta(weights: Arrays, opinions: Opinions) -> tuple[Floats, Floats]:
    inputs = opinions.inputs()
    model = GatedCorrection(inputs.shape[-1], HIDDEN, DROPOUT).eval()
    model.load_state_dict({name: torch.tensor(weights[name]) for name in model.state_dict()})
    with torch.no_grad():
        gate, delta = model(inputs)
    return gate.double().numpy(), delta.double().numpy()
