"""Progress of long steps. The library only reports it; the command line decides whether to draw it."""

from collections.abc import Callable, Iterable
from contextvars import ContextVar
from typing import Any, TypeVar

Item = TypeVar("Item")

display: ContextVar[Callable[[Iterable[Any], int, str], Iterable[Any]] | None] = ContextVar(
    "display", default=None
)


def track(items: Iterable[Item], total: int, description: str) -> Iterable[Item]:
    show = display.get()
    return items if show is None else show(items, total, description)
