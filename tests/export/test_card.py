import hashlib

import pytest

from lexibuild.resources import shipped
from lexibuild.tables.reading import read_table

CORPUS = shipped("corpora", "en-sample.tsv")


@pytest.fixture(scope="module")
def built(cli, tmp_path_factory):
    folder = tmp_path_factory.mktemp("built")
    cli("build", CORPUS, "--lang", "en", "-o", folder)
    return folder


def test_the_card_of_a_build_names_corpus_counts_labels_and_citation(cli, built, tmp_path):
    cli("export", built, "-o", tmp_path / "food.tsv", "--card")
    assert (tmp_path / "food.tsv").read_bytes() == (built / "lexicon.tsv").read_bytes()
    card, lexicon = (tmp_path / "food.card.md").read_text("utf-8"), read_table(built / "lexicon.tsv")
    assert f"`en-sample.tsv`, SHA-256 `{hashlib.sha256(CORPUS.read_bytes()).hexdigest()}`" in card
    assert f"{len(lexicon):,} phrases: {len(lexicon.filter(polarity='positive')):,} positive" in card
    assert "language model, not by people" in card
    assert "Dehkharghani (2018)" in card


def test_the_card_claims_nothing_of_a_table_that_only_lies_in_a_builds_folder(cli, built):
    (built / "mine.tsv").write_text("phrase\tscore\tsource\ncold food\t-1\tannotated\n", "utf-8")
    card = cli("export", built / "mine.tsv", "--lang", "en", "--card").stdout
    assert "Not recorded" in card and "language model" not in card and "SHA-256" not in card
    assert "annotations decided 1 of" in card


def test_a_stream_has_no_place_beside_it_for_a_card(cli, built):
    done = cli("export", built, "-o", "/dev/fd/1", "--card", status=1)
    assert "Give -o a file name" in done.stderr and not done.stdout
