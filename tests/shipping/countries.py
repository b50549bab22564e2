"""A small made-up country, on two Mondays and in CHAP's layout."""

import pandas as pd

from tests.synthetic import first_weeks, from_counts, steady

WEEKS = 40


def write_exports(folder):
    """`revised.csv` has the weeks of `now.csv`, with other counts in the last."""
    table = from_counts(steady(WEEKS + 1, levels=(200, 120, 80)))
    now = first_weeks(table, WEEKS)
    revised = now.assign(cases=now["cases"] + 30 * (now["date"] == now["date"].max()))
    for name, export in {"earlier": first_weeks(table, WEEKS - 1), "now": now, "revised": revised}.items():
        export.to_csv(folder / f"{name}.csv", index=False)
        _for_chap(export).to_csv(folder / f"chap-{name}.csv", index=False)
    _for_chap(table.drop(now.index)).to_csv(folder / "chap-future.csv", index=False)


def _for_chap(table):
    period = table["date"].astype(str) + "/" + (table["date"] + pd.Timedelta(days=6)).astype(str)
    return pd.DataFrame({"time_period": period, "location": table["region"], "disease_cases": table["cases"]})


# Every command that needs no extra and no connection. {export} names this week's file.
WRITING_COMMANDS = [
    "adapt {export}.csv",
    "forecast {export}.csv --out forecast.csv",
    "forecast {export}.csv --out forecast.xlsx",
    "forecast {export}.csv --out dhis2.json --format dhis2",
    "bulletin {export}.csv --out bulletin.html",
    "backtest {export}.csv --K 38 --out hub --format hubverse",
    "check {export}.csv --out tidy.csv",
    "thresholds {export}.csv --out thresholds-{export}.csv",
    "backbone {export}.csv --backbone persistence --out cached.csv",
    "example --out example-{export}.csv",
    "chap-train chap-{export}.csv model.json",
    "chap-predict model.json chap-{export}.csv chap-future.csv samples.csv",
]
