import json
import unicodedata

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexibuild.errors import InputError
from lexibuild.tagging.tagger import UPOS, load_tagger
from lexibuild.tagging.training import train_tagger
from lexibuild.tagging.treebank import evaluate_tagger, read_treebank
from lexibuild.text.tokens import tokenize

# `run` is a noun or a verb by the word before it; -ly and -ed show in the spelling.
TOY = [
    "the/DET run/NOUN ended/VERB slowly/ADV",
    "they/PRON run/VERB quickly/ADV",
    "the/DET walk/NOUN started/VERB badly/ADV",
    "they/PRON walk/VERB softly/ADV",
] * 6


def sentences(lines):
    rows = [list(map(list, zip(*(pair.split("/") for pair in line.split()), strict=True))) for line in lines]
    return pl.DataFrame(rows, ["words", "tags"], orient="row")


def tags(tagger, *texts):
    return " ".join(UPOS[tag] for tag in tagger.tag(tokenize(pl.Series(texts, dtype=pl.String), tagger.lang)))


@pytest.fixture(scope="module")
def toy():
    return train_tagger(sentences(TOY), "xx")


def test_context_and_endings_decide(toy):
    assert tags(toy, "the run jumped oddly", "they run") == "DET NOUN VERB ADV PRON VERB"


def test_the_second_pass_sees_two_words_away():
    lines = ["a/DET big/ADJ run/NOUN", "we/PRON big/ADJ run/VERB"] * 30
    assert (
        tags(train_tagger(sentences(lines), "xx"), "a big run", "we big run") == "DET ADJ NOUN PRON ADJ VERB"
    )


def test_one_sentence_is_enough_but_two_tags_are_not():
    assert tags(train_tagger(sentences(TOY[:1]), "xx"), "the run ended slowly") == "DET NOUN VERB ADV"
    with pytest.raises(InputError, match="fewer than three tags"):
        train_tagger(sentences(["a/DET b/NOUN"]), "xx")


def test_evaluation_counts(toy):
    result = evaluate_tagger(toy, sentences(["the/DET run/VERB ended/VERB slowly/ADV"]))
    assert (result.tokens, result.accuracy) == (4, 0.75)
    scores = {score.tag: (score.precision, score.recall) for score in result.tags}
    assert scores == {"ADV": (1, 1), "DET": (1, 1), "NOUN": (0, None), "VERB": (1, 0.5)}


def test_training_twice_gives_the_same_file(toy, tmp_path):
    toy.save(tmp_path / "a")
    train_tagger(sentences(TOY), "xx").save(tmp_path / "b")
    assert (tmp_path / "a").read_bytes() == (tmp_path / "b").read_bytes()
    assert tags(load_tagger("XX", tmp_path / "a"), "the run") == "DET NOUN"


def test_unusable_models_are_refused(toy, tmp_path):
    path = tmp_path / "toy.npz"
    toy.save(path)
    whole, arrays = path.read_bytes(), dict(np.load(path))
    with pytest.raises(InputError, match="for xx, not tr"):
        load_tagger("tr", path)
    with pytest.raises(InputError, match="No tagger is shipped for xx"):
        load_tagger("xx")
    for damaged in (b"", b"text", whole[:-40], whole[:300] + bytes(99) + whole[399:]):
        path.write_bytes(damaged)
        with pytest.raises(InputError, match="damaged"):
            load_tagger("xx", path)
    np.savez(path, **arrays | {"pairs": arrays["pairs"][:5]})
    with pytest.raises(InputError, match="damaged"):
        load_tagger("xx", path)
    np.savez(path, about=json.dumps({"model": "tagger", "format": 2}))
    with pytest.raises(InputError, match="has format 2"):
        load_tagger("xx", path)


WORDS = st.sampled_from(["çok", "yeni", "Deniz", "az", "o", "yaz", "gelen", "aaa", "."]) | st.text(
    max_size=40
)


@given(st.lists(st.lists(WORDS, max_size=6).map(" ".join), max_size=5))
def test_tags_do_not_depend_on_the_batch(texts):
    tagger = load_tagger("tr")
    assert tags(tagger, *texts).split() == [tag for text in texts for tag in tags(tagger, text).split()]


def test_tags_are_the_same_across_blocks():
    tagger, text = load_tagger("en"), "that back light looks like work"
    assert tags(tagger, *[text] * 9001).split() == tags(tagger, text).split() * 9001


@pytest.mark.parametrize(
    "text",
    [
        "Odalar çok küçük ve yemekler soğuktu",
        "odalar cok kucuk ve yemekler soguktu",
        "ODALAR ÇOK KÜÇÜK VE YEMEKLER SOĞUKTU",
        "Odalar Çok Küçük Ve Yemekler Soğuktu",
        "odalar çoooook küçüüük ve yemekler soğuktuuu",
        unicodedata.normalize("NFD", "Odalar çok küçük ve yemekler soğuktu"),
    ],
)
def test_turkish_however_it_is_typed(text):
    assert tags(load_tagger("tr"), text) == "NOUN ADV ADJ CCONJ NOUN ADJ"


@pytest.mark.parametrize(
    ("lang", "text", "expected"),
    [
        ("tr", "Çorba lezzetsizdi, tatlılar harikaydı.", "NOUN ADJ PUNCT NOUN ADJ PUNCT"),
        ("tr", "gayet temiz bir oteldi", "ADV ADJ DET NOUN"),
        ("tr", "filmi hiç beğenmedim", "NOUN ADV VERB"),
        ("tr", "Garson Tayanç Bey çok ilgiliydi", "NOUN PROPN NOUN ADV ADJ"),
        ("tr", "ayşe hanıma teşekkür ederiz", "PROPN NOUN NOUN VERB"),
        ("en", "the soup was n't very tasty .", "DET NOUN AUX PART ADV ADJ PUNCT"),
        ("en", "THE STAFF WERE SUPER RUDE", "DET NOUN AUX ADV ADJ"),
        ("en", "i highly recommend the chicken biryani", "PRON ADV VERB DET NOUN NOUN"),
    ],
)
def test_shipped_taggers_on_review_language(lang, text, expected):
    assert tags(load_tagger(lang), text) == expected


def test_commands(cli, tmp_path):
    treebank, model = tmp_path / "toy.conllu", tmp_path / "toy.npz"
    with treebank.open("w") as file:
        for words, gold in sentences(TOY).rows():
            for number, (word, tag) in enumerate(zip(words, gold, strict=True), 1):
                print(number, word, "_", tag, *"______", sep="\t", file=file)
            print(file=file)
    assert (
        "replace an input"
        in cli("tagger", "train", treebank, "--lang", "xx", "-o", treebank, status=1).stderr
    )
    cli("tagger", "train", treebank, "--lang", "xx", "-o", model)
    evaluate = ("tagger", "evaluate", treebank, "--lang", "xx", "--tagger", model)
    result = json.loads(cli(*evaluate, "--json").stdout)
    assert (result["accuracy"], result["tokens"]) == (1, 84)
    assert "100.00% on 84 tokens" in cli(*evaluate).stdout


def test_accuracy_on_a_real_treebank(shared):
    train, dev = (
        read_treebank([shared / f"data/treebanks/tr_imst-ud-{n}.conllu"], "tr") for n in ("train", "dev")
    )
    assert evaluate_tagger(train_tagger(train, "tr"), dev).accuracy > 0.92
