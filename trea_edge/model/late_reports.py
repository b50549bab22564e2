"""Telling newest weeks that are still incomplete from a real fall in cases."""

from dataclasses import dataclass, replace

import numpy as np

from trea_edge.arrays import Bools, Floats
from trea_edge.model.built_in import BuiltIn
from trea_edge.model.calibration import to_cases
from trea_edge.model.history import History
from trea_edge.model.shipped import OnnxModel

# The share of the final count that has come in, for the newest weeks, oldest first. Empty if all are whole.
Completeness = tuple[float, ...]

BASE_WEEKS = 4
# In log: the least fall from the weeks before that is looked into, and the shortfall from the expected count that
# is taken for late reports, from the smoothest countries to the noisiest.
LEAST_FALL = 0.3
LEAST_SHORTFALL, SURE_SHORTFALL = 0.45, 0.6
LEAST_EXPECTED_CASES, LEAST_BUSY_TOTAL = 15, 20
# An assumption, which only tempers the estimate: a week that is plainly late is some 25% to 65% complete.
TYPICAL_SHARE, TYPICAL_SHARE_SPREAD = 0.4, 0.45
TOO_FEW_TO_SCALE = 0.1


@dataclass(frozen=True)
class Policy:
    """weeks: how many the user says are incomplete. usual: what earlier exports have shown."""

    weeks: int | None = None
    usual: Completeness = ()

    def completeness(self, history: History, network: OnnxModel) -> Completeness:
        if self.weeks is not None:
            return _rounded(_shortfalls(history, self.weeks, network)[0]) if self.weeks else ()
        if silent := _zero_weeks(history.cases):
            return (0.0,) * silent
        usual = self._usual_unless_fuller(history, network)
        return _combined(usual, _recognised(completed(history, usual), network))

    def _usual_unless_fuller(self, history: History, network: OnnxModel) -> Completeness:
        """An export made later in the week is fuller than usual, and scaling it up would invent an outbreak."""
        if not self.usual:
            return ()
        shortfalls, _ = _shortfalls(history, len(self.usual), network)
        usual = np.log(max(self.usual[-1], TOO_FEW_TO_SCALE))
        if shortfalls[-1] < max(usual / 2, usual + LEAST_FALL):
            return self.usual
        return _rounded(shortfalls[-1:]) if shortfalls[-1] < -LEAST_FALL else ()


def _zero_weeks(cases: Floats) -> int:
    """How many weeks at the end have nothing but zeros straight after busy ones, as in a sheet not yet filled in."""
    totals = np.nansum(cases[-53:], axis=1)
    before = np.trim_zeros(totals, "b")
    return len(totals) - len(before) if len(before) > BASE_WEEKS and np.median(before[-3:]) >= LEAST_BUSY_TOTAL else 0


def _recognised(history: History, network: OnnxModel) -> Completeness:
    """The shortfall of the last week or two, if it is sudden and the regions share it."""
    course = _shared_course(history.cases)
    if len(course) <= BASE_WEEKS + 1:
        return ()
    last_fall, fall_before = _sudden_fall(course), _sudden_fall(course[:-1])
    both_fell = fall_before > SURE_SHORTFALL and course[-1] < course[-2] + LEAST_FALL / 2
    if last_fall < LEAST_FALL and not both_fell:
        return ()
    noise = float(np.median(np.append(1.5 * np.abs(np.diff(course[:-1])), [0.15] * 6)))
    shortfalls, expected = _shortfalls(history, 1 + bool(both_fell), network)
    limit = max(np.clip(3 * noise, LEAST_SHORTFALL, SURE_SHORTFALL), 2.2 / np.sqrt(expected[-1].sum() + 1))
    weight = np.sqrt(expected[-1])
    shared = weight[history.cases[-1] < 0.85 * expected[-1]].sum() >= 0.7 * weight.sum()
    if expected[-1].sum() < LEAST_EXPECTED_CASES or shortfalls.max() > -limit or not shared:
        return ()
    if both_fell:
        return _rounded(shortfalls)
    if fall_before > LEAST_FALL and (two_weeks := _shortfalls(history, 2, network)[0])[0] < -0.6 * limit:
        return _rounded(two_weeks)
    doubt = noise**2 / (noise**2 + TYPICAL_SHARE_SPREAD**2)
    return _rounded(shortfalls + doubt * np.clip(np.log(TYPICAL_SHARE) - shortfalls, -0.5, 0.5))


