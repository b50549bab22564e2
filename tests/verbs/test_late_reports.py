import numpy as np
import pytest

import trea_edge
from tests.synthetic import from_counts, steady


def thinned(counts, shares):
    return {
        region: np.r_[cases[: -len(shares)], np.round(cases[-len(shares) :] * shares)]
        for region, cases in counts.items()
    }


def outlook(counts, **options):
    return trea_edge.forecast(from_counts(counts), **{"state": None, **options})


def month(result):
    return result.table().query("horizon <= 4")["median"].sum()


@pytest.mark.parametrize("shares", [[0.35], [0.65, 0.25], [0.04]])
def test_a_shared_shortfall_is_not_read_as_a_decline(shares):
    clean, late = outlook(steady()), outlook(thinned(steady(), shares))
    assert month(late) == pytest.approx(month(clean), rel=0.15)
    assert late.table()["origin"].equals(clean.table()["origin"])
    assert sum("complete" in str(remark) for remark in late.remarks) == len(shares)
    assert not late.run.doubtful.any()


def test_a_real_decline_is_forecast_as_one():
    falling = outlook(thinned(steady(), 0.75 ** np.arange(1, 6)))
    assert falling.run.last_parts.completeness == ()
    assert month(falling) < 0.3 * month(outlook(steady()))


def test_the_week_after_a_backlog_is_not_taken_for_late():
    assert outlook(thinned(steady(), [5, 1])).run.last_parts.completeness == ()


def test_the_option_overrides_both_ways_and_the_origin_stays():
    clean, slightly_late = outlook(steady()), thinned(steady(), [0.75])
    assert outlook(slightly_late).run.last_parts.completeness == ()
    told = outlook(slightly_late, incomplete_weeks=1)
    assert told.run.last_parts.completeness == pytest.approx((0.75,), abs=0.08)
    assert told.table()["origin"].equals(clean.table()["origin"])
    assert outlook(thinned(steady(), [0.35]), incomplete_weeks=0).run.last_parts.completeness == ()


def test_one_region_that_drops_is_flagged_and_the_rest_are_left_alone():
    counts = steady()
    counts["R3"][-1] = 2
    result = outlook(counts)
    assert result.run.last_parts.completeness == ()
    assert result.run.doubtful[-1].tolist() == [False, False, False, True, False]


def test_usual_completeness_is_learned_from_the_archive():
    counts = steady(weeks=40)
    for weeks in range(30, 40):
        result = outlook(thinned({name: cases[:weeks] for name, cases in counts.items()}, [0.9, 0.7]), state="s.json")
    assert result.run.last_parts.completeness == pytest.approx((0.9, 0.7), abs=0.01)
