"""The file that a labelling session writes. It is whole on disk after every answer."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import polars as pl
from filelock import FileLock, Timeout

from lexibuild.errors import InputError
from lexibuild.labelling.annotations import COLUMNS, PROBABILITIES, read_annotations
from lexibuild.tables.columns import require
from lexibuild.tables.reading import read_table
from lexibuild.tables.sources import ending
from lexibuild.tables.writing import write_table


class Journal:
    """Rows and columns that were there before are kept, and so are edits made while the session runs."""

    def __init__(self, path: Path, lang: str) -> None:
        self._path, self._lang = path, lang
        self._rows = pl.DataFrame(schema=dict.fromkeys(COLUMNS, pl.String))
        self._stamp: tuple[int, int] | None = None
        if set(PROBABILITIES) <= set(self._current().columns):
            raise InputError(
                f"{path}: this is a classified table, not a file of labels. Give -o another name."
            )

    def add(self, phrase: str, label: str, annotator: str, sampling: str) -> None:
        row = pl.DataFrame([(phrase, label, annotator, self._lang, sampling)], COLUMNS, orient="row")
        self._write(pl.concat([self._current(), row], how="diagonal"))

    def remove(self, phrase: str) -> None:
        """Take out the last row that has this phrase."""
        same = pl.col("phrase").eq_missing(phrase)
        self._write(self._current().filter(~(same & pl.col("phrase").is_last_distinct())))

    def _current(self) -> pl.DataFrame:
        if (stamp := _stamp(self._path)) not in (None, self._stamp):
            table = read_table(self._path, lang=self._lang)
            self._rows, self._stamp = require(table, self._path, COLUMNS[:2], optional=COLUMNS[2:]), stamp
        return self._rows

    def _write(self, rows: pl.DataFrame) -> None:
        write_table(rows, self._path)
        self._rows, self._stamp = rows, _stamp(self._path)


def _stamp(path: Path) -> tuple[int, int] | None:
    """What changes when a file does; None if there is nothing in it."""
    if not path.exists() or not (status := path.stat()).st_size:
        return None
    return status.st_mtime_ns, status.st_size


def earlier_labels(output: Path | None, others: list[Path], lang: str) -> pl.DataFrame:
    """Those of an earlier run into `output`, and of `others`."""
    resumed = [output] if output is not None and output not in others and _stamp(output) else []
    return read_annotations([*resumed, *others], lang)


@contextmanager
def open_journal(path: Path, lang: str) -> Iterator[Journal]:
    if ending(path) == "xlsx":
        raise InputError(f"{path}: give -o a .tsv, .csv or .jsonl file. For a workbook, use --sheet.")
    target = path.resolve()
    lock = FileLock(target.with_name(f".{target.name}.lock"))
    try:
        lock.acquire(blocking=False)
    except Timeout:
        raise InputError(f"{path}: another `annotate` is writing it. Give -o a file of your own.") from None
    try:
        yield Journal(path, lang)
    finally:
        with suppress(OSError):
            Path(lock.lock_file).unlink()
        lock.release()
