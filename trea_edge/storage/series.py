"""Telling whether today's file carries on the series that was seen before."""

import hashlib
from dataclasses import dataclass

import numpy as np

from trea_edge.model.window import WINDOW
from trea_edge.reading import Reading
from trea_edge.reading.names import name_key
from trea_edge.remarks import listing

# The newest weeks of an export are expected to change.
UNSETTLED_WEEKS = 3
LEAST_SHARED_REGIONS = 0.6
OTHER_SERIES, LARGE_REVISION = 0.4, 0.1


@dataclass(frozen=True)
class Series:
    """A series is known by its regions, its filters and its counts. `totals` are national, by ISO date."""

    regions: list[str]
    selection: list[str]
    weeks: int
    totals: dict[str, float]

    @classmethod
    def of(cls, reading: Reading) -> "Series":
        panel = reading.panel
        weeks = panel.counted_weeks[-WINDOW:]
        totals = zip(
            panel.dates[weeks].astype(str).tolist(), np.nansum(panel.cases[weeks], axis=1).tolist(), strict=True
        )
        return cls(list(panel.regions), list(reading.selection), len(panel.counted_weeks), dict(totals))

    @property
    def last_week(self) -> str:
        return max(self.totals)

    @property
    def digest(self) -> str:
        return hashlib.sha256(repr(self).encode()).hexdigest()[:8]

    def difference_from(self, earlier: "Series") -> str | None:
        """Why this is another series, if it is."""
        now, before = ({name_key(region) for region in series.regions} for series in (self, earlier))
        if len(now & before) < LEAST_SHARED_REGIONS * max(len(now), len(before)):
            return f"its regions are {listing(self.regions, 3)}, and were {listing(earlier.regions, 3)}"
        if self.selection != earlier.selection:
            return f"it selects [{listing(self.selection)}], and selected [{listing(earlier.selection)}]"
        disagreement = self.disagreement_with(earlier)
        if disagreement is None:
            return "it has no settled week in common with the earlier data"
        if disagreement > OTHER_SERIES:
            return f"its counts differ by {disagreement:.0%} in the weeks that both have"
        return None

    def loss_since(self, earlier: "Series") -> str | None:
        """What history has gone, if any has. An export that always holds the last so many weeks loses none."""
        if self.last_week < earlier.last_week:
            return f"it ends on {self.last_week}, and ended on {earlier.last_week}"
        if self.weeks < min(earlier.weeks, WINDOW) - UNSETTLED_WEEKS:
            return f"it has {self.weeks} weeks, and had {earlier.weeks}"
        return None

    def lost_regions(self, earlier: "Series") -> list[str]:
        now = {name_key(region) for region in self.regions}
        return [region for region in earlier.regions if name_key(region) not in now]

    def disagreement_with(self, earlier: "Series") -> float | None:
        """The share of cases on which the two differ, over the settled weeks that both have."""
        now, before = self._settled(), earlier._settled()
        pairs = np.array([(now[week], before[week]) for week in now.keys() & before.keys()])
        return float(np.ptp(pairs, axis=1).sum() / (pairs.max(axis=1).sum() + 20)) if len(pairs) else None

    def _settled(self) -> dict[int, float]:
        # Numbered from Thursdays, so that the Saturday, Sunday and Monday calendars agree.
        weeks = np.array(list(self.totals), "datetime64[D]").astype(int) // 7
        return dict(list(zip(weeks.tolist(), self.totals.values(), strict=True))[:-UNSETTLED_WEEKS])
