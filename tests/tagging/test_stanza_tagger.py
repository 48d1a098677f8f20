"""Through the real Stanza, with a tokenizer, an expander and a tagger that are trained here."""

import json
import logging
import runpy
import shutil
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from itertools import product
from pathlib import Path

import polars as pl
import pytest

from lexibuild.corpus.conllu import UPOS
from lexibuild.errors import InputError
from lexibuild.tagging.choice import choose_tagging
from lexibuild.tagging.stanza_tagger import align
from lexibuild.text.tokens import tokenize

stanza = pytest.importorskip("stanza")

ROOT = Path(__file__).parents[2]
NOUNS = ["oda", "yemek", "otel", "havuz", "servis"]
# As the IMST treebank has them: suffixes are words of their own.
PREDICATES = [
    [("lezzet", "NOUN"), ("li", "ADP")],
    [("güzel", "ADJ"), ("di", "AUX")],
    [("temiz", "ADJ")],
    [("kötü", "ADJ")],
]
TINY = {
    "tokenize": "--steps 80 --batch_size 8 --max_seqlen 40 --hidden_dim 16 --emb_dim 16 --lr0 0.02 "
    "--dropout 0 --unit_dropout 0",
    "mwt": "--num_epoch 8 --hidden_dim 16 --emb_dim 8 --lr 0.05 --dropout 0",
    "pos": "--max_steps 40 --eval_interval 40 --batch_size 16 --lr 0.03 --no_pretrain --no_char "
    "--num_layers 1 --hidden_dim 16 --word_emb_dim 16 --deep_biaff_hidden_dim 16 --tag_emb_dim 4 "
    "--composite_deep_biaff_hidden_dim 4 --dropout 0 --word_dropout 0.05",
}


def treebank():
    for noun, adverb, predicate in product(NOUNS, ["çok", "gayet", None], PREDICATES):
        tokens = [[(noun, "NOUN")], *([[(adverb, "ADV")]] if adverb else []), predicate, [(".", "PUNCT")]]
        yield "# text = " + " ".join("".join(word for word, _ in token) for token in tokens).replace(
            " .", "."
        )
        number = 0
        for token in tokens:
            if len(token) > 1:
                yield f"{number + 1}-{number + 2}\t{token[0][0]}{token[1][0]}" + "\t_" * 8
            for word, tag in token:
                number += 1
                head = "0\troot" if number == 1 else "1\tdep"
                yield f"{number}\t{word}\t{word}\t{tag}\t{tag}\t_\t{head}\t_\t_"
        yield ""


