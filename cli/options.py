"""Bundling the options that several commands share."""

from collections.abc import Callable
from typing import Any

Command = Callable[..., Any]


def all_of(*decorators: Callable[[Command], Command]) -> Callable[[Command], Command]:
    def decorate(command: Command) -> Command:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return decorate
