"""What the checks of both bundles do."""

import shutil
import subprocess
from pathlib import Path

import click
import pandas as pd

import trea_edge
from bundle.places import TOP_FOLDER, zip_for
from trea_edge.verbs.example import EXAMPLE

data_argument = click.argument("data", default=EXAMPLE, type=click.Path(exists=True, dir_okay=False, path_type=Path))
Result = subprocess.CompletedProcess[str]


def expect(holds: object, claim: str, evidence: Result | None = None) -> None:
    if not holds:
        raise click.ClickException(f"Not so: {claim}" + (f"\n{evidence.stdout}" if evidence else ""))
    click.echo(f"ok  {claim}")


def unpacked(platform: str, folder: Path) -> Path:
    shutil.unpack_archive(zip_for(platform), folder)
    top = folder / TOP_FOLDER
    checked = subprocess.run(["sha256sum", "--check", "--quiet", "SHA256SUMS"], cwd=top)
    expect(checked.returncode == 0, "every file matches its checksum")
    return top


def expect_same_forecast(workbook: Path, data: Path) -> None:
    """Another platform may round a value the other way."""
    here = trea_edge.forecast(data, state=None).table().set_index(["region", "horizon"]).select_dtypes("number")
    there = pd.read_excel(workbook, engine="calamine", dtype={"region": str}).set_index(["region", "horizon"])
    gaps = (there[here.columns] - here).abs().to_numpy(float)
    expect(gaps.max() <= 1, f"{(gaps == 0).sum()} of {gaps.size} numbers equal this checkout's, and none is off by 2")
