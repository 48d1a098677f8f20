"""Rebuild the tables behind the Turkish and English keys: python -m recipes.stems DATA"""

import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import polars as pl

from lexibuild.resources import shipped
from lexibuild.text.spelling import lower
from recipes.english_lemmas import lemma_table
from recipes.turkish_endings import ending_table
from recipes.turkish_stems import stem_table


def review_words(data: Path, lang: str) -> Counter[str]:
    counts: Counter[str] = Counter()
    for path in sorted(data.glob(f"reviews/{lang}-*.tsv")):
        texts = lower(pl.read_csv(path, separator="\t", columns=["text"])["text"], lang)
        words = texts.str.replace_all(r"'\w+", "").str.extract_all(r"\p{L}+").explode().drop_nulls()
        counts.update(dict(words.value_counts().rows()))
    return counts


def treebank_words(data: Path, lang: str) -> Iterator[tuple[str, str, str]]:
    """The form, lemma and tag of each word. IMST's licence forbids shipping what comes from it."""
    for path in sorted(data.glob(f"treebanks/{lang}_*.conllu")):
        if "imst" not in path.name and not path.stem.endswith("test"):
            rows = [
                line.split("\t")[1:4]
                for line in path.read_text(encoding="utf-8").split("\n")
                if line[:1].isdigit()
            ]
            forms, lemmas, tags = zip(*rows, strict=True)
            yield from zip(lower(pl.Series(forms), lang), lower(pl.Series(lemmas), lang), tags, strict=True)


def main(data: Path) -> None:
    turkish = list(treebank_words(data, "tr"))
    lemmas = Counter(lemma + "-" * (tag == "VERB") for _, lemma, tag in turkish if lemma.isalpha())
    forms = Counter(form for form, _, _ in turkish if form.isalpha())
    words = review_words(data, "tr")
    endings = ending_table(words + forms)
    tables = {
        "tr-endings": endings,
        "tr-stems": stem_table(words, lemmas, forms, endings),
        "en-lemmas": lemma_table(review_words(data, "en"), list(treebank_words(data, "en"))),
    }
    for name, table in tables.items():
        table.write_parquet(shipped("models", f"{name}.parquet"), compression_level=15, statistics=False)
        print(f"{name}: {len(table):,} rows")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
