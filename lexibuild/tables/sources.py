"""The bytes of an input: files, standard input, archives and encodings."""

import gzip
import io
import logging
import os
import sys
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path, PurePosixPath
from xml.etree.ElementTree import Element, ParseError

import polars as pl

from lexibuild.errors import InputError
from lexibuild.text.language import load_language

log = logging.getLogger(__name__)

# An archive may expand to the larger of these two. Text packs about 4 to 1, a workbook 15 to 1.
MAX_EXPANDED_BYTES = 200_000_000
MAX_EXPANSION = 100

_BOM = "\ufeff".encode()


@dataclass(frozen=True)
class Source:
    """One input in memory. An archive's member has the path `archive.zip/member`."""

    path: Path
    data: bytes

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
    """A file or `-`, unpacked if it is gzipped."""
    path = Path(path)
    if path.is_dir():
        raise InputError(f"{path}: this is a folder. Give a file.")
    try:
        data = sys.stdin.buffer.read() if str(path) == "-" else path.read_bytes()
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}. Check the path.") from None
    if not data.startswith(b"\x1f\x8b"):
        return Source(path, data)
    unpacked = io.BytesIO()
    with _unpacking(path), gzip.open(io.BytesIO(data)) as stream:
        while unpacked.write(stream.read(1 << 24)):
            _check_expansion(path, len(data), unpacked.tell())
    return Source(path, unpacked.getvalue())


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


def to_utf8(source: Source, lang: str | None = None, encoding: str | None = None) -> bytes:
    """The text as UTF-8 with no BOM and LF line ends. It stays bytes because Polars parses bytes."""
    data = source.data
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"%PDF-", b"PAR1")):  # zip, xls, PDF, Parquet
        raise _not_text(source)
    if encoding or _is_wide(data) or not _is_utf8(data):
        data = _decode(source, lang, encoding).encode(errors="replace")
    if _is_wide(data):
        raise _not_text(source)
    if b"\r" in data:
        data = data.replace(b"\r\r\n", b"\n").replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    return data.removeprefix(_BOM).replace(b"\0", b" ")


def _not_text(source: Source) -> InputError:
    return InputError(
        f"{source}: cannot read this kind of file. Save it as TXT, CSV, TSV, JSON Lines or xlsx."
    )


def _is_wide(data: bytes) -> bool:
    """UTF-16 has a BOM or many zero bytes; a stray one is no sign of it."""
    start = data[:4096]
    return start.startswith((b"\xff\xfe", b"\xfe\xff")) or start.count(0) > len(start) / 10


def _is_utf8(data: bytes) -> bool:
    """Several times as fast as decoding."""
    try:
        pl.Series([data]).cast(pl.String)
    except pl.exceptions.ComputeError:
        return False
    return True


def _decode(source: Source, lang: str | None, encoding: str | None) -> str:
    if encoding:
        try:
            return source.data.decode(encoding)
        except LookupError:
            raise InputError(f"--encoding {encoding}: no such encoding. Try utf-8 or cp1254.") from None
        except UnicodeError as error:
            line = source.data.count(b"\n", 0, getattr(error, "start", 0)) + 1
            raise InputError(f"{source}, line {line}: not {encoding}. Give another --encoding.") from None

    # Read as a code page, UTF-8 with a few damaged bytes would have every accented letter garbled.
    text = source.data.decode(errors="replace")
    damaged = text.count("\ufffd")
    if 0 < damaged < len(source.data) - len(text) - damaged and not _is_wide(source.data):
        line = text.count("\n", 0, text.index("\ufffd")) + 1
        log.warning(
            "%s: %d characters are not UTF-8 and read as \ufffd, first on line %d.", source, damaged, line
        )
        return text

    from charset_normalizer import from_bytes

    pages = load_language(lang or "tr").setting("code page")
    candidates = ["utf_16", "utf_16_le", "utf_16_be", "utf_32"] if _is_wide(source.data) else list(pages)
    best = from_bytes(source.data, cp_isolation=candidates, threshold=10, preemptive_behaviour=False).best()
    if best is None:
        raise InputError(
            f"{source}: not text in UTF-8, UTF-16 or {', '.join(pages)}. Save it as UTF-8 or give --encoding."
        )
    return str(best)


def parse_xml(name: str, utf8: bytes) -> Element:
    from defusedxml import DefusedXmlException, ElementTree

    try:
        return ElementTree.fromstring(utf8.decode().lstrip())
    except DefusedXmlException:
        raise InputError(f"{name}: XML with entity definitions is refused. Remove its DOCTYPE.") from None
    except ParseError as error:
        raise InputError(f"{name}: broken XML ({error}). Mend it there, or get a whole copy.") from None
