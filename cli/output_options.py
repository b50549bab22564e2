"""The options that say what to write, and where."""

from collections.abc import Callable

import click

from .options import Command, all_of

FORMATS = ("table", "quantiles", "totals", "alerts", "hubverse")
ONE_ORIGIN_FORMATS = ("samples", "dhis2")


def output_options(formats: tuple[str, ...]) -> Callable[[Command], Command]:
    return all_of(
        click.option("--out", metavar="FILE", help="A .csv file, or an .xlsx workbook with totals and alerts too."),
        click.option(
            "--format",
            type=click.Choice(formats, case_sensitive=False),
            default="table",
            show_default=True,
            help="The layout. hubverse can also go to a hub's folder, and dhis2 to a .json file.",
        ),
    )


dhis2_options = all_of(
    click.option("--org-units", metavar="FILE", help="For dhis2: a table of region and id."),
    click.option(
        "--data-element", metavar="VALUE=ID", multiple=True, help="For dhis2: such as median=DeUid000001. Repeatable."
    ),
)
