"""The options that choose and fit the model."""

import click

from .options import all_of
from .reading_options import reading_options

model_options = all_of(
    click.option("--K", "K", type=int, metavar="N", help="Adapt on the first N weeks only."),
    click.option("--climate", multiple=True, metavar="FILE", help="Temperature and rain. May be given several times."),
    click.option(
        "--backbone",
        metavar="NAME|FILE",
        help="built-in (the default), persistence, chronos-2, chronos-bolt, or a file of cached forecasts.",
    ),
    click.option("--state", default="trea-edge.json", show_default=True, metavar="FILE", help="The saved state."),
    reading_options,
)
