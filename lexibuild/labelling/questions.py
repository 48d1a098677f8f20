"""The candidates that are still to be labelled, in the order to ask them."""

from collections.abc import Mapping

import numpy as np
import polars as pl
from numpy.typing import NDArray

from lexibuild.labelling.annotations import locate
from lexibuild.labelling.learner import Learner
from lexibuild.labelling.options import Order
from lexibuild.labelling.ordering import most_informative, shuffled
from lexibuild.text.keys import phrase_keys

# The model ranks a random sample of this size, which is drawn from as well as the whole table and sooner.
_POOL = 10_000


class Questions:
    """With a `learner` the order is active, and without one random."""

    def __init__(
        self, table: pl.DataFrame, lang: str, annotations: pl.DataFrame, learner: Learner | None
    ) -> None:
        self.table, self.lang, self._learner = table, lang, learner
        self.order = Order.RANDOM if learner is None else Order.ACTIVE
        keys = phrase_keys(table["phrase"], lang)
        rows = shuffled(keys)
        self._open = rows[~keys.is_in(annotations["key"].implode()).to_numpy()[rows]]
        found = locate(annotations, table, lang).drop_nulls("row")
        self.known: dict[int, str] = dict(found.select("row", "label").rows())  # by row
        if learner is not None:
            self._pooled = np.union1d(np.fromiter(self.known, np.intp), self._open[:_POOL])
            self._pool = learner.examples(table[self._pooled].with_columns(label=pl.lit(None, pl.String)))

    def ranked(self, labels: Mapping[int, str]) -> NDArray[np.intp]:
        """The rows that were unlabelled at the start, best first in the light of these `labels` by row."""
        if self._learner is None or not len(self._open):
            return self._open
        rows = np.fromiter(labels, np.intp)
        pooled = rows[np.isin(rows, self._pooled)]
        places = np.searchsorted(self._pooled, pooled).tolist()
        by_place = {place: labels[row] for place, row in zip(places, pooled.tolist(), strict=True)}
        best = self._pooled[most_informative(self._learner, self._pool, by_place)]
        # A label may be undone, so its row keeps a place.
        return np.concatenate([best, self._open[~np.isin(self._open, best)]])
