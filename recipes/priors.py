"""What the shipped models know before they see a corpus: word scores, term weights and background counts."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
import polars as pl
from scipy import sparse

from lexibuild.cascade.features import Priors
from lexibuild.cascade.logistic import SCORE_LOGIT, fit_logistic, length_damping
from lexibuild.cascade.terms import meaning_terms
from lexibuild.extraction.background import Background
from lexibuild.extraction.chunks import ngrams
from lexibuild.extraction.extract import Extraction, extract
from lexibuild.extraction.options import ExtractOptions
from lexibuild.extraction.vocabulary import IS_COMMON_WORD
from lexibuild.polarity.context import Role, among, find_operators
from lexibuild.polarity.knowledge import IS_PHRASE, SCHEMA, Knowledge, as_entries, matchable
from lexibuild.polarity.matcher import Matcher, Matches
from lexibuild.polarity.wordlists import read_word_list
from lexibuild.polarity.words import WordScores, layered
from lexibuild.resources import shipped
from lexibuild.tagging.tagger import UPOS, load_tagger
from lexibuild.text.hashing import HashTable, count_sorted
from lexibuild.text.keyed import Keyed, key_texts
from lexibuild.text.language import load_language
from recipes.corpora import CORPORA, labelled_sentences, sst_constituents, training_reviews

_MAX_TOKENS = 300
_SOURCE_WEIGHT = 12_000  # the most rows' worth that one rated corpus may have
_SENTENCE_WEIGHT = 2.0  # a sentence's own label says more than its review's rating
_WORD_PENALTY, _NEUTRAL_PENALTY, _PHRASE_PENALTY, _TERM_PENALTY = 20.0, 120.0, 20.0, 4.0
_DOMAIN = 0.6  # the penalty on a domain's own weight, against that on the general one
_FAINT = 0.08
_BACKGROUND_COUNT = 3


@dataclass(frozen=True)
class Texts:
    """All of a language's labelled texts, read once."""

    table: pl.DataFrame  # `source`, `domain`, `target` from 0 to 1, `weight`
    keyed: Keyed
    matches: Matches
    damping: np.ndarray  # [text]


@cache
def extraction(data: Path, name: str) -> Extraction:
    return extract(training_reviews(data, name), name[:2], ExtractOptions())


@cache
def word_lists(data: Path, lang: str) -> pl.DataFrame:
    lists = [
        read_word_list(shipped("annotations", f"{name}.tsv"), lang)
        for name in (f"{lang}-idioms", "emoji", f"{lang}-words")
    ]
    if lang == "en":
        hu_liu = read_word_list(data / "nltk_data/corpora/opinion_lexicon.zip", lang)
        lists.insert(0, hu_liu.with_columns(pl.col("score") * 0.45))
    entries = layered(as_entries(table, lang) for table in lists)
    return matchable(entries, "word", f"The {lang} lists")


@cache
def _texts(data: Path, lang: str) -> Texts:
    sources = []

    def add(source: str, domain: str, rows: pl.DataFrame, weight: float) -> None:
        rows = rows.filter(pl.col("text").str.count_matches(" ") < _MAX_TOKENS)
        # Praise and complaint weigh the same in each source, or a domain's topics would look polar.
        balance = (pl.len() / pl.col("label").n_unique() / pl.len().over("label")).clip(None, 5)
        weights = pl.when(pl.col("label") == 0).then(balance.clip(None, 1) / 2).otherwise(balance)
        weights = weights * weight * min(1, _SOURCE_WEIGHT / max(len(rows), 1)) ** 0.5
        sources.append(
            rows.select(
                "text",
                source=pl.lit(source),
                domain=pl.lit(domain),
                target=(pl.col("label") + 1) / 2,
                weight=weights,
            )
        )

    sentences = labelled_sentences(data, lang, "train")
    for name, domain in CORPORA[lang].items():
        reviews = training_reviews(data, name).drop_nulls("label")
        if domain == "written":
            add(name, domain, reviews, _SENTENCE_WEIGHT)
        else:
            add(name, domain, reviews.filter(pl.col("label") != 0), 1)
            add(f"{name} sentences", domain, sentences.filter(corpus=name), _SENTENCE_WEIGHT)
    if lang == "en":
        sst = sst_constituents(data / "phrases/sst-train.txt").filter(pl.col("whole") | (pl.col("words") < 9))
        add("sst", "films", sst.select(text="phrase", label=(pl.col("grade") - 2).sign()), 1)
    table = pl.concat(sources)
    keyed = key_texts(table["text"], lang)
    matches = Matcher(load_language(lang), word_lists(data, lang).filter(~IS_PHRASE)).match(
        keyed, every_word=True
    )
    sizes = np.bincount(keyed.tokens.text, minlength=len(table))
    return Texts(table.drop("text"), keyed, matches, length_damping(sizes))


