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


def turkish_tables(data: Path) -> dict[str, pl.DataFrame]:
    treebank = [word for word in treebank_words(data, "tr") if word[0].isalpha()]
    lemmas = Counter(lemma + "-" * (tag == "VERB") for _, lemma, tag in treebank)
    seen = review_words(data, "tr") + Counter(form for form, _, _ in treebank)
    # Treebanks make slips, so a lemma is sure if its own spelling is mostly left whole.
    whole: Counter[str] = Counter()
    for form, lemma, tag in treebank:
        whole[form] += (form == lemma and tag not in ("VERB", "PROPN")) - (form != lemma)
    dictionary = {
        word for word, count in lemmas.items() if whole[word] > 0 or (whole[word] == 0 and count > 1)
    }
    endings = ending_table(seen)
    return {"tr-endings": endings, "tr-stems": stem_table(seen, lemmas, dictionary, endings)}


def main(data: Path) -> None:
    tables = turkish_tables(data)
    tables["en-lemmas"] = lemma_table(review_words(data, "en"), list(treebank_words(data, "en")))
    for name, table in tables.items():
        table.write_parquet(shipped("models", f"{name}.parquet"), compression_level=15, statistics=False)
        print(f"{name}: {len(table):,} rows")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
