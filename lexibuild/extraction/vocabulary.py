"""What a corpus says of its single words: which are names, and which lean toward praise or complaint."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray

from lexibuild.extraction.chunks import Chunk, looks_like_name
from lexibuild.extraction.counting import merge_rows
from lexibuild.extraction.statistics import log_odds
from lexibuild.tagging.tagger import UPOS
from lexibuild.text.hashing import Hashes, HashTable, distinct_sorted
from lexibuild.text.language import Language

_SUMS = ("frequency", "positive", "negative", "name", "adjective", "verb", "opens", "closes")
# The rows of `Vocabulary.words` that may be given a score: no names and no numbers.
IS_COMMON_WORD = (pl.col("name") * 2 <= pl.col("frequency")) & pl.col("word").str.contains(r"^\p{L}")


@dataclass(frozen=True)
class Vocabulary:
    words: pl.DataFrame  # `id`, the commonest spelling as `word`, the sums, and `polarity`
    size: int  # running words
    positive_share: float | None  # of the words in polar reviews; None unless there are both kinds
    traits: HashTable  # [word, 2] whether it is a name, and its polarity
    edges: HashTable  # [spelling, 2] how much more often than most words it opens a clause, and closes one


def count_words(chunk: Chunk, identities: Hashes, language: Language) -> pl.DataFrame:
    """A row for each word as typed."""
    keyed, size = chunk.keyed, len(chunk.forms)
    ids = keyed.tokens.ids.astype(np.intp)
    identity = np.empty(size, np.uint64)
    identity[ids] = identities
    labels = chunk.reviews["label"].fill_null(0).to_numpy().take(keyed.tokens.text)

    def count(chosen: NDArray[np.bool_]) -> NDArray[np.intp]:
        return np.bincount(ids.compress(chosen), minlength=size)

    def count_reviews(chosen: NDArray[np.bool_]) -> NDArray[np.intp]:
        """Once for each review: one long complaint may use a word ten times."""
        at = np.flatnonzero(chosen & keyed.is_word)
        pairs = np.sort(ids.take(at) << 32 | keyed.tokens.text.take(at))
        return np.bincount(distinct_sorted(pairs) >> 32, minlength=size)

    sums = (
        count(keyed.is_word),
        count_reviews(labels > 0),
        count_reviews(labels < 0),
        count(looks_like_name(chunk, language)),
        count(chunk.tags == UPOS.index("ADJ")),
        count(chunk.tags == UPOS.index("VERB")),
        count(~keyed.joined[:-1]),
        count(~keyed.joined[1:]),
    )
    words = {"id": identity, "spelling": chunk.form_hashes, "word": chunk.forms}
    return pl.DataFrame(words | dict(zip(_SUMS, sums, strict=True))).filter(pl.col("frequency") > 0)


def merge_words(parts: Sequence[pl.DataFrame]) -> pl.DataFrame:
    """One spelling may have two keys: a capital I can stand for either Turkish i."""
    return merge_rows(pl.concat(parts, rechunk=True), ["id", "spelling"], _SUMS)


def describe_words(spellings: pl.DataFrame) -> Vocabulary:
    commonest = pl.col("frequency") == pl.col("frequency").max().over("id")
    words = (
        spellings.with_columns(word=pl.when(commonest).then("word"))
        .group_by("id")
        .agg(pl.col("word").min(), pl.col(_SUMS).sum())
        .sort("id")
    )
    frequency, positive, negative, name = (words[column].to_numpy() for column in _SUMS[:4])
    share = float(positive.sum() / (positive + negative).sum()) if positive.any() and negative.any() else None
    polarity = np.zeros(len(words)) if share is None else log_odds(positive, negative, share)
    traits = np.stack([name > frequency / 2, polarity], axis=1).astype(np.float32)
    return Vocabulary(
        words.with_columns(polarity=polarity),
        int(frequency.sum()),
        share,
        HashTable(words["id"].to_numpy(), traits),
        _edges(spellings),
    )


def _edges(spellings: pl.DataFrame) -> HashTable:
    sums = ("frequency", "opens", "closes")
    spellings = merge_rows(spellings.select("spelling", *sums), ["spelling"], sums)
    spellings = spellings.filter(pl.col("frequency") > 1)
    hashes, frequency = spellings["spelling"].to_numpy(), spellings["frequency"].to_numpy()[:, None]
    at_edge = spellings.select("opens", "closes").to_numpy()
    expected = frequency * ((at_edge.sum(axis=0) + 1) / (frequency.sum() + 1))
    return HashTable(hashes, np.log((at_edge + 0.5) / (expected + 0.5)).astype(np.float32))
