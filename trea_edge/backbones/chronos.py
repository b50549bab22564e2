"""Amazon's Chronos models, on log1p counts. Chronos-2 sees the regions together."""

import numpy as np

from trea_edge.backbones.base import Backbone, Quantiles
from trea_edge.forecasts import HORIZON, LEVELS
from trea_edge.model.history import History

WEIGHTS = {"chronos-2": "amazon/chronos-2", "chronos-bolt": "amazon/chronos-bolt-small"}


class Chronos(Backbone):
    def __init__(self, name: str) -> None:
        from chronos import BaseChronosPipeline

        self.name = name
        self.pipeline = BaseChronosPipeline.from_pretrained(WEIGHTS[name])

    def forecast(self, history: History) -> Quantiles:
        import torch

        levels = [float(level) for level in LEVELS if np.isclose(level, self.pipeline.quantiles).any()]
        together = {"cross_learning": True} if self.name == "chronos-2" else {}
        series = list(torch.tensor(np.log1p(history.cases.T), dtype=torch.float32))
        logs, _ = self.pipeline.predict_quantiles(series, prediction_length=HORIZON, quantile_levels=levels, **together)
        stacked = np.stack([np.asarray(one, float).reshape(HORIZON, -1) for one in logs])
        return Quantiles(np.array(levels), np.expm1(np.minimum(stacked, 30)))
