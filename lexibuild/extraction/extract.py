"""Reviews in, candidates out."""

import logging
from dataclasses import dataclass
from math import isqrt

import numpy as np
import polars as pl

from lexibuild.allocators import release_memory
from lexibuild.corpus.chunked import ChunkedReviews, hold, split_reviews
from lexibuild.errors import InputError
from lexibuild.extraction import passes
from lexibuild.extraction.background import load_background
from lexibuild.extraction.candidates import finish
from lexibuild.extraction.examples import PLACE, quote
from lexibuild.extraction.occurrences import Plan
from lexibuild.extraction.options import ExtractOptions, Preset
from lexibuild.extraction.patterns import MAX_WORDS, Patterns, compile_patterns
from lexibuild.extraction.vocabulary import Vocabulary
from lexibuild.resources import shipped
from lexibuild.tagging.choice import Tagging, choose_tagging
from lexibuild.text.hashing import HashTable, hash_ngrams
from lexibuild.text.keys import lower, phrase_keys
from lexibuild.text.language import Language, load_language, overlay
from lexibuild.text.mismatch import refuse_other_language
from lexibuild.workers import Held, start_workers

log = logging.getLogger(__name__)

_SMALL_CORPUS, _LARGE_CORPUS, _ROOT_UNIT = 20_000, 1_000_000, 400_000  # words
_IDIOM_ASSOCIATION = 0.45
_UNTAGGED_ASSOCIATION = 0.15


@dataclass(frozen=True)
class Extraction:
    candidates: pl.DataFrame
    vocabulary: Vocabulary
    min_count: int
    pattern_counts: dict[str, int]
    chunks: ChunkedReviews
    ids: pl.Series  # [candidate]
    places: list[Held[pl.DataFrame]]  # of the candidates' examples

    @property
    def reviews(self) -> pl.DataFrame:
        """The whole corpus, brought into memory."""
        return self.chunks.whole()

    def examples(self, phrases: pl.Series) -> pl.DataFrame:
        """Up to three sentences for each of these candidates, best first, with the phrase's offsets."""
        ids = self.candidates.select("phrase", id=self.ids).unique("phrase", keep="first")
        wanted = phrases.to_frame("phrase").join(ids, "phrase", maintain_order="left")
        workers = self.chunks.workers
        shared = workers.share(wanted["id"])
        held = [workers.submit(_with_ids, part, shared) for part in self.places]
        places = wanted.join(pl.concat(part.result() for part in held), "id", maintain_order="left_right")
        found = places.hstack(quote(places, self.chunks, ("label", "group")))
        return found.select("phrase", "sentence", "start", "end", "label", "group")


def extract(
    reviews: ChunkedReviews | pl.DataFrame,
    lang: str,
    options: ExtractOptions,
    phrases: pl.Series | None = None,
) -> Extraction:
    """Propose candidates, or measure the given `phrases` in their order.

    `Corpus.chunks` are worked on where they lie. A frame like `Corpus.reviews` is first handed to workers.
    """
    language = _language(lang, options)
    lang, patterns = language.code, compile_patterns(language)
    chunks = _chunked(reviews, options) if isinstance(reviews, pl.DataFrame) else reviews
    refuse_other_language(chunks.sample["text"], lang)
    tagging = _tagging(chunks, lang, options)
    given = None if phrases is None else _given(phrases, lang)
    plan = _plan(language, patterns, options, tagging.has_tags, given)
    tools = chunks.workers.share(passes.Tools(plan, patterns, tagging))

    counted = passes.count(chunks, tools)
    if not counted.words:
        raise InputError("The corpus holds no words. Name the right column with --text-column.")
    min_count = 1 if given is not None else options.min_count or _min_count(counted.words, options.preset)
    vocabulary, table, places = passes.measure(chunks, tools, counted, min_count)
    release_memory()

    if given is None:
        _sort_commonest_first(table)
    table = table.with_columns(example=quote(table, chunks)["sentence"]).drop(PLACE)
    if given is not None:
        table = _in_given_order(table, given, lang, sum(chunks.labels) > 0)
    candidates = finish(table, plan, load_background(lang))
    pattern_counts = dict.fromkeys(patterns.names, 0) | dict(
        candidates["pattern"].drop_nulls().value_counts().rows()
    )
    if given is None and candidates.is_empty():
        raise InputError(
            f"No pattern matched a phrase in these {vocabulary.size:,} words. "
            "Check --lang, or give more reviews."
            if min_count == 1
            else f"No pattern matched a phrase {min_count} times in these {vocabulary.size:,} words. "
            "Check --lang, give more reviews, or lower --min-count."
        )
    log.info(f"{len(candidates):,} candidates from {vocabulary.size:,} words.")
    return Extraction(candidates, vocabulary, min_count, pattern_counts, chunks, table["id"], places)


