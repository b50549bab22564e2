"""trea-edge check"""

from pathlib import Path
from typing import Any

import click

import trea_edge

from .reading_options import reading_options


@click.command()
@click.argument("data", nargs=-1, required=True, type=click.Path(path_type=Path, readable=False))
@click.option("--out", metavar="FILE", type=click.Path(path_type=Path), help="Write the tidy table here, as CSV.")
@click.option(
    "--climate",
    metavar="FILE",
    multiple=True,
    type=click.Path(path_type=Path, readable=False),
    help="Temperature or rain, daily or weekly. Repeatable.",
)
@reading_options
def check(data: tuple[Path, ...], out: Path | None, climate: tuple[Path, ...], **read_options: Any) -> None:
    """Say how DATA is read and what is odd in it.

    DATA is one file, several, or a folder of exports.
    """
    trea_edge.check(data, out=out, climate=climate, **read_options)
