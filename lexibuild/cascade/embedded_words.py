"""Scores for the single words of a corpus, in a language that has no word list.

A word's own embedding gives a first score, which knows nothing of how the word is used: "cold" is
neutral, and "not" hardly matters. The embeddings of whole sentences know better. So the scores are then
moved until, summed as `score` sums them, they agree with the readings of the corpus's own sentences.
"""

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy import sparse

from lexibuild.cascade.embeddings import Embeddings
from lexibuild.cascade.logistic import SCORE_LOGIT, fit_logistic, length_damping, sigmoid
from lexibuild.extraction.extract import Extraction
from lexibuild.extraction.vocabulary import IS_COMMON_WORD
from lexibuild.polarity.knowledge import Knowledge
from lexibuild.polarity.matcher import POLAR, Matcher
from lexibuild.polarity.words import by_key, layered
from lexibuild.text.keyed import key_texts
from lexibuild.text.sentences import split_sentences

SOURCE = "embeddings"
# Embedding is the slow step, and rarer words or further sentences add little.
MOST_WORDS, MOST_SENTENCES = 20_000, 10_000

_NOISE = 0.1  # taken off each first score: a neutral word's is seldom exactly 0
_FAINT = 0.05
_PENALTY = 5.0
_RATING = 1.4  # log odds: about four polar sentences in five agree with their review's rating


def with_embedded_words(
    words: pl.DataFrame, extraction: Extraction, knowledge: Knowledge, embeddings: Embeddings | None
) -> pl.DataFrame:
    """`words`, from `learned_words`, and the others that embeddings find to lean. Known scores stand.

    A score below POLAR is a hint. It counts in a sentence's sum, but the word has no `polarity`.
    """
    if embeddings is None:
        return words
    lang = knowledge.language.code
    fixed = layered(
        table.select("key", pl.col("score").cast(pl.Float64))
        for table in (knowledge.words, by_key(words, "word", lang))
    )
    free = _common_words(extraction, lang).join(fixed, "key", "anti", maintain_order="left")
    first = embeddings.read(free["word"], lang, "words")["score"]
    free = free.with_columns(score=first.sign() * (first.abs() - _NOISE).clip(0))

    sentences = _sentences(extraction.reviews, lang)
    logits = embeddings.read(sentences["text"], lang, "sentences")["sentence"] + _RATING * sentences["label"]
    matcher = Matcher(knowledge.language, pl.concat([fixed, free.select(fixed.columns)]))
    moves = _moves(free["key"], matcher, sentences["text"], sigmoid(logits.to_numpy()))

    score = pl.col("score")
    found = (
        free.with_columns(score=(score + moves).clip(-1, 1).round(2))
        .filter(score.abs() >= _FAINT)
        .select(
            "word",
            "score",
            "frequency",
            polarity=pl.when(score >= POLAR)
            .then(pl.lit("positive"))
            .when(score <= -POLAR)
            .then(pl.lit("negative")),
            rating_polarity=pl.when(extraction.vocabulary.positive_share is not None).then("polarity"),
            source=pl.lit(SOURCE),
            lang=pl.lit(lang),
        )
    )
    return pl.concat([words, found], how="diagonal_relaxed").sort(
        "frequency", "word", descending=[True, False]
    )


def _common_words(extraction: Extraction, lang: str) -> pl.DataFrame:
    words = extraction.vocabulary.words.filter(IS_COMMON_WORD)
    words = words.sort("frequency", "word", descending=[True, False]).head(MOST_WORDS)
    return by_key(words.with_columns(score=0.0), "word", lang)


def _sentences(reviews: pl.DataFrame, lang: str) -> pl.DataFrame:
    """`text` and its review's `label` (or 0), spread evenly over the corpus."""
    reviews = reviews.gather_every(-(-len(reviews) // MOST_SENTENCES))
    sentences = split_sentences(reviews.select("text", pl.col("label").fill_null(0)), lang)
    return sentences.gather_every(max(1, -(-len(sentences) // MOST_SENTENCES)))


def _moves(
    keys: pl.Series, matcher: Matcher, texts: pl.Series, targets: NDArray[np.floating]
) -> NDArray[np.floating]:
    """[key] the change of score with which the matcher's sums best foretell whether each text praises."""
    keyed = key_texts(texts, matcher.language.code)
    matches = matcher.match(keyed, every_word=True)
    sizes = np.bincount(keyed.tokens.text, keyed.is_word, len(texts))
    # [match] its text, what a unit of its score adds to that text's logit, and its place in `keys` or -1
    row = keyed.tokens.text[matches.start]
    unit = SCORE_LOGIT * matches.factor * length_damping(sizes)[row]
    places = keyed.keys.replace_strict(keys, np.arange(len(keys)), default=-1, return_dtype=pl.Int64)
    place = places.to_numpy()[keyed.key[matches.start]]
    moving = place >= 0
    if not moving.any():
        return np.zeros(len(keys))
    features = sparse.csr_array((unit[moving], (row[moving], place[moving])), (len(texts), len(keys)))
    offset = np.bincount(row, unit * matches.score, len(texts)).astype(np.float64)
    return fit_logistic(features, targets, np.ones(len(texts)), np.full(len(keys), _PENALTY), offset)
