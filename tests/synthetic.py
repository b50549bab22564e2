"""Made-up countries for the tests of the model and the verbs."""

import numpy as np
import pandas as pd

from export.simulator import simulate


def country(weeks=110, regions=5, seed=4, climate=True):
    """A tidy table with a few hundred cases a week."""
    (panel,) = simulate(np.random.default_rng(seed), countries=1, regions=regions, weeks=weeks)
    table = panel.to_frame().astype({"temp_c": float, "precip_mm": float})
    table["date"] = pd.Timestamp("2022-01-02") + (table["date"] - table["date"].min())
    table["cases"] = (table["cases"] * max(1, 60 / table["cases"].mean())).round().astype("Int64")
    return table.round({"temp_c": 1, "precip_mm": 1}) if climate else table[["date", "region", "cases"]]


def from_counts(counts, start="2022-01-02"):
    """A tidy table from {region: weekly counts}."""
    wide = pd.DataFrame(counts, dtype=float)
    wide.index = pd.date_range(start, periods=len(wide), freq="7D", name="date")
    return wide.reset_index().melt("date", var_name="region", value_name="cases").astype({"cases": "Int64"})


def steady(weeks=70, levels=(200, 120, 80, 300, 150), seed=0):
    rng = np.random.default_rng(seed)
    return {f"R{number}": rng.poisson(level, weeks).astype(float) for number, level in enumerate(levels)}


def first_weeks(table, weeks):
    return table[table["date"] < table["date"].min() + pd.Timedelta(weeks=weeks)]