@pytest.fixture(scope="module")
def models(tmp_path_factory):
    import torch

    torch.set_num_threads(1)
    gold, folder = tmp_path_factory.mktemp("treebank") / "gold.conllu", tmp_path_factory.mktemp("models")
    gold.write_text("\n".join(treebank()) + "\n", "utf-8")
    # The benchmarks are no installed package.
    benchmark = runpy.run_path(ROOT / "benchmarks/stanza_training.py")
    benchmark["train_stanza"](gold, "tr", folder, TINY)
    entry = json.loads((folder / "resources.json").read_text())["tr"]
    # A lemmatizer that the default package lists, and that nobody should ask for.
    entry["lemma"], entry["packages"]["default"]["lemma"] = {"small": {"md5": "0"}}, "small"
    # Azerbaijani stands for a language with no built-in tagger.
    shutil.copytree(folder / "tr", folder / "az")
    (folder / "resources.json").write_text(json.dumps({"tr": entry, "az": entry}))
    return folder


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("LEXIBUILD_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("OMP_NUM_THREADS", "1")
    return tmp_path / "cache"


def tagged(texts, folder, lang="tr"):
    reviews = pl.DataFrame({"text": texts})
    tokens = tokenize(reviews["text"], lang)
    tags = choose_tagging(reviews, lang, "stanza", folder).tag(reviews, tokens, None)
    return [f"{word}/{UPOS[tag]}" for word, tag in zip(tokens.words.gather(tokens.ids), tags, strict=True)]


def test_a_multi_word_token_has_one_tag(models):
    pipeline = stanza.Pipeline("tr", dir=str(models), processors="tokenize,pos", download_method=None)
    theirs = [(word.text, word.upos) for word in pipeline("yemek çok lezzetli.").sentences[0].words]
    assert theirs[2:4] == [("lezzet", "NOUN"), ("li", "ADP")]
    assert tagged(["yemek çok lezzetli.  oda\tgayet güzeldi.", "otel temiz."], models) == [
        *("yemek/NOUN", "çok/ADV", "lezzetli/ADJ", "./PUNCT"),
        *("oda/NOUN", "gayet/ADV", "güzeldi/ADJ", "./PUNCT"),
        *("otel/NOUN", "temiz/ADJ", "./PUNCT"),
    ]


def test_spans_that_stanza_cuts_otherwise():
    def word(number, text, tag, start):
        return {"id": number, "text": text, "upos": tag, "start_char": start, "end_char": start + len(text)}

    words = [word(1, "l'", "DET", 0), word(2, "accueil", "NOUN", 2)]
    words += [word((3, 4), "don't", None, 10), word(3, "do", "AUX", 10), word(4, "n't", "PART", 12)]
    document = stanza.Document([words], text="l'accueil don't")
    assert [UPOS[tag] for tag in align(document, [0, 10, 12], [9, 12, 15], "en")] == ["NOUN", "AUX", "PART"]
    assert [UPOS[tag] for tag in align(document, [10], [15], "en")] == ["AUX"]


def test_awkward_text_keeps_its_tags_in_step(models):
    awkward = ["", "😀 ​ www.example.org\r\nbir-iki\x1c üç", "a" * 50_000, "oda çok temiz " * 400]
    tags = tagged([*awkward, "havuz çok kötü."], models)
    assert tags[-4:] == ["havuz/NOUN", "çok/ADV", "kötü/ADJ", "./PUNCT"]


def test_only_new_sentences_are_tagged(models, caplog):
    caplog.set_level(logging.INFO, "lexibuild")
    first = tagged(["oda çok temiz.", "otel kötü."], models)
    second = tagged(["havuz temiz.", "oda çok temiz. otel kötü."], models)
    assert second[3:] == first
    assert "tagged 2 sentences; 0 were" in caplog.text
    assert "tagged 1 sentences; 2 were" in caplog.text


def test_other_models_have_another_cache(models, cache, tmp_path):
    import torch

    other = shutil.copytree(models, tmp_path / "other")
    torch.save(torch.load(other / "tr/pos/small.pt") | {"note": "retrained"}, other / "tr/pos/small.pt")
    tagged(["oda temiz."], models)
    tagged(["oda temiz."], other)
    assert len(list(cache.glob("stanza/tr-*"))) == 2


def test_a_damaged_cache_is_named(models, cache):
    tagged(["oda temiz."], models)
    next(cache.glob("stanza/*")).write_text("not a database, but long enough to be read as one" * 9)
    with pytest.raises(InputError, match=r"sqlite: this cache.*Delete it"):
        tagged(["oda temiz."], models)


def test_a_folder_that_lacks_something_says_what(models, tmp_path):
    with pytest.raises(InputError, match=r"holds no resources\.json"):
        tagged(["oda"], tmp_path)
    with pytest.raises(InputError, match=r"could not load sw(.|\n)*--tagger none"):
        tagged(["chumba"], models, "sw")
    broken = shutil.copytree(models, tmp_path / "broken")
    (broken / "tr/pos/small.pt").write_bytes(b"cut short")
    with pytest.raises(InputError, match="has its tokenize, mwt and pos models"):
        tagged(["oda"], broken)


@pytest.fixture
def hub(models, tmp_path, monkeypatch):
    """Stanza's downloads, served on loopback. Yields the paths asked for, and the folder served."""
    served, asked = shutil.copytree(models, tmp_path / "served"), []
    (served / "resources.json").rename(served / f"resources_{stanza.__resources_version__}.json")

    class Handler(SimpleHTTPRequestHandler):
        def log_request(self, *_):
            asked.append(self.path)

    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=served)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        address = f"http://127.0.0.1:{server.server_port}"
        monkeypatch.setenv("STANZA_RESOURCES_URL", address)
        monkeypatch.setenv("STANZA_MODEL_URL", address + "/{lang}/{filename}")
        monkeypatch.setenv("STANZA_RESOURCES_DIR", str(tmp_path / "downloaded"))
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        yield asked, served
        server.shutdown()


def test_a_new_language_downloads_once_and_tags_once(hub, cli, tmp_path):
    asked, served = hub
    (tmp_path / "reviews.txt").write_text("oda çok temiz.\notel çok temiz.\n", "utf-8")
    extract = ("extract", tmp_path / "reviews.txt", "--lang", "az")

    (served / "az/pos").rename(served / "aside")
    assert "give --stanza-dir" in cli(*extract, status=1).stderr
    (served / "aside").rename(served / "az/pos")

    done = cli(*extract)
    assert "çok temiz\taz\tadv? adv adj\tADV ADJ" in done.stdout
    index = f"/resources_{stanza.__resources_version__}.json"
    assert asked == [
        index,
        "/az/tokenize/small.pt",
        "/az/mwt/small.pt",
        "/az/pos/small.pt",
        "/az/pos/small.pt",
    ]

    asked.clear()
    (tmp_path / "own.txt").write_text("noun adv adj\n")
    done = cli(*extract, "--patterns", tmp_path / "own.txt", "--min-count", 1)
    assert "otel çok temiz" in done.stdout
    assert "tagged 0 sentences; 2 were known" in done.stderr
    assert not asked
