"""Other tools doing the nearest job to `extract`. As a whole process: python -m benchmarks.peers NAME FILE"""

import csv
import re
import sys
from collections import Counter
from collections.abc import Callable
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


def tag_patterns(
    path: Path,
    tag: Callable[[list[str]], list[tuple[str, str]]],
    classes: dict[str, str],
    patterns: set[tuple],
) -> Counter:
    """The plain way to the paper's candidates. `classes` gives the class of a word or else of a tag."""
    counts, lengths = Counter(), set(map(len, patterns))
    for words in sentences(path):
        tags = tuple(classes.get(word) or classes.get(upos) for word, upos in tag(words))
        for length in lengths:
            starts = (at for at in range(len(words) - length + 1) if tags[at : at + length] in patterns)
            counts.update(tuple(words[at : at + length]) for at in starts)
    return counts


if __name__ == "__main__":
    {"gensim": gensim, "CountVectorizer": count_vectorizer}[sys.argv[1]](Path(sys.argv[2]))
