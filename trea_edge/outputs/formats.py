"""The values of `--format`, and writing a forecast in one."""

from pathlib import Path

import pandas as pd

from trea_edge.errors import InputError
from trea_edge.forecasts import Forecast
from trea_edge.outputs.delimited import csv_chunks
from trea_edge.outputs.tables import quantile_table, summary_table
from trea_edge.storage.atomic import replacing

TABLES = {"table": summary_table, "quantiles": quantile_table}


def table_of(forecast: Forecast, format: str) -> pd.DataFrame:
    if format not in TABLES:
        raise InputError(f"--format must be one of {', '.join(TABLES)}, not {format!r}.")
    return TABLES[format](forecast)


def write_csv(table: pd.DataFrame, path: Path) -> None:
    with replacing(path) as file:
        file.writelines(csv_chunks(table))
