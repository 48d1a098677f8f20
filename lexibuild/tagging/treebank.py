"""Tagged sentences as tokens, and how well a tagger does on them."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import polars as pl
from numpy.typing import NDArray

from lexibuild.corpus.conllu import UPOS, read_conllu
from lexibuild.tagging.tagger import Tagger
from lexibuild.text.tokens import Tokens, encode


@dataclass(frozen=True)
class TagScore:
    tag: str
    tokens: int
    precision: float | None  # None where the tagger never chose it
    recall: float | None  # None where the treebank never has it


@dataclass(frozen=True)
class Evaluation:
    sentences: int
    tokens: int
    accuracy: float
    tags: list[TagScore]


def read_treebank(paths: Sequence[Path], lang: str) -> pl.DataFrame:
    return pl.concat(read_conllu(path, lang) for path in paths)


def as_tokens(sentences: pl.DataFrame) -> tuple[Tokens, NDArray[np.uint8]]:
    """The `words` of each sentence as a text with a space after each, and [token] the place of its tag."""
    flat = sentences.select("words", "tags").with_row_index().explode("words", "tags", empty_as_null=False)
    words, ids = encode(flat["words"])
    size = pl.col("words").str.len_chars()
    ends = (size + 1).cum_sum().over("index") - 1
    sentence, starts, stops = flat.select("index", starts=ends - size, ends=ends).cast(pl.Int32).to_numpy().T
    tags = flat["tags"].cast(pl.Enum(UPOS)).to_physical().to_numpy().astype(np.uint8)
    return Tokens(words, ids, sentence, sentence, starts, stops), tags


def evaluate_tagger(tagger: Tagger, sentences: pl.DataFrame) -> Evaluation:
    tokens, gold = as_tokens(sentences)
    chosen = tagger.tag(tokens)
    counts = (
        np.bincount(tags, minlength=len(UPOS)).tolist() for tags in (gold, chosen, gold[gold == chosen])
    )
    scores = [
        TagScore(tag, due, right / given if given else None, right / due if due else None)
        for tag, due, given, right in zip(UPOS, *counts, strict=True)
        if due or given
    ]
    return Evaluation(len(sentences), len(gold), float(np.mean(gold == chosen)), scores)
