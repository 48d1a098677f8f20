"""Fitting the strength of a phrase's score to the graded phrases."""

import numpy as np
import polars as pl
from scipy import sparse
from sklearn.linear_model import Ridge

from lexibuild.cascade.features import Priors, phrase_features
from lexibuild.cascade.model import Cascade
from lexibuild.cascade.strength import Strength, strength_inputs, strength_terms
from lexibuild.polarity.words import by_key
from lexibuild.resources import shipped
from lexibuild.text.hashing import HashTable, hash_strings

_PENALTY = 1.5
_INPUT_SCALE = 3  # the few dense inputs are penalised less than the many terms
_TO_WORD_SCALE = 1.15  # the grades are milder than the words' scores, to which the matcher adds a phrase's
_LISTED_SHARE = 0.25  # of the tone of a word that is also listed as polar


def graded(lang: str, split: str) -> pl.DataFrame:
    return pl.read_csv(shipped("annotations", f"{lang}-graded.tsv"), separator="\t").filter(split=split)


def _tones(priors: Priors) -> HashTable:
    lang = priors.knowledge.language.code
    path = shipped("annotations", f"{lang}-tones.tsv")
    if not path.exists():
        return HashTable(np.empty(0, np.uint64), np.empty(0, np.float32))
    words = by_key(pl.read_csv(path, separator="\t"), "word", lang)
    listed = priors.knowledge.listed(words["key"])
    change = (words["score"].to_numpy() - listed) * np.where(listed == 0, 1, 1 - _LISTED_SHARE)
    table = pl.DataFrame({"id": hash_strings(words["key"]), "change": change}).filter(change != 0).sort("id")
    return HashTable(table["id"].to_numpy(), table["change"].to_numpy().astype(np.float32))


def fit_strength(cascade: Cascade, priors: Priors) -> Strength:
    phrases, tones = graded(cascade.lang, "train"), _tones(priors)
    features = phrase_features(phrases.select("phrase"), priors)
    inputs, scales = strength_inputs(cascade.probabilities(features), features, tones)
    kinds = strength_terms(features)
    row = features.keyed.tokens.text[np.concatenate([kind.token for kind in kinds])]
    hashes, column, counts = np.unique(
        np.concatenate([kind.hashes for kind in kinds]), return_inverse=True, return_counts=True
    )
    terms = sparse.csr_array((np.ones(len(row)), (row, column)), (len(phrases), len(hashes)))[:, counts > 1]
    design = sparse.hstack([inputs * _INPUT_SCALE, *(terms * scale[:, None] for scale in scales.T)], "csr")
    fitted = (
        Ridge(_PENALTY, fit_intercept=False).fit(design, phrases["score"].to_numpy() * _TO_WORD_SCALE).coef_
    )
    coefficients, weights = np.split(fitted, [inputs.shape[1]])
    by_term = HashTable(hashes[counts > 1], weights.reshape(scales.shape[1], -1).T.astype(np.float32))
    return Strength(tones, coefficients * _INPUT_SCALE, by_term)
