import click


@click.command()
def backbone() -> None:
    raise click.UsageError("Not available.")
