import shutil

import polars as pl
import pytest

from lexibuild.tables.reading import read_table
from lexibuild.text.keys import phrase_keys


@pytest.fixture
def folder(hotels, tmp_path):
    return shutil.copytree(hotels, tmp_path / "out")


def test_build_prints_its_findings_and_files_and_draws_nothing_in_a_pipe(hotels):
    printed = (hotels.parent / "stdout.txt").read_text("utf-8")
    complaints, praise = printed.split("Praise")
    assert complaints.split()[1].startswith("yemek")
    assert "manzara" in praise and "manzara" not in complaints
    assert all(name in praise for name in ("report.html", "lexicon.tsv", "groups.tsv"))
    assert "\x1b" not in printed + (hotels.parent / "stderr.txt").read_text("utf-8")


@pytest.mark.parametrize("name", ["examples.tsv", "groups.tsv"])
def test_offsets_mark_the_phrase_in_a_real_sentence(hotels, hotel_reviews, name):
    table = read_table(hotels / name)
    marked = [row["sentence"][int(row["start"]) : int(row["end"])] for row in table.to_dicts()]
    assert marked
    assert phrase_keys(pl.Series(marked), "tr").to_list() == phrase_keys(table["phrase"], "tr").to_list()
    assert all(hotel_reviews["text"].str.contains(text, literal=True).any() for text in table["sentence"])


def test_every_entry_has_an_example(hotels):
    examples, lexicon = (read_table(hotels / name)["phrase"] for name in ("examples.tsv", "lexicon.tsv"))
    assert examples.unique(maintain_order=True).to_list() == lexicon.to_list()


def test_the_folder_alone_gives_the_same_report(cli, hotels, folder):
    (folder / "report.html").unlink()
    cli("report", folder)
    assert (folder / "report.html").read_bytes() == (hotels / "report.html").read_bytes()


def test_the_report_follows_an_edited_lexicon(cli, folder):
    (folder / "lexicon.tsv").write_text("phrase\tpolarity\nhavuz buz gibi\tnegative\n", "utf-8")
    page = cli("report", folder, "-o", "-").stdout
    assert "1 phrases of complaint and 0 of praise" in page
    assert "havuz buz gibi" in page


def test_a_rebuild_without_groups_drops_the_old_table_but_not_a_file_of_the_users(cli, hotels, folder):
    build = ("build", hotels.parent / "hotels.csv", "--lang", "tr", "-o", folder)
    cli(*build)
    assert not (folder / "groups.tsv").exists()
    assert 'id="groups"' not in (folder / "report.html").read_text("utf-8")
    (folder / "groups.tsv").write_text("group\tleader\nA\tAyşe\n", "utf-8")
    cli(*build)
    assert (folder / "groups.tsv").exists()


def test_groups_by_file_are_those_by_column(cli, hotels, hotel_reviews, tmp_path):
    for number, part in enumerate(hotel_reviews.sort("hotel").partition_by("hotel", include_key=False)):
        part.write_csv(tmp_path / f"{number}.csv")
    cli("build", "0.csv", "1.csv", "--lang", "tr", "--group-by", "file", "-o", "out", cwd=tmp_path)
    by_file, by_column = (read_table(out / "groups.tsv") for out in (tmp_path / "out", hotels))
    assert by_file.drop("group").equals(by_column.drop("group"))


def test_an_empty_lexicon_still_has_a_report(cli, hotels, tmp_path):
    corpus = hotels.parent / "hotels.csv"
    done = cli("build", corpus, "--lang", "tr", "--min-confidence", 1, "--group-by", "hotel", "-o", tmp_path)
    assert done.stdout.count("none found") == 2
    assert "None was found" in cli("report", tmp_path, "-o", "-").stdout


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("run.json", None, "found no run.json"),
        ("run.json", "{", "damaged"),
        (
            "run.json",
            '{"format": 1, "lang": "tr", "counts": {}, "corpus": {}, "inputs": [], "options": {}}',
            "damaged",
        ),
        ("examples.tsv", None, "examples.tsv"),
        ("words.tsv", None, "words.tsv is missing"),
        ("classified.tsv", "phrase\tlabel\nçok iyi\tpositive\n", "no column named 'tags'"),
    ],
)
def test_a_broken_folder_is_named(cli, folder, name, content, message):
    (folder / name).unlink()
    if content:
        (folder / name).write_text(content, "utf-8")
    assert message in cli("report", folder, status=1).stderr


def test_the_report_never_replaces_a_table(cli, folder):
    assert "replace an input" in cli("report", folder, "-o", folder / "lexicon.tsv", status=1).stderr
