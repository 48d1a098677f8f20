"""The features of a table of phrases."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import IntEnum
from functools import cache
from pathlib import Path

import numpy as np
import polars as pl
from numpy.typing import NDArray

from lexibuild.cascade.terms import Terms, form_terms, meaning_terms, term_sums
from lexibuild.extraction.background import Background, load_background
from lexibuild.extraction.candidates import FORM_COLUMNS, RATING_COLUMNS, SHARES
from lexibuild.extraction.occurrences import EDGES
from lexibuild.polarity.context import Role, among
from lexibuild.polarity.knowledge import Knowledge, load_knowledge
from lexibuild.polarity.matcher import POLAR, Matcher, Matches
from lexibuild.polarity.words import Scores
from lexibuild.resources import shipped
from lexibuild.tagging.tagger import UPOS, load_tagger
from lexibuild.text.hashing import HashTable, extend
from lexibuild.text.keyed import Keyed, key_texts
from lexibuild.text.tokens import encode


class Evidence(IntEnum):
    """How much a row knows of its phrase. A cascade has coefficients for each."""

    TEXT = 0
    COUNTS = 1
    RATINGS = 2


@dataclass(frozen=True)
class Priors:
    """Everything besides the table that features are made from."""

    knowledge: Knowledge
    background: Background | None
    rated: HashTable | None  # [term, 1] polarity learned from the ratings of the public corpora
    extra: Callable[[pl.DataFrame], pl.DataFrame] | None = None  # more dense features for a table's rows


@dataclass(frozen=True)
class Features:
    dense: pl.DataFrame  # a column for each feature; 0 where the evidence is lacking
    evidence: NDArray[np.int8]  # [row]
    terms: list[Terms]
    keyed: Keyed  # the phrases, a text for each row
    words: Matches  # every word, with what its context does to it
    listed: Scores  # [token] its score in the word lists


def load_priors(lang: str, word_lists: tuple[Path, ...] = ()) -> Priors:
    knowledge = load_knowledge(lang, word_lists)
    return Priors(
        knowledge, load_background(knowledge.language.code), _shipped_rated(knowledge.language.code)
    )


@cache
def _shipped_rated(lang: str) -> HashTable | None:
    path = shipped("models", f"{lang}-rated.npz")
    if not path.exists():
        return None
    with np.load(path) as arrays:
        return HashTable(arrays["terms"], arrays["weights"].astype(np.float32))


def phrase_features(table: pl.DataFrame, priors: Priors) -> Features:
    """`table` has `phrase`, and any numeric columns of the candidates as numbers."""
    language = priors.knowledge.language
    keyed = key_texts(table["phrase"], language.code)
    row, rows = keyed.tokens.text, len(table)
    words = Matcher(language, priors.knowledge.words).match(keyed, every_word=True)
    with_idioms = Matcher(language, priors.knowledge.words, priors.knowledge.idioms).match(keyed)
    tags = _tags(table, keyed, language.code)
    meaning = list(meaning_terms(keyed, words))

    def total(values: NDArray, tokens: NDArray[np.intp] | slice = slice(None)) -> NDArray:
        return np.bincount(row[tokens], values, rows)

    listed = priors.knowledge.listed(keyed.keys)[keyed.key]
    strongest = np.zeros(rows)
    np.maximum.at(strongest, row[with_idioms.start], np.abs(with_idioms.score))
    idiom = with_idioms.entry >= 0
    sizes = np.bincount(row, minlength=rows)
    rated = term_sums(meaning, priors.rated, row, rows)[:, 0] if priors.rated else np.zeros(rows)
    made = pl.DataFrame(
        {
            "positive_words": total(listed >= POLAR),
            "negative_words": total(listed <= -POLAR),
            "composed": total(with_idioms.value, with_idioms.start),
            "listed": total(listed[words.start] * words.factor, words.start),
            "strongest": strongest,
            "idiom": total(with_idioms.value * idiom, with_idioms.start),
            "idiom_share": total((with_idioms.end - with_idioms.start) * idiom, with_idioms.start)
            / sizes.clip(1),
            "negation": total(
                among(words.roles, Role.NEGATORS_BEFORE, Role.NEGATORS_AFTER) | keyed.marked("+neg")
            ),
            "wish": total(among(words.roles, Role.WISHES_BEFORE, Role.WISHES_AFTER)),
            "intensifier": total(words.roles == Role.INTENSIFIERS),
            "contrast": total(
                among(words.roles, Role.CONTRASTS, Role.CONCESSIONS_BEFORE, Role.CONCESSIONS_AFTER)
            ),
            "rated": rated,
            "length": sizes,
            **_background_counts(keyed, sizes, priors.background),
        }
    )
    counted = [*FORM_COLUMNS, "frequency", "document_frequency", "log_probability"]
    wanted = [*counted, *RATING_COLUMNS, "positive_sentences", "negative_sentences"]
    known = made.with_columns(
        table[name].cast(pl.Float64) if name in table.columns else pl.lit(None, pl.Float64).alias(name)
        for name in wanted
    )
    has_counts = pl.all_horizontal(pl.col(counted).is_not_null())
    evidence = has_counts.cast(pl.Int8) + (
        has_counts & pl.all_horizontal(pl.col(RATING_COLUMNS).is_not_null())
    )
    return Features(
        known.select(**{name: value for group in GROUPS.values() for name, value in group.items()})
        .cast(pl.Float32)
        .select(pl.when(pl.all().is_finite()).then(pl.all()))
        .fill_null(0)
        .hstack(priors.extra(table) if priors.extra else []),
        known.select(evidence).to_series().to_numpy().astype(np.int8),
        meaning + list(form_terms(keyed, tags, language.code, _settings(known))),
        keyed,
        words,
        listed,
    )


def _settings(table: pl.DataFrame) -> NDArray[np.uint64]:
    """[2, row] what mostly stands before a phrase and after it, as a small number; 0 if that is unknown."""
    before = 1 + (_c("clause_start") > 0.25) + 2 * (_c("after_modifier") > 0.5)
    after = 1 + (_c("clause_end") > 0.25) + 2 * (_c("before_noun") > 0.4) + 4 * (_c("before_verb") > 0.4)
    return table.select(before=before, after=after).fill_null(0).to_numpy().T.astype(np.uint64)


def _signed_and_strength(name: str, value: pl.Expr) -> dict[str, pl.Expr]:
    return {name: value, f"{name}_strength": value.abs()}


def _logit(column: str) -> pl.Expr:
    share = pl.col(column).clip(0.01, 0.99)
    return (share / (1 - share)).log()


_c = pl.col
_composed, _rating = _c("composed").tanh(), (_c("rating_polarity") / 2).tanh()
_reliability = 1 - 1 / _c("frequency").sqrt()  # from 0 for a phrase seen once toward 1

GROUPS: dict[str, dict[str, pl.Expr]] = {
    # The paper's five.
    "n-grams": {"log_probability": _c("log_probability")},
    "hits": {"hits": _c("hits").log1p()},
    "document frequency": {"document_frequency": _c("document_frequency").log1p()},
    "pos/neg sentences": {name: _c(name).log1p() for name in ("positive_sentences", "negative_sentences")},
    "pos/neg words": {name: _c(name) for name in ("positive_words", "negative_words")},
    # From the phrase alone.
    "composition": {
        **_signed_and_strength("composed", _composed),
        **_signed_and_strength("listed", _c("listed").tanh()),
        **_signed_and_strength("idiom", _c("idiom")),
        "composed_sign": (_c("composed") * 5).tanh(),
        "composed_clear": (_c("composed") * 3).tanh().abs(),
        "is_idiom": _c("idiom_share") == 1,
        **{
            name: _c(name)
            for name in ("strongest", "idiom_share", "negation", "wish", "intensifier", "contrast")
        },
    },
    "shipped weights": {
        **_signed_and_strength("rated", (_c("rated") / 2).tanh()),
        "rated_agrees": (_c("rated") / 2).tanh() * _composed,
    },
    "background": {
        "background_association": _c("background_association"),
        "in_background": _c("hits") > 0,
    },
    "length": {"three_words": _c("length") == 3, "longer": _c("length") > 3},
    # From the corpus, whatever its size.
    "association": {
        "association": _c("association"),
        "after_prefix": _c("after_prefix").clip(1e-4).log(),
        "before_suffix": _c("before_suffix").clip(1e-4).log(),
        "nested": _c("nested"),
        "reliability": _reliability,
    },
    "boundaries": {
        **{name: _logit(name) for name in SHARES},
        **{name: _c(name) for name in EDGES},
        "inner_break_likely": _c("inner_break").clip(0),
        "opens_clauses": _c("clause_start") > 0.25,
        "closes_clauses": _c("clause_end") > 0.25,
    },
    "ratings": {
        **_signed_and_strength("rating_polarity", _rating),
        **_signed_and_strength("word_polarity", (_c("word_polarity") / 3).tanh()),
        "rating_agrees": _rating * _composed,
    },
}
TERMS = "terms"  # the group that is not dense


def _tags(table: pl.DataFrame, keyed: Keyed, lang: str) -> NDArray[np.uint8]:
    """[token] the tags that the corpus gave; a phrase that has none is tagged by itself."""
    row = keyed.tokens.text
    tags, untagged = np.full(len(row), UPOS.index("X"), np.uint8), np.ones(len(row), bool)
    if "tags" in table.columns:
        sequences, sequence = encode(table["tags"].fill_null(""))
        split = sequences.str.split(" ")
        codes = split.explode().replace_strict(UPOS, range(len(UPOS)), default=len(UPOS)).to_numpy()
        lengths, sizes = split.list.len().to_numpy().astype(np.intp), np.bincount(row, minlength=len(table))
        at = np.flatnonzero((lengths[sequence] == sizes)[row])
        given = codes[at + ((np.cumsum(lengths) - lengths)[sequence] - (np.cumsum(sizes) - sizes))[row[at]]]
        tags[at], untagged[at] = given % len(UPOS), given == len(UPOS)
    untagged |= tags == UPOS.index("X")
    if untagged.any() and shipped("models", f"{lang}-tagger.npz").exists():
        tags[untagged] = load_tagger(lang).tag(keyed.tokens)[untagged]
    return tags


def _background_counts(
    keyed: Keyed, sizes: NDArray[np.intp], background: Background | None
) -> dict[str, NDArray]:
    """Each phrase's count in the public corpora, and how well its weakest pair of words holds there."""
    hits, weakest = np.zeros(len(sizes)), np.zeros(len(sizes))
    if background is not None and len(keyed.key):
        words, first = keyed.hashes, np.cumsum(sizes) - sizes
        whole = words.take(first, mode="clip")
        for offset in range(1, min(sizes.max(), 8)):
            longer = np.flatnonzero(sizes > offset)
            whole[longer] = extend(whole[longer], words[first[longer] + offset])
        hits = background.hits(whole).astype(np.float64) * (sizes > 0)
        single, at = background.hits(words) + 20.0, np.flatnonzero(keyed.joined[1:])
        expected = single[at] * single[at + 1] / background.words
        pairs = np.log((background.hits(extend(words[at], words[at + 1])) + 1) / (expected + 1))
        weakest = np.full(len(sizes), np.inf)
        np.minimum.at(weakest, keyed.tokens.text[at], pairs)
    return {"hits": hits, "background_association": np.nan_to_num(weakest, posinf=0)}
