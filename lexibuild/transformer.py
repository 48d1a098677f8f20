"""Lexicon features for scikit-learn. Apart from the rest of the API, since scikit-learn is slow to import."""

from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_consistent_length, check_is_fitted

from lexibuild.api import Lexicon, as_texts, build
from lexibuild.corpus.cleaning import clean
from lexibuild.corpus.frames import as_table
from lexibuild.errors import InputError
from lexibuild.evaluation.features import FEATURES, lexicon_features
from lexibuild.lexicon import MIN_CONFIDENCE
from lexibuild.lexicon.scoring import find_matches
from lexibuild.text.language import language_code


class LexiconFeatures(TransformerMixin, BaseEstimator):
    """Texts to a few dense features of the polar words and phrases in them.

    `lexicon` is a `Lexicon`, a path, or None for the shipped one. With `learn`, `fit` builds one from its
    own texts and labels instead, so that nothing leaks across folds; `min_confidence` and `label_map` are
    then as for `build`.
    """

    def __init__(
        self,
        lang: str,
        lexicon: Lexicon | str | Path | None = None,
        *,
        learn: bool = False,
        min_confidence: float = MIN_CONFIDENCE,
        label_map: str | None = None,
    ) -> None:
        self.lang = lang
        self.lexicon = lexicon
        self.learn = learn
        self.min_confidence = min_confidence
        self.label_map = label_map

    def fit(self, X: Any, y: Any = None) -> Self:
        self.lexicon_ = self._learn(X, y) if self.learn else self._given()
        return self

    def _learn(self, X: Any, y: Any) -> Lexicon:
        if self.lexicon is not None:
            raise InputError("Give either a lexicon or learn=True.")
        reviews = as_texts(X).to_frame()
        if y is not None:
            check_consistent_length(reviews, y)
            reviews = reviews.with_columns(label=as_table(np.ravel(y)).to_series())
        return build(reviews, self.lang, label_map=self.label_map, min_confidence=self.min_confidence)

    def _given(self) -> Lexicon:
        if self.lexicon is None:
            return Lexicon.shipped(self.lang)
        if not isinstance(self.lexicon, Lexicon):
            return Lexicon.load(self.lexicon, self.lang)
        if self.lexicon.lang != language_code(self.lang):
            raise InputError(f"The lexicon is in {self.lexicon.lang}, but lang says {self.lang}.")
        return self.lexicon

    def transform(self, X: Any) -> NDArray[np.float64]:
        check_is_fitted(self)
        texts = clean(as_texts(X))
        return lexicon_features(find_matches(texts, self.lexicon_.matcher), len(texts))

    def get_feature_names_out(self, input_features: Any = None) -> NDArray[np.object_]:
        return np.array(list(FEATURES), dtype=object)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.string, tags.input_tags.two_d_array = True, False
        return tags
