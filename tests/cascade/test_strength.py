import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from lexibuild.cascade.classify import classify
from lexibuild.cascade.features import load_priors, phrase_features
from lexibuild.cascade.model import load_cascade
from lexibuild.cascade.strength import load_strength, phrase_scores


@pytest.mark.parametrize(
    ("lang", "rising"),
    [
        ("en", ["utterly horrible soup", "bad soup", "slightly bland soup", "decent soup", "superb soup"]),
        ("en", ["not at all tasty", "may be tasty", "fairly tasty", "extremely tasty"]),
        ("en", ["extremely rude", "somewhat rude", "not rude"]),
        (
            "tr",
            [
                "çorba berbattı",
                "çorba biraz soğuktu",
                "çorba fena değildi",
                "çorba iyiydi",
                "çorba harikaydı",
            ],
        ),
    ],
)
def test_scores_order_phrases_by_strength(lang, rising):
    table = classify(pl.DataFrame({"phrase": rising}), load_cascade(lang), load_priors(lang))
    assert table.sort("score")["phrase"].to_list() == rising


def test_an_idiom_has_the_strength_that_its_list_gives():
    priors = load_priors("tr")
    table = classify(pl.DataFrame({"phrase": ["mis gibi"]}), load_cascade("tr"), priors)
    assert table["score"][0] == pytest.approx(
        priors.knowledge.idioms.filter(word="mis gibi")["score"][0], abs=0.02
    )


@pytest.mark.parametrize("strength", [None, load_strength("en")])
@given(arrays(float, (3, 3), elements=st.floats(0.51, 1)), arrays(bool, 3))
def test_a_polar_phrase_has_the_cascades_sign_whatever_its_words_say(strength, probabilities, positive):
    table = pl.DataFrame({"phrase": ["absolutely superb and wonderful", "utterly vile", "the table"]})
    probabilities[~positive, 2] = 1 - probabilities[~positive, 2]
    scores = phrase_scores(probabilities, phrase_features(table, load_priors("en")), strength)
    assert np.sign(scores.round(4)).tolist() == np.where(positive, 1, -1).tolist()
    assert np.abs(scores).max() <= 1
