"""Training by the paper's Table 4: Adam, batches of 32, and a patience of 20 epochs."""

from collections.abc import Callable
from copy import deepcopy

import torch
from torch import Tensor, nn

from export.paper.profiles import Budget

BATCH, PATIENCE = 32, 20


def train(
    model: nn.Module,
    loss: Callable[[Tensor], Tensor],
    training: Tensor,
    validation: Tensor,
    rate: float,
    budget: Budget,
) -> int:
    """Leaves the model as it was at its best epoch, and returns how many were run. `loss` takes windows' numbers."""
    # A gate that has shut gives numbers so small that they would slow the processor several times over.
    torch.set_flush_denormal(True)
    optimiser = torch.optim.Adam(model.parameters(), rate, fused=True)
    best, best_loss, best_epoch = deepcopy(model.state_dict()), torch.inf, 0
    for epoch in range(1, budget.epochs + 1):
        model.train()
        for batch in training[torch.randperm(len(training))[: budget.windows]].split(BATCH):
            optimiser.zero_grad()
            loss(batch).backward()
            optimiser.step()
        model.eval()
        with torch.no_grad():
            validation_loss = float(loss(validation))
        if validation_loss < best_loss:
            best, best_loss, best_epoch = deepcopy(model.state_dict()), validation_loss, epoch
        elif epoch - best_epoch >= PATIENCE:
            break
    torch.set_flush_denormal(False)
    model.load_state_dict(best)
    return epoch


def absolute_error(forecasts: Tensor, truth: Tensor, weight: Tensor | float = 1.0) -> Tensor:
    """The weighted mean over the counts that are not missing."""
    weights = ~truth.isnan() * weight
    return (weights * (forecasts - truth.nan_to_num()).abs()).sum() / weights.sum().clamp(min=1e-9)
