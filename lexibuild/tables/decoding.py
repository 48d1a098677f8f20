"""An input's bytes as UTF-8 with no BOM and LF line ends. They stay bytes because Polars parses bytes."""

from codecs import BOM_UTF8, BOM_UTF16_BE, BOM_UTF16_LE, BOM_UTF32_BE, BOM_UTF32_LE
from collections.abc import Iterator
from contextlib import suppress

import polars as pl
from charset_normalizer import from_bytes

from lexibuild.errors import InputError
from lexibuild.tables.columns import valid_text
from lexibuild.tables.sources import Source
from lexibuild.text.language import load_language

_NOT_TEXT = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"%PDF-", b"PAR1")  # zip, xls, PDF, Parquet
_BOMS = {BOM_UTF32_LE: "UTF-32", BOM_UTF32_BE: "UTF-32", BOM_UTF16_LE: "UTF-16", BOM_UTF16_BE: "UTF-16"}


def decoded(source: Source, lang: str | None = None, encoding: str | None = None) -> Source:
    """A workbook as it is, and anything else as UTF-8."""
    if source.is_workbook:
        return source
    if source.data.startswith(_NOT_TEXT):
        raise _not_text(source)
    if wide := _wide_encoding(source.data):  # a cut after a line feed's byte could split a character
        blocks = _blocks(source.whole(), [], encoding or wide)
    else:
        blocks = _blocks(source, ["utf_8", *load_language(lang or "tr").setting("code page")], encoding)
    return Source(source.path, next(blocks).removeprefix(BOM_UTF8), source.rest and blocks)


def _blocks(source: Source, candidates: list[str], given: str | None) -> Iterator[bytes]:
    lines, encoding = 0, given
    for block in source.blocks():
        if not encoding and not block.isascii():
            encoding = _detect(block, candidates)
        try:
            data = _recode(block, encoding or "utf_8", is_guess=not given)
        except LookupError:
            raise InputError(f"--encoding {given}: no such encoding. Try utf-8 or cp1254.") from None
        except UnicodeError as error:
            valid, wide = block[: getattr(error, "start", 0)], _wide_encoding(block)
            line = lines + valid.decode(wide or "latin_1", "ignore").count("\n") + 1
            if wide and getattr(error, "reason", "") == "truncated data":
                problem = f"this {wide} file ends in the middle of a character. Get a whole copy."
            else:
                problem = (
                    f"not {given or 'UTF-8'}. "
                    "Mend that line, save the file again as UTF-8, or name its encoding with --encoding."
                )
            raise InputError(f"{source}, line {line}: {problem}") from None
        if not lines and _wide_encoding(data):
            raise _not_text(source)
        if b"\r" in data:
            data = data.replace(b"\r\r\n", b"\n").replace(b"\r\n", b"\n").replace(b"\r", b"\n")
        lines += data.count(b"\n")
        yield data.replace(b"\0", b" ")


def _detect(data: bytes, candidates: list[str]) -> str:
    # Given more than a byte to weigh, the library takes some valid UTF-8 for a code page.
    match = from_bytes(
        data, steps=1, chunk_size=1, threshold=10, cp_isolation=candidates, preemptive_behaviour=False
    ).best()
    return match.encoding if match else "utf_8"  # and decoding names the line at fault


def _recode(data: bytes, encoding: str, is_guess: bool) -> bytes:
    if encoding == "utf_8":
        with suppress(pl.exceptions.ComputeError):
            pl.Series([data]).cast(pl.String)  # checks it in a quarter of the time that decoding takes
            return data
    if data.startswith(tuple(_BOMS)) and encoding.lower().startswith("utf"):
        return valid_text(data.decode(encoding, "surrogatepass")).encode()
    if is_guess and _holds_utf8(data):
        encoding = "utf_8"
    return data.decode(encoding).encode(errors="replace")


def _holds_utf8(data: bytes) -> bool:
    """Whether more of it is UTF-8 than chance would give. A code page would garble every such letter."""
    text = data.decode(errors="ignore")
    valid = len(text.encode())
    lost = len(data) - valid
    return data.startswith(BOM_UTF8) or valid - len(text) >= min(lost, 10 + lost / 100)


def _wide_encoding(data: bytes) -> str | None:
    """UTF-16 has a BOM, or many zero bytes whose places give the byte order. A stray one is no sign of it."""
    if named := [name for bom, name in _BOMS.items() if data.startswith(bom)]:
        return named[0]
    even, odd = data[:4096:2].count(0), data[1:4096:2].count(0)
    if even + odd <= len(data[:4096]) / 10:
        return None
    return "UTF-16BE" if even > odd else "UTF-16LE"


def _not_text(source: Source) -> InputError:
    return InputError(
        f"{source}: cannot read this kind of file. Save it as TXT, CSV, TSV, JSON Lines or xlsx."
    )
