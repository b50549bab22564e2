"""How a surveillance system garbles what it counts."""

import numpy as np

from export.simulator.draws import Draws
from trea_edge.arrays import Dates, Floats
from trea_edge.model.window import holiday_marks


def report(draws: Draws, expected: Floats, dates: Dates) -> Floats:
    """Counts [weeks, countries, regions] from their expected values, on dates [weeks, countries]."""
    dips = np.hstack([draws.uniform(0, 0.35), draws.uniform(0, 0.25), draws.uniform(0, 0.35) * draws.chance(0.7)])
    holidays = (holiday_marks(dates) * dips).sum(axis=-1, keepdims=True)
    # Counts by week of onset are smooth; counts by week of report jump about, and what is held back comes later.
    untidy = draws.log_uniform(0.015, 0.33) * np.exp(0.35 * draws.regional())
    weekly = untidy * draws.drift(draws.uniform(0.1, 1.5), draws.uniform(0.03, 0.4), 0.1)
    stalls = draws.events(untidy * draws.log_uniform(0.002, 0.15)) | draws.events(
        draws.log_uniform(0.0001, 0.008), national=True
    )
    withheld = np.clip(draws.rng.uniform(0.2, 1.15, draws.shape), 0, 1) * stalls + holidays
    due = expected * np.exp(weekly)
    caught_up = draws.uniform(0, 1)
    for week in range(draws.weeks):
        backlog = due[week] * np.minimum(withheld[week], 1)
        due[week] -= backlog
        due[week + 1 : week + 2] += caught_up * backlog
    dumps = draws.events(untidy * draws.log_uniform(0.002, 0.04)) * draws.rng.exponential(1.2, draws.shape)
    # Cases come in households, so small counts vary more than a Poisson's would.
    clumping = draws.log_uniform(0.02, 1.0)
    due = draws.rng.gamma(np.maximum(due * (1 + dumps), 1e-4) / clumping, clumping)
    return draws.rng.poisson(due).astype(np.float32)
