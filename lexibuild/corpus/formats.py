"""Each kind of corpus file as a table of strings."""

import logging
import math
import re
import tempfile
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import polars as pl

from lexibuild.corpus.conllu import read_conllu
from lexibuild.corpus.labels import POLARITY_NAMES
from lexibuild.corpus.options import CorpusOptions
from lexibuild.corpus.semeval import is_xml, parse_semeval
from lexibuild.errors import InputError
from lexibuild.tables.columns import LABEL_WORDS, listing, plain
from lexibuild.tables.delimited import sniff
from lexibuild.tables.reading import decoded, is_json, parse_table, without_empty_rows
from lexibuild.tables.sources import Source, folder_files, load, zip_members
from lexibuild.workers import Workers

log = logging.getLogger(__name__)

_TABLES = ("csv", "tsv", "tab", "jsonl", "ndjson", "json", "xlsx")
_READABLE = (*_TABLES, "xml", "conllu", "txt", "text", "", "pos", "neg")


@dataclass(frozen=True)
class Part:
    """Rows that share their columns: one file, or a folder of one-review files."""

    name: str
    table: pl.DataFrame
    files: pl.Series  # [row] the name of its file
    labels: pl.Series | None = None  # [row] the label that its folder gives it
    tags: pl.Series | None = None  # [row] the UPOS tag of each word


@dataclass(frozen=True)
class Shard:
    """What one worker reads at a time: a file, an archive, or some files of a folder."""

    root: Path
    files: dict[Path, Path | Source]  # by the name that the user knows: where to read it, or its content
    size: int  # bytes on disk


def read_parts(path: Path, lang: str, options: CorpusOptions) -> Iterator[Part]:
    for shard in find_shards(path, math.inf):
        yield from read_shard(shard, lang, options)


def find_shards(path: Path, least_bytes: float) -> Iterator[Shard]:
    """A folder's small files go together until they have `least_bytes`."""
    files: dict[Path, Path | Source] = {}
    size = 0
    for file in _readable(path, folder_files(path)) if path.is_dir() else [path]:
        files[file] = file
        size += file.stat().st_size if file.is_file() else 0
        if size >= least_bytes:
            yield Shard(path, files, size)
            files, size = {}, 0
    if files:
        yield Shard(path, files, size)


def hand_over(shard: Shard, workers: Workers) -> Shard:
    """Files that the workers can see are read in place; the others travel with the task."""
    names = list(shard.files)
    # Standard input and pipes are read here, where Ctrl-C can end the wait.
    located = all(str(name) != "-" and name.is_file() for name in names) and workers.locate(names)
    places: Iterable[Path | Source] = located or map(load, names)
    return replace(shard, files=dict(zip(names, places, strict=True)))


def read_shard(shard: Shard, lang: str, options: CorpusOptions) -> Iterator[Part]:
    root = shard.root
    sources = (
        file if isinstance(file, Source) else Source(name, load(file).data)
        for name, file in shard.files.items()
    )
    if root not in shard.files:
        yield from _read_members(root, sources, lang, options)
    elif (source := next(sources)).is_zip and not source.is_workbook:
        members = {member.path: member for member in zip_members(source)}
        yield from _read_members(
            root, map(members.__getitem__, _readable(root, list(members))), lang, options
        )
    else:
        source = decoded(source, lang, options.encoding)  # frees the bytes as they were on disk
        yield _read_file(source, lang, options)


def _readable(root: Path, files: list[Path]) -> list[Path]:
    others = {file for file in files if Source(file, b"").ending not in _READABLE}
    if others:
        log.warning("%s: passed over %s.", root, listing(sorted(file.name for file in others), 5))
    if len(others) == len(files):
        raise InputError(f"{root}: holds no TXT, CSV, TSV, JSON Lines, xlsx, XML or CoNLL-U file.")
    return [file for file in files if file not in others]


def _read_members(root: Path, members: Iterator[Source], lang: str, options: CorpusOptions) -> Iterator[Part]:
    """In a folder named for a label, each text file is one review."""
    reviews = []
    for member in members:
        source, folder = decoded(member, lang, options.encoding), plain(member.path.parent.name)
        label = LABEL_WORDS.get(folder) if len(folder) > 1 else None
        is_text = source.ending in ("txt", "text", "")
        if is_text and (label is not None or folder == "unsup"):
            reviews.append((str(source.path.relative_to(root)), source.data.decode().strip(), label))
        elif source.data.strip():
            yield _read_file(source, lang, options, label)
    if reviews:
        table = pl.DataFrame(reviews, {"file": pl.String, "text": pl.String, "label": pl.Int8}, orient="row")
        yield Part(str(root), table.drop("label"), table["file"], table["label"])


def _read_file(source: Source, lang: str, options: CorpusOptions, label: int | None = None) -> Part:
    tags = None
    if source.is_workbook:
        table = without_empty_rows(parse_table(source))
    elif is_xml(source):
        table = _sentence_labels(parse_semeval(source))
    elif source.ending == "conllu" or re.match(rb"(#.*\n)*1(-\d+)?(\t[^\t\n]*){9}\n", source.data[:5000]):
        sentences = _tagged_sentences(source, lang)
        words = sentences["words"].list.eval(pl.element().str.replace_all(r"[\s\x00-\x1f]+", "_"))
        table, tags = words.list.join(" ").str.normalize("NFC").to_frame("text"), sentences["tags"]
    elif _is_table(source, options):
        table = parse_table(source)
        # With one column, an empty row is a review with no text.
        table = without_empty_rows(table) if table.width > 1 else table
    else:
        lines = pl.Series("text", [source.data.removesuffix(b"\n")]).cast(pl.String).str.split("\n")
        table = lines.explode().replace("", None).to_frame()
    files = pl.repeat(str(source), len(table), eager=True)
    labels = None if label is None else pl.repeat(label, len(table), dtype=pl.Int8, eager=True)
    return Part(str(source), table, files, labels, tags)


def _tagged_sentences(source: Source, lang: str) -> pl.DataFrame:
    """`read_conllu` takes a path, which standard input and an archive's members lack."""
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(folder, "corpus.conllu")
        copy.write_bytes(source.data)
        try:
            return read_conllu(copy, lang)
        except InputError as error:
            raise InputError(str(error).replace(str(copy), str(source))) from None


def _is_table(source: Source, options: CorpusOptions) -> bool:
    """Without a telling ending, a table needs a header or tabs: lines of prose have commas too."""
    if source.ending in _TABLES or is_json(source):
        return True
    separator, layout = sniff(source.data)
    if separator == "\t" and layout.width > 1 and all(layout.first_row[:2]):
        return True
    named = set(map(plain, options.text_columns)) & set(map(plain, layout.first_row))
    terse = all(len(cell.split()) <= 3 for cell in layout.first_row)
    prose = any(cell.startswith(" ") for cell in layout.first_row) or layout.title_rows > 0
    return bool(named) or (terse and layout.known >= (2 if prose else 1))


def _sentence_labels(sentences: pl.DataFrame) -> pl.DataFrame:
    """A sentence takes the majority of its opinions, and a tie is neutral."""
    votes = pl.col("opinions").list.eval(pl.element().struct.field("label"))
    label = pl.when(votes.list.len() > 0).then(votes.list.sum().sign())
    names = label.replace_strict(POLARITY_NAMES, default=None, return_dtype=pl.String)
    return sentences.select(pl.col("review").alias("review_id"), "text", label=names)
