"""Config 1 with its nested search, against GridSearchCV over TfidfVectorizer + LinearSVC.

    python -m benchmarks.reviews DATA/folds/tr-products-gozukara.tsv

Both have the same outer and inner folds, the same 20 values of C, the same solver settings and one core.
"""

import argparse
import time
import warnings
from pathlib import Path

import numpy as np
import polars as pl
from sklearn.exceptions import ConvergenceWarning
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC
from threadpoolctl import threadpool_limits

from lexibuild.corpus.options import CorpusOptions
from lexibuild.reviews.documents import Documents
from lexibuild.reviews.options import PRESETS
from lexibuild.reviews.reading import read_reviews
from lexibuild.reviews.svm import COSTS
from lexibuild.reviews.validation import cross_validate, given_splits


def ours(reviews: pl.DataFrame) -> float:
    return cross_validate(reviews, PRESETS["config1"]).summary()["accuracy"]


def grid_search(reviews: pl.DataFrame) -> float:
    texts, labels = reviews["text"].to_numpy(), reviews["label"].to_numpy()
    documents = Documents(reviews["text"], labels, PRESETS["config1"])  # only for its inner folds
    pipeline = make_pipeline(
        TfidfVectorizer(analyzer=str.split, sublinear_tf=True),
        LinearSVC(loss="hinge", tol=0.1, random_state=0),
    )
    accuracies = []
    for train, test in given_splits(reviews["fold"]):
        inner = [(np.searchsorted(train, a), np.searchsorted(train, b)) for a, b in documents.splits(train)]
        search = GridSearchCV(pipeline, {"linearsvc__C": COSTS}, cv=inner).fit(texts[train], labels[train])
        accuracies.append(search.score(texts[test], labels[test]))
    return float(np.mean(accuracies))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("file", type=Path, help="preprocessed reviews with `text`, `label` and `fold`")
    parser.add_argument("--lang", default="tr")
    arguments = parser.parse_args()
    reviews = read_reviews(arguments.file, arguments.lang, CorpusOptions())
    warnings.simplefilter("ignore", ConvergenceWarning)
    times = []
    for name, run in [("lexibuild", ours), ("GridSearchCV", grid_search)]:
        wall, cpu = time.perf_counter(), time.process_time()
        with threadpool_limits(1):
            accuracy = run(reviews)
        wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
        times.append((wall, cpu))
        print(f"{name:<13} accuracy {accuracy:.2%}  wall {wall:6.1f} s  CPU {cpu:6.1f} s")
    wall, cpu = np.divide(times[1], times[0])
    print(f"GridSearchCV takes {wall:.0f} times the wall time and {cpu:.0f} times the CPU time.")
