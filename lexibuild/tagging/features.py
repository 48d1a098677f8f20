"""The features of both passes, shared by training and tagging."""

from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray

from lexibuild.tagging.spelling import SHAPES, Spelling, multipliers
from lexibuild.text.hashing import Hashes
from lexibuild.text.tokens import Tokens

REACH = 2  # tokens seen on each side
WINDOW = (-1, 0, 1)  # the words that the first pass scores
SHAPE_WINDOWS = len(SHAPES) ** len(WINDOW)
SLOT_BITS = 20

_SALTS = multipliers(32, family=1)
_OTHER_WORD, _NEAR_TAG, _FAR_TAG = multipliers(3, family=2)


@dataclass(frozen=True)
class Stream:
    """Tokens end to end, with REACH edges around each sentence so that no window sees another."""

    plain: Hashes  # [word] as in `Spelling`
    words: NDArray[np.int32]  # [place] its word
    places: NDArray[np.intp]  # [token] its place
    shapes: NDArray[np.uint8]  # [place] the shapes of the words before, at and after it, as one number


def with_edge(words: pl.Series) -> pl.Series:
    return words.extend_constant("", 1)


def make_stream(tokens: Tokens, rows: NDArray[np.int32], plain: Hashes, shape: NDArray[np.uint8]) -> Stream:
    """`rows` has the place in `plain` and `shape` of each of `with_edge(tokens.words)`."""
    places = np.arange(REACH, len(tokens.ids) + REACH) + REACH * (tokens.sentence - tokens.sentence[0])
    words = np.full(places[-1] + 1 + REACH, rows[-1], np.int32)
    words[places] = rows.take(tokens.ids)
    shapes = shape.take(words)
    shapes[1:-1] = (shapes[:-2] * len(SHAPES) + shapes[1:-1]) * len(SHAPES) + shapes[2:]
    return Stream(plain, words, places, shapes)


def word_features(spelling: Spelling) -> tuple[list[Hashes], list[Hashes]]:
    """[feature][word] what speaks of a word's own tag, and the part that speaks of its neighbours' too."""
    outward = [spelling.plain, *spelling.suffixes[1:3]]
    inward = [spelling.exact, spelling.kinds, spelling.length, spelling.suffixes[0], *spelling.suffixes[3:]]
    # Inner trigrams are not told apart: one means the same wherever it stands.
    features = _tell_apart(outward + inward + spelling.prefixes) + spelling.inner
    return features, features[: len(outward)]


def pair_slots(stream: Stream, tags: NDArray[np.uint8], places: NDArray[np.intp]) -> list[NDArray[np.intp]]:
    """[feature][doubtful token] where the second pass keeps its weights for the tags, one after another.

    `tags` holds the first pass's choice for each place.
    """
    words = [stream.plain.take(stream.words.take(places + step)) for step in range(-REACH, REACH + 1)]
    _, before, word, after, _ = words
    left, right = (tags.take(places + step).astype(np.uint64) for step in (-1, 1))
    both = left * _NEAR_TAG + right * _FAR_TAG
    earlier = left * _NEAR_TAG + tags.take(places - 2) * _FAR_TAG
    later = right * _NEAR_TAG + tags.take(places + 2) * _FAR_TAG
    with_word = [left, right, both, later, before * _OTHER_WORD, after * _OTHER_WORD]
    features = [*words, left, right, both, earlier, later, before + earlier, after + later, before + both]
    features += [word + other for other in with_word]
    return [(feature >> np.uint64(64 - SLOT_BITS)).view(np.intp) for feature in _tell_apart(features)]


def _tell_apart(features: list[Hashes]) -> list[Hashes]:
    """The same value of two features must not have the same hash."""
    return [(feature + salt) * salt for feature, salt in zip(features, _SALTS, strict=False)]
