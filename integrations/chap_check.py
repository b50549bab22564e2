"""Runs the real `chap eval` on our external model, with the simulated example as its data."""

import argparse
import os
import subprocess
import sysconfig
from pathlib import Path

import numpy as np
import pandas as pd

import trea_edge
from integrations.workplace import empty_folder, environment_with

MODEL = Path(__file__).with_name("chap")


def chap_dataset() -> pd.DataFrame:
    counts = trea_edge.example()
    mondays = counts["date"].dt.to_period("W-SUN")
    return pd.DataFrame({"time_period": mondays, "location": counts["region"], "disease_cases": counts["cases"]})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--python",
        default=os.environ.get("CHAP_PYTHON", "python3.13"),
        help="Python 3.13, which chap-core needs (default: $CHAP_PYTHON, or python3.13)",
    )
    chap = environment_with("chap-core==2.5.*", "chap-env", parser.parse_args().python) / "chap"
    folder = empty_folder("chap-check")
    chap_dataset().to_csv(folder / "counts.csv", index=False)
    # CHAP calls `trea-edge` in a shell.
    variables = os.environ | {"PATH": sysconfig.get_path("scripts") + os.pathsep + os.environ["PATH"]}
    splits = ["--backtest-params.n-periods", "8", "--backtest-params.n-splits", "3"]
    for arguments in (
        ["eval", "--model-name", str(MODEL), "--dataset-csv", "counts.csv", "--output-file", "eval.nc", *splits],
        ["export-metrics", "--input-files", "eval.nc", "--output-file", "metrics.csv"],
    ):
        subprocess.run([str(chap), *arguments], cwd=folder, env=variables, check=True)
    metrics = pd.read_csv(folder / "metrics.csv").iloc[0]
    if not np.isfinite(metrics[["mae", "crps"]].astype(float)).all():
        raise SystemExit(f"chap eval gave no scores:\n{metrics}")
    print(f"chap eval ran to the end: MAE {metrics['mae']:.1f}, CRPS {metrics['crps']:.1f}.")


if __name__ == "__main__":
    main()
