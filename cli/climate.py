from typing import Any

import click

import trea_edge


@click.command()
@click.option("--country", required=True, metavar="NAME", help="Its name in English.")
@click.option("--start", required=True, metavar="DATE", help="The first day, as 2024-01-31.")
@click.option("--end", required=True, metavar="DATE", help="The last day.")
@click.option("--out", required=True, metavar="FILE", help="Where to write the table, as CSV.")
@click.option("--project", metavar="ID", help="Your Google Cloud project, unless `earthengine set_project` has set it.")
def climate(**options: Any) -> None:
    """Download daily rain and temperature for each department, for --climate.

    Needs the extra `climate`, a connection and an Earth Engine account. After a failure, run it again to go on.
    """
    trea_edge.climate(**options)
