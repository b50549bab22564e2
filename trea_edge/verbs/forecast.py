"""`forecast`: the 8 weeks after the last week that has a count."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from trea_edge.model.adaptation import require_history
from trea_edge.model.late_reports import Policy
from trea_edge.model.run import Run, forecast_from
from trea_edge.outputs.formats import table_of, write_csv
from trea_edge.reading import Sources
from trea_edge.remarks import Remark
from trea_edge.storage.archive import Archive
from trea_edge.storage.revisions import usual_completeness
from trea_edge.verbs.accounts import account_of_forecast
from trea_edge.verbs.job import STATE_FILE, FilePath, Job


@dataclass(frozen=True)
class Outlook:
    run: Run
    remarks: list[Remark]

    def table(self, format: str = "table") -> pd.DataFrame:
        return table_of(self.run.forecast, format)


def forecast(
    data: Sources | None = None,
    *,
    out: FilePath | None = None,
    format: str = "table",
    K: int | None = None,
    climate: Sources = (),
    backbone: FilePath | None = None,
    weights: FilePath | None = None,
    state: FilePath | None = STATE_FILE,
    **read_options: Any,
) -> Outlook:
    """Forecast from the data as it is now, adapting first where needed. Without data, reread what was read last.

    The run is added to the archive beside `state`. With `state=None` nothing is read from or kept on disk.
    """
    job = Job.start(
        data, carry_on=True, state=state, K=K, climate=climate, backbone=backbone, weights=weights, answers=read_options
    )
    job.guard(out)
    panel = job.reading.panel
    current, forecaster = job.up_to_date()
    require_history(panel, panel.last_week + 1)
    archive = Archive.beside(job.state_path, current.series_id) if job.state_path else None
    late = Policy(job.reading.options.incomplete_weeks, usual_completeness(archive, panel) if archive else ())
    weather_ahead = any(not np.isnan(values[panel.last_week + 1 :]).all() for values in panel.climate.values())
    if weather_ahead:
        job.say(Remark("Weather given for the weeks ahead is used in place of their usual weather."))
    run = forecast_from(
        forecaster, current.fit.adapter, np.array([panel.last_week]), late=late, weather_ahead=weather_ahead
    )
    job.say(*account_of_forecast(run))
    outlook = Outlook(run, job.remarks)
    table = outlook.table(format)
    if out is not None:
        write_csv(table, Path(out))
    job.save(current)
    if archive:
        archive.add(
            run.forecast, {"files": current.hashes, "models": current.models, "backbone": forecaster.backbone.name}
        )
    return outlook
