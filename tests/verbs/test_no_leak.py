import numpy as np
import pandas as pd
import pytest

import trea_edge
from tests.synthetic import country, first_weeks

K = 60


@pytest.fixture(scope="module")
def table():
    """With scattered gaps, a blank week, a late week and a region that appears after K."""
    table = country(weeks=90)
    week = (table["date"] - table["date"].min()).dt.days // 7
    table.loc[np.random.default_rng(0).random(len(table)) < 0.05, "cases"] = pd.NA
    table.loc[week == 66, "cases"] = pd.NA
    table.loc[week == 72, "cases"] //= 4
    return table[(table["region"] != "Region 5") | (week >= 70)]


@pytest.fixture(scope="module")
def replayed(table):
    return trea_edge.backtest(table, K=K, state=None).table("quantiles")


@pytest.mark.parametrize("weeks", [K, 68, 71, 73, 74, 90])
def test_backtest_rows_equal_a_forecast_on_the_file_cut_at_that_origin(table, replayed, run, weeks):
    cut = first_weeks(table, weeks)
    cut.to_csv("cut.csv", index=False)
    assert run("adapt", "cut.csv", "--K", K).exit_code == 0
    assert run("forecast", "--format", "quantiles", "--out", "out.csv").exit_code == 0
    issued = pd.read_csv("out.csv", parse_dates=["origin", "date"])
    expected = replayed[replayed["origin"] == cut["date"].max()].reset_index(drop=True)
    assert len(issued) == 8 * cut["region"].nunique()
    pd.testing.assert_frame_equal(issued, expected, check_dtype=False, check_exact=True)


@pytest.mark.parametrize("column", ["cases", "temp_c", "precip_mm"])
@pytest.mark.parametrize("weeks", [K, 75])
def test_changing_later_data_changes_no_earlier_forecast(table, replayed, column, weeks):
    origin = first_weeks(table, weeks)["date"].max()
    changed = table.copy()
    changed.loc[changed["date"] > origin, column] += 7
    again = trea_edge.backtest(changed, K=K, state=None).table("quantiles")
    earlier = replayed["origin"] <= origin
    pd.testing.assert_frame_equal(again[earlier], replayed[earlier], check_exact=True)
    assert not again[~earlier].equals(replayed[~earlier])


def test_forecast_uses_future_weather(table):
    past = first_weeks(table, 80)
    ahead = first_weeks(table, 88).copy()
    ahead.loc[ahead["date"] > past["date"].max(), ["cases", "precip_mm"]] = [pd.NA, 250.0]
    plain, informed = (trea_edge.forecast(data, state=None) for data in (past, ahead))
    assert informed.table()["origin"].equals(plain.table()["origin"])
    assert not np.allclose(informed.run.last_parts.prior, plain.run.last_parts.prior)
    assert any("weeks ahead" in str(remark) for remark in informed.remarks)
