"""What a source's counts do to the well-formed stage, on the model-labelled test phrases.

    python -m benchmarks.hits DATA

The phrases of one corpus are measured there, and their hits are counted in another corpus.
`shuffled` deals those counts out at random: it shows the harm that a useless source can do.
"""

import sys
from pathlib import Path

import numpy as np
import polars as pl

from benchmarks.markdown import print_table
from lexibuild.cascade.choice import choose_cascade
from lexibuild.cascade.classify import classify
from lexibuild.cascade.options import ClassifyOptions
from lexibuild.corpus.reading import read_corpus
from lexibuild.extraction.extract import extract
from lexibuild.extraction.options import ExtractOptions, Preset
from lexibuild.hits.lookup import add_hits
from lexibuild.hits.options import HitsOptions, Source
from lexibuild.hits.refit import with_hits
from lexibuild.resources import shipped

RUNS = {"tr-hotels": "tr-movies-labelled", "en-restaurants": "en-yelp-sentences"}


def figures(classified: pl.DataFrame, wellformed: np.ndarray) -> str:
    p = classified["p_wellformed"].to_numpy().clip(1e-4, 1 - 1e-4)
    loss = -np.log(np.where(wellformed, p, 1 - p)).mean()
    return f"{100 * ((p >= 0.5) == wellformed).mean():.1f} / {loss:.3f}"


def main(data: Path) -> None:
    lines = []
    for name, source in RUNS.items():
        lang = name[:2]
        test = pl.read_csv(shipped("annotations", f"{lang}-phrases-test.tsv"), separator="\t").filter(
            corpus=name
        )
        wellformed = (test["label"] != "malformed").to_numpy()
        reviews = read_corpus([data / f"reviews/{name}.tsv"], lang).reviews
        table = extract(reviews, lang, ExtractOptions(), test["phrase"]).candidates
        hits = add_hits(table, lang, HitsOptions(Source.CORPUS, corpora=(data / f"reviews/{source}.tsv",)))
        shuffle = pl.col("hits").shuffle(0)
        arms = [
            (table, None),
            (hits.table, hits.reference),
            (hits.table.with_columns(shuffle), hits.reference.with_columns(shuffle)),
        ]
        for preset in Preset:
            chosen = choose_cascade(lang, ClassifyOptions(preset))
            results = [classify(rows, *with_hits(reference, *chosen, preset)) for rows, reference in arms]
            lines.append(
                [f"{name} ({len(test)})", source, preset, *(figures(r, wellformed) for r in results)]
            )
    print_table(["phrases", "counted in", "preset", "no source", "source", "shuffled"], lines)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
