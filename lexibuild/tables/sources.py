"""The bytes of an input: files, standard input and archives."""

import gzip
import io
import os
import sys
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from pathlib import Path, PurePosixPath
from xml.etree.ElementTree import Element, ParseError

from lexibuild.errors import InputError

# An archive may expand to the larger of these two. Text packs about 4 to 1, a workbook 15 to 1.
MAX_EXPANDED_BYTES = 200_000_000
MAX_EXPANSION = 100

_FIRST_BYTES = 1 << 19  # enough to tell the kind of file, and its layout
_BLOCK_BYTES = 1 << 22


@dataclass(frozen=True)
class Source:
    """One input. An archive's member has the path `archive.zip/member`."""

    path: Path
    data: bytes  # all of it, or its first lines
    rest: Iterator[bytes] | None = None  # the other lines, in blocks that can be read once

    def blocks(self, last_end: Callable[[bytes], int] | None = None) -> Iterator[bytes]:
        """They end at the end of a line, or where `last_end` finds that of a record (0 for none)."""
        blocks = chain([self.data], self.rest or ())
        return _recut(blocks, last_end) if last_end and self.rest else blocks

    def whole(self) -> "Source":
        return Source(self.path, b"".join(self.blocks()))

    def __str__(self) -> str:
        return display_name(self.path)

    @property
    def ending(self) -> str:
        return ending(self.path)

    @property
    def is_zip(self) -> bool:
        return self.data.startswith((b"PK\x03\x04", b"PK\x05\x06"))

    @cached_property
    def is_workbook(self) -> bool:
        if not self.is_zip:
            return False
        with _unpacking(self.path), zipfile.ZipFile(io.BytesIO(self.data)) as archive:
            return "xl/workbook.xml" in archive.namelist()


def display_name(path: Path | str) -> str:
    """A name from an old Windows archive may have bytes that are not UTF-8, which no table can hold."""
    return "standard input" if str(path) == "-" else os.fsencode(path).decode(errors="replace")


def ending(path: Path) -> str:
    """`csv` for both `a.csv` and `A.CSV.gz`."""
    return Path(path.name.lower().removesuffix(".gz")).suffix[1:]


def load(path: Path) -> Source:
    """A file or `-`, whole, and unpacked if it is gzipped."""
    return open_source(path).whole()


def open_source(path: Path) -> Source:
    """The same, but only the beginning of a large text is read as yet."""
    path = Path(path)
    if path.is_dir():
        raise InputError(f"{path}: this is a folder. Give a file.")
    blocks = _recut(_read(path), lambda data: data.rfind(b"\n") + 1)
    first, second = next(blocks), next(blocks, None)
    source = Source(path, first, None if second is None else chain([second], blocks))
    return source.whole() if source.is_zip else source


def _read(path: Path) -> Iterator[bytes]:
    try:
        with nullcontext(sys.stdin.buffer) if str(path) == "-" else path.open("rb") as file:
            first = file.read(_FIRST_BYTES) + file.readline(_BLOCK_BYTES)
            if first.startswith(b"\x1f\x8b"):
                yield from _gunzip(path, first + file.read())
            else:
                yield first
                yield from iter(lambda: file.read(_BLOCK_BYTES) + file.readline(_BLOCK_BYTES), b"")
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}. Check the path.") from None


def _gunzip(path: Path, packed: bytes) -> Iterator[bytes]:
    with _unpacking(path), gzip.open(io.BytesIO(packed)) as stream:
        while block := stream.read(max(_BLOCK_BYTES, _FIRST_BYTES - stream.tell())):
            _check_expansion(path, len(packed), stream.tell())
            yield block


def _recut(blocks: Iterable[bytes], last_end: Callable[[bytes], int]) -> Iterator[bytes]:
    """The same bytes in one block or more, each cut at its `last_end`."""
    held: list[bytes] = []
    size, least = 0, 1
    for block in blocks:
        if size >= least:
            data = b"".join(held)
            if end := last_end(data):
                yield data[:end]
            # Where there is no end, waiting for twice as much keeps the time linear.
            held, size, least = [data[end:]] * (end < size), size - end, 1 if end else 2 * size
        held.append(block)
        size += len(block)
    yield b"".join(held)


def zip_members(source: Source) -> Iterator[Source]:
    with _unpacking(source.path), zipfile.ZipFile(io.BytesIO(source.data)) as archive:
        _check_expansion(source.path, len(source.data), sum(item.file_size for item in archive.infolist()))
        for item in sorted(archive.infolist(), key=lambda item: item.filename):
            name = PurePosixPath(item.filename.replace("\\", "/").lstrip("/"))
            if not item.is_dir() and not _is_clutter(name.parts):
                with archive.open(item) as stream:
                    # A size keeps a member that lies about its length from filling the memory.
                    yield Source(source.path / name, stream.read(item.file_size + 1))


def folder_files(folder: Path) -> list[Path]:
    files = [path for path in sorted(folder.rglob("*")) if path.is_file()]
    return [path for path in files if not _is_clutter(path.relative_to(folder).parts)]


def _is_clutter(parts: tuple[str, ...]) -> bool:
    """Whether a file is an operating system's or an editor's, or describes the data."""
    notes = ("readme", "license", "licence", "thumbs.db", "desktop.ini", "~$")
    hidden = any(part.startswith((".", "__MACOSX")) for part in parts)
    return not parts or hidden or parts[-1].lower().startswith(notes)


@contextmanager
def _unpacking(path: Path) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except (OSError, EOFError, ValueError, RuntimeError, zlib.error, zipfile.BadZipFile) as error:
        raise InputError(f"{display_name(path)}: cannot unpack it ({error}). Get a whole copy.") from None


def _check_expansion(path: Path, packed: int, expanded: int) -> None:
    if expanded > max(MAX_EXPANDED_BYTES, MAX_EXPANSION * packed):
        raise InputError(
            f"{display_name(path)}: expands to over {MAX_EXPANDED_BYTES // 10**6} MB and over "
            f"{MAX_EXPANSION} times its size, which is the limit. If you trust it, unpack it yourself."
        )


def parse_xml(name: str, utf8: bytes) -> Element:
    from defusedxml import DefusedXmlException, ElementTree

    try:
        return ElementTree.fromstring(utf8.decode().lstrip())
    except DefusedXmlException:
        raise InputError(f"{name}: XML with entity definitions is refused. Remove its DOCTYPE.") from None
    except ParseError as error:
        raise InputError(f"{name}: broken XML ({error}). Mend it there, or get a whole copy.") from None
