"""Reviews in, candidates out: two passes over chunks, with a merge after each."""

import logging
import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TypeVar

import numpy as np
import polars as pl

from lexibuild.errors import InputError
from lexibuild.extraction import counting
from lexibuild.extraction.background import load_background
from lexibuild.extraction.candidates import describe_candidates, finish
from lexibuild.extraction.chunks import Chunk, split_reviews
from lexibuild.extraction.examples import sentences
from lexibuild.extraction.occurrences import Plan, events, merge_tallies, tally
from lexibuild.extraction.options import ExtractOptions, Preset
from lexibuild.extraction.patterns import MAX_WORDS, Patterns, compile_patterns
from lexibuild.extraction.store import keep
from lexibuild.extraction.vocabulary import Vocabulary, count_words, describe_words, merge_words
from lexibuild.progress import track
from lexibuild.resources import shipped
from lexibuild.tagging.choice import choose_tagging
from lexibuild.text.hashing import HashTable, hash_ngrams
from lexibuild.text.keyed import key_tokens
from lexibuild.text.keys import lower, phrase_keys
from lexibuild.text.language import Language, load_language, overlay
from lexibuild.text.mismatch import refuse_other_language

log = logging.getLogger(__name__)

_SMALL_CORPUS, _LARGE_CORPUS = 20_000, 1_000_000  # words
_IN_MEMORY = 40_000_000  # bytes of text; a larger corpus waits on disk between the passes
_IDIOM_ASSOCIATION = 0.45
_UNTAGGED_ASSOCIATION = 0.15

Part = TypeVar("Part")


@dataclass(frozen=True)
class Extraction:
    candidates: pl.DataFrame
    vocabulary: Vocabulary
    min_count: int
    pattern_counts: dict[str, int]
    reviews: pl.DataFrame
    ids: pl.Series  # [candidate]
    places: pl.DataFrame  # of each candidate's examples

    def examples(self, phrases: pl.Series) -> pl.DataFrame:
        """Up to three sentences for each of these candidates, best first, with the phrase's offsets in them."""
        ids = self.candidates.select("phrase", id=self.ids).unique("phrase")
        wanted = phrases.to_frame("phrase").join(ids, "phrase", maintain_order="left")
        places = wanted.join(self.places, "id", maintain_order="left_right")
        found = places.select("phrase", sentences(places, self.reviews), "start", "end")
        return found.hstack(self.reviews.select("label", "group")[places["review"]])


def extract(
    reviews: pl.DataFrame, lang: str, options: ExtractOptions, phrases: pl.Series | None = None
) -> Extraction:
    """Propose candidates from `Corpus.reviews`, or measure the given `phrases` in their order."""
    language = _language(lang, options)
    lang, patterns = language.code, compile_patterns(language)
    refuse_other_language(reviews["text"], lang)
    tagging = choose_tagging(reviews, lang, options.tagger, options.stanza_dir)
    given = None if phrases is None else _given(phrases, lang)
    plan = _plan(language, patterns, options, tagging.has_tags, given)
    jobs = options.jobs or min(os.cpu_count() or 1, 8)
    slices = split_reviews(reviews.with_row_index("row"), options.chunk_bytes, jobs)

    with TemporaryDirectory(prefix="lexibuild-") as folder, _threads(jobs) as pool:
        disk = Path(folder) if reviews["text"].estimated_size() > _IN_MEMORY else None
        chunks, hashes = {}, {}

        def first_pass(number: int) -> pl.DataFrame:
            tokens, tags = tagging.apply(slices[number])
            keyed = key_tokens(tokens, lang)
            about = slices[number].select("row", "label")
            chunk = Chunk(about, keyed, tags, lower(tokens.words, lang), patterns.match(keyed, tags))
            chunks[number] = keep(chunk, disk)
            hashes[number] = keep(counting.sort_all(events(chunk, plan)), disk)
            return count_words(chunk, plan.identities(chunk), language)

        numbers = range(len(slices))
        words = track(pool.map(first_pass, numbers), len(slices), "Tagging and counting")
        vocabulary = describe_words(_fold(words, merge_words))
        if not vocabulary.size:
            raise InputError("The corpus holds no words. Name the right column with --text-column.")
        min_count = 1 if given is not None else options.min_count or _min_count(vocabulary, options.preset)
        counts = counting.merge([hashes.pop(number) for number in numbers], min_count, pool)
        tallies = pool.map(lambda number: tally(chunks.pop(number)(), plan, counts, vocabulary), numbers)
        merged = _fold(track(tallies, len(slices), "Measuring candidates"), merge_tallies)

    table = describe_candidates(merged, plan, patterns.names, vocabulary, reviews)
    if given is None:
        table = table.sort("frequency", "phrase", descending=[True, False])
    else:
        table = _in_given_order(table, given, lang, reviews["label"].count() > 0)
    candidates = finish(table, plan, load_background(lang))
    pattern_counts = dict.fromkeys(patterns.names, 0) | dict(
        candidates["pattern"].drop_nulls().value_counts().rows()
    )
    if given is None and candidates.is_empty():
        raise InputError(
            f"No pattern matched a phrase {min_count} times in these {vocabulary.size:,} words. "
            "Check --lang, give more reviews, or lower --min-count."
        )
    log.info(f"{len(candidates):,} candidates from {vocabulary.size:,} words.")
    return Extraction(
        candidates, vocabulary, min_count, pattern_counts, reviews, table["id"], merged.examples
    )


@contextmanager
def _threads(jobs: int) -> Iterator[ThreadPoolExecutor]:
    """NumPy and Polars release the interpreter's lock. After an error or Ctrl-C, waiting chunks are dropped."""
    pool = ThreadPoolExecutor(jobs)
    try:
        yield pool
    finally:
        pool.shutdown(cancel_futures=True)


def _min_count(vocabulary: Vocabulary, preset: Preset) -> int:
    """In a small corpus few phrases recur at all; in a large one, twice is more often chance than language."""
    if preset is Preset.PAPER:
        return 2
    return 1 + (vocabulary.size > _SMALL_CORPUS) + (vocabulary.size > _LARGE_CORPUS)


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
        raise InputError(f"--phrases: {unfit[0]!r} is not a phrase of 2 to {MAX_WORDS} words. Remove it.")
    return pl.DataFrame({"id": hash_ngrams(keys)[0], "phrase": lower(phrases, lang)})


def _in_given_order(table: pl.DataFrame, given: pl.DataFrame, lang: str, labelled: bool) -> pl.DataFrame:
    counted = ["frequency", "document_frequency"] + ["positive_sentences", "negative_sentences"] * labelled
    table = given.join(table.drop("phrase"), "id", how="left", maintain_order="left")
    return table.with_columns(pl.col(counted).fill_null(0), lang=pl.lit(lang))


def _fold(parts: Iterable[Part], merge: Callable[[Sequence[Part]], Part]) -> Part:
    """Merge as the parts arrive, so that few are in memory at once."""
    held: list[Part] = []
    for part in parts:
        held.append(part)
        if len(held) > 6:
            held = [merge(held)]
    return merge(held)
