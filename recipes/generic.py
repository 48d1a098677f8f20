"""Rebuild the generic cascades and the readings of embeddings: python -m recipes.generic DATA

It needs the extra [multilingual]. Turkish and English stand in for a new language: their phrases are
measured with the generic patterns, and read with no stemmer, negators, background or learned weights.
"""

import sys
from dataclasses import dataclass, replace
from functools import cache
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from lexibuild.cascade import embeddings, generic
from lexibuild.cascade.embeddings import LANDMARK, Embeddings, Readings, load_encoder
from lexibuild.cascade.features import TERMS, load_priors, phrase_features
from lexibuild.cascade.fitting import (
    Design,
    Examples,
    as_examples,
    fit_cascade,
    join_examples,
    stage_targets,
)
from lexibuild.cascade.generic import ANY_LANGUAGE, generic_path, with_extra_features
from lexibuild.cascade.logistic import fit_logistic
from lexibuild.cascade.model import STAGES, Cascade
from lexibuild.extraction.candidates import RATING_COLUMNS
from lexibuild.extraction.extract import extract
from lexibuild.extraction.options import ExtractOptions
from lexibuild.polarity.knowledge import load_knowledge
from lexibuild.polarity.wordlists import read_word_list
from lexibuild.polarity.words import WordScores
from lexibuild.resources import shipped
from lexibuild.text.keys import lower, word_keys
from recipes.cascades import annotations, fit_default, measure
from recipes.corpora import CORPORA, labelled_sentences, training_reviews
from recipes.priors import _common_words, fit_priors

LANGUAGES = tuple(CORPORA)
_OTHER = dict(zip(LANGUAGES, reversed(LANGUAGES), strict=True))
_TAG_TERMS = (
    "first tag",
    "last tag",
    "tag pair",
    "tag sequence",
    "first tag in its setting",
    "last tag in its setting",
)
_COMMON_WORDS = 4000
_PENALTY, _SCORE_PENALTY = 0.5, 5.0
_NEW_DOMAIN = {"tr": "tr-products", "en": "en-restaurants"}


@dataclass(frozen=True)
class _Remembering:
    """An encoder that embeds each text once."""

    encoder: Any
    known: dict[str, NDArray[np.float32]]

    def encode(self, texts: list[str], **settings: Any) -> NDArray[np.float32]:
        if new := sorted(set(texts) - self.known.keys()):
            self.known.update(zip(new, self.encoder.encode(new, **settings), strict=True))
        return np.stack([self.known[text] for text in texts])


@cache
def _encoder() -> _Remembering:
    return _Remembering(load_encoder("multilingual"), {})


def _annotations(lang: str, test: bool = False) -> pl.DataFrame:
    """Less the phrases that were picked because a cascade was unsure of them, which are no fair sample."""
    return annotations(lang, test).filter(pl.col("sampling") != "active")


def word_list(lang: str) -> Path:
    return shipped("annotations", f"{lang}-words.tsv")


def _reading_rows(data: Path, lang: str, without: str | None) -> pl.DataFrame:
    """`text`, and its target for each reading that it teaches."""
    phrases = _annotations(lang).filter(pl.col("corpus").ne_missing(without))
    targets = pl.DataFrame(stage_targets(phrases["label"]), STAGES, orient="row").fill_nan(None)
    idioms = read_word_list(shipped("annotations", f"{lang}-idioms.tsv"), lang)
    idioms = idioms.filter(~pl.col("word").is_in(annotations(lang, test=True)["phrase"].implode()))
    # Common words bring the neutral ones that a list lacks.
    common = _common_words(data, lang).sort("frequency", "word", descending=True).head(_COMMON_WORDS)["word"]
    scores = WordScores(load_knowledge(lang).words).of(word_keys(common, lang))
    words = pl.concat(
        [read_word_list(word_list(lang), lang), pl.DataFrame({"word": common, "score": scores})],
        how="vertical_relaxed",
    )
    sentences = labelled_sentences(data, lang, "train").filter(pl.col("label") != 0)
    rows = [
        targets.with_columns(text=phrases["phrase"]),
        idioms.filter(pl.col("score") != 0).select(text="word", positive=pl.col("score") > 0),
        words.unique("word", keep="first", maintain_order=True).select("score", text="word"),
        sentences.select("text", sentence=pl.col("label") > 0),
    ]
    table = pl.concat(rows, how="diagonal_relaxed")
    return table.with_columns(lower(table["text"], lang))


