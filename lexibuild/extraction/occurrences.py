"""The two passes over a chunk: what it adds to the n-gram counts, then what it says of each candidate."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray

from lexibuild.extraction import examples
from lexibuild.extraction.chunks import Chunk, clitics, ngrams
from lexibuild.extraction.counting import PROPOSED, merge_rows
from lexibuild.extraction.statistics import association, bond
from lexibuild.extraction.vocabulary import Vocabulary
from lexibuild.tagging.tagger import UPOS
from lexibuild.text.hashing import Hashes, HashTable, extend
from lexibuild.text.language import Language

TAG_BITS = 5
# Each is a mean of log ratios. They are summed in hundredths, since integers add up the same in any order.
_BREAKS = ("first_opens", "last_closes", "inner_break", "previous_closes", "next_opens")
EDGES = (*_BREAKS, "bond_before", "bond_after")
_IDIOM_WORDS = 4
_IDIOM_COUNT = 3


@dataclass(frozen=True)
class Plan:
    """What to count, fixed before the first pass."""

    language: Language
    longest: int
    by_surface: bool  # count spellings apart, as the paper does
    min_association: float | None
    wanted: HashTable | None  # given phrases, in place of proposed ones

    def identities(self, chunk: Chunk) -> Hashes:
        """[token] the hash that it is counted under."""
        return chunk.form_hashes.take(chunk.keyed.tokens.ids) if self.by_surface else chunk.keyed.hashes


@dataclass(frozen=True)
class Tally:
    """What some chunks say of the candidates. Every column is a sum or an extreme, so tallies merge."""

    features: pl.DataFrame  # a row for each candidate
    spellings: pl.DataFrame  # for each candidate and spelling
    shapes: pl.DataFrame  # for each candidate, pattern and tag sequence
    examples: pl.DataFrame  # a few for each candidate


_SUMS = (
    "document_frequency",
    "positive_sentences",
    "negative_sentences",
    "proposed",
    "clause_start",
    "clause_end",
    "after_modifier",
    "before_noun",
    "before_verb",
    *EDGES,
)
_EXTREMES = ("frequency", "length", "prefix", "suffix", "extension", "association", "word_polarity")


def events(chunk: Chunk, plan: Plan) -> Iterator[Hashes]:
    """First pass: a hash for every n-gram and every pattern match."""
    words, attached = plan.identities(chunk), clitics(chunk, plan.language)
    for length, (starts, hashes) in enumerate(ngrams(chunk.keyed, words, plan.longest), 1):
        yield hashes
        if 1 < length <= len(chunk.matches):
            matched = np.flatnonzero(chunk.matches[length - 1][starts] >= 0)
            at = starts[matched]
            yield hashes[matched[~attached[at] & ~attached[at + length]]] ^ PROPOSED


def tally(chunk: Chunk, plan: Plan, counts: HashTable, vocabulary: Vocabulary) -> Tally:
    """Second pass, once `counts` has the whole corpus's counts of this chunk's frequent n-grams."""
    found = _occurrences(chunk, plan, counts, vocabulary)
    start, length = found["start"].to_numpy(), found["length"].to_numpy()
    end = start + length
    keyed, sentence = chunk.keyed, chunk.keyed.tokens.sentence
    joined, tags = keyed.joined, np.append(chunk.tags, np.uint8(0))
    label = chunk.reviews["label"].fill_null(0).to_numpy()[keyed.tokens.text[start]]
    attached = clitics(chunk, plan.language)

    def is_tag(at: NDArray[np.int32], *names: str) -> NDArray[np.bool_]:
        return np.isin(UPOS, names)[tags[at]]

    once = pl.Series(extend(found["id"].to_numpy(), sentence[start].astype(np.uint64))).is_first_distinct()
    found = found.with_columns(
        document_frequency=once,
        positive_sentences=once & pl.Series(label > 0),
        negative_sentences=once & pl.Series(label < 0),
        proposed=pl.col("pattern") >= 0,
        clause_start=~joined[start],
        clause_end=~joined[end],
        after_modifier=joined[start] & is_tag(start - 1, "ADJ", "DET", "NUM", "NOUN"),
        before_noun=joined[end] & is_tag(end, "NOUN", "PROPN"),
        before_verb=joined[end] & is_tag(end, "VERB", "AUX"),
        **_edges(chunk, vocabulary, start, end),
        whole=~attached[start] & ~attached[end],
        rank=examples.sentence_ranks(chunk)[sentence[start]],
    )
    found = found.with_columns(count=1)
    spellings = _sum_spellings(
        found.select("id", "spelling", "count", "start", "length").filter(found["whole"])
    )
    return Tally(
        _sum_features(found),
        _spell(chunk, spellings),
        _sum_shapes(found),
        examples.locate(chunk, examples.best(found.select("id", "rank", "start", "length"))),
    )


def merge_tallies(tallies: Sequence[Tally]) -> Tally:
    if len(tallies) == 1:
        return tallies[0]
    return Tally(
        _sum_features(pl.concat(part.features for part in tallies)),
        _sum_spellings(pl.concat((part.spellings for part in tallies), rechunk=True)),
        _sum_shapes(pl.concat(part.shapes for part in tallies)),
        examples.best(pl.concat(part.examples for part in tallies)),
    )


def _sum_features(rows: pl.DataFrame) -> pl.DataFrame:
    return merge_rows(rows.select("id", *_SUMS, *_EXTREMES), ["id"], _SUMS, _EXTREMES)


def _sum_spellings(rows: pl.DataFrame) -> pl.DataFrame:
    return merge_rows(rows, ["id", "spelling"], ["count"])


def _sum_shapes(rows: pl.DataFrame) -> pl.DataFrame:
    return merge_rows(rows.select("id", "pattern", "tags", "count"), ["id", "pattern", "tags"], ["count"])


def _occurrences(chunk: Chunk, plan: Plan, counts: HashTable, vocabulary: Vocabulary) -> pl.DataFrame:
    """A row for each place where a candidate stands."""
    keyed, identities, forms = (
        chunk.keyed,
        plan.identities(chunk),
        chunk.form_hashes.take(chunk.keyed.tokens.ids),
    )
    is_name, polarity = vocabulary.traits[identities].T.copy()
    size = len(identities)
    # [length][token + 1] the count of the n-gram that starts there; 0 if it is rare or crosses a clause
    count = [np.zeros(size + 1, np.int32) for _ in range(plan.longest + 2)]
    count[1][:-1] = counts[identities][:, 0] * keyed.is_word
    starts = np.flatnonzero(count[1])
    hashes = identities[starts]
    frequent = {}
    for n in range(2, plan.longest + 1):
        # An n-gram can only be frequent where both of its shorter parts are.
        go_on = np.flatnonzero((count[n - 1][starts + 1] > 0) & keyed.joined[starts + n - 1])
        starts = starts[go_on]
        hashes = extend(hashes[go_on], identities[starts + n - 1])
        seen = counts[hashes]
        kept = np.flatnonzero(seen[:, 0])
        starts, hashes, seen = starts[kept], hashes[kept], seen.take(kept, axis=0)
        count[n][starts] = seen[:, 0]
        frequent[n] = starts, hashes, seen[:, 1] > 0

    # [token + 1] how firmly it is tied to the token before
    bonds, (at, _, _) = np.zeros(size + 1, np.int16), frequent[2]
    bonds[at + 1] = 100 * bond(count[2][at], count[1][at], count[1][at + 1], vocabulary.size)

    frames = []
    for n, (starts, hashes, chosen) in frequent.items():
        frequency, prefix, suffix = count[n][starts], count[n - 1][starts], count[n - 1][starts + 1]
        strength = association(
            frequency, prefix, count[1][starts + n - 1], count[1][starts], suffix, vocabulary.size
        )
        if plan.wanted is not None:
            chosen = plan.wanted[hashes]
        else:
            if plan.min_association is not None and n <= _IDIOM_WORDS:
                chosen |= (strength >= plan.min_association) & (frequency >= _IDIOM_COUNT)
            for offset in range(n):
                chosen &= is_name[starts + offset] == 0
        rows = np.flatnonzero(chosen)
        at = starts[rows]
        spelling, tags, word_polarity = forms[at], chunk.tags[at] + np.int64(1), polarity[at]
        for offset in range(1, n):
            spelling = extend(spelling, forms[at + offset])
            tags |= (chunk.tags[at + offset] + np.int64(1)) << (TAG_BITS * offset)
            word_polarity += polarity[at + offset]
        columns = {
            "id": hashes[rows],
            "start": at.astype(np.int32),
            "length": np.full(len(at), n, np.int8),
            "spelling": spelling,
            "tags": tags,
            "pattern": chunk.matches[n - 1][at]
            if n <= len(chunk.matches)
            else np.full(len(at), -1, np.int16),
            "frequency": frequency[rows],
            "prefix": prefix[rows],
            "suffix": suffix[rows],
            "extension": np.maximum(count[n + 1][at], count[n + 1][at - 1]),
            "association": strength[rows],
            "word_polarity": word_polarity,
            "bond_before": bonds[at],
            "bond_after": bonds[at + n],
        }
        frames.append(pl.DataFrame(columns))
    return pl.concat(frames, rechunk=True)


def _edges(
    chunk: Chunk, vocabulary: Vocabulary, start: NDArray, end: NDArray
) -> dict[str, NDArray[np.int64]]:
    """Where clauses would likely break, going by the words alone: people leave much punctuation out."""
    joined, ids = chunk.keyed.joined, chunk.keyed.tokens.ids
    opens, closes = (vocabulary.edges[chunk.form_hashes] * 100).astype(np.int32).T  # [word]
    opens, closes = np.append(opens[ids], 0), np.append(closes[ids], 0)  # [token + 1]
    inner = closes[start] + opens[start + 1]
    for offset in range(1, (end - start).max(initial=0) - 1):
        rows = np.flatnonzero(end - start > offset + 1)
        inner[rows] = np.maximum(inner[rows], closes[start[rows] + offset] + opens[start[rows] + offset + 1])
    previous, following = (
        np.where(joined[start], closes[start - 1], 100),
        np.where(joined[end], opens[end], 100),
    )
    return dict(zip(_BREAKS, (opens[start], closes[end - 1], inner, previous, following), strict=True))


def _spell(chunk: Chunk, rows: pl.DataFrame) -> pl.DataFrame:
    """The rows, in another order, with their `phrase` in place of `start` and `length`."""
    ids, forms, spelled = chunk.keyed.tokens.ids, chunk.forms.rechunk(), []
    for same in rows.partition_by("length") or [rows]:
        start, length = same["start"].to_numpy(), same["length"].to_numpy().max(initial=1)
        words = [forms.gather(ids[offset:].take(start)) for offset in range(length)]
        spelled.append(same.drop("start", "length").with_columns(phrase=pl.concat_str(words, separator=" ")))
    return pl.concat(spelled, rechunk=True)
