"""An input's bytes as UTF-8 with no BOM and LF line ends. They stay bytes because Polars parses bytes."""

from codecs import BOM_UTF8
from collections.abc import Iterator
from contextlib import suppress

import polars as pl
from charset_normalizer import from_bytes

from lexibuild.errors import InputError
from lexibuild.tables.sources import Source
from lexibuild.text.language import load_language

_NOT_TEXT = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"%PDF-", b"PAR1")  # zip, xls, PDF, Parquet
_WIDE = ["utf_16", "utf_16_le", "utf_16_be", "utf_32"]


def decoded(source: Source, lang: str | None = None, encoding: str | None = None) -> Source:
    """A workbook as it is, and anything else as UTF-8."""
    if source.is_workbook:
        return source
    if source.data.startswith(_NOT_TEXT):
        raise _not_text(source)
    if _is_wide(source.data):  # a cut after a line feed's byte could split one of its characters
        blocks = _blocks(source.whole(), _WIDE, encoding)
    else:
        blocks = _blocks(source, ["utf_8", *load_language(lang or "tr").setting("code page")], encoding)
    return Source(source.path, next(blocks).removeprefix(BOM_UTF8), source.rest and blocks)


def _blocks(source: Source, candidates: list[str], given: str | None) -> Iterator[bytes]:
    lines, encoding = 0, given
    for block in source.blocks():
        if not encoding and (candidates == _WIDE or not block.isascii()):
            encoding = _detect(block, candidates)
        try:
            data = _recode(block, encoding or "utf_8", is_guess=not given)
        except LookupError:
            raise InputError(f"--encoding {given}: no such encoding. Try utf-8 or cp1254.") from None
        except UnicodeError as error:
            line = lines + block.count(b"\n", 0, getattr(error, "start", 0)) + 1
            raise InputError(
                f"{source}, line {line}: not {given or 'UTF-8'}. "
                "Mend that line, save the file again as UTF-8, or name its encoding with --encoding."
            ) from None
        if not lines and _is_wide(data):
            raise _not_text(source)
        if b"\r" in data:
            data = data.replace(b"\r\r\n", b"\n").replace(b"\r\n", b"\n").replace(b"\r", b"\n")
        lines += data.count(b"\n")
        yield data.replace(b"\0", b" ")


def _detect(data: bytes, candidates: list[str]) -> str:
    # Given more than a byte to weigh, the library takes some valid UTF-8 for a code page.
    weighed = 512 if candidates == _WIDE else 1
    match = from_bytes(
        data, steps=1, chunk_size=weighed, threshold=10, cp_isolation=candidates, preemptive_behaviour=False
    ).best()
    return match.encoding if match else "utf_8"  # and decoding names the line at fault


def _recode(data: bytes, encoding: str, is_guess: bool) -> bytes:
    if encoding == "utf_8":
        with suppress(pl.exceptions.ComputeError):
            pl.Series([data]).cast(pl.String)  # checks it in a quarter of the time that decoding takes
            return data
    if is_guess and encoding not in _WIDE and _holds_utf8(data):
        encoding = "utf_8"
    return data.decode(encoding).encode(errors="replace")


def _holds_utf8(data: bytes) -> bool:
    """Whether more of it is UTF-8 than chance would give. A code page would garble every such letter."""
    text = data.decode(errors="ignore")
    valid = len(text.encode())
    lost = len(data) - valid
    return data.startswith(BOM_UTF8) or valid - len(text) >= min(lost, 10 + lost / 100)


def _is_wide(data: bytes) -> bool:
    """UTF-16 has a BOM or many zero bytes; a stray one is no sign of it."""
    start = data[:4096]
    return start.startswith((b"\xff\xfe", b"\xfe\xff")) or start.count(0) > len(start) / 10


def _not_text(source: Source) -> InputError:
    return InputError(
        f"{source}: cannot read this kind of file. Save it as TXT, CSV, TSV, JSON Lines or xlsx."
    )
