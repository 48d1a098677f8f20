import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexibuild.errors import InputError
from lexibuild.text.hashing import HashTable, hash_ngrams, hash_strings
from lexibuild.text.language import language_code
from lexibuild.text.tokens import tokenize


def sentences(text, lang):
    tokens = tokenize(pl.Series([text]), lang)
    words = tokens.words.gather(tokens.ids)
    return [" ".join(words.filter(tokens.sentence == number)) for number in np.unique(tokens.sentence)]


@pytest.mark.parametrize(
    ("lang", "text", "expected"),
    [
        ("tr", "Oda güzel.Yemek kötü,servis yavaş", ["Oda güzel .", "Yemek kötü , servis yavaş"]),
        ("tr", "2. film 7,5 puan... İzmir'de izledik", ["2 . film 7,5 puan ...", "İzmir'de izledik"]),
        ("tr", "Oda güzel\nYemek çok\nkötü", ["Oda güzel", "Yemek çok kötü"]),
        ("en", "It wasn’t well-made, dont go", ["It was n’t well made , do nt go"]),
        ("en", "Dr. Who :) see www.x.com/a. Fine", ["Dr . Who :) see www.x.com/a .", "Fine"]),
        ("tr", "iyi -ama dar-uzun\n  Yemek\n \n kötü", ["iyi - ama dar uzun", "Yemek", "kötü"]),
        ("tr", "Отель 好看 ٣ çok", ["Отель 好看 ٣ çok"]),
        ("en", "I want a tent", ["I want a tent"]),
    ],
)
def test_careless_text_splits_into_sentences_and_tokens(lang, text, expected):
    assert sentences(text, lang) == expected


@given(
    st.lists(st.text("abİç \n\t.-'’nt:)\u0307😍\u200b\x1f1,", max_size=30) | st.text(max_size=20), max_size=5)
)
def test_offsets_point_at_the_tokens(texts):
    texts = [text.replace("\u06ea", "") for text in texts]
    for lang in ("tr", "en"):
        tokens = tokenize(pl.Series(texts, dtype=pl.String), lang)
        cut = [
            texts[text][start:end]
            for text, start, end in zip(tokens.text, tokens.starts, tokens.ends, strict=True)
        ]
        assert cut == tokens.words.gather(tokens.ids).to_list()


@given(st.dictionaries(st.integers(0, 2**64 - 1), st.integers(1, 99)), st.lists(st.integers(0, 2**64 - 1)))
def test_a_hash_table_answers_as_a_dictionary(held, others):
    table = HashTable(np.array(sorted(held), np.uint64), np.array([held[h] for h in sorted(held)], np.int32))
    asked = [*held, *others]
    assert table[np.array(asked, np.uint64)].tolist() == [held.get(h, 0) for h in asked]


def test_a_hash_does_not_depend_on_its_neighbours_but_on_word_order():
    assert hash_strings(pl.Series(["çok", "a much longer string"]))[0] == hash_strings(pl.Series(["çok"]))[0]
    whole, prefixes = hash_ngrams(pl.Series(["a b", "b a", "a b c"]))
    assert whole[0] != whole[1]
    assert whole[0] in prefixes


def test_languages_are_named_loosely():
    assert [language_code(name) for name in ("TR", "tr-TR", "Turkish", "en_US")] == ["tr", "tr", "tr", "en"]
    with pytest.raises(InputError, match="not a language code"):
        language_code("../tr")
