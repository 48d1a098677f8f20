"""Outputs that are written whole or not at all, and never over an input."""

import hashlib
import logging
import os
import secrets
import shutil
import sys
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from lexibuild.errors import InputError
from lexibuild.tables.controls import printable
from lexibuild.tables.reading import header_names

log = logging.getLogger(__name__)

MARKER = "run.json"
_LOCK, _STAGING = ".lexibuild.lock", ".partial"


def write_stdout(data: bytes) -> None:
    """A file or a pipe gets the very bytes. A terminal or a notebook gets text that cannot steer it."""
    sys.stdout.flush()
    if hasattr(sys.stdout, "buffer") and not sys.stdout.isatty():
        rest = memoryview(data)
        while rest:  # with PYTHONUNBUFFERED set, a write may take only a part and raise nothing
            rest = rest[sys.stdout.buffer.write(rest) :]
    elif data.startswith(b"PK\x03\x04"):
        raise InputError("A workbook cannot be shown here. Give -o FILE.xlsx.")
    else:
        sys.stdout.write(printable(data.decode(errors="replace")))
    sys.stdout.flush()


@contextmanager
def whole_file(path: Path) -> Iterator[Path]:
    """A temporary path, with the same ending, that replaces `path` if the block succeeds."""
    path = Path(path)
    if path.is_dir():
        raise InputError(f"{path}: this is a folder. Give the output a file name.")
    to_stdout = str(path) in ("-", "/dev/stdout", "/dev/fd/1")
    if to_stdout or (path.exists() and (not path.is_file() or path.parent == Path("/dev/fd"))):
        # A pipe or a device cannot be replaced, so it gets a copy.
        with tempfile.TemporaryDirectory() as folder:
            temporary = Path(folder, path.name)
            yield temporary
            (write_stdout if to_stdout else path.write_bytes)(temporary.read_bytes())
        return
    target = path.resolve()
    temporary = target.with_name(f".partial-{secrets.token_hex(4)}{''.join(path.suffixes[-2:])}")
    with _writing(path):
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            yield temporary
            with temporary.open("rb+") as stream:
                os.fsync(stream.fileno())  # some file systems report a full disk only now
            if target.exists():
                shutil.copymode(target, temporary)
            temporary.replace(target)
        finally:
            temporary.unlink(missing_ok=True)


@contextmanager
def _writing(path: Path) -> Iterator[None]:
    """Name the user's path in a fault, in place of a temporary one or none."""
    try:
        yield
    except OSError as error:
        raise OSError(error.errno, f"cannot be written ({error.strerror or error})", str(path)) from error


@contextmanager
def whole_folder(path: Path) -> Iterator[Path]:
    """A temporary folder whose files replace their namesakes in `path` if the block succeeds.

    The old `run.json` goes first and the new one comes last, so a folder that has one is complete.
    A second run into the same folder waits for the first.
    """
    from filelock import FileLock, Timeout

    path = Path(path)
    refuse_folder(path)
    lock, staging, is_new = FileLock(path / _LOCK), path / _STAGING, not path.exists()
    with _writing(path):
        path.mkdir(parents=True, exist_ok=True)
        try:
            lock.acquire(blocking=False)
        except Timeout:
            log.info("%s: waiting for another run that writes here.", path)
            lock.acquire()
    try:
        shutil.rmtree(staging, ignore_errors=True)  # left by a run that was killed
        staging.mkdir()
        try:
            yield staging
        except OSError as error:
            if error.filename and Path(error.filename).parent == staging:
                error.filename = str(path / Path(error.filename).name)
            raise
        names = sorted((file.name for file in staging.iterdir()), key=lambda name: name == MARKER)
        for name in names:
            refuse_overwrite(path / name, ())
        for name in reversed(names):
            (path / name).unlink(missing_ok=True)
        for name in names:
            (staging / name).replace(path / name)
    finally:
        shutil.rmtree(staging, ignore_errors=True)
        with suppress(OSError):
            (path / _LOCK).unlink()  # safe while it is held: a waiting run sees that and starts again
        lock.release()
        if is_new:
            with suppress(OSError):
                path.rmdir()  # goes only if the run left nothing


def refuse_folder(path: Path, personal: Iterable[str] = ()) -> None:
    """Stop if `path` can be no folder, or if no run wrote it and it holds a file with a `personal` name."""
    if str(path) == "-":
        raise InputError("Several files cannot go to standard output. Give the output the name of a folder.")
    if file := next(
        (place for place in (path, *path.parents) if place.exists() and not place.is_dir()), None
    ):
        raise InputError(f"{file}: this is a file. Give the output the name of a folder.")
    if (path / MARKER).exists() or (path / _STAGING).exists():
        return
    for name in personal:
        if (path / name).exists():
            raise InputError(
                f"{path / name}: this would be replaced, and there is no build here (no {MARKER}). "
                "Move it, or give -o another folder."
            )


def checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def refuse_overwrite(output: Path | None, inputs: Iterable[Path | None]) -> None:
    """Stop before the work starts if `output` is an input, is in an input folder or holds annotations."""
    if output is None or str(output) == "-":
        return
    output = Path(output)
    if not output.is_file() and not output.is_dir():
        return
    places = [output, *output.resolve().parents]
    if any(place.samefile(path) for path in inputs if path and Path(path).exists() for place in places):
        raise InputError(f"{output}: the output would replace an input. Give -o another name.")
    if output.is_file() and _holds_annotations(output):
        raise InputError(f"{output}: holds annotations, which are never replaced. Give -o another name.")


def _holds_annotations(path: Path) -> bool:
    try:
        names = header_names(path)
    except InputError:
        return False
    return {"phrase", "label"} <= names and "score" not in names
