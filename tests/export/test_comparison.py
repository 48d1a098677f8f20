import json

import pytest

from lexibuild.tables.reading import read_table


@pytest.fixture
def lexicons(tmp_path):
    (tmp_path / "a.tsv").write_text(
        "phrase\tscore\nçok güzel\t0.8\nçok korkunç\t0.5\noda küçük\t-0.4\nfena değil\t0\n", "utf-8"
    )
    (tmp_path / "b.csv").write_text(
        "phrase,polarity\nCOK GUZELDI,positive\nçok korkunç,negative\nfena değil,positive\n", "utf-8"
    )
    return tmp_path / "a.tsv", tmp_path / "b.csv"


def test_changes_are_by_key_and_not_by_spelling(cli, lexicons, tmp_path):
    found = json.loads(cli("compare", *lexicons, "--lang", "tr", "--json", "-o", tmp_path / "c.tsv").stdout)
    assert found["counts"] == {"flipped": 1, "gained": 1, "lost": 1, "kept": 1}
    assert (found["flipped"][0]["score_a"], found["flipped"][0]["score_b"]) == (0.5, -0.7)
    assert read_table(tmp_path / "c.tsv").select("change", "phrase").rows() == [
        ("flipped", "çok korkunç"),
        ("gained", "fena değil"),
        ("lost", "oda küçük"),
    ]


def test_a_lexicon_does_not_differ_from_itself(cli, lexicons):
    done = cli("compare", lexicons[0], lexicons[0], "--lang", "tr")
    assert done.stdout == "0 flipped, 0 gained, 0 lost, 3 kept.\n"


def test_two_languages_are_refused(cli, tmp_path):
    for lang in ("tr", "en"):
        (tmp_path / f"{lang}.tsv").write_text(f"phrase\tscore\tlang\nno problem\t1\t{lang}\n")
    assert "one language" in cli("compare", "tr.tsv", "en.tsv", cwd=tmp_path, status=1).stderr
