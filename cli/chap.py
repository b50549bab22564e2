"""The two entry points of the CHAP external model."""

from pathlib import Path

import click

FILE = click.Path(path_type=Path, readable=False)


@click.command("chap-train")
@click.argument("train_data", type=FILE)
@click.argument("model", type=FILE)
def chap_train(train_data: Path, model: Path) -> None:
    """For CHAP to call: adapt to its training file."""
    from trea_edge.verbs.chap import train

    train(train_data, model)


@click.command("chap-predict")
@click.argument("model", type=FILE)
@click.argument("historic_data", type=FILE)
@click.argument("future_data", type=FILE)
@click.argument("out_file", type=FILE)
def chap_predict(model: Path, historic_data: Path, future_data: Path, out_file: Path) -> None:
    """For CHAP to call: write samples for the rows of its future file."""
    from trea_edge.verbs.chap import predict

    predict(model, historic_data, future_data, out_file)
