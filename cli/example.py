import click

import trea_edge


@click.command()
@click.option("--out", default="simulated-example.csv", show_default=True, metavar="FILE", help="Where to write it.")
def example(out: str) -> None:
    """Write a simulated country, to try the commands on and to use as a template."""
    trea_edge.example(out)
