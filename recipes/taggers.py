"""Rebuild the shipped taggers: python -m recipes.taggers DATA"""

import sys
from pathlib import Path

import polars as pl

from lexibuild.resources import shipped
from lexibuild.tagging.training import train_tagger
from lexibuild.tagging.treebank import read_treebank

TREEBANKS = {"tr": ["tr_boun", "tr_framenet", "tr_kenet", "tr_penn"], "en": ["en_ewt"]}


def main(data: Path) -> None:
    for lang, names in TREEBANKS.items():
        files = [p for n in names for p in sorted(data.glob(f"treebanks/{n}-*")) if "-test" not in p.name]
        sentences = read_treebank(files, lang)
        lower = pl.col("words").list.eval(pl.element().str.to_lowercase())
        sentences = sentences.with_columns(
            words=pl.when(pl.int_range(pl.len()) % 4 == 0).then(lower).otherwise("words")
        )
        train_tagger(sentences, lang).save(shipped("models", f"{lang}-tagger.npz"))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
