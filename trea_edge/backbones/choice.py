"""From the value of `--backbone` to a backbone."""

from pathlib import Path

from trea_edge.backbones.base import Backbone
from trea_edge.backbones.built_in import BuiltIn
from trea_edge.backbones.chronos import WEIGHTS, Chronos
from trea_edge.backbones.persistence import Persistence
from trea_edge.errors import InputError
from trea_edge.model.shipped import load_models

NAMES = (BuiltIn.name, Persistence.name, *WEIGHTS)


def open_backbone(choice: str | Path) -> Backbone:
    if choice == BuiltIn.name:
        return BuiltIn(load_models().network)
    if choice == Persistence.name:
        return Persistence()
    if choice in WEIGHTS:
        return Chronos(str(choice))
    raise InputError(f"--backbone must be one of {', '.join(NAMES)}, not {choice!r}.")