def _sudden_fall(course: Floats) -> float:
    """Of the last week. A decline that was already under way is real, and so is the return from a backlog's spike."""
    decline = min(0.0, float(np.median(np.diff(course[-5:-1]))))
    return float(min(course[-2] + decline, float(np.median(course[-4:-1]))) - course[-1])


def scaled_up(cases: Floats, completeness: Completeness) -> Floats:
    """cases [weeks, regions] with the newest weeks made whole. A week that is almost empty is taken as missing."""
    shares = np.array([*[1.0] * len(cases), *completeness])[-len(cases) :, None]
    return cases / np.where(shares < TOO_FEW_TO_SCALE, np.nan, shares)


def completed(history: History, completeness: Completeness) -> History:
    if not completeness:
        return history
    cases = scaled_up(history.cases, completeness)
    # A region that has only just appeared has nothing else to go by.
    return replace(history, cases=np.where(np.isnan(cases).all(axis=0), history.cases, cases))


def doubtful(reported: History, history: History) -> Bools:
    """[regions] those with no count for the last week, or whose completed count fell abruptly in the last three."""
    cases = np.expm1(history.logs[-6:])
    fell = np.isnan(reported.cases[-1]) | np.isnan(history.cases[-2:]).all(axis=0)
    for week in (3, 4, 5):
        base = np.sort(cases[week - 3 : week], axis=0)[1]
        fell |= (cases[week] < 0.3 * base - np.sqrt(base) / 2) & (cases[-1] < 0.3 * base)
    return fell


def _shortfalls(history: History, weeks: int, network: OnnxModel) -> tuple[Floats, Floats]:
    """The log of counted over expected for each of the last weeks, and the expected counts [weeks, regions].

    Expected is what the built-in network forecast just before them. No one large region can pass for all.
    """
    earlier = replace(history, dates=history.dates[:-weeks], cases=history.cases[:-weeks])
    counted = history.cases[-weeks:]
    comparable = ~np.isnan(counted) & ~np.isnan(earlier.cases[-26:]).all(axis=0)
    expected = to_cases(BuiltIn(network).logs(earlier)[:, :weeks, 2:-2]).mean(axis=-1).T * comparable
    weight = comparable / np.sqrt(expected + 1)
    totals = [(np.nan_to_num(cases) * weight).sum(axis=1) + 0.1 for cases in (counted, expected)]
    return np.log(totals[0] / totals[1]), expected


def _shared_course(cases: Floats) -> Floats:
    """The log of the last year's counts relative to each region's recent ones, over the regions."""
    seen, counts = ~np.isnan(cases[-53:]), np.nan_to_num(cases[-53:])
    base = slice(-1 - BASE_WEEKS, -1)
    usual = counts[base].sum(axis=0) / np.maximum(seen[base].sum(axis=0), 1)
    weight = seen[base].any(axis=0) / np.sqrt(usual + 1)
    due = (seen * (usual * weight)).sum(axis=1)
    return np.log(((counts * weight).sum(axis=1) + 0.1) / (due + 0.1))[(due > 0) & (due[-1] > 0)]


def _rounded(shortfalls: Floats) -> Completeness:
    return tuple(np.minimum(np.exp(shortfalls), 1).round(3).tolist())


def _combined(first: Completeness, second: Completeness) -> Completeness:
    weeks = max(len(first), len(second))
    first, second = ((1.0,) * (weeks - len(shares)) + shares for shares in (first, second))
    return tuple(a * b for a, b in zip(first, second, strict=True))
