"""The `trea-edge` command."""

import io
import sys
from typing import Any

import click

from trea_edge import __version__
from trea_edge.errors import InputError

from .adapt import adapt
from .backbone import backbone
from .backtest import backtest
from .bulletin import bulletin
from .chap import chap_predict, chap_train
from .check import check
from .climate import climate
from .example import example
from .forecast import forecast
from .terminal import showing_remarks_and_progress
from .thresholds import thresholds


class Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            with showing_remarks_and_progress():
                return super().invoke(ctx)
        except InputError as error:
            raise click.ClickException(str(error)) from error


@click.group(
    cls=Commands,
    commands=[
        adapt,
        forecast,
        bulletin,
        backtest,
        check,
        thresholds,
        example,
        backbone,
        climate,
        chap_train,
        chap_predict,
    ],
)
@click.version_option(__version__, prog_name="trea-edge")
def trea_edge() -> None:
    """Forecast dengue 8 weeks ahead for each region, offline, from weekly counts."""


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        # A Windows console cannot show every region's name.
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    trea_edge(prog_name="trea-edge")
