"""What the correction learns from: several backbones' forecasts of countries that the built-in one never saw."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
from tqdm import tqdm

from export.correction import Lessons
from export.sources import Source
from trea_edge.backbones.base import Backbone, Quantiles
from trea_edge.backbones.built_in import BuiltIn
from trea_edge.forecasts import HORIZON, MEDIAN, outcomes
from trea_edge.model.adaptation import LEAST_WEEKS_TO_FIT
from trea_edge.model.etsir_fit import fit_etsir
from trea_edge.model.forecaster import Forecaster
from trea_edge.model.history import History, history_at
from trea_edge.model.shipped import Models
from trea_edge.model.weather import Climatology
from trea_edge.model.window import WINDOW
from trea_edge.panel import Panel

ADAPTED_WEEKS = 78
MOST_REGIONS = 20
ORIGINS_PER_STRETCH = 8


@dataclass(frozen=True)
class Stretch:
    """Up to four years of a source, standing for a new surveillance system, and the origins to forecast from."""

    source: Source
    panel: Panel
    origins: list[int]


def stretches(sources: Sequence[Source], origins_per_weight: int, seed: int) -> Iterator[Stretch]:
    rng = np.random.default_rng(seed)
    for source in sources:
        for _ in range(max(1, round(source.weight * origins_per_weight / ORIGINS_PER_STRETCH))):
            whole = source.panels[rng.integers(len(source.panels))]
            start = int(rng.integers(max(1, len(whole.dates) - WINDOW)))
            panel = whole.weeks(start, start + WINDOW)
            panel = panel.only(np.sort(rng.permutation(len(panel.regions))[:MOST_REGIONS]))
            weeks = panel.counted_weeks
            later = weeks[(weeks >= ADAPTED_WEEKS - 1) & (weeks < len(panel.dates) - HORIZON)]
            if len(later) and (weeks < ADAPTED_WEEKS).sum() >= LEAST_WEEKS_TO_FIT:
                yield Stretch(source, panel, sorted(rng.permutation(later)[:ORIGINS_PER_STRETCH].tolist()))


class Recorded(Backbone):
    """A slow backbone's forecasts for some stretches, made once."""

    def __init__(self, backbone: Backbone, chosen: Sequence[Stretch]) -> None:
        self.name = backbone.name
        histories = [history_at(stretch.panel, origin) for stretch in chosen for origin in stretch.origins]
        self.forecasts = {h.context: backbone.forecast(h) for h in tqdm(histories, desc=self.name, mininterval=10)}

    def forecast(self, history: History) -> Quantiles:
        return self.forecasts[history.context]


def lessons_from(chosen: Sequence[Stretch], models: Models, others: Sequence[Backbone]) -> dict[str, Lessons]:
    """By backbone, for the stretches of one country. Each backbone's weights add up to 1."""
    backbones = [BuiltIn(models.network), *others]
    rows: dict[str, list[tuple[np.ndarray, ...]]] = {backbone.name: [] for backbone in backbones}
    for stretch in chosen:
        panel, training = stretch.panel, stretch.panel.weeks(0, ADAPTED_WEEKS)
        forecaster = Forecaster(
            panel, backbones[0], models, fit_etsir([training], models.etsir), Climatology.of(training)
        )
        for origin in stretch.origins:
            history = history_at(panel, origin)
            truth = np.log1p(outcomes(panel.cases, np.array([origin]))[0, history.columns])
            known = ~np.isnan(truth)
            busy = np.broadcast_to(
                np.exp(history.logs[-3:].mean(axis=0))[:, None] / (np.nanmean(history.cases) + 1), truth.shape
            )
            for backbone in backbones:
                quantiles, _, inputs = replace(forecaster, backbone=backbone).opinions(history, origin)
                rows[backbone.name].append(
                    (inputs[known], (truth - quantiles[..., MEDIAN])[known], np.sqrt(busy[known]))
                )
    columns = {name: [np.concatenate(column) for column in zip(*found, strict=True)] for name, found in rows.items()}
    return {name: Lessons(inputs, miss, weight / weight.sum()) for name, (inputs, miss, weight) in columns.items()}