def _fit(
    texts: Texts, features: sparse.csr_array, penalty: np.ndarray, offset: np.ndarray, without: str | None
) -> np.ndarray:
    """The features' coefficients, beside an intercept for each source and a slope for its `offset`."""
    source = texts.table["source"].rank("dense").to_numpy().astype(np.intp) - 1
    own = sparse.csr_array((np.ones(len(source)), (np.arange(len(source)), source)))
    design = sparse.hstack([features, own, own * offset[:, None]], format="csr")
    rows = np.flatnonzero(texts.table["domain"].ne_missing(without).to_numpy())
    penalty = np.concatenate([penalty, np.ones(2 * own.shape[1])])
    targets, weights = (texts.table[name].to_numpy()[rows] for name in ("target", "weight"))
    return fit_logistic(design[rows], targets, weights, penalty, offset[rows])[: features.shape[1]]


@cache
def _can_be_polar(data: Path, lang: str) -> np.ndarray:
    """[key] false for function words: "their" leans positive, but should never be given as a reason."""
    keyed = _texts(data, lang).keyed
    is_open = np.isin(UPOS, ["ADJ", "ADV", "NOUN", "VERB", "INTJ"])[load_tagger(lang).tag(keyed.tokens)]
    _, roles = find_operators(keyed, load_language(lang))
    negating = among(roles, Role.NEGATORS_BEFORE, Role.NEGATORS_AFTER)
    return np.bincount(keyed.key, is_open & (roles == Role.NONE) | negating) > 0.6 * np.bincount(keyed.key)


def _corrections(
    texts: Texts, matches: Matches, unit: np.ndarray, penalty: np.ndarray, without: str | None
) -> np.ndarray:
    """[unit] how to change each score, by a regression that reads every text as the matcher does.

    `unit` is [match]: which word or phrase it is, or -1 to leave it be. Each unit also has a weight for each
    domain. Those are thrown away, and take what is mere topic with them.
    """
    row = texts.keyed.tokens.text[matches.start]
    value = SCORE_LOGIT * matches.factor * texts.damping[row]
    offset = np.bincount(row, value * matches.score, len(texts.table))
    row, value, unit = row[unit >= 0], value[unit >= 0], unit[unit >= 0]
    domain = texts.table["domain"].rank("dense").to_numpy().astype(np.intp)[row]
    used, column = np.unique(np.concatenate([unit, unit + len(penalty) * domain]), return_inverse=True)
    features = sparse.csr_array((np.tile(value, 2), (np.tile(row, 2), column)), (len(offset), len(used)))
    general = used < len(penalty)
    fitted = _fit(
        texts, features, penalty[used % len(penalty)] * np.where(general, 1, _DOMAIN), offset, without
    )
    return np.bincount(used[general], fitted[general], len(penalty))


def refine_phrases(
    data: Path, words: pl.DataFrame, phrases: pl.DataFrame, lang: str, without: str | None
) -> pl.Series:
    """The phrases' scores, corrected by the ratings of the texts where they win their match."""
    texts = _texts(data, lang)
    matches = Matcher(load_language(lang), words, phrases).match(texts.keyed)
    change = _corrections(texts, matches, matches.entry, np.full(len(phrases), _PHRASE_PENALTY), without)
    return (phrases["score"] + change).clip(-1, 1)


