"""Through the real multilingual model. The Spanish, German and Russian here are model-written."""

import json
import logging
from dataclasses import replace
from pathlib import Path

import numpy as np
import polars as pl
import pytest

from lexibuild.cascade.choice import choose_cascade, choose_embeddings
from lexibuild.cascade.classify import classify
from lexibuild.cascade.embeddings import MODEL, load_embeddings
from lexibuild.cascade.features import phrase_features
from lexibuild.cascade.options import ClassifyOptions
from lexibuild.corpus.reading import corpus_from
from lexibuild.errors import InputError
from lexibuild.extraction.options import ExtractOptions
from lexibuild.lexicon.lexicon import read_lexicon, stack
from lexibuild.lexicon.scoring import score_texts
from lexibuild.pipeline import BuildOptions, build, save_build

pytest.importorskip("sentence_transformers")

DEFAULT = ClassifyOptions()
REVIEWS = [
    f"La {noun} {verdict}."
    for noun in ("comida", "sopa", "carne", "paella", "ensalada", "cena", "pizza", "tarta")
    for verdict in (
        "es muy buena",
        "es excelente",
        "es muy mala",
        "es horrible",
        "no me gustó nada",
        "me gustó",
    )
]


def labels(phrases, lang, options=DEFAULT):
    return classify(pl.DataFrame({"phrase": phrases}), *choose_cascade(lang, options))["label"].to_list()


@pytest.mark.parametrize(
    ("lang", "phrases"),
    [
        ("es", ["comida deliciosa", "servicio muy lento", "mesa de madera"]),
        ("de", ["sehr freundliches Personal", "schmeckt nicht gut", "am nächsten Morgen"]),
        ("ru", ["очень вкусно", "ужасное обслуживание", "второй этаж"]),
    ],
)
def test_a_new_language_has_them_by_default(lang, phrases, caplog):
    caplog.set_level(logging.INFO, "lexibuild")
    assert labels(phrases, lang) == ["positive", "negative", "neutral"]
    assert "with multilingual embeddings" in caplog.text
    assert "not trained on" not in caplog.text


def test_a_language_that_the_model_lacks_gets_a_warning(caplog):
    choose_cascade("sw", DEFAULT)
    assert "not trained on sw" in caplog.text


def test_readings_keep_the_rows_and_ignore_case_and_order():
    read = load_embeddings("multilingual").read
    first = read(pl.Series(["muy bueno", "fatal", None, "MUY BUENO"]), "es", "phrases").rows()
    assert first[0] == first[3] != first[1]
    assert read(pl.Series(["", "fatal", "muy bueno"]), "es", "phrases").rows() == first[2::-1]
    assert read(pl.Series([], dtype=pl.String), "es", "phrases").is_empty()


@pytest.mark.parametrize("lang", ["tr", "en"])
def test_a_shipped_cascade_is_blended_with_them_only_on_request(lang):
    assert choose_embeddings(lang, DEFAULT) is None
    table = pl.DataFrame({"phrase": ["çok güzel", "not worth it", "the the"]})
    plain, plain_priors = choose_cascade(lang, DEFAULT)
    blended, priors = choose_cascade(lang, ClassifyOptions(embeddings="multilingual"))
    embeddings = load_embeddings("multilingual")
    own, *weights, intercept = embeddings.readings.blends[lang]
    added = embeddings.features(table, lang).to_numpy() @ weights + intercept
    expected = plain.logits(phrase_features(table, plain_priors)) * own + added
    assert blended.logits(phrase_features(table, priors)) == pytest.approx(expected, abs=1e-3)
    assert np.abs(added).min() > 0


def test_a_saved_cascade_brings_back_what_it_was_trained_with(tmp_path):
    choose_cascade("es", DEFAULT)[0].save(tmp_path / "with.npz")
    choose_cascade("es", ClassifyOptions(embeddings="none"))[0].save(tmp_path / "without.npz")
    with_them, without = (ClassifyOptions(model=tmp_path / name) for name in ("with.npz", "without.npz"))
    assert labels(["comida horrible"], "es", with_them) == ["negative"]
    assert choose_embeddings("es", without) is None
    with pytest.raises(InputError, match="trained without embeddings"):
        choose_cascade("es", replace(without, embeddings="multilingual"))


def test_a_folder_must_hold_that_model(tmp_path):
    from huggingface_hub import hf_hub_download

    load_embeddings("multilingual")
    folder = Path(hf_hub_download(MODEL, "modules.json", local_files_only=True)).parent
    assert labels(["comida horrible"], "es", ClassifyOptions(embeddings=str(folder))) == ["negative"]

    with pytest.raises(InputError, match="could not be loaded"):
        load_embeddings(str(tmp_path))
    # The same files, but with half of the layers: as wide, and another model.
    for file in folder.iterdir():
        if file.name != "config.json":
            (tmp_path / file.name).symlink_to(file)
    config = json.loads((folder / "config.json").read_text()) | {"num_hidden_layers": 6}
    (tmp_path / "config.json").write_text(json.dumps(config))
    with pytest.raises(InputError, match="not the model"):
        load_embeddings(str(tmp_path))


def built(options=DEFAULT, texts=REVIEWS):
    return build(corpus_from(texts, "es"), "es", BuildOptions(ExtractOptions(tagger="none"), options))


def test_unlabelled_reviews_give_words_that_score_new_sentences(tmp_path):
    save_build(built(), tmp_path)
    matcher = stack("es", *read_lexicon(tmp_path / "lexicon.tsv", "es")).matcher()
    texts = pl.Series(
        ["Un vino excelente", "Camareros horribles", "El postre me gustó", "No me gustó el postre"]
    )
    assert score_texts(texts, matcher)["score"].sign().to_list() == [1, -1, 1, -1]


def test_sentences_correct_a_word_and_a_word_list_stands(tmp_path):
    alone = load_embeddings("multilingual").read(pl.Series(["gustó"]), "es", "words")["score"].item()
    denied = [text for text in REVIEWS if "no me" in text or "gustó" not in text]
    assert dict(built(texts=denied).words.select("word", "score").rows()).get("gustó", 0) < alone - 0.15

    (tmp_path / "list.tsv").write_text("word\tscore\nhorrible\t0.5\nexcelente\t0\n")
    words = built(ClassifyOptions(word_lists=(tmp_path / "list.tsv",))).words
    assert words.filter(pl.col("word").is_in(["horrible", "excelente"])).select("score", "source").rows() == [
        (0.5, "known")
    ]
    assert words.filter(pl.col("score").abs() < 0.25)["polarity"].count() == 0
