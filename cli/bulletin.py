from typing import Any

import click

import trea_edge

from .alert_options import alert_options, language_option
from .model_options import model_options


@click.command()
@click.argument("data", nargs=-1)
@click.option("--out", required=True, metavar="FILE.html", help="Where to write the page.")
@language_option
@click.option("--place", metavar="NAME", help="The country or area, for the title.")
@click.option("--level", metavar="NAME", help="What the regions are, such as state or district, for the title.")
@alert_options
@model_options
def bulletin(data: tuple[str, ...], **options: Any) -> None:
    """Write the page for the meeting: where to act, and why to believe it.

    Forecasts as `forecast` does. Without DATA, reads again what was read last. Options are saved for the next run.
    """
    trea_edge.bulletin(data, **options)
