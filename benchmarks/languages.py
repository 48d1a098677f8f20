"""The figures of docs/languages.md, as Markdown: python -m benchmarks.languages DATA [PART...]

Parts: spanish, phrases, sentences, embeddings. It needs the extra [multilingual]. Nothing here feeds a model.
"""

import sys
import time
from dataclasses import replace
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import polars as pl
from scipy.stats import kendalltau

from benchmarks.markdown import print_table
from lexibuild.cascade.choice import choose_cascade
from lexibuild.cascade.classify import classify
from lexibuild.cascade.embedded_words import with_embedded_words
from lexibuild.cascade.features import load_priors
from lexibuild.cascade.fitting import example_logits, stage_targets
from lexibuild.cascade.generic import ANY_LANGUAGE, with_extra_features
from lexibuild.cascade.options import ClassifyOptions
from lexibuild.corpus.options import CorpusOptions
from lexibuild.corpus.reading import read_corpus
from lexibuild.evaluation.gold import read_gold
from lexibuild.extraction.candidates import RATING_COLUMNS
from lexibuild.extraction.extract import extract
from lexibuild.extraction.options import ExtractOptions
from lexibuild.lexicon.entries import learned_words, select_entries
from lexibuild.lexicon.lexicon import stack
from lexibuild.lexicon.scoring import score_texts
from lexibuild.pipeline import BuildOptions, build
from lexibuild.tagging.tagger import load_tagger
from lexibuild.tagging.training import train_tagger
from lexibuild.tagging.treebank import read_treebank
from recipes import generic
from recipes.cascades import measured
from recipes.corpora import CORPORA, labelled_sentences, training_reviews

DIRECTIONS = (("en", "tr"), ("tr", "en"))
SAMPLES = {
    "tr": ("tr-products", 1200),
    "en": ("en-restaurants", 500),
}  # the corpus, and how many of its reviews


def percent(share: float) -> str:
    return f"{100 * share:.1f}"


def signs(sentences: pl.DataFrame, lang: str, lexicon, words, word_lists=()) -> tuple[str, str]:
    """How often the sign of `score` is right on the polar sentences, and how often it is 0 (so wrong)."""
    polar = sentences.filter(pl.col("label") != 0)
    words = None if words is None else words.rename({"word": "phrase"})
    score = score_texts(polar["text"], stack(lang, lexicon, words, word_lists).matcher())["score"]
    return percent((score.sign() == polar["label"]).mean()), percent((score == 0).mean())


def stages(labels: pl.Series, said: np.ndarray) -> list[str]:
    """The accuracy of each stage on the phrases that should reach it. `said` is [phrase, stage]."""
    truth = stage_targets(labels)
    return [percent(share) for share in (truth == said).sum(axis=0) / (~np.isnan(truth)).sum(axis=0)]


def spanish(data: Path) -> None:
    corpus = read_corpus(
        [data / "semeval/es-restaurants-train.xml"], "es", CorpusOptions(label_column="none")
    )
    test = read_gold(data / "semeval/es-restaurants-test.xml", "es", CorpusOptions()).sentences
    single, rows = test.filter("single"), []
    with TemporaryDirectory() as folder:
        tagger = Path(folder, "es.npz")
        train_tagger(read_treebank([data / "treebanks/es_gsd-ud-dev.conllu"], "es"), "es").save(tagger)
        guide, untagged = (
            build(corpus, "es", BuildOptions(ExtractOptions(tagger=name))) for name in (str(tagger), "none")
        )
    for name, lexicon, words in (
        ("the guide", guide.lexicon, guide.words),
        ("its words alone", None, guide.words),
        ("its phrases alone", guide.lexicon, None),
        ("`--tagger none`", untagged.lexicon, untagged.words),
    ):
        sizes = (f"{0 if table is None else len(table):,}" for table in (lexicon, words))
        rows.append(
            [name, *sizes, *signs(single, "es", lexicon, words), signs(test, "es", lexicon, words)[0]]
        )
    polar = [table["label"].filter(table["label"] != 0) for table in (single, test)]
    print_table(
        ["lexicon", "phrases", "words", "right", "no match", "right, with mixed sentences"],
        rows,
        " and ".join(
            f"{len(labels)} sentences, {percent((labels > 0).mean())}% positive" for labels in polar
        ),
    )


