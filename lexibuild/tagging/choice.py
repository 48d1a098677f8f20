"""Which tagger a run uses."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import polars as pl
from numpy.typing import NDArray

from lexibuild.errors import InputError
from lexibuild.resources import shipped
from lexibuild.tagging.stanza_tagger import load_stanza
from lexibuild.tagging.tagger import UPOS, load_tagger
from lexibuild.text.memory import WordMemory
from lexibuild.text.tokens import Tokens


@dataclass(frozen=True)
class Tagging:
    tag: Callable[[pl.DataFrame, Tokens, WordMemory | None], NDArray[np.uint8]]
    has_tags: bool = True


def choose_tagging(
    reviews: pl.DataFrame, lang: str, name: str | None, stanza_dir: Path | None = None
) -> Tagging:
    """`name` is `builtin`, `stanza`, `none` or a model file.

    By default a corpus's own tags come first, then the built-in tagger, then Stanza.
    """
    if stanza_dir is not None:
        if name not in (None, "stanza"):
            raise InputError(f"--stanza-dir is for --tagger stanza, not --tagger {name}. Leave one out.")
        name = "stanza"
    if name == "none":
        return Tagging(
            lambda _, tokens, __: np.full(len(tokens.ids), UPOS.index("X"), np.uint8), has_tags=False
        )
    if name is None and "tags" in reviews.columns and not reviews["tags"].null_count():
        return Tagging(lambda part, tokens, _: _own_tags(part, tokens))
    if name == "stanza" or (name is None and not shipped("models", f"{lang}-tagger.npz").exists()):
        stanza = load_stanza(lang, stanza_dir)
        stanza.prepare(reviews["text"])
        return Tagging(lambda part, tokens, _: stanza.tag(part["text"], tokens))
    tagger = load_tagger(lang, None if name in (None, "builtin") else Path(str(name)))
    return Tagging(lambda _, tokens, memory: tagger.tag(tokens, memory))


def _own_tags(reviews: pl.DataFrame, tokens: Tokens) -> NDArray[np.uint8]:
    """Each token takes the tag of the space-separated word that it lies in."""
    words = reviews["text"].str.split(" ").explode(empty_as_null=False)
    word_ends = (words.str.len_chars() + 1).cum_sum().to_numpy()
    text_sizes = reviews["text"].str.len_chars().to_numpy().astype(np.int64) + 1
    word = np.searchsorted(
        word_ends, (np.cumsum(text_sizes) - text_sizes)[tokens.text] + tokens.starts, "right"
    )
    tags = reviews["tags"].explode(empty_as_null=False)
    return (
        tags.replace_strict(UPOS, range(len(UPOS)), default=UPOS.index("X")).to_numpy().astype(np.uint8)[word]
    )
