"""Terms: the words, word parts and word pairs of a text, as hashes that a model has weights for."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

import numpy as np
import polars as pl
from numpy.typing import NDArray

from lexibuild.polarity.matcher import Matches
from lexibuild.text.hashing import Hashes, HashTable, extend, hash_strings
from lexibuild.text.keyed import Keyed
from lexibuild.text.keys import fold


@dataclass(frozen=True)
class Terms:
    """The occurrences of one kind of term."""

    kind: str
    token: NDArray[np.intp]  # [occurrence] where it starts
    hashes: Hashes  # [occurrence]
    span: int = 1  # tokens


@cache
def _salt(kind: str) -> Hashes:
    return hash_strings(pl.Series([kind]))


def _terms(kind: str, token: NDArray[np.intp], *parts: Hashes) -> Terms:
    hashes = _salt(kind)
    for part in parts:
        hashes = extend(hashes, part)
    return Terms(kind, token, hashes, 1 + ("pair" in kind) + 2 * ("triple" in kind))


def meaning_terms(keyed: Keyed, matches: Matches) -> Iterator[Terms]:
    """What a text says. `matches` lists every word; one that its context reverses is another term."""
    reversed_ = np.zeros(len(keyed.key), np.uint64)
    reversed_[matches.start] = matches.factor < 0
    words, at = keyed.hashes, np.flatnonzero(keyed.is_word)
    yield _terms("word", at, words[at], reversed_[at])
    reversed_ ^= keyed.marked("+neg") ^ keyed.marked("+siz")
    stems = keyed.keys.str.replace(r"\+.*", "")
    for kind, part in (
        ("stem", stems.str.head(4)),
        ("long stem", stems.str.head(6)),
        ("stem end", stems.str.tail(4)),
    ):
        yield _terms(kind, at, hash_strings(part)[keyed.key[at]], reversed_[at])
    at = np.flatnonzero(keyed.joined[1:])
    yield _terms("pair", at, words[at], words[at + 1], reversed_[at + 1])
    at = at[keyed.joined[at + 2]]
    yield _terms("triple", at, words[at], words[at + 1], words[at + 2])


def form_terms(keyed: Keyed, tags: NDArray[np.uint8], lang: str, settings: Hashes) -> Iterator[Terms]:
    """How a phrase is built: its edges, endings and tags. Each text of `keyed` is one phrase.

    `settings` is [2, phrase]: what stands before it and after it in the corpus.
    """
    tokens = keyed.tokens
    folded = fold(tokens.words, lang)
    # Each of these is [token].
    form, short, long, longer, start = (
        hash_strings(part)[tokens.ids]
        for part in (folded, *map(folded.str.tail, (2, 3, 4)), folded.str.head(4))
    )
    suffixes, suffix = _suffixes(keyed, folded)
    words, tag = keyed.hashes, tags.astype(np.uint64)
    first, last = (np.flatnonzero(np.diff(tokens.text, **{side: -1})) for side in ("prepend", "append"))
    for edge, at, setting in (("first", first, settings[0]), ("last", last, settings[1])):
        yield _terms(f"{edge} suffix", at, suffix[at], tag[at])
        yield _terms(f"{edge} suffixes", at, suffixes[at])
        yield _terms(f"{edge} tag in its setting", at, tag[at], setting[tokens.text[at]])
        yield _terms(f"{edge} suffix in its setting", at, suffix[at], setting[tokens.text[at]])
        yield _terms(f"{edge} word", at, words[at])
        yield _terms(f"{edge} form", at, form[at])
        yield _terms(f"{edge} start", at, start[at])
        yield _terms(f"{edge} tag", at, tag[at])
        yield _terms(f"{edge} ending", at, short[at], tag[at])
        yield _terms(f"{edge} long ending", at, long[at])
        yield _terms(f"{edge} longer ending", at, longer[at])
    # Whether the last word governs the first shows in their cases.
    yield _terms("outer suffixes", first, suffix[first], tag[first], suffix[last], tag[last])
    yield _terms("last word after a suffix", last, suffix[first], tag[first], words[last])
    yield _terms("first word before a suffix", first, words[first], suffix[last], tag[last])
    at = np.flatnonzero(keyed.joined[1:])
    edges = np.zeros(len(words), np.uint64)
    edges[first] += np.uint64(1)
    edges[last] += np.uint64(2)
    position = edges[at] + np.uint64(4) * edges[at + 1]  # [pair] which ends of the phrase it touches
    yield _terms("tag pair", at, tag[at], tag[at + 1], position)
    yield _terms("suffix pair", at, suffix[at], tag[at], suffix[at + 1], tag[at + 1])
    yield _terms("tag and suffix pair", at, tag[at], suffix[at + 1], edges[at + 1])
    yield _terms("ending and tag pair", at, short[at], tag[at + 1])
    yield _terms("word and tag pair", at, words[at], tag[at + 1])
    yield _terms("tag and word pair", at, tag[at], words[at + 1])
    yield _terms("word and suffix pair", at, words[at], suffix[at + 1], position)
    yield _terms("suffix and word pair", at, suffix[at], words[at + 1], position)
    yield _terms("form and tag pair", at, form[at], tag[at + 1], position)
    yield _terms("tag and form pair", at, tag[at], form[at + 1], position)
    place = np.arange(len(words)) - np.repeat(first, last - first + 1)
    yield _terms(
        "tag sequence",
        first,
        np.add.reduceat(extend(tag, place.astype(np.uint64)), first) if len(first) else tag,
    )


def _suffixes(keyed: Keyed, folded: pl.Series) -> list[Hashes]:
    """[token] all that follows the stem, and the last of it. `folded` is [word].

    With vowel harmony levelled, this is much the same for any word in one case or tense.
    """
    ids = keyed.tokens.ids
    keys = np.empty(len(folded), np.int32)
    keys[ids] = keyed.key
    stems = keyed.keys.str.replace(r"\+.*", "").gather(keys)
    rest = folded.str.slice(stems.str.strip_suffix("-").str.len_chars())
    rest, is_verb = rest.str.replace_many(list("eut"), list("aid")), stems.str.ends_with("-").to_numpy()
    return [extend(hash_strings(part), is_verb)[ids] for part in (rest, rest.str.tail(4))]


def term_sums(
    terms: list[Terms], weights: HashTable, row: NDArray[np.int32], rows: int
) -> NDArray[np.float64]:
    """[row, column] the sum of the weights of each row's terms. `row` is [token]."""
    by_token = np.zeros((len(row), weights.values.shape[1]), np.float32)
    for kind in terms:
        by_token[kind.token] += weights[kind.hashes]
    return np.stack([np.bincount(row, column, rows) for column in by_token.T], axis=1)
