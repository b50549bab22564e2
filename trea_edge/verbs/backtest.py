"""`backtest`: what the forecasts would have been, week after week, and how good."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from trea_edge.model.forecaster import LEAST_WEEKS
from trea_edge.model.late_reports import Policy
from trea_edge.model.run import Run, forecast_from
from trea_edge.outputs.formats import table_of, write_csv
from trea_edge.panel import Panel
from trea_edge.reading import Sources
from trea_edge.remarks import Remark
from trea_edge.skill import Scorecard, Skill
from trea_edge.verbs.job import STATE_FILE, FilePath, Job

USUAL_K = 78


@dataclass(frozen=True)
class Backtest:
    run: Run
    skill: Skill
    remarks: list[Remark]

    def table(self, format: str = "table") -> pd.DataFrame:
        return table_of(self.run.forecast, format)


def backtest(
    data: Sources,
    *,
    out: FilePath | None = None,
    format: str = "table",
    K: int | None = None,
    climate: Sources = (),
    backbone: FilePath | None = None,
    weights: FilePath | None = None,
    state: FilePath | None = STATE_FILE,
    **read_options: Any,
) -> Backtest:
    """Adapt on the first K weeks (78, or half if that is less), and forecast from week K and every later one.

    `state` lends its answers on how to read the files, if it is of the same series. It is never written.
    """
    job = Job.start(
        data,
        carry_on=False,
        state=state,
        K=K,
        climate=climate,
        backbone=backbone,
        weights=weights,
        answers=read_options,
    )
    job.guard(out)
    panel = job.reading.panel
    weeks = default_k(panel) if K is None else K
    adapted, forecaster = job.adapted(weeks)
    scorecard = Scorecard(panel)
    origins = panel.counted_weeks[panel.counted_weeks >= weeks - 1]
    late = Policy(job.reading.options.incomplete_weeks)
    run = forecast_from(forecaster, adapted.fit.adapter, origins, late=late, inspect=scorecard.add)
    result = Backtest(run, scorecard.skill(), job.remarks)
    if out is not None:
        write_csv(result.table(format), Path(out))
    return result


def default_k(panel: Panel) -> int:
    counted = panel.counted_weeks
    return int(counted[:LEAST_WEEKS].max(initial=counted[: min(USUAL_K, len(counted) // 2)].max(initial=0))) + 1
