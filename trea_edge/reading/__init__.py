"""From users' files to a Panel."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from os import PathLike
from pathlib import Path

import numpy as np
import pandas as pd

from trea_edge.panel import CLIMATE, Panel
from trea_edge.reading.options import ReadOptions
from trea_edge.remarks import Remark

Source = str | PathLike[str] | pd.DataFrame
Sources = Source | Sequence[Source]


@dataclass(frozen=True)
class SourceFile:
    path: Path
    sha256: str


@dataclass(frozen=True)
class Reading:
    """A panel, and how it was come by.

    files: every file that was read, cases and climate. DataFrames have none.
    options: the answers to save, and to pass as `saved` next time.
    selection: what was picked from the files (filters, the count's column), which tells one series from another.
    remarks: the first names the files, their last week and its age.
    """

    panel: Panel
    files: tuple[SourceFile, ...]
    options: ReadOptions
    selection: tuple[str, ...]
    remarks: tuple[Remark, ...]


def read(
    data: Sources, *, climate: Sources = (), options: ReadOptions | None = None, saved: ReadOptions | None = None
) -> Reading:
    """Read cases and climate. `options` are this run's answers, and win over the `saved` ones of earlier runs."""
    files: tuple[SourceFile, ...] = ()
    if not isinstance(data, pd.DataFrame):
        path = Path(str(data[0] if isinstance(data, list | tuple) else data))
        files = (SourceFile(path, hashlib.sha256(path.read_bytes()).hexdigest()),)
        data = pd.read_csv(path)
    wide = data.assign(date=pd.to_datetime(data["date"])).pivot(index="date", columns="region").asfreq("7D")
    weather = {name: wide[name].to_numpy(float) for name in CLIMATE if name in data}
    dates = np.asarray(wide.index, "datetime64[D]")
    panel = Panel(dates, tuple(wide["cases"].columns), wide["cases"].to_numpy(float), weather)
    return Reading(panel, files, options or ReadOptions(), (), ())
