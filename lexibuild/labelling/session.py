"""One sitting of labelling, apart from the terminal."""

from collections import Counter
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lexibuild.labelling.journal import Journal
from lexibuild.labelling.questions import Questions


class Session:
    """The model is refitted in the background; the next phrase comes from the latest finished ranking."""

    def __init__(self, questions: Questions, journal: Journal, annotator: str) -> None:
        self._questions, self._journal, self._annotator = questions, journal, annotator
        self._labels = dict(questions.known)
        self._asked = np.zeros(len(questions.table), bool)
        self._history: list[int] = []  # the rows answered or skipped
        self._queue = questions.ranked(self._labels)
        self._worker = ThreadPoolExecutor(1)
        self._refit: Future[NDArray[np.intp]] | None = None
        self._row = self._next()

    @property
    def current(self) -> dict[str, Any] | None:
        """The candidate to label; None when there are no more."""
        return None if self._row is None else self._questions.table.row(self._row, named=True)

    @property
    def previous(self) -> tuple[str, str | None] | None:
        """The phrase that `undo` would bring back, and its label if it was not skipped."""
        if not self._history:
            return None
        return self._phrase(self._history[-1]), self._labels.get(self._history[-1])

    @property
    def counts(self) -> Counter[str]:
        """Of each label, those of earlier sittings included."""
        return Counter(self._labels.values())

    @property
    def answered(self) -> int:
        """In this sitting."""
        return len(self._labels) - len(self._questions.known)

    @property
    def left(self) -> int:
        return len(self._queue) - len(self._history)

    def answer(self, label: str | None) -> None:
        """Save the current phrase's label and move on. None skips it, until the next sitting."""
        if self._row is None:
            return
        if label is not None:
            self._journal.add(self._phrase(self._row), label, self._annotator, self._questions.order.sampling)
            self._labels[self._row] = label
        self._asked[self._row] = True
        self._history.append(self._row)
        if self._refit is not None and self._refit.done():
            self._queue, self._refit = self._refit.result(), None
        self._row = self._next()
        if self._refit is None and label is not None:
            self._refit = self._worker.submit(self._questions.ranked, dict(self._labels))

    def undo(self) -> None:
        if not self._history:
            return
        row = self._history[-1]
        if row in self._labels:
            self._journal.remove(self._phrase(row))
            del self._labels[row]
        self._asked[row] = False
        self._row = self._history.pop()

    def _next(self) -> int | None:
        waiting = self._queue[~self._asked[self._queue]]
        return int(waiting[0]) if len(waiting) else None

    def _phrase(self, row: int) -> str:
        return self._questions.table["phrase"][row]
