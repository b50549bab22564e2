"""The options that choose and fit the model."""

import click

from .options import all_of
from .reading_options import reading_options

PRETRAINED = "chronos-2, chronos-bolt, tirex or tirex-onnx, whose weights are downloaded if they are not here"

weights_option = click.option("--weights", metavar="PATH", help="The backbone's weights, in place of a download.")
state_option = click.option(
    "--state", default="trea-edge.json", show_default=True, metavar="FILE", help="The saved state."
)
model_options = all_of(
    click.option("--K", "K", type=int, metavar="N", help="Adapt on the first N weeks only."),
    click.option(
        "--climate",
        multiple=True,
        metavar="FILE",
        help="Temperature and rain. May be given several times; none forgets the saved ones.",
    ),
    click.option(
        "--backbone",
        metavar="NAME|FILE",
        help=f"built-in (the default); persistence; a file of cached forecasts; or {PRETRAINED}.",
    ),
    weights_option,
    state_option,
    reading_options,
)
