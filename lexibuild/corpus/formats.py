"""Each kind of corpus file as a table of strings."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import polars as pl

from lexibuild.corpus.conllu import parse_conllu
from lexibuild.corpus.labels import POLARITY_NAMES
from lexibuild.corpus.options import CorpusOptions
from lexibuild.corpus.semeval import is_xml, parse_semeval
from lexibuild.corpus.shards import PLAIN, TABLES, Shard, readable
from lexibuild.tables.columns import LABEL_WORDS, plain
from lexibuild.tables.decoding import decoded
from lexibuild.tables.delimited import sniff
from lexibuild.tables.json_lines import is_json
from lexibuild.tables.reading import empty_file, table_pieces
from lexibuild.tables.sources import Source, open_source, zip_members


@dataclass(frozen=True)
class Part:
    """Some rows of a file, or a folder of one-review files."""

    name: str
    table: pl.DataFrame
    files: pl.Series  # [row] the name of its file
    labels: pl.Series | None = None  # [row] the label that its folder gives it
    tags: pl.Series | None = None  # [row] the UPOS tag of each word
    rows_above: int = 0


def read_shard(shard: Shard, lang: str, options: CorpusOptions) -> Iterator[Part]:
    root = shard.root
    sources = (replace(open_source(file), path=name) for name, file in shard.files.items())
    if root not in shard.files:
        yield from _read_members(root, sources, lang, options)
    elif (source := next(sources)).is_zip and not source.is_workbook:
        members = {member.path: member for member in zip_members(source)}
        yield from _read_members(root, map(members.pop, readable(root, list(members))), lang, options)
    else:
        yield from _read_file(decoded(source, lang, options.encoding), lang, options)


def as_parts(name: str, tables: Iterable[pl.DataFrame], label: int | None = None) -> Iterator[Part]:
    """From the pieces of one table."""
    above = 0
    for table in tables:
        labels = None if label is None else pl.repeat(label, len(table), dtype=pl.Int8, eager=True)
        yield Part(name, table, pl.repeat(name, len(table), eager=True), labels, rows_above=above)
        above += len(table)


def _read_members(root: Path, members: Iterator[Source], lang: str, options: CorpusOptions) -> Iterator[Part]:
    """In a folder named for a label, each text file is one review."""
    reviews = []
    for member in members:
        source, folder = decoded(member, lang, options.encoding), plain(member.path.parent.name)
        label = LABEL_WORDS.get(folder) if len(folder) > 1 else None
        if source.ending in PLAIN and (label is not None or folder == "unsup"):
            reviews.append((str(source.path.relative_to(root)), source.whole().data.decode().strip(), label))
        elif source.data.strip() or source.rest:
            yield from _read_file(source, lang, options, label)
    if reviews:
        table = pl.DataFrame(reviews, {"file": pl.String, "text": pl.String, "label": pl.Int8}, orient="row")
        yield Part(str(root), table.drop("label"), table["file"], table["label"])


def _read_file(source: Source, lang: str, options: CorpusOptions, label: int | None = None) -> Iterator[Part]:
    name = str(source)
    if source.is_workbook:
        return as_parts(name, table_pieces(source), label)
    if is_xml(source):
        return as_parts(name, [_sentence_labels(parse_semeval(source.whole()))], label)
    if source.ending == "conllu" or re.match(rb"(#.*\n)*1(-\d+)?(\t[^\t\n]*){9}\n", source.data[:5000]):
        sentences = parse_conllu(source, lang)
        words = sentences["words"].list.eval(pl.element().str.replace_all(r"[\s\x00-\x1f]+", "_"))
        table = words.list.join(" ").str.normalize("NFC").to_frame("text")
        return (replace(part, tags=sentences["tags"]) for part in as_parts(name, [table], label))
    pieces = table_pieces(source) if _is_table(source, options) else _lines(source)
    return as_parts(name, pieces, label)


def _lines(source: Source) -> Iterator[pl.DataFrame]:
    is_empty = True
    for data in source.blocks():
        is_empty = is_empty and (not data or data.isspace())
        lines = pl.Series("text", [data.removesuffix(b"\n")]).cast(pl.String).str.split("\n")
        yield lines.explode().replace("", None).to_frame()
    if is_empty:
        raise empty_file(str(source))


def _is_table(source: Source, options: CorpusOptions) -> bool:
    """Without a telling ending, a table needs a header or tabs: lines of prose have commas too."""
    if source.ending in TABLES or is_json(source):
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
