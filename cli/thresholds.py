from typing import Any

import click

import trea_edge

from .alert_options import rule_options
from .reading_options import reading_options


@click.command()
@click.argument("data", nargs=-1)
@click.option("--out", default="thresholds.csv", show_default=True, metavar="FILE", help="A .csv or .xlsx file.")
@rule_options
@click.option("--state", default="trea-edge.json", show_default=True, metavar="FILE", help="Read, and never written.")
@reading_options
def thresholds(data: tuple[str, ...], **options: Any) -> None:
    """Write the thresholds in use, as a template for your own."""
    trea_edge.thresholds(data, **options)
