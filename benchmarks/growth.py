"""How each command, format and Python verb grows with ten times the regions, or the weeks."""

from pathlib import Path

import click

from benchmarks.inputs import add_chap_files, later_monday, simulated
from benchmarks.processes import Command, Cost, Installed, run_in_copy
from benchmarks.targets import verdict
from export.markdown import table
from trea_edge.outputs.formats import FORMATS

MOST_GROWTH = 12
_VERBS = {
    "adapt": "adapt(cases)",
    "forecast": "forecast(cases).table()",
    "backtest": "backtest(cases).skill.verdict()",
    "bulletin": "bulletin(cases).html",
    "thresholds": "thresholds(cases)",
    "backbone": "backbone(cases, backbone='built-in')",
}


def works(installed: Installed) -> dict[str, Command]:
    """`example` has one size, and `climate` waits on a server."""
    lines = {
        "check": "check cases.csv --out tidy.csv",
        "adapt": "adapt cases.csv",
        "thresholds": "thresholds cases.csv --out thresholds.csv",
        "bulletin": "bulletin cases.csv --out bulletin.html",
        "backbone": "backbone cases.csv --backbone built-in --out cached.csv",
        "chap-train": "chap-train history.csv new-model.json",
        "chap-predict": "chap-predict model.json history.csv future.csv samples.csv",
    }
    for verb in ("forecast", "backtest"):
        for name, format in FORMATS.items():
            if verb == "forecast" or format.many_origins:
                lines[f"{verb} --format {name}"] = f"{verb} cases.csv --format {name} --out out.csv"
        lines[f"{verb} --out FILE.xlsx"] = f"{verb} cases.csv --out out.xlsx"
    lines["forecast --format dhis2 --out FILE.json"] = "forecast cases.csv --format dhis2 --out out.json"
    read = "import pandas, trea_edge; cases = pandas.read_csv('cases.csv')"
    return {name: installed.command(line) for name, line in lines.items()} | {
        f"trea_edge.{verb}(DataFrame)": [installed.python, "-c", f"{read}; trea_edge.{call}"]
        for verb, call in _VERBS.items()
    }


def growth(regions: int, weeks: int, work: Path, installed: Installed, *, matching: str = "") -> str:
    sizes = [(regions, weeks), (10 * regions, weeks), (regions, 10 * weeks)]
    chosen = {name: command for name, command in works(installed).items() if matching in name}
    folders = []
    for size in sizes:
        cases = simulated(*size)
        folders.append(later_monday(cases, work / "{}-by-{}".format(*size), installed))
        if "chap-predict" in chosen or "chap-train" in chosen:
            add_chap_files(cases, folders[-1], installed)
    rows = []
    for name, command in chosen.items():
        base, *tenfold = costs = [run_in_copy(folder, command) for folder in folders]
        click.echo(f"{name}: " + "; ".join(f"{cost} ({cost.cpu_seconds:.2f} s of CPU)" for cost in costs), err=True)
        met = all(max(_ratios(cost, base)) <= MOST_GROWTH for cost in tenfold)
        cells = ("{} ({:.1f}×, {:.1f}×)".format(cost, *_ratios(cost, base)) for cost in tenfold)
        rows.append((f"`{name}`", base, *cells, verdict(met)))
    return table(("work", *("{:,} regions × {:,} weeks".format(*size) for size in sizes), "met"), rows)


def _ratios(cost: Cost, base: Cost) -> tuple[float, float]:
    return cost.seconds / base.seconds, cost.megabytes / base.megabytes
