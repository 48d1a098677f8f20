import json

import pytest
from hypothesis import HealthCheck, assume, given, settings
from hypothesis import strategies as st
from sklearn.metrics import cohen_kappa_score

from lexibuild.errors import InputError
from lexibuild.labelling.agreement import compare
from lexibuild.labelling.annotations import read_annotations


def by_number(keys):
    return {f"room {number}": key for number, key in enumerate(keys) if key != " "}


def test_a_stage_counts_only_the_phrases_that_both_sent_to_it(as_annotations):
    tasks = compare(as_annotations(by_number("mmoopppn")), as_annotations(by_number("moopppnn"))).figures[
        "tasks"
    ]
    # Chance agreement is (6*7 + 2*1) / 64, then (4*5 + 2*1) / 36, then (3*2 + 1*2) / 16.
    assert tasks["wellformed"] == pytest.approx({"n": 8, "agreement": 7 / 8, "kappa": 0.6})
    assert tasks["subjective"] == pytest.approx({"n": 6, "agreement": 5 / 6, "kappa": 4 / 7})
    assert tasks["positive"] == pytest.approx({"n": 4, "agreement": 3 / 4, "kappa": 0.5})


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=15)
@given(st.lists(st.tuples(st.sampled_from("pnom"), st.sampled_from("pnom")), min_size=2, max_size=20))
def test_kappa_is_that_of_scikit_learn(as_annotations, pairs):
    first, second = zip(*pairs, strict=True)
    assume(len({*first, *second}) > 1)
    found = compare(as_annotations(by_number(first)), as_annotations(by_number(second)))
    assert found.figures["tasks"]["cascade"]["kappa"] == pytest.approx(cohen_kappa_score(first, second))


def test_kappa_is_undefined_without_variation(as_annotations):
    same = as_annotations(by_number("pp"))
    assert compare(same, same).figures["tasks"]["positive"] == {"n": 2, "agreement": 1.0, "kappa": None}


def test_the_third_settles_disputes_and_nothing_else(as_annotations):
    found = compare(*(as_annotations(by_number(keys)) for keys in ("pppp", "pno ", "nn p")))
    assert found.merged.select("phrase", "label").rows() == [("room 0", "positive"), ("room 1", "negative")]
    assert found.disputed["phrase"].to_list() == ["room 1", "room 2"]
    assert (found.figures["unsettled"], found.figures["only_first"]) == (1, 1)


def test_files_with_no_shared_phrase_are_refused(as_annotations):
    with pytest.raises(InputError, match="no labelled phrase in common"):
        compare(as_annotations(by_number("p ")), as_annotations(by_number(" p")))


def test_the_command_merges_and_never_replaces_labels(cli, saved, tmp_path):
    files = [
        saved(
            f"phrase\tlabel\tannotator\tlang\nnice view\tp\t{name}\ten\nthin walls\t{key}\t{name}\ten\n", name
        )
        for name, key in zip("abc", "onn", strict=True)
    ]
    merged = tmp_path / "merged.tsv"
    figures = json.loads(cli("agreement", *files, "-o", merged, "--json").stdout)
    assert figures["tasks"]["cascade"]["agreement"] == 0.5
    assert read_annotations([merged], "en").select("phrase", "label", "annotator").rows() == [
        ("nice view", "positive", "a + b"),
        ("thin walls", "negative", "a + b + c"),
    ]
    assert "never replaced" in cli("agreement", *files[:2], "-o", merged, status=1).stderr


def test_one_labelling_may_come_through_a_pipe(cli, saved):
    labels = "phrase\tlabel\tlang\nnice view\tp\ten\n"
    assert json.loads(cli("agreement", "-", saved(labels, "b.tsv"), "--json", stdin=labels).stdout)["n"] == 1
