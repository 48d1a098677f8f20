import json

import polars as pl

from lexibuild.resources import shipped

SAMPLE, TEST = (shipped("corpora", f"en-sample{part}.tsv") for part in ("", "-test"))


def read(path):
    return pl.read_csv(path, separator="\t", infer_schema_length=None)


def test_corrections_win_in_every_rebuild(cli, tmp_path):
    labels = tmp_path / "labels.tsv"
    labels.write_text("phrase\tlabel\nhighly recommend\tnegative\npurple elephant\tpositive\n", "utf-8")
    cli("build", SAMPLE, "--lang", "en", "--annotations", labels, "-o", tmp_path / "out")
    own = read(tmp_path / "out/lexicon.tsv").filter(source="annotated")
    assert own["polarity"].to_list() == ["negative", "positive"]
    assert own["phrase"][1] == "purple elephant"


def test_a_review_model_stands_in_for_ratings(cli, tmp_path):
    rated = pl.DataFrame(
        {
            "text": [f"{word} number {n}" for n in range(30) for word in ("blue door", "red door")],
            "label": ["positive", "negative"] * 30,
        }
    )
    rated.write_csv(tmp_path / "rated.csv")
    (tmp_path / "unrated.txt").write_text(
        "".join(f"Blue door number {n}. Red door number {n}.\n" for n in range(8)), "utf-8"
    )
    cli("reviews", "train", tmp_path / "rated.csv", "--lang", "en", "-o", tmp_path / "model.npz")
    options = ("--lang", "en", "--review-model", tmp_path / "model.npz")
    cli("build", tmp_path / "unrated.txt", *options, "-o", tmp_path / "out")
    counts = read(tmp_path / "out/candidates.tsv").select(
        "phrase", "positive_sentences", "negative_sentences"
    )
    assert {("blue door", 8, 0), ("red door", 0, 8)} <= set(counts.rows())


def test_a_lexicon_is_not_marked_on_its_own_labels(cli, tmp_path):
    cli("build", SAMPLE, "--lang", "en", "-o", tmp_path)
    arguments = ("evaluate", tmp_path / "lexicon.tsv", "--lang", "en", "--data")
    assert "built from this file" in cli(*arguments, SAMPLE, status=1).stderr
    figures = json.loads(cli(*arguments, TEST, "--yardstick", "--json").stdout)
    alone, helped = (result["accuracy"] for result in figures["yardstick"] if result["task"] == "binary")
    assert helped > alone + 0.1


def test_a_text_with_no_match_is_neutral(cli):
    assert cli("score", "--lang", "tr", "--text", "masa").stdout.splitlines()[1] == "masa\tneutral\t0.0000\t"


def test_a_bare_list_of_phrases_is_classified_line_for_line(cli, tmp_path):
    lines = ["awful", "very good food", "cheap, but cold"]
    (tmp_path / "list.txt").write_text("\n".join(lines).replace("good ", "<b>good</b>\xa0"), "utf-8")
    cli("classify", tmp_path / "list.txt", "--lang", "en", "-o", tmp_path / "out.tsv")
    assert read(tmp_path / "out.tsv")["phrase"].to_list() == lines


def test_a_list_of_reviews_is_not_taken_for_phrases(cli):
    done = cli(
        "classify", "-", "--lang", "en", stdin="We had a very good time at this place last week.", status=1
    )
    assert "reviews and not phrases" in done.stderr