def phrases(data: Path) -> None:
    """Cascade and readings from one language, on the other's test phrases."""
    rows: dict[str, list[str]] = {}
    for source, target in DIRECTIONS:
        truth = stage_targets(generic.as_new_language(data, target, True, True, False)["label"])
        share = np.nanmean(truth, axis=0)
        rows.setdefault("majority class", []).append(" / ".join(map(percent, np.maximum(share, 1 - share))))
        for with_embeddings, with_words in product((False, True), repeat=2):
            cascade = generic.fit_generic(data, (source,), with_words, with_embeddings)
            read = generic.fit_embeddings(data, (source,)) if with_embeddings else None
            for tagged, rated in ((True, False), (True, True), (False, True)):
                signals = ["embeddings"] * with_embeddings + ["word list"] * with_words + ["ratings"] * rated
                if signals:
                    table = generic.as_new_language(data, target, True, tagged, False)
                    table = table if rated else table.drop(RATING_COLUMNS)
                    logits = example_logits(
                        cascade, generic.generic_examples(table, target, with_words, read)
                    )
                    name = ", ".join(signals) + "; `--tagger none`" * (not tagged)
                    rows.setdefault(name, []).append(" / ".join(stages(table["label"], logits >= 0)))
    print_table(["signals", "English to Turkish", "Turkish to English"], ([k, *v] for k, v in rows.items()))


def sentences(data: Path) -> None:
    """A lexicon built from a small corpus with the other language's models, on held-out sentences."""
    rows: dict[str, list[str]] = {}
    for source, target in DIRECTIONS:
        name, size = SAMPLES[target]
        sample = training_reviews(data, name).sample(size, seed=0)
        held_out = labelled_sentences(data, target, "dev").filter(corpus=name)
        with TemporaryDirectory() as folder:
            tagger = Path(folder, "tagger.npz")
            replace(load_tagger(target), lang=ANY_LANGUAGE).save(tagger)
            for signals in (
                "ratings",
                "word list",
                "embeddings",
                "embeddings, ratings",
                "embeddings, word list",
            ):
                reviews = sample if "ratings" in signals else sample.with_columns(label=pl.lit(None, pl.Int8))
                lists = (generic.word_list(target),) * ("word list" in signals)
                read = generic.fit_embeddings(data, (source,)) if "embeddings" in signals else None
                cascade = generic.fit_generic(data, (source,), bool(lists), read is not None)
                priors = with_extra_features(load_priors(ANY_LANGUAGE, lists), True, read)
                found = extract(reviews, ANY_LANGUAGE, ExtractOptions(tagger=str(tagger)))
                lexicon = select_entries(classify(found.candidates, cascade, priors), ANY_LANGUAGE)
                words = learned_words(found.vocabulary, priors.knowledge)
                words = with_embedded_words(words, found, priors.knowledge, read)
                rows.setdefault(signals, []).append(
                    "{} ({})".format(*signs(held_out, ANY_LANGUAGE, lexicon, words, lists))
                )
        print(f"{target}: {found.vocabulary.size:,} words, {(held_out['label'] != 0).sum()} sentences")
    print_table(["signals", "English to Turkish", "Turkish to English"], ([k, *v] for k, v in rows.items()))


def embeddings(data: Path) -> None:
    """What they add to the shipped cascades."""
    lines = (line.split("\t") for line in (data / "phrases/SCL-OPP.txt").read_text("utf-8").splitlines())
    human = pl.DataFrame(
        [(f[0], float(f[1])) for f in lines if " " in f[0]], ["phrase", "gold"], orient="row"
    )
    rows = []
    for lang, name in product(CORPORA, ("none", "multilingual")):
        table = pl.concat(measured(data, corpus, True) for corpus in CORPORA[lang] if corpus != "tr-written")
        chosen = choose_cascade(lang, ClassifyOptions(embeddings=name))
        classify(table.head(10), *chosen)
        start = time.process_time()
        said = classify(table, *chosen).select("p_wellformed", "p_subjective", "p_positive").to_numpy() >= 0.5
        speed = len(table) / (time.process_time() - start)
        tau = kendalltau(classify(human, *chosen)["score"], human["gold"]).statistic if lang == "en" else None
        rows.append([lang, name, *stages(table["label"], said), f"{tau:.3f}" if tau else "", f"{speed:,.0f}"])
    print_table(
        ["", "embeddings", "well-formed", "subjective", "pos/neg", "SCL-OPP", "phrases a second"], rows
    )


PARTS = {part.__name__: part for part in (spanish, phrases, sentences, embeddings)}

if __name__ == "__main__":
    for part in sys.argv[2:] or PARTS:
        PARTS[part](Path(sys.argv[1]))
