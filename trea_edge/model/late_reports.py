"""Telling newest weeks that are still incomplete from a real fall in cases."""

from dataclasses import dataclass, replace

import numpy as np

from trea_edge.arrays import Bools, Floats
from trea_edge.model.history import History

# The share of the final count that has come in, for the newest weeks, oldest first. Empty if all are whole.
Completeness = tuple[float, ...]

BASE_WEEKS = 4
# Next week's log count from the four before it: their level, and a damped trend.
NEXT_WEEK = np.array([-0.15, 0.05, 0.35, 0.75])
USUAL_SURPRISE = 0.15
LEAST_DROP, SURE_DROP = 0.4, 0.6
LEAST_EXPECTED_CASES = 15
TOO_FEW_TO_SCALE = 0.12


@dataclass(frozen=True)
class Policy:
    """weeks: how many the user says are incomplete. usual: what earlier exports have shown."""

    weeks: int | None = None
    usual: Completeness = ()

    def completeness(self, history: History) -> Completeness:
        if self.weeks is not None:
            return estimate(history.cases, self.weeks)
        return _combined(self.usual, recognise(completed(history, self.usual).cases))


def recognise(cases: Floats) -> Completeness:
    """The shortfall of the last week or two of cases [weeks, regions], if it is sudden and the regions share it."""
    course, usual = _shared_course(cases, 1)
    if len(course) <= BASE_WEEKS:
        return ()
    surprises = course[BASE_WEEKS:] - np.correlate(course[:-1], NEXT_WEEK)
    expected = usual.sum() * np.exp(course[-1] - surprises[-1])
    if surprises[-1] > -LEAST_DROP or expected < LEAST_EXPECTED_CASES:
        return ()
    spread = np.median(np.append(1.5 * np.abs(surprises[:-1]), [USUAL_SURPRISE] * 6))
    drop = max(np.clip(3 * spread, LEAST_DROP, SURE_DROP), 2.2 / np.sqrt(expected))
    short = cases[-1] < 0.85 * usual * expected / usual.sum()
    if surprises[-1] > -drop or np.sqrt(usual)[short].sum() < 0.7 * np.sqrt(usual).sum():
        return ()
    return estimate(cases, 2 if len(surprises) > 1 and surprises[-2] < -0.6 * drop else 1)


def estimate(cases: Floats, weeks: int) -> Completeness:
    """How complete the last `weeks` weeks are, taking for granted that they are not whole."""
    course, _ = _shared_course(cases, weeks)
    if not weeks or len(course) < weeks + BASE_WEEKS:
        return (0.0,) * weeks
    expected = list(course[:-weeks])
    for _ in range(weeks):
        expected.append(NEXT_WEEK @ expected[-BASE_WEEKS:])
    return tuple(np.minimum(np.exp(course[-weeks:] - expected[-weeks:]), 1).round(3).tolist())


def _combined(first: Completeness, second: Completeness) -> Completeness:
    weeks = max(len(first), len(second))
    first, second = ((1.0,) * (weeks - len(shares)) + shares for shares in (first, second))
    return tuple(a * b for a, b in zip(first, second, strict=True))


def completed(history: History, completeness: Completeness) -> History:
    """The newest weeks scaled up to whole ones. A week that is almost empty is taken as missing."""
    if not completeness:
        return history
    shares = np.array(completeness)[-len(history.cases) :, None]
    cases = history.cases.copy()
    cases[-len(shares) :] /= np.where(shares < TOO_FEW_TO_SCALE, np.nan, shares)
    # A region that has only just appeared has nothing else to go by.
    return replace(history, cases=np.where(np.isnan(cases).all(axis=0), history.cases, cases))


def doubtful(history: History) -> Bools:
    """[regions] those that have no count for the last week, or whose count fell abruptly in the last two."""
    cases = np.expm1(history.logs[-6:])
    fell = [
        (cases[week] < 0.3 * base - np.sqrt(base) / 2) for week in (4, 5) for base in [cases[week - 3 : week].mean(0)]
    ]
    still_low = cases[5] < 0.3 * cases[1:4].mean(axis=0)
    return np.isnan(history.cases[-1]) | fell[1] | (fell[0] & still_low)


def _shared_course(cases: Floats, newest: int) -> tuple[Floats, Floats]:
    """The log of the last year's counts relative to each region's usual, over the regions, and that usual count.

    Weights are the square roots of the usual counts, so that one large region cannot pass for all.
    """
    cases = cases[-(52 + newest) :]
    seen, counts = ~np.isnan(cases), np.nan_to_num(cases)
    base = slice(-(newest + BASE_WEEKS), -newest or None)
    usual = counts[base].sum(axis=0) / np.maximum(seen[base].sum(axis=0), 1)
    weight = seen[base].any(axis=0) / np.sqrt(usual + 1)
    due = (seen * (usual * weight)).sum(axis=1)
    course = np.log(((counts * weight).sum(axis=1) + 0.1) / (due + 0.1))
    counted = due > 0
    counted[len(counted) - newest :] = True
    return course[counted], usual * seen[-1]
