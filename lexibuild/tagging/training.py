"""Fit the tagger's two passes to tagged sentences."""

import warnings
from collections.abc import Sequence

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy import sparse
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from sklearn.svm import LinearSVC

from lexibuild.corpus.conllu import UPOS
from lexibuild.errors import InputError
from lexibuild.tagging.features import (
    SHAPE_WINDOWS,
    WINDOW,
    Stream,
    make_stream,
    pair_slots,
    with_edge,
    word_features,
)
from lexibuild.tagging.spelling import Spelling, spell
from lexibuild.tagging.tagger import DOUBT, PAIR_WEIGHTS, UNIT, Choices, FirstPass, Table, Tagger
from lexibuild.tagging.treebank import as_tokens
from lexibuild.text.language import language_code

_FEWEST_TAGS = 3
_FOLDS = 3
_LOSSES = ("hinge", "squared_hinge")  # the first suits Turkish treebanks, the second English ones
# A feature's value where it is present. One with a lower value is penalised more, and so trusted less.
_NEIGHBOUR, _TRIGRAM = 0.75, 0.8
_FAINT = 1  # a feature with no weight above this is dropped
_UNSEEN_TAG = -8000  # the bias of a tag that the treebank lacks: no sum of weights outdoes it


def train_tagger(sentences: pl.DataFrame, lang: str, losses: Sequence[str] = _LOSSES) -> Tagger:
    """Fit to lists of `words` and `tags`, with the SVM loss that does best on held-out sentences."""
    tokens, gold = as_tokens(sentences)
    if len(np.unique(gold)) < _FEWEST_TAGS:
        raise InputError("These sentences use fewer than three tags. Train on a larger treebank.")
    words = with_edge(tokens.words)
    spelling = spell(words)
    stream = make_stream(tokens, np.arange(len(words), dtype=np.int32), spelling.plain, spelling.shape)
    fold = tokens.sentence * np.int64(_FOLDS) // len(sentences)
    trials = {loss: _held_out_choices(words, spelling, stream, gold, fold, loss) for loss in losses}
    loss = max(trials, key=lambda loss: np.sum(trials[loss].best[stream.places] == gold))
    first = _fit_first(spelling, stream, stream.places, gold, loss)
    return Tagger(language_code(lang), first, *_fit_second(stream, trials[loss], gold))


def _fit_first(
    spelling: Spelling, stream: Stream, places: NDArray[np.intp], gold: NDArray[np.uint8], loss: str
) -> FirstPass:
    own, outward = word_features(spelling)
    known, blocks = [], []
    for step in WINDOW:
        hashes = np.stack(outward if step else own, axis=1)  # [word, feature]
        features, columns = np.unique(hashes, return_inverse=True)
        known.append(features)
        blocks.append(_indicators(columns[stream.words[places + step]], len(features)))
    blocks.append(_indicators(stream.shapes[places, None], SHAPE_WINDOWS))
    trust = np.where(np.isin(known[1], spelling.inner), _TRIGRAM, 1.0) * (known[1] > 0)
    neighbour = np.full(len(known[0]), _NEIGHBOUR)
    values = np.concatenate([neighbour, trust, neighbour, np.ones(SHAPE_WINDOWS)])
    matrix = sparse.hstack(blocks) @ sparse.diags(values)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        model = LinearSVC(C=0.2, loss=loss, dual=True, tol=0.5, max_iter=40, random_state=0).fit(matrix, gold)

    weights = np.zeros((model.n_features_in_, len(UPOS)), np.int8)  # [feature, tag]
    weights[:, model.classes_] = _round(model.coef_.T * values[:, None])
    bias = np.full(len(UPOS), _UNSEEN_TAG, np.int16)
    bias[model.classes_] = np.rint(model.intercept_ * UNIT)
    *parts, shapes = np.split(weights, np.cumsum([len(features) for features in known]))
    before, itself, after = map(_without_faint, known, parts)
    return FirstPass(before, itself, after, shapes + bias)


def _held_out_choices(
    words: pl.Series,
    spelling: Spelling,
    stream: Stream,
    gold: NDArray[np.uint8],
    fold: NDArray[np.int64],
    loss: str,
) -> Choices:
    """The first pass's choices on sentences that it was not fitted to: the errors for the second to learn."""
    choices = Choices.blank(len(stream.words))
    for held in (fold == number for number in range(_FOLDS)):
        if len(np.unique(gold[~held])) >= _FEWEST_TAGS:
            first = _fit_first(spelling, stream, stream.places[~held], gold[~held], loss)
            blind = first.choose(stream, first.score_words(words))
            places = stream.places[held]
            choices.best[places] = blind.best[places]
            choices.second[places] = blind.second[places]
            choices.lead[places] = blind.lead[places]
    return choices


def _fit_second(stream: Stream, choices: Choices, gold: NDArray[np.uint8]) -> tuple[NDArray[np.int8], int]:
    """The weights of the slots, and that of the first pass's lead."""
    best, second, lead = (column[stream.places] for column in (choices.best, choices.second, choices.lead))
    close = (lead < DOUBT) & ((gold == best) | (gold == second))
    kept = (gold == best)[close]
    if len(np.unique(kept)) < 2:
        return np.zeros(PAIR_WEIGHTS, np.int8), UNIT
    slots = np.stack(pair_slots(stream, choices.best, stream.places[close]), axis=1)  # [token, feature]
    for_best, for_second = (_indicators(slots + tags[close, None], PAIR_WEIGHTS) for tags in (best, second))
    scale = 5  # so that the penalty hardly shrinks the lead's weight
    leads = sparse.csr_matrix(lead[close, None] / UNIT * scale)
    model = LogisticRegression(C=0.2, solver="liblinear", fit_intercept=False)
    weights = model.fit(sparse.hstack([for_best - for_second, leads]), kept).coef_[0]
    return _round(weights[:-1]), round(weights[-1] * scale * UNIT)


def _indicators(columns: NDArray[np.integer], width: int) -> sparse.csr_matrix:
    """A matrix with a one in each of a row's columns."""
    starts = np.arange(0, columns.size + 1, columns.shape[1])
    return sparse.csr_matrix((np.ones(columns.size), columns.ravel(), starts), shape=(len(columns), width))


def _without_faint(features: NDArray[np.uint64], weights: NDArray[np.int8]) -> Table:
    strong = np.abs(weights).max(axis=1) > _FAINT
    return Table(features[strong], weights[strong])


def _round(weights: NDArray[np.float64]) -> NDArray[np.int8]:
    return np.clip(np.rint(weights * UNIT), -127, 127).astype(np.int8)
