from typing import Any

import click

import trea_edge

from .model_options import PRETRAINED, state_option, weights_option
from .reading_options import reading_options


@click.command()
@click.argument("data", nargs=-1, required=True)
@click.option("--backbone", required=True, metavar="NAME", help=f"{PRETRAINED}.")
@click.option("--out", required=True, metavar="FILE", help="Where to write its forecasts, as CSV.")
@click.option("--last", type=int, metavar="N", help="Only the last N origins. 140 serve all but `backtest`.")
@weights_option
@state_option
@reading_options
def backbone(data: tuple[str, ...], **options: Any) -> None:
    """Save a large model's forecasts, for a machine that cannot run it.

    There, give the same DATA and `--backbone FILE` to any other command.
    """
    trea_edge.backbone(data, **options)
