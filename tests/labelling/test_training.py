import json

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexibuild.cascade.classify import classify
from lexibuild.cascade.fitting import example_logits
from lexibuild.cascade.model import LABELS
from lexibuild.cascade.options import ClassifyOptions
from lexibuild.errors import InputError
from lexibuild.labelling.learner import choose_learner
from lexibuild.labelling.measures import measure
from lexibuild.labelling.training import train
from lexibuild.labelling.validation import assign_folds, held_out_logits

UNSEEN = pl.DataFrame({"phrase": ["zorby carpet", "glumpy carpet", "second carpet", "carpet of the"]})
ANSWERS = ["positive", "negative", "neutral", "malformed"]


def learner(**choices):
    return choose_learner("en", ClassifyOptions(embeddings="none"), **choices)


@pytest.mark.parametrize("choices", [{"from_scratch": True}, {"ternary": True}])
def test_labels_teach_new_words(candidates, labelled, as_annotations, choices):
    chosen = learner(**choices)
    trained = train(candidates, as_annotations(labelled), chosen)
    assert classify(UNSEEN, trained.cascade, chosen.priors)["label"].to_list() == ANSWERS
    assert [trained.figures["tasks"][task]["n"] for task in ("wellformed", "ternary", "positive")] == [
        48,
        36,
        24,
    ]
    assert trained.figures["groups"]["terms"]["positive"] == 1
    assert not trained.figures["biased"]


def test_on_top_it_learns_and_keeps_what_the_base_knew(candidates, labelled, as_annotations):
    chosen = learner()
    cascade = train(candidates, as_annotations(labelled), chosen).cascade
    table = pl.concat([UNSEEN[:2], pl.DataFrame({"phrase": ["highly recommend", "waste of money"]})])
    assert classify(table, cascade, chosen.priors)["p_positive"].round().to_list() == [1, 0, 1, 0]


def test_a_stage_with_one_answer_is_left_alone(candidates, labelled, as_annotations, caplog):
    chosen = learner()
    cascade = train(
        candidates, as_annotations(labelled.filter(pl.col("label") != "negative")), chosen
    ).cascade
    examples = chosen.examples(labelled)
    after, before = example_logits(cascade, examples), example_logits(chosen.base, examples)
    assert after[:, 2] == pytest.approx(before[:, 2], abs=1e-4)
    assert after[:, 1] != pytest.approx(before[:, 1], abs=0.02)
    assert "No phrase is labelled negative" in caplog.text


def test_held_out_phrases_are_not_seen_in_fitting():
    # Three phrases share two words and a label drawn by chance: only a leak between folds could predict it.
    random = np.random.default_rng(0)
    words = ["".join(random.choice(list("bdfgklmnprtv"), 7)) for _ in range(400)]
    phrases = [f"{a} {b}" for a, b in zip(words[::2], words[1::2], strict=True)]
    table = pl.DataFrame({"key": phrases, "label": random.choice(LABELS[2:], 200)})
    table = pl.concat(table.with_columns(phrase=pl.col("key") + end) for end in (" room", " bed", " door"))
    chosen = learner(from_scratch=True)

    def accuracy(folds):
        logits = held_out_logits(chosen, chosen.examples(table), folds)
        return measure(table["label"], logits)["positive"]["accuracy"]

    assert accuracy(assign_folds(table["key"], table["label"])) < 0.6
    assert accuracy(np.arange(600) // 200) > 0.9


@given(st.lists(st.tuples(st.sampled_from("abcdefghijkl"), st.sampled_from(LABELS)), min_size=1))
def test_a_key_has_one_fold_and_folds_are_even(rows):
    keys, labels = map(pl.Series, zip(*rows, strict=True))
    pairs = set(zip(keys, assign_folds(keys, labels).tolist(), strict=True))
    assert len(pairs) == keys.n_unique()
    assert np.ptp(np.bincount([fold for _, fold in pairs], minlength=5)) <= 1


def test_stages_are_measured_on_the_phrases_that_truly_reach_them():
    labels = pl.Series(["malformed", "neutral", "positive", "positive", "negative"])
    logits = np.array([[-1, 1, 1], [1, 1, -1], [-1, 1, 1], [1, 1, 1], [1, -1, -1]], float)
    figures = measure(labels, logits)
    assert {task: (found["accuracy"], found["majority"]) for task, found in figures.items()} == {
        "wellformed": (4 / 5, 4 / 5),
        "subjective": (2 / 4, 3 / 4),
        "positive": (1, 2 / 3),
        "ternary": (2 / 4, 2 / 4),
        "cascade": (2 / 5, 2 / 5),
    }
    assert figures["cascade"]["confusion"]["positive"] == {
        "positive": 1,
        "negative": 0,
        "neutral": 0,
        "malformed": 1,
    }


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda table: table[:19], "Too few labels: 19"),
        (lambda table: table.with_columns(label=pl.lit("neutral")), "Only one class"),
        (
            lambda table: table.with_columns(pl.col("phrase") + " here"),
            "48 of the 48 labelled phrases are not",
        ),
    ],
)
def test_unusable_labels_are_refused(candidates, labelled, as_annotations, change, message):
    with pytest.raises(InputError, match=message):
        train(candidates, as_annotations(change(labelled)), learner())


def test_the_order_of_rows_changes_nothing(candidates, labelled, as_annotations):
    chosen = learner(from_scratch=True)
    one, other = (train(candidates[::s], as_annotations(labelled[::s]), chosen) for s in (1, -1))
    assert one.figures == other.figures
    assert (one.cascade.coefficients == other.cascade.coefficients).all()


def test_train_then_classify_from_the_command_line(cli, saved, candidates, labelled, tmp_path):
    table, model = saved(candidates[1:], "candidates.tsv"), tmp_path / "model"
    files = (
        saved(labelled[:20], "a.tsv"),
        saved(labelled[20:].with_columns(sampling=pl.lit("active")), "b.tsv"),
    )
    done = cli("train", table, "--annotations", *files, "-o", model, "--ternary")
    assert (
        "1 of the 48 labelled phrases are not among the candidates and were left out: zorby room"
        in done.stderr
    )
    assert "biased: the labels are not a random sample (28 active, 19 uniform)" in done.stdout

    given = [saved(UNSEEN, "new.tsv"), "--lang", "en", "--model", model]
    given += ["--annotations", saved("phrase,label\nSecond Carpets,negative\n")]
    rows = pl.read_csv(cli("classify", *given).stdout.encode(), separator="\t")
    assert rows["label"].to_list() == ["positive", "negative", "negative", "malformed"]
    assert rows["source"].to_list() == ["model", "model", "annotated", "model"]
    found = json.loads(cli("classify", *given, "--explain", "second carpet", "--json").stdout)
    assert (found["label"], found["annotated"]) == ("neutral", "negative")


def test_a_language_with_nothing_shipped_can_be_trained(candidates, labelled, as_annotations):
    chosen = choose_learner("fi", ClassifyOptions(embeddings="none"), from_scratch=True)
    figures = train(candidates.drop("lang"), as_annotations(labelled, "fi"), chosen).figures
    assert figures["tasks"]["cascade"]["accuracy"] > 0.9
