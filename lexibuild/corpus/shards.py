"""The files of a corpus, in lots for the workers to read."""

import logging
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from lexibuild.errors import InputError
from lexibuild.tables.columns import listing
from lexibuild.tables.sources import ending, folder_files

log = logging.getLogger(__name__)

TABLES = ("csv", "tsv", "tab", "jsonl", "ndjson", "json", "xlsx")
PLAIN = ("txt", "text", "")
_READABLE = (*TABLES, *PLAIN, "xml", "conllu", "pos", "neg")


@dataclass(frozen=True)
class Shard:
    """What one worker reads at a time: a file, an archive, or some files of a folder."""

    root: Path
    files: dict[Path, Path]  # by the name that the user knows, where to read it
    size: int  # bytes on disk


def find_shards(path: Path, least_bytes: float) -> Iterator[Shard]:
    """A folder's small files go together until they have `least_bytes`."""
    files, size = {}, 0
    for file in readable(path, folder_files(path)) if path.is_dir() else [path]:
        files[file] = file
        size += file.stat().st_size if file.is_file() else 0
        if size >= least_bytes:
            yield Shard(path, files, size)
            files, size = {}, 0
    if files:
        yield Shard(path, files, size)


def readable(root: Path, files: list[Path]) -> list[Path]:
    others = {file for file in files if ending(file) not in _READABLE}
    if others:
        log.warning("%s: passed over %s.", root, listing(sorted(file.name for file in others), 5))
    if len(others) == len(files):
        raise InputError(f"{root}: holds no TXT, CSV, TSV, JSON Lines, xlsx, XML or CoNLL-U file.")
    return [file for file in files if file not in others]
