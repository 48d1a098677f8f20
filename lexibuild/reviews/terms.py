"""Counts of word, character and stem n-grams. A term is known by its hash alone."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy import sparse

from lexibuild.reviews.options import Preprocessing, ReviewOptions, TermKind
from lexibuild.text.hashing import Hashes, count_sorted, extend, hash_strings
from lexibuild.text.keys import word_keys

# The low bits of a hash give way to the document's number, so that one sort counts a whole batch.
_DOCUMENT_MASK = np.uint64(2**16 - 1)
_BATCH_BYTES = 1_000_000

# [occurrence] the hash of a term, and its document
_Occurrences = tuple[Hashes, NDArray[np.uint64]]


@dataclass(frozen=True)
class Terms:
    """One family of terms, which is selected, weighted and normalised on its own."""

    hashes: Hashes  # [term] sorted
    counts: sparse.csr_array  # [document, term]

    def over(self, vocabulary: Hashes) -> sparse.csr_array:
        """The counts with the columns of another vocabulary, less the terms that it lacks."""
        place = np.searchsorted(vocabulary, self.hashes).astype(np.int32)
        known = np.flatnonzero(place < len(vocabulary))
        known = known[vocabulary[place[known]] == self.hashes[known]]
        counts = self.counts[:, known]
        shape = (counts.shape[0], len(vocabulary))
        return sparse.csr_array((counts.data, place[known][counts.indices], counts.indptr), shape)


def batches(texts: pl.Series) -> list[pl.Series]:
    """Runs of texts small enough to count at once."""
    sizes = texts.fill_null("").str.len_bytes().to_numpy().astype(np.int64)
    batch = np.cumsum(np.maximum(sizes, 2 * _BATCH_BYTES // int(_DOCUMENT_MASK))) // _BATCH_BYTES
    ends = [*(np.flatnonzero(np.diff(batch)) + 1).tolist(), len(texts)]
    return [texts[start:end] for start, end in zip([0, *ends], ends, strict=False)]


def count_terms(texts: pl.Series, options: ReviewOptions, lang: str | None = None) -> list[Terms]:
    """The families of terms in preprocessed texts.

    If balanced, they are words, characters and, given `lang`, stems. Otherwise there is just one.
    """
    sources = {
        TermKind.WORDS: [[_word_ngrams]],
        TermKind.CHARACTERS: [[_character_ngrams]],
        TermKind.COMBINED: [[_word_ngrams, _character_ngrams]],
        TermKind.BALANCED: [[_word_ngrams], [_character_ngrams]],
    }[options.terms]
    inputs = [(texts, family) for family in sources]
    if lang and options.terms is TermKind.BALANCED:
        inputs.append((_stemmed(texts, lang), [_word_ngrams]))
    families = []
    for spelled, family in inputs:
        parts = [
            _count([found for source in family for found in source(batch, options)], len(batch))
            for batch in batches(spelled)
        ]
        families.append(_stack(parts))
    return families


def _stemmed(texts: pl.Series, lang: str) -> pl.Series:
    """Each word as its key: a stem that keeps marks such as `+neg`."""
    found = texts.str.extract_all("[^ ]+")
    words = found.explode(empty_as_null=False).unique()
    keys = pl.element().replace_strict(words, word_keys(words, lang), return_dtype=pl.String)
    return found.list.eval(keys).list.join(" ")


def _word_ngrams(texts: pl.Series, options: ReviewOptions) -> Iterator[_Occurrences]:
    if options.word_ngram > 1:
        # How a review opens and closes is telling. No word is in upper case, so the marks are free.
        texts = ("START " + texts + " END").set(texts == "", "")
    found = texts.str.extract_all("[^ ]+")
    words = found.explode(empty_as_null=False)
    hashes, document = hash_strings(words), _documents(found.list.len())
    real = ~words.is_in(["START", "END"]).to_numpy()
    yield hashes[real], document[real]
    yield from _ngrams(hashes, document, 2, options.word_ngram)


def _character_ngrams(texts: pl.Series, options: ReviewOptions) -> Iterator[_Occurrences]:
    if options.preprocessing is Preprocessing.PAPER:
        texts = texts.str.replace_all(" ", "", literal=True)  # only this gives the sizes in its Table 3
    else:
        texts = (" " + texts + " ").set(texts == "", "")
    letters = np.frombuffer(texts.str.join("").item().encode("utf-32-le"), np.uint32).astype(np.uint64)
    shortest = max(options.char_ngram - options.char_lengths + 1, 1)
    hashes = extend(letters, letters)
    yield from _ngrams(hashes, _documents(texts.str.len_chars()), shortest, options.char_ngram)


def _documents(lengths: pl.Series) -> NDArray[np.uint64]:
    return np.repeat(np.arange(len(lengths), dtype=np.uint64), lengths.to_numpy())


def _ngrams(
    units: Hashes, document: NDArray[np.uint64], shortest: int, longest: int
) -> Iterator[_Occurrences]:
    hashes = units  # [start] the n-gram that starts there
    for length in range(1, longest + 1):
        if length > 1:
            hashes = extend(hashes[:-1], units[length - 1 :])
        if length >= shortest:
            first = document[: len(hashes)]
            whole = first == document[length - 1 :]
            yield hashes[whole], first[whole]


def _count(found: list[_Occurrences], documents: int) -> Terms:
    pairs = np.concatenate([hashes & ~_DOCUMENT_MASK | document for hashes, document in found])
    pairs, counts = count_sorted(np.sort(pairs))  # [pair] by term, then by document
    hashes, sizes = count_sorted(pairs & ~_DOCUMENT_MASK)
    rows, starts = (pairs & _DOCUMENT_MASK).astype(np.int32), np.append(0, sizes.cumsum()).astype(np.int32)
    counts = counts.astype(np.min_scalar_type(counts.max(initial=0)))
    by_term = sparse.csc_array((counts, rows, starts), (documents, len(hashes)))
    return Terms(hashes, by_term.tocsr())


def _stack(parts: list[Terms]) -> Terms:
    if len(parts) == 1:
        return parts[0]
    hashes, _ = count_sorted(np.sort(np.concatenate([part.hashes for part in parts])))
    # Each part is let go once its columns are renumbered, or a large corpus would be held three times.
    return Terms(hashes, sparse.vstack([parts.pop(0).over(hashes) for _ in range(len(parts))], format="csr"))
