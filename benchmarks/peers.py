"""Other tools doing the nearest job to `extract`, each as a whole process: python -m benchmarks.peers NAME FILE"""

import csv
import re
import sys
from pathlib import Path


def sentences(path: Path) -> list[list[str]]:
    csv.field_size_limit(10**8)
    with path.open(encoding="utf-8", newline="") as file:
        texts = [row["text"] for row in csv.DictReader(file, delimiter="\t")]
    return [re.findall(r"\w+", sentence.lower()) for text in texts for sentence in re.split(r"[.!?]+", text)]


def gensim(path: Path) -> None:
    """Two passes, which reach the same four words as the paper's patterns."""
    from gensim.models.phrases import Phrases

    corpus = sentences(path)
    pairs = Phrases(corpus).freeze()
    Phrases(pairs[corpus]).export_phrases()


def count_vectorizer(path: Path) -> None:
    from sklearn.feature_extraction.text import CountVectorizer

    CountVectorizer(ngram_range=(3, 4), min_df=2).fit(map(" ".join, sentences(path)))


if __name__ == "__main__":
    {"gensim": gensim, "CountVectorizer": count_vectorizer}[sys.argv[1]](Path(sys.argv[2]))
