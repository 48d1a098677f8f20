"""The built-in tagger: two linear models, applied as look-ups in tables of integers.

The first pass scores every tag from a word and its neighbours. Where the two best tags are close,
the second pass chooses between them, knowing the tags around.
"""

from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

import numpy as np
import polars as pl
from numpy.typing import NDArray

from lexibuild.corpus.conllu import UPOS
from lexibuild.errors import InputError
from lexibuild.resources import shipped
from lexibuild.tables.archives import Archive
from lexibuild.tagging.features import (
    REACH,
    SHAPE_WINDOWS,
    SLOT_BITS,
    WINDOW,
    Stream,
    make_stream,
    pair_slots,
    with_edge,
    word_features,
)
from lexibuild.tagging.spelling import spell
from lexibuild.text.hashing import Hashes, HashTable
from lexibuild.text.language import language_code
from lexibuild.text.memory import WordMemory
from lexibuild.text.tokens import Tokens

_ARCHIVE = Archive("tagger", 1, "tagger train")
UNIT = 40  # a weight of 1.0, as an integer
DOUBT = 48  # a lead below this goes to the second pass
NO_TAG = len(UPOS)
PAIR_WEIGHTS = 2**SLOT_BITS + len(UPOS)
_BLOCK = 8192  # rows that stay in the processor's cache
_TAG_BITS = 5
_TABLES = ("before", "own", "after")


@dataclass(frozen=True, eq=False)
class Table:
    """Weights by feature. A feature that is not listed weighs nothing."""

    features: Hashes  # [feature] sorted
    weights: NDArray[np.int8]  # [feature, tag]

    @cached_property
    def _lookup(self) -> HashTable:
        return HashTable(self.features, _against_last(self.weights))

    def score(self, features: list[Hashes]) -> NDArray[np.int16]:
        """[word, tag but the last] the sum of the weights of each word's features."""
        scores = self._lookup[features[0]]
        for feature in features[1:]:
            scores += self._lookup[feature]
        return scores


def _against_last(weights: NDArray[np.integer]) -> NDArray[np.int16]:
    """Only differences between tags matter, and NumPy copies rows of 32 bytes much faster than rows of 34."""
    return np.subtract(weights[:, :-1], weights[:, -1:], dtype=np.int16, order="C")


def _two_best(scores: NDArray[np.int16]) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
    """[row] the two highest scores, each with its tag in the low bits. `argmax` is slow on short rows."""
    marked = np.zeros((len(UPOS), len(scores)), np.int32)  # [tag, row]
    marked[:-1] = scores.T
    marked <<= _TAG_BITS
    marked |= np.arange(len(UPOS), dtype=np.int32)[:, None]
    best = marked.max(axis=0)
    marked -= best
    # Read without its sign, the negative number nearest to 0 is the greatest.
    return best, best + marked.view(np.uint32).max(axis=0).view(np.int32)


@dataclass(frozen=True)
class Choices:
    """What the first pass makes of each place of a stream."""

    best: NDArray[np.uint8]
    second: NDArray[np.uint8]
    lead: NDArray[np.int16]  # of the best tag over the second

    @classmethod
    def blank(cls, size: int) -> "Choices":
        return cls(np.full(size, NO_TAG, np.uint8), np.full(size, NO_TAG, np.uint8), np.zeros(size, np.int16))


