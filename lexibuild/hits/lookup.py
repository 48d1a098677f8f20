"""Adding a source's counts to a table of phrases."""

import hashlib
import logging
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import polars as pl

from lexibuild.corpus.options import CorpusOptions
from lexibuild.corpus.reading import read_corpus
from lexibuild.errors import InputError
from lexibuild.extraction.extract import extract
from lexibuild.extraction.options import ExtractOptions
from lexibuild.extraction.patterns import MAX_WORDS
from lexibuild.hits.options import HitsOptions, Source
from lexibuild.hits.reference import reference_path, reference_phrases
from lexibuild.tables.writing import write_table
from lexibuild.text.keys import phrase_keys

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Hits:
    table: pl.DataFrame  # the rows given, in their order, with `hits` (null if unknown) and `hits_source`
    reference: pl.DataFrame  # `phrase`, `wellformed`, `hits`
    lang: str
    source: str

    def save_reference(self, folder: Path) -> Path:
        """Into the folder that holds the table, where `classify` looks for it."""
        path = reference_path(folder, self.lang, self.source)
        write_table(self.reference, path)
        return path


def add_hits(table: pl.DataFrame, lang: str, options: HitsOptions) -> Hits:
    if (options.source is Source.CORPUS) != bool(options.corpora):
        raise InputError(
            "The source `corpus` and the option --corpus FILE go together. Give both or neither."
        )
    reference = reference_phrases(lang, options.annotations)
    if reference.is_empty():
        log.warning(
            f"With no labelled phrases for {lang}, `classify` cannot weigh the counts. See --annotations."
        )
    # The two take turns, so that a run that is cut short has some of each.
    order = np.argsort(np.concatenate([np.arange(len(table)), np.arange(len(reference))]), kind="stable")
    phrases = pl.concat([table["phrase"], reference["phrase"]]).gather(order)
    count = _corpus_counts if options.source is Source.CORPUS else _web_counts
    source, counts = count(phrases, lang, options)
    counts = counts.gather(np.argsort(order))
    own = counts.head(len(table))
    log.info(f"{own.count():,} of {len(table):,} phrases have a count from {source}.")
    return Hits(
        table.with_columns(lang=pl.lit(lang), hits=own, hits_source=pl.lit(source)),
        reference.with_columns(hits=counts.slice(len(table))),
        lang,
        source,
    )


def _web_counts(phrases: pl.Series, lang: str, options: HitsOptions) -> tuple[str, pl.Series]:
    from lexibuild.hits.services import choose_service
    from lexibuild.hits.web import web_counts

    service = choose_service(lang, options)
    return service.name, web_counts(phrases, lang, service, options)


def _corpus_counts(phrases: pl.Series, lang: str, options: HitsOptions) -> tuple[str, pl.Series]:
    """Occurrences by key, as for `frequency`. The source's name holds a checksum of the texts."""
    reading = CorpusOptions(options.text_columns, label_column="none", encoding=options.encoding)
    reviews = read_corpus(options.corpora, lang, reading).reviews
    digest = hashlib.sha256()
    for text in reviews["text"]:
        digest.update(text.encode() + b"\0")
    fit = phrase_keys(phrases, lang).str.count_matches(" ").is_between(1, MAX_WORDS - 1).arg_true()
    counts = pl.repeat(None, len(phrases), dtype=pl.Int64, eager=True)
    if len(fit):
        measured = extract(reviews, lang, ExtractOptions(tagger="none"), phrases.gather(fit)).candidates
        counts = counts.scatter(fit, measured["frequency"].cast(pl.Int64))
    return f"corpus:{digest.hexdigest()[:8]}", counts
