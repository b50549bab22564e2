"""Telling newest weeks that are still incomplete from a real fall in cases."""

from dataclasses import dataclass, replace

import numpy as np

from trea_edge.arrays import Bools, Floats
from trea_edge.backbones.built_in import BuiltIn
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
LEAST_EXPECTED_CASES = 15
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
        return _combined(self.usual, recognise(completed(history, self.usual), network))


def recognise(history: History, network: OnnxModel) -> Completeness:
    """The shortfall of the last week or two, if it is sudden and the regions share it."""
    course = _shared_course(history.cases)
    if len(course) <= BASE_WEEKS:
        return ()
    # A decline that was already under way is real, and so is the return from a backlog's spike.
    decline = min(0.0, float(np.median(np.diff(course[-5:-1]))))
    if course[-1] > min(course[-2] + decline, float(np.median(course[-4:-1]))) - LEAST_FALL:
        return ()
    noise = float(np.median(np.append(1.5 * np.abs(np.diff(course[:-1])), [0.15] * 6)))
    shortfalls, (expected,) = _shortfalls(history, 1, network)
    limit = max(np.clip(3 * noise, LEAST_SHORTFALL, SURE_SHORTFALL), 2.2 / np.sqrt(expected.sum() + 1))
    sharing = np.sqrt(expected)[history.cases[-1] < 0.85 * expected].sum()
    if expected.sum() < LEAST_EXPECTED_CASES or shortfalls[0] > -limit or sharing < 0.7 * np.sqrt(expected).sum():
        return ()
    two_weeks, _ = _shortfalls(history, 2, network)
    if two_weeks[0] < -0.6 * limit and course[-2] < np.median(course[-5:-2]) + 2 * decline - LEAST_FALL:
        return _rounded(two_weeks)
    doubt = noise**2 / (noise**2 + TYPICAL_SHARE_SPREAD**2)
    return _rounded(shortfalls + doubt * np.clip(np.log(TYPICAL_SHARE) - shortfalls, -0.5, 0.5))


def completed(history: History, completeness: Completeness) -> History:
    """The newest weeks scaled up to whole ones. A week that is almost empty is taken as missing."""
    if not completeness:
        return history
    shares = np.array(completeness)[-len(history.cases) :, None]
    cases = history.cases.copy()
    cases[-len(shares) :] /= np.where(shares < TOO_FEW_TO_SCALE, np.nan, shares)
    # A region that has only just appeared has nothing else to go by.
    return replace(history, cases=np.where(np.isnan(cases).all(axis=0), history.cases, cases))


def doubtful(reported: History, history: History) -> Bools:
    """[regions] those with no count for the last week, or whose completed count fell abruptly in the last three."""
    cases = np.expm1(history.logs[-6:])
    fell = np.isnan(reported.cases[-1])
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
    comparable = ~np.isnan(counted) & ~np.isnan(earlier.cases[-2 * BASE_WEEKS :]).all(axis=0)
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
