"""Results that wait on disk. The files have no name, so a killed process leaves no text behind."""

import os
import pickle
import tempfile
import weakref
from dataclasses import dataclass
from threading import Lock, local
from typing import Any

# Results share a file, since few can be open at once. Its room is freed when the last of them is dropped.
_FILE_BYTES = 100_000_000


class _File:
    def __init__(self) -> None:
        self.stream = tempfile.TemporaryFile(prefix="lexibuild-")  # noqa: SIM115
        self.lock = Lock()
        self.size = 0
        weakref.finalize(self, self.stream.raw.close)


@dataclass(frozen=True)
class Spilled:
    file: _File
    start: int

    def load(self) -> Any:
        """No other process can open the file, so its pickles are our own."""
        with self.file.lock:
            self.file.stream.seek(self.start)
            return pickle.load(self.file.stream)


class Spill:
    """Each thread writes to a file of its own."""

    def __init__(self) -> None:
        self._own = local()
        self._written = 0

    def put(self, value: Any) -> Spilled:
        try:
            file = getattr(self._own, "file", None)
            # Files grow with the corpus, so that a few hundred hold any.
            if file is None or file.size > max(_FILE_BYTES, self._written // 50):
                file = self._own.file = _File()
            with file.lock:
                start = file.stream.seek(0, os.SEEK_END)
                pickle.dump(value, file.stream, protocol=5)
                file.stream.flush()
                file.size = file.stream.tell()
        except OSError as error:
            remedy = "Set TMPDIR to a folder with more room"
            raise OSError(error.errno, f"{error.strerror}. {remedy}", tempfile.gettempdir()) from None
        self._written += file.size - start
        return Spilled(file, start)
