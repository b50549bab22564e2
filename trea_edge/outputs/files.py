"""Putting tables on the disk."""

from pathlib import Path

import pandas as pd

from trea_edge.atomic import replacing
from trea_edge.outputs.delimited import csv_chunks


def write_csv(table: pd.DataFrame, path: Path) -> None:
    with replacing(path) as file:
        file.writelines(csv_chunks(table))
