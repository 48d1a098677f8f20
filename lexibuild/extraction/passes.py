"""Two passes over the chunks, each followed by a merge over ranges of hashes. Any workers can run them."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import polars as pl

from lexibuild.corpus.chunked import ChunkedReviews
from lexibuild.extraction import counting
from lexibuild.extraction.candidates import describe_candidates
from lexibuild.extraction.chunks import Chunk
from lexibuild.extraction.occurrences import Plan, Tally, events, merge_tallies, tally
from lexibuild.extraction.patterns import Patterns
from lexibuild.extraction.vocabulary import Vocabulary, count_words, describe_words, merge_words
from lexibuild.progress import track
from lexibuild.tagging.choice import Tagging
from lexibuild.text.hashing import Hashes, hash_strings
from lexibuild.text.keyed import key_tokens
from lexibuild.text.keys import lower
from lexibuild.text.memory import WordMemory
from lexibuild.text.tokens import tokenize
from lexibuild.workers import Held, Workers

_MERGED_AT_ONCE = 8


@dataclass(frozen=True)
class Tools:
    """What every chunk is worked on with."""

    plan: Plan
    patterns: Patterns
    tagging: Tagging


@dataclass(frozen=True)
class Counted:
    """What the first pass leaves with the workers. The second empties the lists, to free it as it goes."""

    words: int
    bits: int  # see `counting`
    chunks: list[Held[Chunk]]
    hashes: list[list[Held[Hashes]]]  # [range][chunk]
    vocabulary: Held[Vocabulary]


def count(reviews: ChunkedReviews, tools: Held[Tools]) -> Counted:
    workers, bits = reviews.workers, counting.range_bits(len(reviews.chunks))
    memories = workers.share((WordMemory(), WordMemory()))
    results = [
        workers.submit_parts(3 + 2**bits, _first_pass, chunk, offset, tools, memories, number % 2 == 1, bits)
        for number, (chunk, offset) in enumerate(zip(reviews.chunks, reviews.offsets, strict=False))
    ]
    chunks, words, *hashes, sizes = _transposed(results)
    vocabulary = _merge_vocabulary(workers, words)
    size = sum(size.result() for size in track(sizes, len(sizes), "Tagging and counting"))
    return Counted(size, bits, chunks, hashes, vocabulary)


def measure(
    reviews: ChunkedReviews, tools: Held[Tools], counted: Counted, min_count: int
) -> tuple[Vocabulary, pl.DataFrame, list[Held[pl.DataFrame]]]:
    """The vocabulary, the candidates in no order, and [range] the places of their examples."""
    workers, bits, chunks = reviews.workers, counted.bits, len(counted.chunks)
    counts = _transposed(
        [
            workers.submit_parts(chunks, counting.count_range, pieces, bits, min_count)
            for pieces in _drained(counted.hashes)
        ]
    )
    vocabulary = counted.vocabulary.result()
    tables = workers.share(replace(vocabulary, words=vocabulary.words.clear()))
    tallies = _transposed(
        [
            workers.submit_parts(2**bits, _second_pass, chunk, pieces, tools, tables, bits)
            for chunk, pieces in zip(_drained(counted.chunks), _drained(counts), strict=True)
        ]
    )
    labelled = sum(reviews.labels) > 0
    described, places = _transposed(
        [workers.submit_parts(2, _describe, pieces, tools, tables, labelled) for pieces in _drained(tallies)]
    )
    found = pl.concat(held.result() for held in track(described, len(described), "Measuring candidates"))
    return vocabulary, found, places


def _first_pass(
    reviews: pl.DataFrame,
    offset: int,
    tools: Tools,
    memories: tuple[WordMemory, WordMemory],
    keys_first: bool,
    bits: int,
) -> Iterator[object]:
    """The tagged chunk, its words, its hashes for each range, and its size."""
    plan, language = tools.plan, tools.plan.language
    tokens = tokenize(reviews["text"], language.code)
    # Chunks that run side by side take these steps in opposite orders, so each learns the other's words.
    keyed = key_tokens(tokens, language.code, memories[0]) if keys_first else None
    tags = tools.tagging.tag(reviews, tokens, memories[1])
    keyed = keyed or key_tokens(tokens, language.code, memories[0])
    forms = lower(tokens.words, language.code)
    about = reviews.select("label").with_row_index("row", offset)
    chunk = Chunk(about, keyed, tags, forms, hash_strings(forms), tools.patterns.match(keyed, tags))
    yield chunk
    yield count_words(chunk, plan.identities(chunk), language)
    yield from counting.split_hashes(events(chunk, plan), bits)
    yield int(keyed.is_word.sum())


def _merge_vocabulary(workers: Workers, words: list[Held[pl.DataFrame]]) -> Held[Vocabulary]:
    while len(words) > _MERGED_AT_ONCE:
        starts = range(0, len(words), _MERGED_AT_ONCE)
        words = [workers.submit(merge_words, words[start : start + _MERGED_AT_ONCE]) for start in starts]
    return workers.submit(_vocabulary, words)


def _vocabulary(words: list[pl.DataFrame]) -> Vocabulary:
    return describe_words(merge_words(words))


def _second_pass(
    chunk: Chunk, counts: list[counting.Counts], tools: Tools, vocabulary: Vocabulary, bits: int
) -> Iterator[Tally]:
    whole = tally(chunk, tools.plan, counting.join_ranges(counts), vocabulary)
    return map(Tally, *(counting.split_rows(rows, bits) for rows in vars(whole).values()))


def _describe(
    tallies: list[Tally], tools: Tools, vocabulary: Vocabulary, labelled: bool
) -> tuple[pl.DataFrame, pl.DataFrame]:
    merged = merge_tallies(tallies)
    table = describe_candidates(merged, tools.plan, tools.patterns.names, vocabulary, labelled)
    return table, merged.examples.drop("rank")


def _transposed(rows: list[list[Held]]) -> list[list[Held]]:
    return [list(column) for column in zip(*rows, strict=True)]


def _drained(items: list) -> Iterator:
    while items:
        yield items.pop(0)
