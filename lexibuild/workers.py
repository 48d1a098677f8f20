"""Where the work on chunks runs: threads of this process here, or a Dask cluster in `cluster.py`.

A task's result stays with the workers, and its holder can be passed to later tasks, alone or in a list.
The result is dropped with its last holder.
"""

import ctypes
import os
import pickle
import sys
import weakref
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Event
from typing import Any, Protocol, TypeVar
from uuid import uuid4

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


def release_memory() -> None:
    """glibc keeps what each thread has freed, and Polars, with its own allocator, cannot use it."""
    if sys.platform == "linux" and hasattr(library := ctypes.CDLL(None), "malloc_trim"):
        library.malloc_trim(0)


@cache
def _pool(jobs: int, process: int) -> ThreadPoolExecutor:
    """Shared, for the same reason. A forked process has lost its parent's threads, and gets its own."""
    return ThreadPoolExecutor(jobs)


class Threads(Workers):
    """NumPy and Polars release the interpreter's lock. Tasks start in order, so none awaits a later one."""

    def __init__(self, jobs: int) -> None:
        self.jobs = jobs
        self._folder: TemporaryDirectory[str] | None = None
        self._dropped = Event()

    def submit_parts(self, count: int, task: Callable[..., Iterable[Any]], *arguments: Any) -> list[Held]:
        slots: list[Future] = [Future() for _ in range(count)]
        _pool(self.jobs, os.getpid()).submit(_run, task, arguments, slots, self._folder, self._dropped)
        return [_Slot(slot, self) for slot in slots]

    def share(self, value: Any) -> Held:
        slot: Future = Future()
        slot.set_result(value)
        return _Slot(slot, self)

    def locate(self, files: Sequence[Path]) -> list[Path]:
        return list(files)

    def expect(self, text_bytes: int) -> None:
        if text_bytes > _IN_MEMORY and self._folder is None:
            self._folder = TemporaryDirectory(prefix="lexibuild-", ignore_cleanup_errors=True)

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


class _Spilled:
    """A result on disk. The folder is private to this process, so its pickles are our own."""

    def __init__(self, value: Any, folder: TemporaryDirectory[str]) -> None:
        self._folder, self._path = folder, Path(folder.name, uuid4().hex)
        weakref.finalize(self, self._path.unlink, missing_ok=True)
        try:
            with self._path.open("wb") as file:
                pickle.dump(value, file, protocol=5)
        except OSError as error:
            remedy = "Set TMPDIR to a folder with more room"
            raise OSError(error.errno, f"{error.strerror}. {remedy}", folder.name) from None

    def load(self) -> Any:
        with self._path.open("rb") as file:
            return pickle.load(file)


def _resolved(argument: Any) -> Any:
    if isinstance(argument, list):
        return list(map(_resolved, argument))
    if not isinstance(argument, _Slot):
        return argument
    value = argument.future.result()
    return value.load() if isinstance(value, _Spilled) else value


def _run(
    task: Callable[..., Iterable[Any]],
    arguments: Sequence[Any],
    slots: list[Future],
    folder: TemporaryDirectory[str] | None,
    dropped: Event,
) -> None:
    try:
        if dropped.is_set():
            raise CancelledError
        for slot, part in zip(slots, task(*map(_resolved, arguments)), strict=True):
            slot.set_result(part if folder is None else _Spilled(part, folder))
    except BaseException as error:  # a panic in Polars is no Exception
        for slot in slots:
            if not slot.done():
                slot.set_exception(error)
