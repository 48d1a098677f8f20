"""The ready lexicons: the polar phrases of every corpus that may ship, and the idiom lists."""

from pathlib import Path

import polars as pl

from lexibuild.cascade.classify import classify
from lexibuild.cascade.features import Priors
from lexibuild.cascade.model import Cascade
from lexibuild.lexicon.entries import select_entries
from lexibuild.polarity.words import layered
from lexibuild.text.keys import phrase_keys
from recipes.corpora import CORPORA
from recipes.priors import extraction, refine_phrases

# Lower than a user's default: a phrase that is polar but perhaps a fragment still helps to score a text.
_MIN_CONFIDENCE = 0.4
_CLEAR = 0.3  # ratings cannot bring an entry under this: mild praise is commonest in middling reviews
_COLUMNS = ("phrase", "key", "score", "confidence", "frequency")


def build_lexicon(data: Path, lang: str, cascade: Cascade, priors: Priors) -> pl.DataFrame:
    """With no examples or variants: the corpora's sentences are not ours to pass on."""
    found = []
    for name in CORPORA[lang]:
        entries = select_entries(
            classify(extraction(data, name).candidates, cascade, priors), lang, _MIN_CONFIDENCE
        )
        found.append(entries.with_columns(key=phrase_keys(entries["phrase"], lang)))
    merged = (
        pl.concat(table.select(_COLUMNS) for table in found)
        .sort("frequency", "phrase")
        .group_by("key", maintain_order=True)
        .agg(
            pl.col("phrase").last(),
            pl.col("score", "confidence").mean(),
            pl.col("frequency").sum(),
            signs=pl.col("score").sign().n_unique(),
        )
        .filter(signs=1)  # what praises a film and damns a hotel has no place in a general lexicon
    )
    idioms = priors.knowledge.idioms.select("key", "score", phrase="word")
    lexicon = layered([merged, idioms]).select(_COLUMNS).sort("key")
    refined = refine_phrases(data, priors.knowledge.words, lexicon, lang, None)
    score = pl.col("score")
    # Ratings may weigh an entry, but one that they would turn round is dropped. Neutral idioms stay neutral.
    lexicon = lexicon.with_columns(refined=refined).filter(
        (pl.col("score") == 0) | (pl.col("refined") * pl.col("score").sign() > 0.1)
    )
    lexicon = lexicon.with_columns(
        score=score.sign() * pl.max_horizontal(pl.col("refined").abs(), score.abs().clip(None, _CLEAR))
    ).drop("refined")
    return lexicon.with_columns(pl.col("score", "confidence").round(2))
