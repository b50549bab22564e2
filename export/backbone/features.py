"""The first layer of the backbone: fixed summaries of a window of counts. It is exported with the rest."""

import numpy as np
import torch
from torch import Tensor, nn

from trea_edge.arrays import Floats
from trea_edge.model.window import WINDOW

AGE = np.arange(WINDOW - 1, -1, -1)
BLOCK_EDGES = [*range(14), *range(14, 64, 2), *range(64, WINDOW + 1, 4)]
MASKED_BLOCKS = [*range(10), *range(10, len(BLOCK_EDGES) - 1, 4)]
YEARS = (52, 104, 157)
SEASON_LEADS = (-14, -10, -7, -4, -2, 0, 2, 4, 6, 8, 10, 13, 17)
SPANS = (8, 26, 52, 104, WINDOW)


def _tensor(columns: list[Floats]) -> Tensor:
    return torch.tensor(np.stack(columns, axis=1), dtype=torch.float32)


def _between(youngest: int, oldest: int) -> Floats:
    return ((youngest <= AGE) & (oldest > AGE)).astype(float)


def _mean(values: Tensor, seen: Tensor, kernel: Tensor) -> Tensor:
    """Weighted means of the values that were seen, and 0 where none was."""
    return (values * seen) @ kernel / (seen @ kernel).clamp(min=1e-20)


def recent_level(logs: Tensor, seen: Tensor) -> Tensor:
    """[series, 1] the mean of the last few weeks seen, however long ago those were."""
    return _mean(logs, seen, _tensor([np.exp(-AGE / 2) + 1e-5 * np.exp(-AGE / 8)]))


class Summaries(nn.Module):
    """[series, weeks] of log1p counts → [series, features], all but one relative to the recent level."""

    blocks: Tensor
    seasons: Tensor
    anchors: Tensor
    spans: Tensor

    def __init__(self) -> None:
        super().__init__()
        kernels = {
            "blocks": [_between(*edges) for edges in zip(BLOCK_EDGES, BLOCK_EDGES[1:], strict=False)],
            "seasons": [np.maximum(0, 2.5 - np.abs(AGE - year + lead)) for year in YEARS for lead in SEASON_LEADS],
            "anchors": [np.maximum(0, 4 - np.abs(AGE - year - 1)) for year in YEARS],
            "spans": [_between(0, span) for span in SPANS],
        }
        for name, columns in kernels.items():
            self.register_buffer(name, _tensor(columns), persistent=False)

    def forward(self, logs: Tensor, seen: Tensor) -> Tensor:
        level = recent_level(logs, seen)
        relative = (logs - level) * seen
        coverage = seen @ self.blocks / self.blocks.sum(0)
        extremes = [relative[:, -span:].amax(1, keepdim=True) for span in SPANS[:3] + SPANS[4:]]
        extremes += [relative[:, -span:].amin(1, keepdim=True) for span in (26, WINDOW)]
        burden = torch.log(_mean(relative.exp(), seen, self.spans) + 1e-3)
        return torch.cat(
            [
                _soft(_mean(relative, seen, self.blocks)),
                1 - coverage[:, MASKED_BLOCKS],
                *self._seasons(relative, seen),
                *self._texture(relative, seen),
                _soft(torch.cat([*extremes, burden], 1)),
                (level - 3) / 2,
                2 * torch.exp(-level / 2),
            ],
            1,
        )

    def _seasons(self, relative: Tensor, seen: Tensor) -> list[Tensor]:
        """How the same weeks moved in earlier years: their mean, their spread, and the last year alone."""
        shape = (-1, len(YEARS), len(SEASON_LEADS))
        known = ((seen @ self.seasons > 0).reshape(shape) & (seen @ self.anchors > 0)[:, :, None]).float()
        moves = _mean(relative, seen, self.seasons).reshape(shape) - _mean(relative, seen, self.anchors)[:, :, None]
        moves = moves * known
        years = known.sum(1).clamp(min=1)
        usual = moves.sum(1) / years
        spread = ((moves - usual[:, None]).abs() * known).sum(1) / years
        return [_soft(usual), _soft(moves[:, 0]), 2 * spread[:, 1::2]]

    def _texture(self, relative: Tensor, seen: Tensor) -> list[Tensor]:
        """How far the series moves in 1 to 52 weeks, and whether its moves persist and recur."""
        sizes, spans = [], self.spans[:, [0, 1, 4]]
        for lag in (1, 2, 4, 8, 26, 52):
            weeks = min(WINDOW, 70 + 3 * lag)
            move, both = changes(relative[:, -weeks:], seen[:, -weeks:], lag)
            sizes.append(torch.log(_mean(move.abs(), both, spans[lag - weeks :]) + 0.05) + 1)
        move, both = changes(relative, seen, 8)
        echoes = [agreement(move[:, lag:], move[:, :-lag], both[:, lag:] * both[:, :-lag]) for lag in (9, 26, 52)]
        return sizes + echoes


def changes(values: Tensor, seen: Tensor, lag: int) -> tuple[Tensor, Tensor]:
    both = seen[:, lag:] * seen[:, :-lag]
    return (values[:, lag:] - values[:, :-lag]) * both, both


def agreement(first: Tensor, second: Tensor, seen: Tensor) -> Tensor:
    """[series, 1] like a correlation, drawn toward 0 where there is little to go on."""
    energy = ((first * first + second * second) * seen).sum(1, keepdim=True)
    return 4 * (first * second * seen).sum(1, keepdim=True) / (energy + 4)


def _soft(values: Tensor) -> Tensor:
    """Keeps small moves visible beside large ones."""
    return 2 * values / torch.sqrt(1 + values.abs())
