"""Putting tables on the disk."""

from pathlib import Path

import pandas as pd

from trea_edge.outputs.delimited import csv_chunks
from trea_edge.storage.atomic import cannot_write, replacing


def write_csv(table: pd.DataFrame, path: Path) -> None:
    with replacing(path) as file:
        file.writelines(csv_chunks(table))


def make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise cannot_write(folder, error) from error