@cache
def fit_embeddings(data: Path, languages: tuple[str, ...], without: str | None = None) -> Embeddings:
    """Readings from these languages' labels, less the phrases of the corpus `without`."""
    table, weights = pl.concat(_reading_rows(data, lang, without) for lang in languages), []
    for reading in embeddings.READINGS:
        rows = table.drop_nulls(reading)
        vectors = embeddings.encode(_encoder(), rows["text"].to_list())
        inputs, targets = np.column_stack([vectors, np.ones(len(rows))]), rows[reading].to_numpy()
        penalty = np.append(np.ones(vectors.shape[1]), 0.01)
        if reading == "score":
            weights.append(
                np.linalg.solve(inputs.T @ inputs + np.diag(penalty * _SCORE_PENALTY), inputs.T @ targets)
            )
        else:
            # The labelled sentences were picked to hold many complaints, which says nothing of a user's.
            share = targets.mean() if reading == "sentence" else 0.5
            balance = np.where(targets > 0, 0.5 / share, 0.5 / (1 - share))
            weights.append(fit_logistic(inputs, targets, balance, penalty * _PENALTY, np.zeros(len(rows))))
    landmark = embeddings.encode(_encoder(), [LANDMARK])[0]
    return Embeddings(_encoder(), Readings(np.column_stack(weights).astype(np.float32), landmark, {}))


@cache
def as_new_language(data: Path, lang: str, test: bool, tagged: bool, small: bool) -> pl.DataFrame:
    """The labelled phrases as rows of their corpus's candidates; if `small`, of a twelfth of it."""
    options = ExtractOptions(patterns=shipped("patterns", "generic.txt"), tagger=None if tagged else "none")
    tables = []
    for name in CORPORA[lang]:
        reviews, labelled = training_reviews(data, name), _annotations(lang, test).filter(corpus=name)
        if len(labelled):
            reviews = reviews.sample(len(reviews) // 12, seed=0) if small else reviews
            candidates = extract(reviews, lang, options, labelled["phrase"]).candidates
            tables.append(candidates.with_columns(labelled["label"]).filter(pl.col("frequency") > 0))
    return pl.concat(tables, how="vertical_relaxed")


def generic_examples(table: pl.DataFrame, lang: str, with_words: bool, read: Embeddings | None) -> Examples:
    priors = load_priors(ANY_LANGUAGE, (word_list(lang),) * with_words)
    features = phrase_features(table, with_extra_features(priors, True, read))
    terms = [kind for kind in features.terms if kind.kind in _TAG_TERMS]
    return as_examples(replace(features, terms=terms), table["label"], 0.4)


def _views(data: Path, lang: str) -> list[pl.DataFrame]:
    """The phrases in each of the ways that a user might bring them. A share of them is enough for each."""
    views = []
    for seed, (tagged, small) in enumerate(product((True, False), repeat=2)):
        table = as_new_language(data, lang, False, tagged, small).sample(fraction=1, shuffle=True, seed=seed)
        part = int(len(table) * (0.5 if tagged else 0.25))
        views += [table[:part], table[part : 2 * part].drop(RATING_COLUMNS)]
    return [*views, _annotations(lang).select("phrase", "label").gather_every(5)]


@cache
def fit_generic(data: Path, languages: tuple[str, ...], with_words: bool, with_embeddings: bool) -> Cascade:
    """Each language's phrases are read with weights from the other, as a new language's will be."""
    parts = []
    for lang in languages:
        teacher = _OTHER[lang] if _OTHER[lang] in languages else lang
        read = fit_embeddings(data, (teacher,)) if with_embeddings else None
        parts += [generic_examples(view, lang, with_words, read) for view in _views(data, lang)]
    polarity = ("ratings", embeddings.GROUP, *("composition", "pos/neg words") * with_words)
    form = ("length", "association", "boundaries", generic.UNTAGGED, TERMS)
    design = Design(((*form, *polarity), (*form, *polarity), polarity), term_penalties=(10.0, 10.0, 10.0))
    return fit_cascade(join_examples(parts), ANY_LANGUAGE, design)


def fit_blend(data: Path, lang: str) -> NDArray[np.float32]:
    """How far to trust a language's own cascade and how far the embeddings, on a corpus new to both."""
    name = _NEW_DOMAIN[lang]
    domain = CORPORA[lang][name]
    table = measure(training_reviews(data, name), _annotations(lang).filter(corpus=name), lang)
    own = fit_default(data, lang, domain).logits(phrase_features(table, fit_priors(data, lang, domain)))
    added = fit_embeddings(data, LANGUAGES, name).features(table, lang).to_numpy()
    blend = []
    for stage, targets in enumerate(stage_targets(table["label"]).T):
        rows = ~np.isnan(targets)
        inputs = np.column_stack([own[:, stage], added - added[rows].mean(axis=0), np.ones(len(table))])[rows]
        fitted = fit_logistic(
            inputs, targets[rows], np.ones(rows.sum()), np.ones(inputs.shape[1]), own[rows, stage]
        )
        # The fitted intercept is only this corpus's own share of each label.
        blend.append([1 + fitted[0], *fitted[1:-1], -added[rows].mean(axis=0) @ fitted[1:-1]])
    return np.array(blend, np.float32).T


def main(data: Path) -> None:
    for with_words, with_embeddings in product((False, True), repeat=2):
        fit_generic(data, LANGUAGES, with_words, with_embeddings).save(
            generic_path(with_words, with_embeddings)
        )
    blends = {lang: fit_blend(data, lang) for lang in LANGUAGES}
    readings = replace(fit_embeddings(data, LANGUAGES).readings, blends=blends)
    readings.save(shipped("models", "embedding-readings.npz"))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
