"""Tagged sentences from CoNLL-U, with one tag for each token as the tokenizer sees it."""

import io
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import polars as pl

from lexibuild.errors import InputError
from lexibuild.tables.decoding import decoded
from lexibuild.tables.sources import Source, open_source
from lexibuild.text.language import language_code
from lexibuild.text.tokens import tokenize

UPOS = (
    *("ADJ", "ADP", "ADV", "AUX", "CCONJ", "DET", "INTJ", "NOUN", "NUM"),
    *("PART", "PRON", "PROPN", "PUNCT", "SCONJ", "SYM", "VERB", "X"),
)

# Suffixes that treebanks split off as a word of their own, and the part of speech that each makes.
_DERIVING = {
    "tr": [
        (re.compile("'?l[ıiuü][kğ]"), "NOUN"),
        (re.compile("'?(l[ıiuü]|s[ıiuü]z|k[iü]|y?[ıiuü]c[ıiuü])"), "ADJ"),
        (re.compile("'?[cç][ae]"), "ADV"),
    ]
}
_ID = re.compile(r"(\d{1,9})(?:([-.])(\d{1,9}))?")


@dataclass(frozen=True)
class _Token:
    form: str
    words: list[str]
    tags: list[str]


def surface_tag(words: Sequence[str], tags: Sequence[str], lang: str) -> str:
    """The one tag of a multi-word token: that of its first word, unless a suffix derives another.

    `güzel` + `di` is ADJ as its stem is; `lezzet` + `li` is ADJ although its stem is a NOUN.
    """
    parts = [(word, tag) for word, tag in zip(words, tags, strict=True) if word != "_" and tag != "PUNCT"]
    derived = parts[0][1] if parts else tags[0]
    suffixes = _DERIVING.get(language_code(lang), [])
    for word, tag in parts[1:]:
        if tag in ("ADP", "PART"):
            derived = next((made for suffix, made in suffixes if suffix.match(word.lower())), derived)
    return derived


def read_conllu(path: Path, lang: str) -> pl.DataFrame:
    """One row for each sentence, with lists of its `words` and their `tags`."""
    return parse_conllu(decoded(open_source(path), lang), lang)


def parse_conllu(source: Source, lang: str) -> pl.DataFrame:
    lines = (line.decode(errors="replace") for block in source.blocks() for line in io.BytesIO(block))
    sentences = list(_sentences(lines, str(source)))
    if not sentences:
        raise InputError(f"{source}: holds no tagged sentence. Give a CoNLL-U file, one word a line.")

    pieces = _pieces({token.form for tokens in sentences for token in tokens if len(token.words) > 1}, lang)
    rows = []
    for tokens in sentences:
        words, tags = [], []
        for token in tokens:
            if len(token.words) == 1 or pieces[token.form] == token.words:
                words += token.words
                tags += token.tags
            else:
                words.append(token.form)
                tags.append(surface_tag(token.words, token.tags, lang))
        rows.append((words, tags))
    return pl.DataFrame(rows, {"words": pl.List(pl.String), "tags": pl.List(pl.String)}, orient="row")


def _pieces(forms: set[str], lang: str) -> dict[str, list[str]]:
    """What the tokenizer splits each form into."""
    pieces: dict[str, list[str]] = {form: [] for form in forms}
    if texts := list(pieces):
        tokens = tokenize(pl.Series(texts), lang)
        for text, word in zip(tokens.text, tokens.words.gather(tokens.ids), strict=True):
            pieces[texts[text]].append(word)
    return pieces


def _sentences(lines: Iterable[str], name: str) -> Iterator[list[_Token]]:
    tokens: list[_Token] = []
    owed = 0  # words of the open multi-word token that are still to come
    number = 0

    def refuse(problem: str) -> InputError:
        return InputError(f"{name}, line {number}: {problem}")

    cut_short = "a multi-word token lacks some of its words. Give each word of its range a line."
    for number, line in enumerate(lines, 1):  # noqa: B007 (`refuse` reads it)
        if line.startswith("#"):
            continue
        if not line.strip():
            if owed:
                raise refuse(cut_short)
            if tokens:
                yield tokens
            tokens = []
            continue
        fields = line.rstrip("\n").split("\t")
        if len(fields) != 10:
            raise refuse(
                f"CoNLL-U has 10 fields, not {len(fields)}. Separate them by tabs; write _ for none."
            )
        place, form, _, tag = fields[:4]
        if not (found := _ID.fullmatch(place)) or not form.strip():
            raise refuse("a line must begin with a word's number and its form. Correct or remove it.")
        if found[2] == ".":  # an empty node, which is not in the text
            continue
        if found[2] == "-":
            if owed or int(found[3]) <= int(found[1]):
                raise refuse(cut_short)
            owed = int(found[3]) - int(found[1]) + 1
            tokens.append(_Token(form, [], []))
        elif tag not in UPOS:
            raise refuse(f"{tag!r} is not a universal part of speech. Use: {' '.join(UPOS)}.")
        elif owed:
            tokens[-1].words.append(form)
            tokens[-1].tags.append(tag)
            owed -= 1
        else:
            tokens.append(_Token(form, [form], [tag]))
    if owed:
        raise refuse(cut_short)
    if tokens:
        yield tokens