@dataclass(frozen=True, eq=False)
class FirstPass:
    before: Table
    own: Table
    after: Table
    shapes: NDArray[np.int16]  # [shapes of a window, tag], with each tag's bias

    def score_words(self, words: pl.Series) -> pl.DataFrame:
        """All that tagging needs of each word: its scores in each place of the window, and some spelling."""
        return pl.concat(map(self._score_block, words.to_frame().iter_slices(2 * _BLOCK)), rechunk=True)

    def _score_block(self, words: pl.DataFrame) -> pl.DataFrame:
        spelling = spell(words.to_series())
        own, outward = word_features(spelling)
        scores = self.before.score(outward), self.own.score(own), self.after.score(outward)
        columns = dict(zip(_TABLES, scores, strict=True))
        return pl.DataFrame({"plain": spelling.plain, "shape": spelling.shape, **columns})

    def choose(self, stream: Stream, scored: pl.DataFrame) -> Choices:
        """`scored` is from `score_words`."""
        tables = {step: scored[name].to_numpy() for step, name in zip(WINDOW, _TABLES, strict=True)}
        shapes, size = _against_last(self.shapes), len(stream.words)
        choices = Choices.blank(size)
        for start in range(REACH, size - REACH, _BLOCK):
            block = slice(start, min(start + _BLOCK, size - REACH))
            scores = shapes.take(stream.shapes[block], axis=0)  # [place, tag but the last]
            for step, table in tables.items():
                scores += table.take(stream.words[block.start + step : block.stop + step], axis=0)
            best, second = _two_best(scores)
            choices.best[block], choices.second[block] = best & 2**_TAG_BITS - 1, second & 2**_TAG_BITS - 1
            choices.lead[block] = (best >> _TAG_BITS) - (second >> _TAG_BITS)
        choices.best[stream.words == stream.words[0]] = NO_TAG  # a stream begins with an edge
        return choices


@dataclass(frozen=True, eq=False)
class Tagger:
    lang: str
    first: FirstPass
    pair_weights: NDArray[np.int8]  # [slot + tag]
    lead_weight: int

    def tag(self, tokens: Tokens, memory: WordMemory | None = None) -> NDArray[np.uint8]:
        """[token] the place of its tag in UPOS."""
        if not len(tokens.ids):
            return np.empty(0, np.uint8)
        scored, rows = (memory or WordMemory()).recall(with_edge(tokens.words), self.first.score_words)
        stream = make_stream(tokens, rows, scored["plain"].to_numpy(), scored["shape"].to_numpy())
        choices = self.first.choose(stream, scored)
        tags = choices.best.copy()
        doubtful = np.flatnonzero((choices.lead < DOUBT) & (tags != NO_TAG))
        for start in range(0, len(doubtful), _BLOCK):
            places = doubtful[start : start + _BLOCK]
            best, second = choices.best[places], choices.second[places]
            lead = choices.lead[places].astype(np.int32) * self.lead_weight // UNIT
            for slots in pair_slots(stream, choices.best, places):
                lead += self.pair_weights.take(slots + best)
                lead -= self.pair_weights.take(slots + second)
            tags[places] = np.where(lead < 0, second, best)
        return tags[stream.places]

    def save(self, path: Path) -> None:
        arrays: dict[str, np.ndarray] = {"shapes": self.first.shapes, "pairs": self.pair_weights}
        for name in _TABLES:
            table = getattr(self.first, name)
            arrays |= {f"{name}_features": table.features, f"{name}_weights": table.weights}
        _ARCHIVE.write(path, {"lang": self.lang, "lead_weight": self.lead_weight}, arrays)


def load_tagger(lang: str, path: Path | None = None) -> Tagger:
    """The tagger in a file, or else the shipped one for the language."""
    code = language_code(lang)
    return _shipped_tagger(code) if path is None else _ARCHIVE.read(path, code, _assemble)


@cache
def _shipped_tagger(code: str) -> Tagger:
    path = shipped("models", f"{code}-tagger.npz")
    if not path.exists():
        raise InputError(
            f"No tagger is shipped for {code}. Make one from a treebank with "
            f"`lexibuild tagger train FILE.conllu --lang {code} -o MODEL`, then give --tagger MODEL."
        )
    return _ARCHIVE.read(path, code, _assemble)


def _assemble(about: dict, arrays: np.lib.npyio.NpzFile) -> Tagger:
    def array(name: str, dtype: type, *shape: int) -> np.ndarray:
        return arrays[name].astype(dtype, casting="equiv", copy=False).reshape(shape)

    tables = []
    for name in _TABLES:
        features = array(f"{name}_features", np.uint64, -1)
        tables.append(Table(features, array(f"{name}_weights", np.int8, len(features), len(UPOS))))
    before, own, after = tables
    first = FirstPass(before, own, after, array("shapes", np.int16, SHAPE_WINDOWS, len(UPOS)))
    return Tagger(about["lang"], first, array("pairs", np.int8, PAIR_WEIGHTS), int(about["lead_weight"]))
