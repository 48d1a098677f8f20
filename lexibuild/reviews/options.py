"""Every setting of the review classifier, and the paper's five configurations."""

import math
from collections.abc import Mapping
from dataclasses import Field, dataclass, field, fields, replace
from enum import StrEnum
from typing import Any

from lexibuild.errors import InputError


class Preprocessing(StrEnum):
    DEFAULT = "default"
    PAPER = "paper"


class TermKind(StrEnum):
    WORDS = "words"
    CHARACTERS = "characters"
    COMBINED = "combined"
    BALANCED = "balanced"


class Tf(StrEnum):
    BINARY = "binary"
    RAW = "raw"
    LOG = "log"
    DOUBLE = "double"
    BM25 = "bm25"


class Idf(StrEnum):
    UNARY = "unary"
    PLAIN = "idf"
    SMOOTH = "smooth"
    MAX = "max"
    PROBABILISTIC = "probabilistic"
    DELTA = "delta"
    BM25 = "bm25"
    DELTA_BM25 = "delta-bm25"
    RF = "rf"
    NAIVE_BAYES = "naive-bayes"


class Norm(StrEnum):
    NONE = "none"
    L1 = "l1"
    L2 = "l2"
    L3 = "l3"
    L4 = "l4"
    L5 = "l5"


class Selection(StrEnum):
    CHI2 = "chi2"
    IG = "ig"


class Svm(StrEnum):
    C = "c-svc"
    NU = "nu-svc"
    SQUARED = "squared"


class Kernel(StrEnum):
    LINEAR = "linear"
    POLYNOMIAL = "polynomial"
    RBF = "rbf"
    SIGMOID = "sigmoid"


SEARCH = "search"
AUTO = "auto"
NO_DICTIONARY = "none"
CORPUS_DICTIONARY = "corpus"


@dataclass(frozen=True)
class _Values:
    """What one setting accepts: any of some words, a number in a range, or both."""

    words: Mapping[str, object] = field(default_factory=dict)
    number: type[int] | type[float] | None = None
    low: float = 0
    high: float = 0

    def __str__(self) -> str:
        kind = "a whole number" if self.number is int else "a number"
        numbers = [f"{kind} from {self.low:g} to {self.high:g}"] if self.number else []
        return ", ".join([*self.words, *numbers])

    def read(self, name: str, text: str) -> object:
        if text.lower() in self.words:
            return self.words[text.lower()]
        try:
            number = self.number(text) if self.number else math.nan
        except ValueError:
            number = math.nan
        if not self.low <= number <= self.high:
            raise InputError(f"{name} cannot be {text!r}. Use: {self}.")
        return number


class _Dictionary:
    def __str__(self) -> str:
        return f"{NO_DICTIONARY}, {CORPUS_DICTIONARY}, the path of a word list"

    def read(self, name: str, text: str) -> object:
        return text


def _number(default: float | str, kind: type[int] | type[float], low: float, high: float, *words: str) -> Any:
    return field(default=default, metadata={"values": _Values({w: w for w in words}, kind, low, high)})


@dataclass(frozen=True)
class ReviewOptions:
    """The defaults were chosen on development reviews, not on the paper's datasets."""

    preprocessing: Preprocessing = Preprocessing.DEFAULT
    dictionary: str = field(default=NO_DICTIONARY, metadata={"values": _Dictionary()})
    suffixes: bool = True
    edit_distance: int = _number(2, int, 0, 4)
    suggestions: int = _number(1, int, 0, 5)
    discard_unknown: bool = False
    terms: TermKind = TermKind.BALANCED
    word_ngram: int = _number(2, int, 1, 4)
    char_ngram: int = _number(6, int, 1, 10)
    char_lengths: int = _number(4, int, 1, 10)
    select: Selection = Selection.CHI2
    top: float = _number(100.0, float, 0.001, 100)
    drop_empty: bool = False
    tf: Tf = Tf.BINARY
    idf: Idf = Idf.NAIVE_BAYES
    norm: Norm = Norm.L2
    svm: Svm = Svm.SQUARED
    c: float | str = _number(2.0, float, 1e-6, 1e6, SEARCH)
    nu: float = _number(0.5, float, 0.001, 1)
    kernel: Kernel = Kernel.LINEAR
    degree: int = _number(3, int, 1, 10)
    gamma: float | str = _number(AUTO, float, 1e-9, 100, AUTO)
    coef0: float = _number(0.0, float, -100, 100)
    shrinking: bool = True
    calibrate: bool = True

    def with_settings(self, settings: Mapping[str, str]) -> "ReviewOptions":
        """These options with some changed, as a user types them: `{"tf": "log", "top": "5"}`."""
        changes: dict[str, Any] = {}
        for name, text in settings.items():
            if name not in SETTINGS:
                raise InputError(f"There is no setting {name!r}. Use: {', '.join(SETTINGS)}.")
            changes[name.replace("-", "_")] = SETTINGS[name].read(name, text)
        return replace(self, **changes)

    def settings(self) -> dict[str, str]:
        """The inverse of `with_settings`."""
        values = {name: getattr(self, name.replace("-", "_")) for name in SETTINGS}
        return {name: str(v).lower() if isinstance(v, bool) else str(v) for name, v in values.items()}


def _accepted(setting: Field[Any]) -> _Values | _Dictionary:
    if isinstance(setting.default, bool):
        return _Values({"true": True, "false": False})
    if isinstance(setting.default, StrEnum):
        return _Values({str(word): word for word in type(setting.default)})
    return setting.metadata["values"]


SETTINGS = {setting.name.replace("_", "-"): _accepted(setting) for setting in fields(ReviewOptions)}

_CONFIG1 = ReviewOptions(
    preprocessing=Preprocessing.PAPER,
    terms=TermKind.WORDS,
    word_ngram=1,
    char_ngram=3,
    char_lengths=1,
    drop_empty=True,
    tf=Tf.LOG,
    idf=Idf.PROBABILISTIC,
    svm=Svm.C,
    c=SEARCH,
    calibrate=False,
)
# Table 4 of Gözükara and Özel (2016).
PRESETS = {
    "default": ReviewOptions(),
    "paper": _CONFIG1,
    "config1": _CONFIG1,
    "config2": replace(_CONFIG1, tf=Tf.BM25, idf=Idf.DELTA_BM25, norm=Norm.NONE),
    "config3": replace(_CONFIG1, tf=Tf.BM25, idf=Idf.RF, norm=Norm.NONE),
    "config4": replace(_CONFIG1, tf=Tf.BM25, idf=Idf.DELTA, norm=Norm.NONE),
    "config5": replace(_CONFIG1, select=Selection.CHI2, top=1.0),
}
