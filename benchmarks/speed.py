"""The figures of docs/performance.md, as Markdown: python -m benchmarks.speed DATA [PART...]

Parts: reference, commands, inputs, large, score, tagging, start. Run it on an idle machine.
"""

import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import polars as pl
import psutil

import lexibuild
from benchmarks.markdown import print_table
from benchmarks.peers import tag_patterns
from lexibuild.cascade.choice import choose_cascade
from lexibuild.cascade.classify import classify
from lexibuild.cascade.options import ClassifyOptions
from lexibuild.corpus.reading import corpus_from, read_corpus
from lexibuild.extraction.extract import extract
from lexibuild.extraction.options import ExtractOptions, Preset
from lexibuild.extraction.tables import read_phrases
from lexibuild.lexicon.entries import select_entries
from lexibuild.lexicon.lexicon import stack
from lexibuild.lexicon.scoring import score_texts
from lexibuild.resources import shipped
from lexibuild.tables.writing import write_table
from lexibuild.tagging.tagger import load_tagger
from lexibuild.tagging.treebank import read_treebank
from lexibuild.text.language import load_language, overlay
from lexibuild.text.tokens import tokenize


def process(*arguments: object, runs: int = 3) -> tuple[float, float]:
    """The best wall time of a module run as a process, and its peak memory in GB."""
    times, peak = [], 0
    for _ in range(runs):
        start = time.perf_counter()
        command = [sys.executable, "-m", *map(str, arguments)]
        child = psutil.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        while child.poll() is None:
            peak = max(peak, child.memory_info().rss)
            time.sleep(0.01)
        if child.returncode:
            sys.exit(f"Failed: {' '.join(command)}")
        times.append(time.perf_counter() - start)
    return min(times), peak / 1e9


def call(function: Callable[[], object], runs: int = 3) -> float:
    times = []
    for _ in range(runs):
        start = time.perf_counter()
        function()
        times.append(time.perf_counter() - start)
    return min(times)


def ours(corpus: Path, lang: str, scratch: Path, runs: int = 3) -> list[tuple[float, float]]:
    outputs = {"extract": scratch / "candidates.tsv", "build": scratch / "out"}
    return [
        process("lexibuild", name, corpus, "--lang", lang, "-o", out, runs=runs)
        for name, out in outputs.items()
    ]


def reference(data: Path, scratch: Path) -> None:
    corpus = data / "reviews/tr-movies.tsv"
    found = dict(zip(("`extract`", "`build`"), ours(corpus, "tr", scratch), strict=True))
    found |= {
        peer: process("benchmarks.peers", peer, corpus, runs=1) for peer in ("gensim", "CountVectorizer")
    }
    rows = [
        [name, f"{s:.1f}", f"{found['gensim'][0] / s:.1f}", f"{gb:.2f}"] for name, (s, gb) in found.items()
    ]
    print_table(["reference corpus", "seconds", "times as fast as gensim", "peak GB"], rows)


def commands(data: Path, scratch: Path) -> None:
    corpora = (shipped("corpora", "tr-sample.tsv"), data / "reviews/tr-movies.tsv")
    small, big = (_commands_and_twins(corpus, scratch) for corpus in corpora)
    rows = [[f"`{name}`", *(f"{s:.2f}" if s else "" for s in (*small[name], *big[name]))] for name in small]
    print_table(["seconds", "300 reviews", "in Python", "reference corpus", "in Python"], rows)


def _commands_and_twins(corpus: Path, scratch: Path) -> dict[str, tuple[float, float | None]]:
    """A command is a whole process with its files; its twin gets a frame, in a warm process."""
    out, tr = scratch / "out", ("--lang", "tr")
    times = {
        name: process("lexibuild", name, *arguments, runs=1)[0]
        for name, *arguments in (
            ("build", corpus, *tr, "-o", out),
            ("extract", corpus, *tr, "-o", scratch / "candidates.tsv"),
            ("classify", out / "candidates.tsv", "-o", scratch / "classified.tsv"),
            ("export", out / "classified.tsv", "-o", scratch / "lexicon.tsv"),
            ("report", out),
            ("score", corpus, *tr, "-o", scratch / "scores.tsv"),
        )
    }
    reviews, lexicon = pl.read_csv(corpus, separator="\t"), lexibuild.Lexicon.shipped("tr")
    candidates, classified = (
        read_phrases(out / f"{name}.tsv", "tr")[0] for name in ("candidates", "classified")
    )
    twins: dict[str, Callable[[], object]] = {
        "build": lambda: lexibuild.build(reviews, "tr"),
        "extract": lambda: extract(corpus_from(reviews, "tr").chunks, "tr", ExtractOptions()),
        "classify": lambda: classify(candidates, *choose_cascade("tr", ClassifyOptions())),
        "export": lambda: select_entries(classified, "tr"),
        "score": lambda: lexicon.score(reviews),
    }
    return {name: (s, call(twins[name], 2) if name in twins else None) for name, s in times.items()}


def inputs(data: Path, scratch: Path) -> None:
    write_table(pl.read_csv(data / "reviews/tr-hotels.tsv", separator="\t"), scratch / "hotels.xlsx")
    films = read_corpus([data / "nltk_data/corpora/movie_reviews.zip"], "en").reviews
    films.select("text", "label").write_csv(scratch / "long.tsv", separator="\t")
    corpora = {
        "300 reviews": (shipped("corpora", "tr-sample.tsv"), "tr", None),
        "hotel reviews as xlsx": (scratch / "hotels.xlsx", "tr", data / "reviews/tr-hotels.tsv"),
        "English restaurant reviews": (data / "reviews/en-restaurants.tsv", "en", None),
        "long English film reviews": (scratch / "long.tsv", "en", None),
        "one-line Yelp reviews": (data / "reviews/en-yelp-sentences.tsv", "en", None),
    }
    rows = []
    for name, (corpus, lang, plain) in corpora.items():
        times = [
            *ours(corpus, lang, scratch, runs=2),
            process("benchmarks.peers", "gensim", plain or corpus, runs=1),
        ]
        rows.append([name, *(f"{seconds:.1f}" for seconds, _ in times)])
    print_table(["seconds", "`extract`", "`build`", "gensim"], rows)


