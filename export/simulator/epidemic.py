"""A renewal model of dengue in coupled regions, with immunity, serotype waves and vector control."""

import numpy as np

from export.simulator.draws import Draws, smooth
from trea_edge.arrays import Floats

GENERATION_WEEKS = 4


def expected_cases(draws: Draws, suitability: Floats) -> Floats:
    """The cases that a faultless system would count, [weeks, countries, regions]."""
    incidence = _incidence(draws, _log_transmission(draws, suitability))
    size = draws.log_uniform(2, 350) * np.exp(draws.uniform(0.7, 1.7) * draws.regional())
    # Suspected cases include other fevers, which put a floor under the troughs.
    floor = draws.log_uniform(0.008, 0.5) * np.exp(0.5 * draws.regional())
    other_fevers = floor * np.exp(draws.uniform(0.1, 0.6) * draws.drift(draws.uniform(8, 60), draws.uniform(0.1, 0.7)))
    detection = np.exp(draws.uniform(0.05, 0.45) * draws.drift(draws.uniform(30, 150), draws.uniform(0.1, 0.7)))
    clusters = np.exp(draws.log_uniform(0.02, 0.22) * draws.drift(draws.uniform(1, 5), draws.uniform(0.05, 0.5)))
    onsets = smooth(incidence / incidence.mean(axis=(0, 2))[:, None], draws.uniform(0.2, 1.2))
    return np.minimum(size * (onsets + other_fevers) * detection * clusters, 3e5)


def _log_transmission(draws: Draws, suitability: Floats) -> Floats:
    seasonality = draws.log_uniform(0.04, 0.55) * np.exp(0.3 * draws.regional())
    fast = draws.log_uniform(0.05, 0.22) * draws.drift(draws.log_uniform(1.5, 8), draws.uniform(0.1, 0.6))
    slow = draws.log_uniform(0.04, 0.2) * draws.drift(draws.log_uniform(12, 70), draws.uniform(0.2, 0.8))
    # Rare local outbreaks, and rarer national shocks such as a lockdown or a flood.
    sparks = draws.events(draws.log_uniform(0.001, 0.015)) * draws.rng.exponential(2.0, draws.shape)
    shocks = draws.events(0.004, national=True) * 2 * draws.normal(draws.weeks, draws.countries, 1)
    # Some years' seasons fail to come, and others are fierce.
    seasonality = seasonality * np.exp(
        draws.uniform(0.1, 0.5) * draws.drift(draws.uniform(20, 60), draws.uniform(0.3, 0.9))
    )
    return seasonality * suitability + fast + slow + smooth(sparks + shocks, draws.uniform(3, 9))


def _incidence(draws: Draws, log_transmission: Floats) -> Floats:
    """Infections, in units of a region's usual week."""
    lags = np.arange(GENERATION_WEEKS, 0, -1, dtype=np.float32)[:, None, None]
    generation = np.exp(-0.5 * ((lags - draws.uniform(1.3, 3)) / 0.9) ** 2)
    generation /= generation.sum(axis=0)
    crowding = draws.log_uniform(0.015, 0.2)
    travel = draws.log_uniform(0.002, 0.12) * np.exp(0.6 * draws.regional())
    depletion = draws.log_uniform(0.0006, 0.008) * np.exp(0.4 * draws.regional())
    immunity_kept = np.exp(-1 / draws.log_uniform(35, 250))
    control = draws.log_uniform(0.01, 0.25)
    control_kept = np.exp(-1 / draws.uniform(4, 20))
    baseline = 0.7 * depletion / (1 - immunity_kept) + 0.5 * control + draws.uniform(0.01, 0.08) * draws.regional()
    # At the edge of the mosquito's range, most years bring only imported cases.
    baseline -= (draws.regional() > draws.uniform(0.3, 3)) * draws.uniform(0.1, 0.4)
    # A new serotype reaches each region in its own time, and much of the immunity there stops counting.
    invasions = smooth(draws.events(1 / 200, national=True) * np.ones(draws.shape), 15 * np.exp(0.6 * draws.regional()))
    escape = np.exp(-draws.uniform(0.2, 1.5) * invasions)
    same_zone = (draws.zone[:, :, None] == draws.zone[:, None, :]) + np.float32(0.15)
    neighbours = same_zone / same_zone.sum(axis=2, keepdims=True)

    incidence = np.ones((GENERATION_WEEKS + draws.weeks, *draws.shape[1:]), np.float32)
    immunity = 0.7 * depletion / (1 - immunity_kept)
    alarm = np.ones(draws.shape[1:], np.float32)
    for week in range(draws.weeks):
        local = (generation * incidence[week : week + GENERATION_WEEKS]).sum(axis=0)
        pressure = local + travel * ((neighbours @ local[..., None])[..., 0] - local) + 2e-4
        growth = baseline + log_transmission[week] - immunity - control * np.log1p(alarm)
        new = np.minimum(np.abs(pressure) ** (1 - crowding) * np.exp(growth), 300)
        incidence[GENERATION_WEEKS + week] = new
        immunity = immunity * immunity_kept * escape[week] + depletion * new
        alarm = new + control_kept * (alarm - new)
    return incidence[GENERATION_WEEKS:]
