"""The tables of Gözükara and Özel (2016) beside ours, as Markdown.

    python -m benchmarks.reproduce_reviews DATA [--part default] [--cache runs.json]

DATA/folds holds the paper's datasets in its own folds, as TSV with `text`, `label` and `fold`.
"""

import argparse
import json
import sys
import time
from dataclasses import replace
from pathlib import Path
from statistics import mean

import polars as pl

from benchmarks.markdown import print_table
from lexibuild.reviews.options import PRESETS, ReviewOptions, TermKind
from lexibuild.reviews.terms import count_terms
from lexibuild.reviews.validation import cross_validate

OWN = "tr-products-gozukara"
CATEGORIES = ("books", "dvd", "electronics", "kitchen")

# tf, idf, norm, accuracy, F-measure
TABLE_2 = [
    ("log", "probabilistic", "l2", 91.08, 91.22),
    ("log", "bm25", "l2", 90.91, 91.02),
    ("bm25", "probabilistic", "l2", 90.83, 90.97),
    ("bm25", "smooth", "l2", 90.75, 90.83),
    ("log", "idf", "l2", 90.75, 90.82),
    ("double", "probabilistic", "l2", 90.75, 90.89),
    ("raw", "smooth", "l2", 90.58, 90.64),
    ("binary", "smooth", "l2", 89.91, 90.03),
    ("binary", "delta", "l2", 89.75, 89.82),
    ("bm25", "smooth", "none", 89.50, 89.50),
    ("bm25", "rf", "none", 88.25, 88.78),
    ("log", "max", "l2", 87.66, 87.61),
    ("raw", "rf", "none", 86.83, 87.16),
    ("bm25", "delta-bm25", "none", 86.50, 86.23),
    ("raw", "delta-bm25", "none", 84.66, 83.86),
]
TABLE_3 = {1: 11_058, 2: 1_165, 3: 8_532, 4: 32_612, 5: 75_422, 6: 119_284, 7: 154_698}
# (accuracy, F-measure) of Configs 1 to 5
TABLES_5_TO_7 = {
    "en-movies": [(86.70, 86.67), (81.05, 81.28), (84.55, 84.98), (85.85, 85.97), (82.35, 82.52)],
    "en-movie-sentences": [(74.45, 74.14), (73.69, 73.03), (73.47, 74.12), (75.68, 75.75), (69.02, 69.02)],
    "tr-movies": [(88.21, 88.15), (85.72, 85.27), (86.13, 86.43), (87.46, 87.40), (87.41, 87.52)],
    "en-books": [(84.95, 85.07), (81.25, 79.29), (80.50, 81.72), (83.20, 83.16), (80.15, 82.25)],
    "en-dvd": [(86.45, 86.23), (81.10, 78.82), (81.05, 81.96), (84.70, 84.52), (81.35, 81.28)],
    "en-electronics": [(87.95, 87.83), (86.25, 85.37), (85.20, 85.63), (86.45, 86.17), (84.64, 84.63)],
    "en-kitchen": [(90.85, 90.83), (88.95, 88.67), (87.45, 87.94), (89.20, 89.24), (85.79, 85.85)],
    "en-merged": [(88.33, 88.30), (84.12, 82.89), (84.82, 85.29), (87.13, 87.04), (83.13, 83.17)],
    "tr-books": [(81.92, 81.85), (78.50, 76.66), (79.50, 80.16), (77.07, 76.57), (80.62, 80.63)],
    "tr-dvd": [(75.35, 75.73), (67.57, 63.21), (74.28, 75.15), (72.64, 71.99), (75.05, 74.98)],
    "tr-electronics": [(80.92, 80.50), (77.28, 77.23), (76.71, 77.57), (77.14, 76.96), (77.59, 75.77)],
    "tr-kitchen": [(77.07, 76.11), (73.64, 73.60), (73.35, 74.24), (76.14, 75.74), (75.61, 74.07)],
    "tr-merged": [(83.58, 83.46), (81.15, 80.45), (82.11, 82.40), (82.85, 82.57), (83.97, 83.91)],
}
BEST = {OWN: 91.33} | {name: max(row)[0] for name, row in TABLES_5_TO_7.items() if "merged" not in name}


def read_folds(data: Path, name: str) -> pl.DataFrame:
    """Datasets joined by ` + `. `tr-merged` and `en-merged` are the four categories, folds kept."""
    names = []
    for part in name.split(" + "):
        names += [f"{part[:2]}-{category}" for category in CATEGORIES] if "merged" in part else [part]
    table = pl.concat(pl.read_csv(data / "folds" / f"{part}.tsv", separator="\t") for part in names)
    labels = pl.col("label").replace_strict({"positive": 1, "negative": -1}).cast(pl.Int8)
    return table.with_columns(labels, lang=pl.lit(name[:2]))


