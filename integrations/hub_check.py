"""Writes a backtest of the simulated example into a hub, and checks that the real `hubdata` reads every value back."""

import json
import subprocess
from pathlib import Path

import pandas as pd

import trea_edge
from integrations.workplace import empty_folder, environment_with

READ_BACK = """
import sys, hubdata, pyarrow.csv
pyarrow.csv.write_csv(hubdata.connect_hub(sys.argv[1]).to_table(), sys.argv[2])
"""
TASK_IDS = ["reference_date", "target", "horizon", "target_end_date", "location"]


def configure(hub: Path, table: pd.DataFrame) -> None:
    """The least that a hub's owner would write to accept these forecasts."""
    values = json.loads(table.astype({"reference_date": str, "target_end_date": str}).to_json(orient="columns"))
    distinct = {column: sorted(set(cells.values())) for column, cells in values.items()}
    task = {
        "task_ids": {name: {"required": None, "optional": distinct[name]} for name in TASK_IDS},
        "output_type": {
            "quantile": {
                "output_type_id": {"required": distinct["output_type_id"]},
                "value": {"type": "double", "minimum": 0},
            }
        },
    }
    tasks = {"rounds": [{"round_id_from_variable": True, "round_id": "reference_date", "model_tasks": [task]}]}
    (hub / "hub-config").mkdir()
    for name, content in {"admin": {"name": "Check", "file_format": ["csv"]}, "tasks": tasks}.items():
        (hub / "hub-config" / f"{name}.json").write_text(json.dumps(content))


def main() -> None:
    python = environment_with("hubdata", "hub-env") / "python"
    folder = empty_folder("hub-check")
    counts = trea_edge.example()
    awkward = dict(zip(counts["region"].unique(), ["07", "Bolívar, Río"], strict=False))
    counts["region"] = counts["region"].replace(awkward)
    written = trea_edge.backtest(counts, K=150, state=None, format="hubverse", out=folder / "hub").table("hubverse")
    configure(folder / "hub", written)
    subprocess.run([python, "-c", READ_BACK, folder / "hub", folder / "read.csv"], check=True)
    read = pd.read_csv(folder / "read.csv", dtype={"location": str}, parse_dates=["reference_date", "target_end_date"])
    expected, found = (
        table[list(written)].sort_values([*TASK_IDS, "output_type_id"], ignore_index=True) for table in (written, read)
    )
    pd.testing.assert_frame_equal(found, expected, check_dtype=False)
    print(f"hubdata read all {len(read):,} rows, of {read['reference_date'].nunique()} rounds, as they were written.")


if __name__ == "__main__":
    main()
