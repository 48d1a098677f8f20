"""Rebuild the shipped word scores, background counts, cascades and lexicons: python -m recipes.models DATA"""

import sys
from pathlib import Path

from lexibuild.resources import shipped
from recipes.cascades import fit_default, fit_paper
from recipes.corpora import CORPORA
from recipes.lexicons import build_lexicon
from recipes.priors import fit_priors, save_priors
from recipes.strengths import fit_strength


def main(data: Path, languages: list[str]) -> None:
    for lang in languages or CORPORA:
        priors, cascade = fit_priors(data, lang), fit_default(data, lang)
        save_priors(priors)
        cascade.save(shipped("models", f"{lang}-cascade.npz"))
        # Saved before the lexicon is built, which loads it.
        fit_strength(cascade, priors).save(shipped("models", f"{lang}-strength.npz"))
        fit_paper(data, lang).save(shipped("models", f"{lang}-paper-cascade.npz"))
        lexicon = build_lexicon(data, lang, cascade, priors)
        lexicon.write_parquet(shipped("models", f"{lang}-lexicon.parquet"), compression_level=19)
        print(f"{lang}: {len(priors.knowledge.words):,} words, {len(lexicon):,} phrases")


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2:])
