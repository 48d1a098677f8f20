"""The corpora that the shipped models learn from, and the sentences labelled in them."""

import hashlib
import re
from functools import cache
from pathlib import Path

import polars as pl

from lexibuild.corpus.cleaning import clean
from lexibuild.corpus.reading import corpus_from, read_corpus
from lexibuild.corpus.rows import read_rows
from lexibuild.resources import shipped

# Each corpus with its domain. Corpora of one domain may share text, so they are left out together.
CORPORA = {
    "tr": {
        "tr-hotels": "hotels",
        "tr-products": "products",
        "tr-movies": "films",
        "tr-movies-labelled": "films",
        "tr-written": "written",
    },
    "en": {"en-restaurants": "restaurants", "en-yelp-sentences": "yelp", "en-movies": "films"},
}
_HELD_OUT = 10  # one review in so many is kept out of training, for the development sentences
_SIGNS = {"positive": 1, "neutral": 0, "negative": -1}


def _path(data: Path, name: str) -> Path:
    if name == "tr-written":
        return shipped("corpora", "tr-written.tsv")
    return data / ("nltk_data/corpora/movie_reviews.zip" if name == "en-movies" else f"reviews/{name}.tsv")


@cache
def _rows(data: Path, name: str) -> pl.DataFrame:
    """The corpus's own columns, and `review`: the checksum by which annotations name a review."""
    rows, texts = read_rows(_path(data, name), name[:2])
    return rows.with_columns(
        review=pl.Series([hashlib.sha256(text.encode()).hexdigest()[:12] for text in texts])
    )


@cache
def training_reviews(data: Path, name: str) -> pl.DataFrame:
    """As `Corpus.reviews`, less the held-out ones."""
    if name in ("tr-written", "en-movies"):  # no development sentence comes from these
        return read_corpus([_path(data, name)], name[:2]).reviews
    rows = _rows(data, name).filter(pl.col("review").str.to_integer(base=16) % _HELD_OUT != 0)
    return corpus_from(rows.drop("review"), name[:2]).reviews


def annotated_sentences(data: Path, name: str) -> pl.DataFrame:
    """A file of `annotations/` that names sentences by review and offsets, with their `text`."""
    rows = pl.read_csv(shipped("annotations", name), separator="\t", schema_overrides={"review": pl.String})
    reviews = pl.concat(
        _rows(data, corpus).select("review", "text", corpus=pl.lit(corpus))
        for corpus in rows["corpus"].unique()
    )
    found = rows.join(reviews.unique(["corpus", "review"]), ["corpus", "review"], maintain_order="left")
    return found.with_columns(pl.col("text").str.slice("start", pl.col("end") - pl.col("start")))


def labelled_sentences(data: Path, lang: str, split: str) -> pl.DataFrame:
    """`corpus`, `review`, `text` and `label` of the `train` or `dev` sentences that are not mixed."""
    found = annotated_sentences(data, f"{lang}-sentences.tsv").filter(
        pl.col("split") == split, pl.col("label") != "mixed"
    )
    label = pl.col("label").replace_strict(_SIGNS).cast(pl.Int8)
    return found.select("corpus", "review", text=clean(found["text"]), label=label)


def sst_constituents(path: Path) -> pl.DataFrame:
    """`phrase`, `grade` (0 to 4), `words` and `whole` of the Stanford Sentiment Treebank's constituents."""
    found = []
    for tree in path.read_text("utf-8").splitlines():
        open_nodes: list[tuple[int, int]] = []
        words: list[str] = []
        for grade, word in re.findall(r"\((\d)|([^\s()]+)|\)", tree):
            if grade:
                open_nodes.append((int(grade), len(words)))
            elif word:
                words.append(word.lower())
            else:
                label, start = open_nodes.pop()
                found.append((" ".join(words[start:]), label, len(words) - start, not open_nodes))
    table = pl.DataFrame(found, ["phrase", "grade", "words", "whole"], orient="row")
    return table.unique("phrase", keep="first", maintain_order=True)