def _with_ids(rows: pl.DataFrame, ids: pl.Series) -> pl.DataFrame:
    return rows.filter(pl.col("id").is_in(ids.implode()))


def _sort_commonest_first(table: pl.DataFrame) -> None:
    """In place, a column at a time: this table is the largest thing in memory."""
    keys = table.select("frequency", "phrase", "id").rechunk()
    order = keys.select(pl.arg_sort_by(keys.columns, descending=[True, False, False])).to_series()
    for place in range(table.width):
        table.replace_column(place, table.to_series(place).rechunk().gather(order))


def _chunked(reviews: pl.DataFrame, options: ExtractOptions) -> ChunkedReviews:
    workers = start_workers(options.jobs, options.scheduler)
    return hold(workers, list(map(workers.share, split_reviews(reviews, options.chunk_bytes, workers.jobs))))


def _tagging(chunks: ChunkedReviews, lang: str, options: ExtractOptions) -> Tagging:
    """Stanza goes through all the texts beforehand, on this machine; for the others a sample decides."""
    sample, name = chunks.sample, options.tagger
    has_default = "tags" in sample.columns or shipped("models", f"{lang}-tagger.npz").exists()
    stanza = name == "stanza" or (name is None and (options.stanza_dir is not None or not has_default))
    if stanza and options.scheduler is not None:
        raise InputError(
            "Stanza does not run on a cluster. Leave out --scheduler, "
            "or give --tagger a model from `lexibuild tagger train`, or --tagger none."
        )
    return choose_tagging(chunks.whole() if stanza else sample, lang, name, options.stanza_dir)


def _min_count(words: int, preset: Preset) -> int:
    """In a small corpus few phrases recur at all; in a large one, twice is mostly chance.

    Beyond that it grows with the root of the size, or the candidates would outgrow a laptop's memory.
    """
    if preset is Preset.PAPER:
        return 2
    return max(1 + (words > _SMALL_CORPUS) + (words > _LARGE_CORPUS), isqrt(words // _ROOT_UNIT))


def _language(lang: str, options: ExtractOptions) -> Language:
    language = load_language(lang)
    if options.preset is Preset.PAPER:
        paper = shipped("patterns", f"{language.code}-paper.txt")
        if not paper.exists():
            raise InputError(
                f"The paper has no patterns for {lang!r}, only for tr and en. Leave out --preset."
            )
        language = overlay(language, paper)
    return language if options.patterns is None else overlay(language, options.patterns)


def _plan(
    language: Language,
    patterns: Patterns,
    options: ExtractOptions,
    has_tags: bool,
    given: pl.DataFrame | None,
) -> Plan:
    if given is not None:
        ids = np.unique(given["id"].to_numpy())
        return Plan(language, MAX_WORDS, False, None, HashTable(ids, np.ones(len(ids), bool)))
    idioms = _IDIOM_ASSOCIATION if patterns.by_association else None
    return Plan(
        language,
        max(patterns.longest, 5),
        options.preset is Preset.PAPER,
        idioms if has_tags else _UNTAGGED_ASSOCIATION,
        None,
    )


def _given(phrases: pl.Series, lang: str) -> pl.DataFrame:
    keys = phrase_keys(phrases, lang)
    unfit = phrases.filter(~keys.str.count_matches(" ").is_between(1, MAX_WORDS - 1))
    if len(unfit):
        raise InputError(
            f"--phrases: {unfit[0][:60]!r} is not a phrase of 2 to {MAX_WORDS} words. Remove it."
        )
    return pl.DataFrame({"id": hash_ngrams(keys)[0], "phrase": lower(phrases, lang)})


def _in_given_order(table: pl.DataFrame, given: pl.DataFrame, lang: str, labelled: bool) -> pl.DataFrame:
    counted = ["frequency", "document_frequency"] + ["positive_sentences", "negative_sentences"] * labelled
    table = given.join(table.drop("phrase"), "id", how="left", maintain_order="left")
    return table.with_columns(pl.col(counted).fill_null(0), lang=pl.lit(lang))
