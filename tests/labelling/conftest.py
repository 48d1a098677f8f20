import itertools

import polars as pl
import pytest

from lexibuild.labelling.annotations import read_annotations

NOUNS = [
    "room",
    "bed",
    "pool",
    "garden",
    "lobby",
    "menu",
    "soup",
    "waiter",
    "beach",
    "shower",
    "desk",
    "lift",
]
# The shipped word lists know neither made-up word, so only labels can teach them.
FORMS = {"zorby {}": "positive", "glumpy {}": "negative", "second {}": "neutral", "{} of the": "malformed"}


@pytest.fixture
def labelled():
    rows = [(form.format(noun), label) for noun, (form, label) in itertools.product(NOUNS, FORMS.items())]
    return pl.DataFrame(rows, ["phrase", "label"], orient="row").with_columns(sampling=pl.lit("uniform"))


@pytest.fixture
def candidates(labelled):
    return labelled.select("phrase", lang=pl.lit("en"), example=pl.format("We saw the {} today.", "phrase"))


@pytest.fixture
def saved(tmp_path):
    """Write a frame, or text, to a file."""

    def save(content, name="labels.tsv"):
        path = tmp_path / name
        path.write_text(content if isinstance(content, str) else content.write_csv(separator="\t"), "utf-8")
        return path

    return save


@pytest.fixture
def as_annotations(saved):
    def read(content, lang="en"):
        if isinstance(content, dict):
            content = pl.DataFrame({"phrase": list(content), "label": list(content.values())})
        return read_annotations([saved(content, "read.tsv")], lang)

    return read
