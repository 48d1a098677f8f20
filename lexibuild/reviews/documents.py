"""Labelled reviews, counted once for all their folds."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import polars as pl

from lexibuild.reviews.model import Labels
from lexibuild.reviews.options import CORPUS_DICTIONARY, NO_DICTIONARY, Preprocessing, ReviewOptions
from lexibuild.reviews.preprocessing import preprocess
from lexibuild.reviews.spelling import Speller, corpus_dictionary, read_dictionary
from lexibuild.reviews.terms import count_terms
from lexibuild.reviews.view import Rows, View, choose_terms

Split = tuple[Rows, Rows]  # training rows, test rows


class Documents:
    """Holds only what needs no learning, so that every fold can share it."""

    def __init__(
        self, texts: pl.Series, labels: Labels, options: ReviewOptions, lang: str | None = None
    ) -> None:
        self.options = options
        self._lang = lang
        self.labels = labels
        self._texts = preprocess(texts, options.preprocessing)
        # [document] the same number for reviews that differ only in case, accents, spaces or punctuation
        letters = preprocess(texts, Preprocessing.DEFAULT).str.replace_all(r"[\s\p{P}]", "")
        self._copy = letters.rank("dense").to_numpy().astype(np.intp) - 1
        self._rank = self._texts.rank("dense").to_numpy()
        self._dictionary: dict[str, int] | None = None
        if options.dictionary == CORPUS_DICTIONARY:
            self._speller = Speller(corpus_dictionary(self._texts), options)
            return
        if options.dictionary != NO_DICTIONARY:
            self._dictionary = read_dictionary(Path(options.dictionary), options, lang)
            self._texts = Speller(self._dictionary, options).correct(self._texts, self._dictionary)
        self._families = count_terms(self._texts, options, lang)

    def view(self, train: Rows) -> View:
        options, dictionary = self.options, self._dictionary
        if options.dictionary == CORPUS_DICTIONARY:
            dictionary = corpus_dictionary(self._texts[train])
            families = count_terms(self._speller.correct(self._texts, dictionary), options, self._lang)
        else:
            families = self._families
        return View(
            [choose_terms(terms, train, self.labels[train], options) for terms in families], dictionary
        )

    def used(self, rows: Rows, view: View) -> Rows:
        """The rows that count, in an order that does not depend on the file's: the solver's result does."""
        if self.options.drop_empty:
            rows = rows[~view.empty[rows]]
        return rows[np.lexsort((self.labels[rows], self._rank[rows]))]

    def distinct(self, rows: Rows) -> int:
        return len(np.unique(self._copy[rows]))

    def splits(self, rows: Rows, folds: int = 10) -> Iterator[Split]:
        """Folds with the classes spread evenly, and all copies of a review in one."""
        groups, group = np.unique(self._copy[rows], return_inverse=True)
        label = np.full(len(groups), -1, np.int8)
        np.maximum.at(label, group, self.labels[rows])
        shuffled = np.random.default_rng(0).permutation(len(groups))
        fold = np.empty(len(groups), np.intp)
        fold[np.lexsort((shuffled, label))] = np.arange(len(groups)) % folds
        for number in range(min(folds, len(groups))):
            held = fold[group] == number
            yield rows[~held], rows[held]
