"""Negation, wishes, degree and contrast: the words that change what their neighbours mean."""

from enum import IntEnum
from functools import cache

import numpy as np
import polars as pl
from numpy.typing import NDArray

from lexibuild.polarity.phrases import Flags, PhraseIndex, Places, Spans, longest_first
from lexibuild.text.keyed import Keyed
from lexibuild.text.keys import phrase_keys
from lexibuild.text.language import Language


class Role(IntEnum):
    """But for the first and last, each is a line of a language file's `[context]`."""

    NONE = 0
    NEGATORS_BEFORE = 1
    NEGATORS_AFTER = 2
    WISHES_BEFORE = 3
    INTENSIFIERS = 4
    DIMINISHERS = 5
    CONTRASTS = 6
    CONCESSIONS_BEFORE = 7
    CONCESSIONS_AFTER = 8
    SCOPE_ENDS = 9
    INERT = 10
    FILLERS = 11
    ASIDES = 12
    HEDGES = 13
    ALTERNATIVES = 14
    CONCORD = 15
    CORRELATIVES = 16
    WISHES_AFTER = 17


Roles = NDArray[np.int8]


def among(roles: Roles, *wanted: Role) -> Flags:
    return np.isin(np.arange(len(Role)), wanted)[roles]


@cache
def _operators(language: Language) -> tuple[PhraseIndex, Roles]:
    listed = [
        (words.replace("_", " "), role)
        for role in list(Role)[1:-1]
        for words in language.setting(role.name.lower().replace("_", " "))
    ]
    table = pl.DataFrame(listed, {"words": pl.String, "role": pl.Int8}, orient="row")
    table = table.with_columns(key=phrase_keys(table["words"], language.code))
    table = table.unique("key", keep="first", maintain_order=True)
    return PhraseIndex(table["key"]), table["role"].to_numpy()


def find_operators(keyed: Keyed, language: Language) -> tuple[Spans, Roles]:
    """Where the language's `[context]` expressions stand, and [token] the role of the one that covers it."""
    index, role_of_entry = _operators(language)
    found = index.find(keyed)
    single = found.take(found.words == 1)
    longer = found.take(found.words > 1)
    longer = longest_first(longer, np.zeros(len(longer.start)), len(keyed.key))
    roles = np.zeros(len(keyed.key), np.int8)
    roles[single.start] = role_of_entry[single.entry]
    token, span = longer.tokens()
    roles[token] = role_of_entry[longer.entry[span]]
    return longer, roles


class Scopes:
    """Which operator, if any, reaches each of some spans."""

    def __init__(self, keyed: Keyed, roles: Roles, start: Places, end: Places, polar: Flags) -> None:
        """`polar` [token] marks what an operator takes for its object, and so does not reach past."""
        self._start, self._last = start, end - 1
        self._stretch = np.cumsum(
            ~keyed.joined[:-1] | among(roles, Role.CONTRASTS, Role.SCOPE_ENDS), dtype=np.int32
        )
        self._polar_so_far = np.cumsum(polar, dtype=np.int32)

    def before(self, operators: Flags, reach: int) -> Places:
        """[span] the nearest operator within `reach` tokens before it, or -1."""
        place = np.arange(len(operators), dtype=np.int32)
        latest = np.maximum.accumulate(np.concatenate([[-1], np.where(operators, place, -1)]))[self._start]
        return self._clear(latest, latest, self._start, reach)

    def after(self, operators: Flags, reach: int) -> Places:
        """[span] the nearest operator within `reach` tokens after it, or -1."""
        size = len(operators)
        ahead = np.append(np.where(operators, np.arange(size, dtype=np.int32), size), size)
        first = np.minimum.accumulate(ahead[::-1])[::-1][self._last + 1]
        first[first == size] = -1
        return self._clear(first, self._last, first, reach)

    def _clear(self, operator: Places, left: Places, right: Places, reach: int) -> Places:
        rows = np.flatnonzero((operator >= 0) & (right - left <= reach))
        left, right = left[rows], right[rows]
        clear = (self._stretch[left] == self._stretch[right]) & (
            self._polar_so_far[right - 1] == self._polar_so_far[left]
        )
        reached = np.full(len(operator), -1)
        reached[rows[clear]] = operator[rows[clear]]
        return reached


def clause_weights(keyed: Keyed, roles: Roles) -> NDArray[np.float32]:
    """[token] less before a sentence's last contrast and in a conceded clause, more after that contrast."""
    sentence = keyed.tokens.sentence
    place = np.arange(len(roles), dtype=np.int32)

    def last(role: Role, group: NDArray[np.int32]) -> NDArray[np.int32]:
        """[token] the last token of its group to have the role, or -1."""
        at = np.flatnonzero(roles == role)
        found = np.full(group.max(initial=0) + 1, -1, np.int32)
        found[group[at]] = at
        return found[group]

    contrast = last(Role.CONTRASTS, sentence)
    weights = np.where(
        contrast < 0, np.float32(1), np.where(place < contrast, np.float32(0.5), np.float32(1.25))
    )
    clause = np.cumsum(~keyed.joined[:-1], dtype=np.int32)
    opener = last(Role.CONCESSIONS_BEFORE, clause)
    weights[(opener >= 0) & (place > opener) | (place < last(Role.CONCESSIONS_AFTER, clause))] *= 0.4
    return weights