class Runs:
    """Cross-validations, each run once."""

    def __init__(self, data: Path, cache: Path | None) -> None:
        self.data, self.cache = data, cache
        self.done = json.loads(cache.read_text()) if cache and cache.exists() else {}

    def percent(self, name: str, options: ReviewOptions) -> dict[str, float]:
        key = " ".join([name, *options.settings().values()])
        if key not in self.done:
            start = time.process_time()
            self.done[key] = cross_validate(read_folds(self.data, name), options).summary()
            print(
                f"{key}: {self.done[key]['accuracy']:.4f} in {time.process_time() - start:.0f} s",
                file=sys.stderr,
            )
            if self.cache:
                self.cache.write_text(json.dumps(self.done))
        return {figure: 100 * value for figure, value in self.done[key].items()}

    def beside(self, name: str, options: ReviewOptions, accuracy: float, f_measure: float) -> list[str]:
        ours = self.percent(name, options)
        return [f"{ours['accuracy']:.2f} ({accuracy:.2f})", f"{ours['f_negative']:.2f} ({f_measure:.2f})"]


def table_2(runs: Runs) -> None:
    rows = []
    for tf, idf, norm, *paper in TABLE_2:
        options = PRESETS["config1"].with_settings({"tf": tf, "idf": idf, "norm": norm})
        rows.append([tf, idf, norm, *runs.beside(OWN, options, *paper)])
    print_table(["tf", "idf", "norm", "accuracy", "F-measure"], rows, "Table 2: weighting")


def table_3(runs: Runs) -> None:
    texts, cells = read_folds(runs.data, OWN)["text"], []
    for n, paper in TABLE_3.items():
        options = replace(
            PRESETS["config1"], terms=TermKind.CHARACTERS if n > 1 else TermKind.WORDS, char_ngram=n
        )
        cells.append(f"{len(count_terms(texts, options)[0].hashes):,} ({paper:,})")
    print_table(["words", *(f"{n}-grams" for n in range(2, 8))], [cells], "Table 3: distinct terms")


def tables_5_to_7(runs: Runs) -> None:
    cells = {
        name: [runs.beside(name, PRESETS[f"config{n}"], *paper) for n, paper in enumerate(row, 1)]
        for name, row in TABLES_5_TO_7.items()
    }
    for place, figure in enumerate(["accuracy", "F-measure"]):
        rows = [[name, *(cell[place] for cell in row)] for name, row in cells.items()]
        print_table(["dataset", *(f"Config {n}" for n in range(1, 6))], rows, f"Tables 5 to 7: {figure}")


def large_c(runs: Runs) -> None:
    """Where Config 1 is far from the paper, a fixed large C comes close."""
    names = [
        "en-movie-sentences",
        "tr-movies",
        *(f"tr-{c}" for c in CATEGORIES),
        "tr-merged",
        "tr-merged + tr-movies",
    ]
    options, rows = replace(PRESETS["config1"], c=8.0), []
    for name in names:
        paper = TABLES_5_TO_7[name.split(" + ")[0]][0]
        rows.append([name, runs.beside(name, options, *paper)[0]])
    print_table(["dataset", "accuracy"], rows, "Config 1 with C fixed at 8")


def default(runs: Runs) -> None:
    ours = {name: runs.percent(name, PRESETS["default"])["accuracy"] for name in BEST}
    figures = {
        name: (best, ours[name], ours[name] - best, (ours[name] - best) / (100 - best))
        for name, best in BEST.items()
    }
    figures["mean"] = tuple(map(mean, zip(*figures.values(), strict=True)))
    rows = [
        [name, f"{a:.2f}", f"{b:.2f}", f"{gain:+.2f}", f"{gone:.0%}"]
        for name, (a, b, gain, gone) in figures.items()
    ]
    print_table(
        ["dataset", "paper", "default", "gain", "errors gone"], rows, "The default against the paper's best"
    )


PARTS = {"2": table_2, "3": table_3, "5-7": tables_5_to_7, "large-c": large_c, "default": default}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("data", type=Path)
    parser.add_argument("--part", action="append", choices=PARTS, help="only this table; repeatable")
    parser.add_argument(
        "--cache", type=Path, help="keep finished runs here, to resume; delete it when the code changes"
    )
    arguments = parser.parse_args()
    runs = Runs(arguments.data, arguments.cache)
    for part in arguments.part or PARTS:
        PARTS[part](runs)