def _word_scores(data: Path, lang: str, without: str | None) -> pl.DataFrame:
    """The word lists, corrected and extended by the ratings."""
    texts, lists = _texts(data, lang), word_lists(data, lang)
    keys, key, scores = texts.keyed.keys, texts.keyed.key[texts.matches.start], WordScores(lists)
    prior, listed = scores.of(keys), scores.listed(keys)
    free = _can_be_polar(data, lang) | (prior != 0)
    penalty = np.where(listed == 0, _NEUTRAL_PENALTY, _WORD_PENALTY)
    change = _corrections(texts, texts.matches, np.where(free[key], key, -1), penalty, without)

    learned = pl.DataFrame({"key": keys, "id": texts.keyed.key_hashes, "prior": prior, "change": change})
    learned = learned.join(_common_words(data, lang), "id").select(
        "word",
        "key",
        listed="prior",
        score=(pl.col("prior") + pl.col("change")).clip(-1, 1),
        moved=pl.col("change").abs(),
    )
    is_listed = pl.col("key").is_in(lists["key"].implode())
    learned = learned.filter(is_listed | (pl.col("moved") >= _FAINT))
    spelled = learned.join(lists.select("key", own="word"), "key", "left").with_columns(
        word=pl.coalesce("own", "word")
    )
    entries = layered([lists, spelled.select(SCHEMA.names()).cast(SCHEMA)])
    return entries.with_columns(
        score=pl.when(pl.col("score").abs() >= _FAINT).then(pl.col("score").round(2)).otherwise(0.0)
    ).sort("key")


@cache
def _common_words(data: Path, lang: str) -> pl.DataFrame:
    """`id` and the commonest spelling of each word that is neither rare nor a name."""
    words = pl.concat(extraction(data, name).vocabulary.words for name in CORPORA[lang]).sort(
        "frequency", "word"
    )
    merged = words.group_by("id").agg(pl.col("word").last(), pl.col("frequency", "name").sum())
    return merged.filter(pl.col("frequency") > 2, IS_COMMON_WORD)


@cache
def _term_matrix(data: Path, lang: str) -> tuple[np.ndarray, sparse.csr_array]:
    texts = _texts(data, lang)
    kinds = list(meaning_terms(texts.keyed, texts.matches))
    hashes = np.concatenate([kind.hashes for kind in kinds])
    row = texts.keyed.tokens.text[np.concatenate([kind.token for kind in kinds])]
    distinct, counts = count_sorted(np.sort(hashes))
    vocabulary = distinct[counts >= 4]
    place = HashTable(vocabulary, np.arange(1, len(vocabulary) + 1, dtype=np.int32))[hashes]
    row, place = row[place > 0], place[place > 0] - 1
    return vocabulary, sparse.csr_array(
        (texts.damping[row], (row, place)), (len(texts.table), len(vocabulary))
    )


def _term_weights(data: Path, lang: str, without: str | None) -> HashTable:
    texts, (vocabulary, matrix) = _texts(data, lang), _term_matrix(data, lang)
    weights = _fit(
        texts, matrix, np.full(len(vocabulary), _TERM_PENALTY), np.zeros(len(texts.table)), without
    )
    kept = np.abs(weights) >= 0.04
    return HashTable(vocabulary[kept], weights[kept, None].astype(np.float16).astype(np.float32))


@cache
def _ngram_counts(data: Path, name: str) -> tuple[pl.DataFrame, int]:
    keyed = key_texts(training_reviews(data, name)["text"], name[:2])
    hashes, counts = count_sorted(
        np.sort(np.concatenate([found for _, found in ngrams(keyed, keyed.hashes, 5)]))
    )
    return pl.DataFrame({"id": hashes, "count": counts}), int(keyed.is_word.sum())


def _background(data: Path, lang: str, without: str | None) -> Background:
    tables, sizes = zip(
        *(_ngram_counts(data, name) for name, domain in CORPORA[lang].items() if domain != without),
        strict=True,
    )
    counts = (
        pl.concat(tables)
        .group_by("id")
        .agg(pl.col("count").sum())
        .filter(pl.col("count") >= _BACKGROUND_COUNT)
        .sort("id")
    )
    return Background(counts["id"].to_numpy(), counts["count"].to_numpy(), sum(sizes))


@cache
def fit_priors(data: Path, lang: str, without: str | None = None) -> Priors:
    """`without` leaves a domain out, so that its own phrases meet the priors as a new corpus's would."""
    knowledge = Knowledge(load_language(lang), _word_scores(data, lang, without))
    return Priors(knowledge, _background(data, lang, without), _term_weights(data, lang, without))


def save_priors(priors: Priors) -> None:
    lang = priors.knowledge.language.code
    assert priors.background and priors.rated
    priors.knowledge.entries.write_parquet(shipped("models", f"{lang}-words.parquet"), compression_level=19)
    priors.background.save(shipped("models", f"{lang}-background.parquet"))
    np.savez(
        shipped("models", f"{lang}-rated.npz"),
        terms=priors.rated.hashes,
        weights=priors.rated.values.astype(np.float16),
    )
