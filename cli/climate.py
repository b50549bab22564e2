import click


@click.command()
def climate() -> None:
    raise click.UsageError("Not available.")
