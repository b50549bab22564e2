"""The archive: one zip for each run, with the counts it saw and the forecast it issued. Nothing is overwritten."""

import hashlib
import json
import zipfile
import zlib
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from trea_edge import __version__
from trea_edge.errors import InputError
from trea_edge.forecasts import Forecast
from trea_edge.outputs.delimited import csv_chunks
from trea_edge.outputs.tables import quantile_table
from trea_edge.storage.atomic import cannot_write, replacing

RECENT_WEEKS = 4


@dataclass(frozen=True)
class Entry:
    path: Path

    @property
    def origin(self) -> str:
        return self.path.name[:10]

    def read(self, member: str) -> bytes:
        try:
            with zipfile.ZipFile(self.path) as archive:
                return archive.read(member)
        except (OSError, KeyError, zipfile.BadZipFile, zlib.error) as error:
            raise InputError(f"The archived run {self.path} is damaged ({error}). Restore or remove it.") from error

    @property
    def run(self) -> dict[str, Any]:
        return json.loads(self.read("run.json"))


@dataclass(frozen=True)
class Archive:
    """The runs of one series."""

    folder: Path

    @classmethod
    def beside(cls, state: Path, series_id: str) -> "Archive":
        return cls(state.with_name(f"{state.stem}-archive") / series_id)

    def before(self, origin: np.datetime64, most: int) -> list[Entry]:
        """The first run from each of the newest origins before this one, oldest first."""
        by_origin: dict[str, list[Entry]] = {}
        for entry in map(Entry, sorted(self.folder.glob("????-??-??_*.zip"))):
            if entry.origin < str(origin):
                by_origin.setdefault(entry.origin, []).append(entry)
        return [min(entries, key=lambda entry: entry.run["issued"]) for entries in list(by_origin.values())[-most:]]

    def add(self, forecast: Forecast, provenance: dict[str, object]) -> None:
        panel = forecast.panel.weeks(0, forecast.origins[-1] + 1)
        digest = hashlib.sha256(repr(panel.regions).encode() + panel.cases.tobytes() + forecast.quantiles.tobytes())
        path = self.folder / f"{panel.dates[-1]}_{digest.hexdigest()[:10]}.zip"
        if path.exists():
            return
        recent = panel.cases[-RECENT_WEEKS:]
        run = {
            "format": 1,
            "written_by": f"trea-edge {__version__}",
            "issued": datetime.now(UTC).isoformat(),
            **provenance,
            # The newest weeks again, so that learning how they get revised need not read every count.
            "regions": panel.regions,
            "recent_weeks": panel.dates[-RECENT_WEEKS:].astype(str).tolist(),
            "recent_cases": np.where(np.isnan(recent), np.array(None), recent).tolist(),
        }
        counts = pd.DataFrame(panel.cases.T, columns=panel.dates.astype(str))
        counts.insert(0, "region", panel.regions)
        members = {
            "run.json": [json.dumps(run).encode()],
            "counts.csv": csv_chunks(counts),
            "forecast.csv": csv_chunks(quantile_table(forecast)),
        }
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise cannot_write(self.folder, error) from error
        with replacing(path) as file, zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            for name, chunks in members.items():
                with archive.open(name, "w") as member:
                    member.writelines(chunks)
