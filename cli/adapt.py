from typing import Any

import click

import trea_edge

from .model_options import model_options


@click.command()
@click.argument("data", nargs=-1, required=True)
@model_options
def adapt(data: tuple[str, ...], **options: Any) -> None:
    """Fit the model to your weekly counts, and save the result.

    DATA is one file, several, or a folder.
    """
    trea_edge.adapt(data, **options)
