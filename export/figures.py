"""Measured tables, written into the docs."""

from pathlib import Path

import pandas as pd

from export.markdown import filled, table


def markdown(figures: pd.DataFrame, digits: int = 3) -> str:
    rows = [
        [name, *("" if pd.isna(value) else f"{value:.{digits}f}" for value in row)] for name, row in figures.iterrows()
    ]
    return table([figures.index.name, *figures.columns], rows)


def rewrite_block(page: Path, name: str, text: str) -> None:
    page.write_text(filled(page.read_text(encoding="utf-8"), {name: text}), encoding="utf-8")
