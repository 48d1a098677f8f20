"""Bring tags from different sources to the one convention that phrase patterns need.

Every function takes a table of tokens in order, with the columns `sentence`, `word`, `lower` and `tag`.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass

import polars as pl

from lexibuild.resources import shipped

ASCII = str.maketrans("çğıöşüâîûÇĞİÖŞÜ", "cgiosuaiuCGIOSU")
_TITLE = "^(bey|han[ıi]m)['’]?([aeıi]n?|d[aeıi]n?|l[ae])?$"  # it follows a first name
_SOFTENED = {"k": "ğ", "p": "b", "ç": "c"}


def _endings(pattern: str) -> re.Pattern[str]:
    """Capitals stand for the letters that harmony and careless typing exchange."""
    classes = {"A": "[ae]", "I": "[ıiuü]", "D": "[dt]", "S": "[sş]", "G": "[gğ]"}
    return re.compile(pattern.translate(str.maketrans(classes)))


_COPULA = "(lAr)?(y?DI[mkn]?|y?mIS|DIr)(lAr|nIz)?"
_CASES = "(lAr)?(s?I|I?[mn](Iz)?)?([yn]?I|[yn]?A|n?DAn?|n?In|y?lA|n?DAki)?"
_ENDINGS = {
    "tr": {"ADJ": _endings(f"{_COPULA}|y?I[mz]|sInIz|lAr"), "NOUN": _endings(f"{_CASES}({_COPULA}|DA)?")},
    "en": {"NOUN": re.compile("e?s")},
}
_AFTER_NOMINAL = _endings(_COPULA)
_MAKES_ADJECTIVE = _endings(f"(lI|sIz)({_COPULA})?")
_FINITE = _endings("(.{2,}?)(mA)?(DI[mk]?|DIlAr|mISDI|mAk)")
_CONVERB = _endings("(y?A)?(mA)?(y?ArAk|y?Ip|y?IncA|mAdAn|(I?yor|[aeıiuü]?r)ken)")
_VERBAL_NOUN = _endings(
    f"(y?Abil|y?AmA|mA)?(y?An(lAr{_CASES})?|DIG{_CASES}|DIklAr{_CASES}|y?AcAG{_CASES}|y?AcAk|mIS"
    f"|mAk(DAn?)?|mAy[aeıi]|mAsI{_CASES})"
)


def _splits(word: str) -> Iterator[tuple[str, str]]:
    """Stem and ending, the longest stem first."""
    return ((word[:size], word[size:]) for size in range(len(word) - 1, 1, -1))


@dataclass(frozen=True)
class WordList:
    """The contents of annotations/<lang>-tags.txt."""

    lang: str
    words: dict[str, str]
    stems: dict[str, str]  # the words that take endings

    @classmethod
    def read(cls, lang: str) -> "WordList":
        words: dict[str, str] = {}
        stems: dict[str, str] = {}
        for entry in re.sub("#.*", "", shipped("annotations", f"{lang}-tags.txt").read_text("utf-8")).split():
            if entry.endswith(":"):
                tag = entry[:-1]
                continue
            words[entry.rstrip(".")] = tag
            if tag in _ENDINGS[lang] and not entry.endswith("."):
                stems[entry] = tag
                if lang == "tr" and len(entry) > 3 and entry[-1] in _SOFTENED:
                    stems[entry[:-1] + _SOFTENED[entry[-1]]] = tag
        words, stems = ({key.translate(ASCII): tag for key, tag in d.items()} | d for d in (words, stems))
        return cls(lang, words, stems)

    def tag(self, word: str) -> str | None:
        name = re.split("['’]", word)[0]
        if name != word and self.words.get(name) in ("NOUN", "PROPN"):
            return self.words[name]
        if word in self.words:
            return self.words[word]
        for stem, ending in _splits(word):
            if (tag := self.stems.get(stem)) and _ENDINGS[self.lang][tag].fullmatch(ending):
                return tag
        return None


@dataclass(frozen=True)
class TurkishForms:
    """Forms that the treebanks disagree on.

    A noun or adjective with a copula keeps its tag; participles and infinitives are VERB, converbs ADV.
    """

    nominals: dict[str, str]
    verbs: set[str]

    @classmethod
    def gather(cls, treebank: pl.DataFrame, listed: WordList) -> "TurkishForms":
        usual = dict(treebank.group_by("lower").agg(pl.col("tag").mode().min()).iter_rows())
        forms = (
            _FINITE.fullmatch(word) for word, tag in usual.items() if not listed.tag(word) and tag == "VERB"
        )
        verbs = {form[1] for form in forms if form and not form[1].endswith("y")}
        # What came before -di may have been no verb, but a word with a copula.
        verbs -= {stem for stem in verbs if len(stem) > 4 and usual.get(stem) in ("NOUN", "ADJ")}
        nominals = {
            word: tag
            for word, tag in (usual | listed.words).items()
            if tag in ("NOUN", "ADJ")
            and len(word) > 3
            and not any(s in verbs for s, _ in _splits(word + " "))
        }
        nominals |= {word.translate(ASCII): tag for word, tag in sorted(nominals.items())}
        return cls(nominals, verbs | {stem.translate(ASCII) for stem in verbs})

    def tag(self, word: str) -> str | None:
        for stem, ending in _splits(word):
            if stem in self.nominals and _AFTER_NOMINAL.fullmatch(ending):
                return self.nominals[stem]
            if self.nominals.get(stem) == "NOUN" and _MAKES_ADJECTIVE.fullmatch(ending):
                return "ADJ"
            if stem in self.verbs and _CONVERB.fullmatch(ending):
                return "ADV"
            if stem in self.verbs and _VERBAL_NOUN.fullmatch(ending):
                return "VERB"
        return None


def harmonise(tokens: pl.DataFrame, listed: WordList, forms: TurkishForms | None) -> pl.DataFrame:
    """Overrule tags by the word list, then by Turkish endings, then by the next word."""
    words = tokens["lower"].unique()
    by_list = {word: listed.tag(word) for word in words}
    by_form = {word: forms.tag(word) if forms else None for word in words}
    tag, lower = pl.col("tag"), pl.col("lower")
    tokens = tokens.with_columns(
        tag=pl.coalesce(
            lower.replace_strict(by_list, return_dtype=pl.String),
            pl.when(tag != "PROPN").then(lower.replace_strict(by_form, return_dtype=pl.String)),
            tag,
        )
    )
    graded = tag.shift(-1).over("sentence").is_in(["ADJ", "ADV", "VERB", "DEGREE"])
    tokens = tokens.with_columns(
        tag=pl.when(tag != "DEGREE").then(tag).when(graded).then(pl.lit("ADV")).otherwise(pl.lit("ADJ"))
    )
    named = lower.shift(-1).over("sentence").str.contains(_TITLE) & tag.is_in(["NOUN", "ADJ"])
    return tokens.with_columns(tag=pl.when(named).then(pl.lit("PROPN")).otherwise(tag))
