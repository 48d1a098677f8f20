"""Label words, class numbers and ratings to 1, 0 and -1."""

import re
from collections import Counter
from dataclasses import dataclass

from lexibuild.corpus.options import CorpusOptions
from lexibuild.errors import InputError
from lexibuild.tables.columns import LABEL_WORDS, MISSING, NUMBER, RATING_NAMES, listing, plain

POLARITY_NAMES = {1: "positive", 0: "neutral", -1: "negative"}

_RATING = re.compile(
    rf"%?({NUMBER})\s*(?:(?:/|out of|of)\s*({NUMBER}))?\s*(?:%|stars?|y[ıi]ld[ıi]z|puan|[★⭐*])?",
    re.IGNORECASE,
)
_EXAMPLE_MAP = "--label-map 0=negative,1=neutral,2=positive"


@dataclass
class Seen:
    """One distinct cell of a column."""

    first_row: int
    count: int = 0


def read_labels(
    column: str, cells: dict[str, Seen], name: str, options: CorpusOptions
) -> tuple[dict[str, int | None], str]:
    """Each cell's label, and how they were read, in words."""

    def place(cell: str) -> str:
        return f"{name}, data row {cells[cell].first_row}: {listing([cell])!r} in column {column!r}"

    mapped = _parse_map(options.label_map) if options.label_map else {}
    labels: dict[str, int | None] = {}
    ratings: dict[str, float] = {}
    ways = set()
    for cell in cells:
        value, rating = _identity(cell), _RATING.fullmatch(cell.strip().replace("−", "-"))
        if value in mapped:
            labels[cell] = mapped[value]
            ways.add("by --label-map")
        elif cell.strip().lower() in MISSING:
            labels[cell] = None
        elif value in LABEL_WORDS:
            labels[cell] = LABEL_WORDS[value]
            ways.add("as words")
        elif rating and rating[2] and 0 <= _number(rating[1]) <= _number(rating[2]) > 1:
            labels[cell] = _rate(_number(rating[1]), 0, _number(rating[2]))
            ways.add(_describe(0, _number(rating[2])))
        elif rating and not rating[2]:
            ratings[cell] = _number(rating[1])
        elif stars := re.fullmatch(r"([★⭐]\ufe0f?)+☆*", cell.strip()):
            ratings[cell] = float(cell.count(stars[1][0]))
        else:
            raise InputError(
                f"{place(cell)} is not a label or a rating. Say what it means with "
                f"--label-map '{listing([cell])}=positive' (or neutral, negative, none), "
                "or give another --label-column, or --label-column none."
            )
    if ratings:
        counts: Counter[float] = Counter()
        for cell, number in ratings.items():
            counts[number] += cells[cell].count
        given = options.rating_scale
        scale = _parse_scale(given) if given else _find_scale(counts, column)
        if scale is None:
            raise _unknown_scale(counts, column, {n: place(cell) for cell, n in reversed(ratings.items())})
        low, high = scale
        for cell, number in ratings.items():
            if not low <= number <= high:
                raise InputError(f"{place(cell)} is outside {low:g}-{high:g}. Check --rating-scale.")
            labels[cell] = _rate(number, low, high)
        ways.add(_describe(low, high))
    return labels, f"{column!r} {' and '.join(sorted(ways)) or 'is empty'}"


def _number(text: str) -> float:
    return float(text.replace(",", "."))


def _identity(cell: str) -> str:
    """The same for `1`, `1.0` and `1,0`, and for `Kötü` and `KOTU`."""
    cell = cell.strip()
    return str(_number(cell)) if re.fullmatch(NUMBER, cell) else plain(cell) or cell


def _bounds(low: float, high: float) -> tuple[float, float]:
    """The ends of the scale's bottom third and top third. Five and ten stars count from one."""
    low = 1 if high in (5, 10) and 0 <= low < 1 else low
    return low + (high - low) / 3, high - (high - low) / 3


def _rate(rating: float, low: float, high: float) -> int:
    bottom, top = _bounds(low, high)
    return (rating >= top) - (rating <= bottom)


def _describe(low: float, high: float) -> str:
    if high == 1:
        return f"with {low:g} negative and 1 positive"
    bottom, top = _bounds(low, high)
    return f"as ratings out of {high:g} (negative up to {bottom:.3g}, positive from {top:.3g})"


def _find_scale(counts: Counter[float], column: str) -> tuple[float, float] | None:
    """The usual scale that the ratings fill, if there is just one."""
    seen = sorted(counts)
    low, high = seen[0], seen[-1]
    rated = plain(column) in RATING_NAMES
    if high <= 1 and -1 <= low < 0:
        return -1, 1
    if set(seen) <= {0, 1} and (len(seen) == 2 or not rated):
        return 0, 1
    for below, top in ((0, 5), (5, 10), (10, 100)):
        reaches = high > 0.8 * top or (rated and high > 0.6 * top and (low > 0 or top > 5))
        # A few slips, such as 55 for 5, must not move the whole column to a longer scale.
        above = sum(count for value, count in counts.items() if value > below)
        is_slip = above <= counts.total() / 20 or (top == 100 and above == 1 < counts.total() - 1)
        if low >= 0 and high <= top and reaches and not is_slip:
            return 0, top
    return None


def _unknown_scale(counts: Counter[float], column: str, places: dict[float, str]) -> InputError:
    """It names the few values that keep the rest from filling a scale, if there are such."""
    options = f"{_EXAMPLE_MAP} or the like, or --rating-scale LOW-HIGH, or --label-column none."
    for top in (1, 5, 10, 100):
        usual = Counter({value: count for value, count in counts.items() if 0 <= value <= top})
        odd = [value for value in counts if value not in usual]
        rows = counts.total() - usual.total()
        are_few = rows <= counts.total() / 20 or (rows == 1 < usual.total() and not 0 < odd[0] <= 4 * top)
        if odd and are_few and _find_scale(usual, column):
            others = f" ({rows:,} rows have such numbers)" if rows > 1 else ""
            return InputError(
                f"{places[odd[0]]} is outside the others' {min(usual):g} to {max(usual):g}{others}. "
                f"Correct it or leave it empty. If it is right, give {options}"
            )
    seen = sorted(counts)
    shown = listing([f"{value:g}" for value in seen]) if len(seen) <= 12 else f"{seen[0]:g} to {seen[-1]:g}"
    return InputError(
        f"{places[seen[-1]]} is the highest. Cannot tell what the numbers mean ({shown}). Give {options}"
    )


def _parse_scale(text: str) -> tuple[float, float]:
    found = re.fullmatch(rf"\s*({NUMBER})\s*(?:-|–|\.\.|:|to)\s*({NUMBER})\s*", text)
    if not found or _number(found[1]) >= _number(found[2]):
        raise InputError(f"--rating-scale {text}: give the worst rating and the best, such as 1-5 or 0-100.")
    return _number(found[1]), _number(found[2])


def _parse_map(text: str) -> dict[str, int | None]:
    meanings = {**LABEL_WORDS, "1.0": 1, "0.0": 0, "-1.0": -1, "none": None}
    mapped = {}
    for pair in re.split("[,;]", text.strip(" ,;")):
        found = re.fullmatch("(.+)[=:](.+)", pair)
        if not found or _identity(found[2]) not in meanings:
            raise InputError(
                f"--label-map: cannot read {pair!r}. Map each value to positive, neutral, negative or none, "
                f"as in {_EXAMPLE_MAP}."
            )
        mapped[_identity(found[1])] = meanings[_identity(found[2])]
    return mapped