def large(data: Path, scratch: Path) -> None:
    """Nine more copies, with a word in eight swapped and one in a hundred misspelt, so that n-grams grow."""
    source = data / "reviews/tr-movies.tsv"
    reviews, random = pl.read_csv(source, separator="\t"), np.random.default_rng(0)
    words = reviews.with_row_index().select("index", word=pl.col("text").str.split(" ")).explode("word")
    copies = [reviews]
    for _ in range(9):
        chance, other = random.random(len(words)), random.permutation(len(words))
        word = words["word"].gather(np.where(chance < 1 / 8, other, np.arange(len(words))))
        word = word.zip_with(
            pl.Series(chance < 0.99), word.str.head(4) + words["word"].gather(other).str.tail(4)
        )
        texts = (
            words.with_columns(word).group_by("index", maintain_order=True).agg(pl.col("word").str.join(" "))
        )
        copies.append(reviews.with_columns(text=texts["word"]))
    pl.concat(copies).write_csv(scratch / "large.tsv", separator="\t")
    del words, copies
    one, ten = (
        ours(path, "tr", scratch / name, runs=1)
        for name, path in (("one", source), ("ten", scratch / "large.tsv"))
    )
    same_count = ("build", scratch / "large.tsv", "--lang", "tr", "--min-count", 3, "-o", scratch / "ten/out")
    ten.append(process("lexibuild", *same_count, runs=1))
    names = ("`extract`", "`build`", "`build --min-count 3`")
    rows = [
        [name, f"{s:.0f}", f"{s / once:.1f}", f"{gb:.2f}"]
        for name, (once, _), (s, gb) in zip(names, [*one, one[1]], ten, strict=True)
    ]
    print_table(["ten times the size", "seconds", "times as long", "peak GB"], rows)


def score(data: Path, scratch: Path) -> None:
    from afinn import Afinn
    from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

    texts = pl.read_csv(data / "reviews/en-yelp-sentences.tsv", separator="\t")["text"]
    listed, matcher, vader, afinn = (
        texts.to_list(),
        stack("en").matcher(),
        SentimentIntensityAnalyzer(),
        Afinn(),
    )
    rates = {
        "`score`": len(texts) / call(lambda: score_texts(texts, matcher)),
        "VADER": len(texts) / call(lambda: list(map(vader.polarity_scores, listed)), 1),
        "AFINN": 10_000 / call(lambda: list(map(afinn.score, listed[:10_000])), 1),
    }
    rows = [[name, f"{rate:,.0f}", f"{rate / rates['VADER']:.1f}"] for name, rate in rates.items()]
    print_table(["Yelp sentences, in process", "sentences a second", "times as fast as VADER"], rows)


def tagging(data: Path, scratch: Path) -> None:
    from nltk.tag.perceptron import PerceptronTagger

    tokens = tokenize(pl.read_csv(data / "reviews/tr-movies.tsv", separator="\t")["text"], "tr")
    rate = len(tokens.ids) / call(lambda: load_tagger("tr").tag(tokens))
    peer, treebank = (
        PerceptronTagger(load=False),
        read_treebank([data / "treebanks/tr_boun-ud-dev.conllu"], "tr"),
    )
    peer.train([list(zip(*row, strict=True)) for row in treebank.select("words", "tags").rows()], nr_iter=2)
    words = tokens.words.gather(tokens.ids[:100_000]).to_list()
    peer_rate = len(words) / call(lambda: [peer.tag(words[i : i + 16]) for i in range(0, len(words), 16)], 1)
    rows = [
        ["built-in", f"{rate:,.0f}", f"{rate / peer_rate:.0f}"],
        ["NLTK's perceptron", f"{peer_rate:,.0f}", 1],
    ]
    print_table(["tagging, one core", "tokens a second", "times as fast as NLTK"], rows)

    hotels = data / "reviews/tr-hotels.tsv"
    paper = overlay(load_language("tr"), shipped("patterns", "tr-paper.txt")).sections
    classes = {value: line.name for line in paper["tags"] + paper["words"] for value in line.values}
    patterns = {line.values for line in paper["patterns"]}
    own = call(lambda: extract(read_corpus([hotels], "tr").chunks, "tr", ExtractOptions(Preset.PAPER)))
    plain = call(lambda: tag_patterns(hotels, peer.tag, classes, patterns), 1)
    rows = [["`extract --preset paper`", f"{own:.1f}", f"{plain / own:.0f}"], ["NLTK", f"{plain:.1f}", 1]]
    print_table(["the paper's patterns on the hotel reviews, in process", "seconds", "times as fast"], rows)


def start(data: Path, scratch: Path) -> None:
    commands = {
        "`--help`": ["--help"],
        "`score --text`": ["score", "--lang", "tr", "--text", "Oda çok güzeldi."],
    }
    print_table(
        ["start-up", "seconds"],
        [[name, f"{process('lexibuild', *words, runs=5)[0]:.2f}"] for name, words in commands.items()],
    )


if __name__ == "__main__":
    parts = {part.__name__: part for part in (reference, commands, inputs, large, score, tagging, start)}
    with tempfile.TemporaryDirectory() as folder:
        for name in sys.argv[2:] or parts:
            parts[name](Path(sys.argv[1]), Path(folder))
