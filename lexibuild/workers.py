"""Where the work on chunks runs: threads of this process here, or a Dask cluster in `cluster.py`.

A task's result stays with the workers, and its holder can be passed to later tasks, alone or in a list.
The result is dropped with its last holder.
"""

import os
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache, partial
from itertools import chain
from pathlib import Path
from threading import Event
from typing import Any, Protocol, TypeVar

from lexibuild.spill import Spill, Spilled

Item = TypeVar("Item", covariant=True)

_IN_MEMORY = 40_000_000  # bytes of text; for a larger corpus, results wait on disk


class Held(Protocol[Item]):
    def result(self) -> Item:
        """Wait for it, and bring it here."""


class Workers(ABC):
    jobs: int  # tasks that run at once

    @abstractmethod
    def submit_parts(self, count: int, task: Callable[..., Iterable[Any]], *arguments: Any) -> list[Held]:
        """Run a task that yields `count` results, each held by itself."""

    def submit(self, task: Callable[..., Item], *arguments: Any) -> Held[Item]:
        return self.submit_parts(1, _alone, task, *arguments)[0]

    @abstractmethod
    def submit_stream(self, task: Callable[..., Iterable[Any]], *arguments: Any) -> Iterable[Held]:
        """Run a task that yields any number of results. Going through their holders waits for its end."""

    def keep(self, value: Any) -> Held:
        """Hand over a part of the corpus."""
        return self.submit(lambda: value)

    @abstractmethod
    def share(self, value: Any) -> Held:
        """Hand over a value once, for many tasks."""

    @abstractmethod
    def locate(self, files: Sequence[Path]) -> list[Path] | None:
        """The paths by which every worker can read these files, if it can."""

    @abstractmethod
    def expect(self, text_bytes: int) -> None:
        """Say how large the corpus is."""


def _alone(task: Callable[..., Item], *arguments: Any) -> list[Item]:
    return [task(*arguments)]


def start_workers(jobs: int | None = None, scheduler: str | None = None) -> Workers:
    if scheduler is None:
        return Threads(jobs or min(os.cpu_count() or 1, 8))
    from lexibuild.cluster import Cluster

    return Cluster(scheduler)


@cache
def _pool(jobs: int, process: int) -> ThreadPoolExecutor:
    """Shared, as each thread keeps memory. A forked process lacks its parent's threads, and gets its own."""
    return ThreadPoolExecutor(jobs)


class Threads(Workers):
    """NumPy and Polars release the interpreter's lock. Tasks start in order, so none awaits a later one."""

    def __init__(self, jobs: int) -> None:
        self.jobs = jobs
        self._spill: Spill | None = None
        self._dropped = Event()

    def submit_parts(self, count: int, task: Callable[..., Iterable[Any]], *arguments: Any) -> list[Held]:
        slots: list[Future] = [Future() for _ in range(count)]
        _pool(self.jobs, os.getpid()).submit(_run, task, arguments, slots, self._spill, self._dropped)
        return [_Slot(slot, self) for slot in slots]

    def submit_stream(self, task: Callable[..., Iterable[Any]], *arguments: Any) -> Iterator[Held]:
        done: Future = Future()
        stream = partial(self._stream, task, self._dropped)
        _pool(self.jobs, os.getpid()).submit(_run, stream, arguments, [done], None, self._dropped)
        return chain.from_iterable(map(_Slot.result, [_Slot(done, self)]))

    def _stream(
        self, task: Callable[..., Iterable[Any]], dropped: Event, *arguments: Any
    ) -> list[list[Held]]:
        held = []
        for part in task(*arguments):
            if dropped.is_set():  # a long file must not be read to its end after Ctrl-C
                raise CancelledError
            held.append(self.share(self._spill.put(part) if self._spill else part))
        return [held]

    def share(self, value: Any) -> Held:
        slot: Future = Future()
        slot.set_result(value)
        return _Slot(slot, self)

    def locate(self, files: Sequence[Path]) -> list[Path]:
        return list(files)

    def expect(self, text_bytes: int) -> None:
        if text_bytes > _IN_MEMORY and self._spill is None:
            self._spill = Spill()

    def drop_waiting(self) -> None:
        self._dropped.set()
        self._dropped = Event()


@dataclass(frozen=True)
class _Slot:
    future: Future
    threads: Threads

    def result(self) -> Any:
        try:
            return _resolved(self)
        except BaseException:  # after an error or Ctrl-C, the queue must not run on to its end
            self.threads.drop_waiting()
            raise


def _resolved(argument: Any) -> Any:
    if isinstance(argument, list):
        return list(map(_resolved, argument))
    if not isinstance(argument, _Slot):
        return argument
    value = argument.future.result()
    return value.load() if isinstance(value, Spilled) else value


def _run(
    task: Callable[..., Iterable[Any]],
    arguments: Sequence[Any],
    slots: list[Future],
    spill: Spill | None,
    dropped: Event,
) -> None:
    try:
        if dropped.is_set():
            raise CancelledError
        for slot, part in zip(slots, task(*map(_resolved, arguments)), strict=True):
            slot.set_result(spill.put(part) if spill else part)
    except BaseException as error:  # a panic in Polars is no Exception
        for slot in slots:
            if not slot.done():
                slot.set_exception(error)
