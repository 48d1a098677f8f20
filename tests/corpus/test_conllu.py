import gzip

import pytest

from lexibuild.corpus.conllu import read_conllu, surface_tag
from lexibuild.errors import InputError


def conllu(*rows):
    """Each row is `id form tag`; anything else is kept as it is."""
    return "".join(
        "{}\t{}\t_\t{}\t_\t_\t_\t_\t_\t_\n".format(*row.split()) if len(row.split()) == 3 else row + "\n"
        for row in rows
    )


def read(tmp_path, text, lang="tr"):
    path = tmp_path / "a.conllu"
    path.write_bytes(text.encode())
    return read_conllu(path, lang).rows()


TURKISH = conllu(
    *("# first", "1 Çorba NOUN", "2-4 lezzetliydi _", "2 lezzet NOUN", "3 li ADP", "4 ydi AUX", "4.1 x _"),
    *("", "", "1 Peki INTJ"),
)
EXPECTED = [(["Çorba", "lezzetliydi"], ["NOUN", "ADJ"]), (["Peki"], ["INTJ"])]


def test_a_multi_word_token_is_one_token(tmp_path):
    assert read(tmp_path, TURKISH) == EXPECTED


def test_windows_files_and_gzip_read_alike(tmp_path):
    assert read(tmp_path, "\ufeff" + TURKISH.replace("\n", "\r\n")) == EXPECTED
    (tmp_path / "a.conllu.gz").write_bytes(gzip.compress(TURKISH.encode()))
    assert read_conllu(tmp_path / "a.conllu.gz", "tr").rows() == EXPECTED


def test_words_are_kept_only_where_the_tokenizer_splits_them(tmp_path):
    text = conllu("1-2 wasn't _", "1 was AUX", "2 n't PART", "3-4 gonna _", "3 gon VERB", "4 na PART")
    assert read(tmp_path, text, "en") == [(["was", "n't", "gonna"], ["AUX", "PART", "VERB"])]


@pytest.mark.parametrize(
    ("words", "tags", "lang", "expected"),
    [
        ("güzel di", "ADJ AUX", "tr", "ADJ"),
        ("otel di", "NOUN AUX", "tr", "NOUN"),
        ("lezzet siz", "NOUN ADP", "tr", "ADJ"),
        ("biz siz", "PRON AUX", "tr", "PRON"),
        ("oda ki", "NOUN PART", "tr", "ADJ"),
        ("rahat ça", "ADJ ADP", "tr", "ADV"),
        ("ilgi siz lik", "NOUN ADP ADP", "tr", "NOUN"),
        ("de el", "ADP DET", "es", "ADP"),
    ],
)
def test_surface_tag(words, tags, lang, expected):
    assert surface_tag(words.split(), tags.split(), lang) == expected


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (conllu("1 a NOUN", "2 b"), "line 2: CoNLL-U has 10 fields, not 1"),
        (conllu("# c", "1 a NN"), "line 2: 'NN' is not a universal"),
        (conllu("x a NOUN"), "line 1: a line must begin"),
        (conllu("1-2 ab _", "1 a NOUN", "", "1 c NOUN"), "line 3: a multi-word token lacks"),
        (conllu("1-2 ab _", "1 a NOUN"), "line 2: a multi-word token lacks"),
        ("# nothing\n", "no tagged sentence"),
    ],
)
def test_a_fault_is_named_with_its_line(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, text)


@pytest.mark.parametrize(
    ("name", "data", "message"),
    [
        ("a.conllu", TURKISH.encode() + b"\xfd", "UTF-8"),
        ("a.gz", gzip.compress(TURKISH.encode())[:-9], "unpack"),
    ],
    ids=["code page", "cut short"],
)
def test_unreadable_bytes_are_refused(tmp_path, name, data, message):
    (tmp_path / name).write_bytes(data)
    with pytest.raises(InputError, match=message):
        read_conllu(tmp_path / name, "tr")
