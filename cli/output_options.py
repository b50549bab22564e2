"""The options that say what to write, and where."""

import click

from .options import all_of

output_options = all_of(
    click.option("--out", metavar="FILE", help="Where to write the forecasts."),
    click.option(
        "--format",
        type=click.Choice(["table", "quantiles"], case_sensitive=False),
        default="table",
        show_default=True,
        help="The layout of the forecasts.",
    ),
)
