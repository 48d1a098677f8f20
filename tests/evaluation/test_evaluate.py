import json

import polars as pl
import pytest

from lexibuild.corpus.options import CorpusOptions
from lexibuild.evaluation.evaluate import evaluate
from lexibuild.evaluation.gold import read_gold
from lexibuild.lexicon.lexicon import stack

SENTENCES = [
    ("good soup", {"soup": "positive"}),
    ("bad soup", {"soup": "negative"}),
    ("soup of kings", {"soup": "positive"}),
    ("soup of rats", {"soup": "negative"}),
    ("good tea, bad soup", {"tea": "positive", "soup": "negative"}),
    ("we sat down", {}),
]


@pytest.fixture
def data(tmp_path):
    sentences = "".join(
        f"<sentence><text>{text}</text><Opinions>"
        + "".join(
            f'<Opinion target="{target}" polarity="{polarity}" from="0" to="0"/>'
            for target, polarity in opinions.items()
        )
        + "</Opinions></sentence>"
        for text, opinions in SENTENCES
    )
    path = tmp_path / "gold.xml"
    reviews = "".join(f'<Review rid="{n}"><sentences>{sentences}</sentences></Review>' for n in range(20))
    path.write_text(f"<Reviews>{reviews}</Reviews>", "utf-8")
    return read_gold(path, "en", CorpusOptions())


@pytest.mark.parametrize("with_test", [False, True])
def test_the_arms_differ_by_the_phrases_alone(data, with_test):
    entries = pl.DataFrame(
        {"phrase": ["good", "bad", "of kings", "of rats"], "score": [0.6, -0.6, 0.6, -0.6]}
    )
    figures = evaluate(
        stack("en", entries, shipped_words=False, shipped_lexicon=False), data, data if with_test else None
    )
    results = {(r["features"], r["task"], r["sentences"]): r for r in figures["results"]}
    words, both = (results[arm, "binary", "single"] for arm in ("words", "words+lexicon"))
    assert (words["n"], words["majority"], words["accuracy"], both["accuracy"]) == (80, 0.5, 0.75, 1.0)
    assert (words["rule_accuracy"], both["rule_accuracy"]) == (0.5, 1.0)
    assert (figures["phrase_coverage"], figures["skipped"]) == (0.4, 20)
    assert figures["gains"][0]["gain"] == 0.25
    assert figures["gains"][0]["p_value"] < 0.01
    # A tie is neutral, and each of its opinions is told by its own clause.
    assert results["words+lexicon", "ternary", "all"]["confusion"]["neutral"]["neutral"] == 20
    assert [r["accuracy"] for r in figures["opinions"] if r["features"] == "words+lexicon"] == [1.0]


def test_one_class_cannot_be_evaluated(cli, tmp_path):
    (tmp_path / "one.csv").write_text("text,label\ngood,positive\nfine,positive\n", "utf-8")
    assert (
        "both positive and negative"
        in cli("evaluate", "--lang", "en", "--data", tmp_path / "one.csv", status=1).stderr
    )


@pytest.mark.parametrize(
    ("lang", "corpus", "floors"), [("tr", "tr-movies", (0.77, 0.70)), ("en", "en-restaurants", (0.79, 0.76))]
)
def test_real_reviews_give_a_lexicon_that_works_on_semeval(cli, shared, tmp_path, lang, corpus, floors):
    cli("build", shared / f"data/reviews/{corpus}.tsv", "--lang", lang, "-o", tmp_path)
    data = shared / f"data/semeval/{lang}-restaurants-train.xml"
    figures = json.loads(
        cli("evaluate", tmp_path / "lexicon.tsv", "--lang", lang, "--data", data, "--json").stdout
    )
    found = [
        r["accuracy"]
        for r in figures["results"]
        if (r["features"], r["sentences"]) == ("words+lexicon", "single")
    ]
    assert all(accuracy > floor for accuracy, floor in zip(found, floors, strict=True))
    assert figures["phrases"] > 2092


@pytest.mark.parametrize(
    ("lang", "name"), [("en", "en-restaurants-2014-train"), ("tr", "tr-restaurants-train-subtask2")]
)
def test_the_other_semeval_files_are_scored(shared, lang, name):
    figures = evaluate(stack(lang), read_gold(shared / f"data/semeval/{name}.xml", lang, CorpusOptions()))
    both = next(r for r in figures["results"] if r["features"] == "words+lexicon")
    assert both["accuracy"] > both["majority"] + 0.1
    assert lang == "en" or figures["n"] == 300
