"""Lets whoever runs the library watch its long loops. The library itself shows nothing."""

from collections.abc import Callable, Collection, Iterable
from contextvars import ContextVar
from typing import Any, TypeVar

Item = TypeVar("Item")
Watcher = Callable[[Collection[Any], str], Iterable[Any]]

watcher: ContextVar[Watcher | None] = ContextVar("watcher", default=None)


def tracked(items: Collection[Item], label: str) -> Iterable[Item]:
    watch = watcher.get()
    return watch(items, label) if watch else items
