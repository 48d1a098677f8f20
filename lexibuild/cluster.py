"""The workers of a dask.distributed cluster.

Nothing is scattered: every result has a task behind it, which Dask runs again if its worker is lost.
"""

import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import contextmanager
from dataclasses import dataclass
from importlib.metadata import version
from operator import getitem
from pathlib import Path
from typing import Any

from lexibuild.errors import InputError
from lexibuild.workers import Held, Workers

_PATIENCE = 15  # seconds to wait for the scheduler, and then for its first worker
_SAME = "Install the same lexibuild, with [dask], on the scheduler and on every worker."


class Cluster(Workers):
    def __init__(self, address: str) -> None:
        try:
            from distributed import Client
        except ImportError:
            raise InputError(
                '--scheduler needs the extra [dask]: in lexibuild\'s folder, run `pip install ".[dask]"`.'
            ) from None
        self._name = f"--scheduler {address}"
        try:
            if not address.strip():  # Dask would take this for no address
                raise ValueError("empty")
            self._client = Client(address, timeout=_PATIENCE, set_as_default=False)
        except (OSError, ValueError):
            raise InputError(
                f"{self._name}: no Dask scheduler answers there. "
                "Give the address that `dask scheduler` prints, such as tcp://HOST:8786."
            ) from None
        try:
            self._client.wait_for_workers(1, timeout=_PATIENCE)
        except TimeoutError:
            raise InputError(f"{self._name}: it has no workers. Run `dask worker {address}`.") from None
        self.jobs = sum(self._client.nthreads().values())
        found = self._client.run(version, "lexibuild", on_error="return")
        found["the scheduler"] = self._version_on_scheduler()
        for machine, installed in found.items():
            if installed != version("lexibuild"):
                raise InputError(f"{self._name}: {machine} lacks lexibuild {version('lexibuild')}. {_SAME}")

    def _version_on_scheduler(self) -> str | None:
        try:
            return self._client.run_on_scheduler(version, "lexibuild")
        except ImportError:
            return None

    def submit_parts(self, count: int, task: Callable[..., Iterable[Any]], *arguments: Any) -> list[Held]:
        return self._parts(self._whole(task, arguments), count)

    def submit_stream(self, task: Callable[..., Iterable[Any]], *arguments: Any) -> Iterator[Held]:
        whole = self._whole(task, arguments)
        count = self.submit(len, _Remote(whole, self))

        def parts() -> Iterator[Held]:
            yield from self._parts(whole, count.result())

        return parts()

    def _whole(self, task: Callable[..., Iterable[Any]], arguments: Sequence[Any]) -> Any:
        with self.reported(), warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Sending large graph")
            return self._client.submit(_listed, task, *map(_futures, arguments), pure=False)

    def _parts(self, whole: Any, count: int) -> list[Held]:
        with self.reported():
            parts = self._client.map(getitem, [whole] * count, range(count), pure=False)
        return [_Remote(part, self) for part in parts]

    def share(self, value: Any) -> Held:
        return self.keep(value)

    def locate(self, files: Sequence[Path]) -> list[Path] | None:
        paths = [file.resolve() for file in files]
        with self.reported():
            seen = self._client.run(_stamps, paths, on_error="return")
        own = _stamps(files)
        return paths if all(stamps == own for stamps in seen.values()) else None

    def expect(self, text_bytes: int) -> None:
        """Dask spills to its workers' disks by itself."""

    @contextmanager
    def reported(self) -> Iterator[None]:
        from distributed import KilledWorker
        from distributed.client import ClosedClientError
        from distributed.comm import CommClosedError

        try:
            yield
        except KilledWorker:
            raise InputError(
                f"{self._name}: one chunk has killed several workers. Give them more memory."
            ) from None
        except (CancelledError, ClosedClientError, CommClosedError):
            raise InputError(f"{self._name}: lost the scheduler. Check the cluster and run again.") from None


@dataclass(frozen=True)
class _Remote:
    future: Any
    cluster: Cluster

    def result(self) -> Any:
        with self.cluster.reported():
            return self.future.result()


def _futures(argument: Any) -> Any:
    if isinstance(argument, list):
        return list(map(_futures, argument))
    return argument.future if isinstance(argument, _Remote) else argument


def _listed(task: Callable[..., Iterable[Any]], *arguments: Any) -> list[Any]:
    return list(task(*arguments))


def _stamps(paths: Sequence[Path]) -> list[tuple[int, int]]:
    return [(stat.st_size, int(stat.st_mtime)) for stat in map(Path.stat, paths)]
