"""The figures of docs/quality.md, as Markdown: python -m benchmarks.quality DATA [PART...] [--hisnet FILE]

Parts: semeval, development, frozen, domains, phrases, recall. Nothing here feeds a model.
"""

import argparse
from pathlib import Path

import numpy as np
import polars as pl
from scipy.stats import kendalltau
from sklearn.metrics import balanced_accuracy_score, f1_score

from benchmarks.markdown import print_table
from lexibuild.cascade.classify import classify
from lexibuild.cascade.features import load_priors, phrase_features
from lexibuild.cascade.fitting import stage_targets
from lexibuild.cascade.model import Cascade, load_cascade
from lexibuild.corpus.options import CorpusOptions
from lexibuild.corpus.reading import corpus_from
from lexibuild.evaluation.evaluate import evaluate
from lexibuild.evaluation.gold import Gold, read_gold
from lexibuild.extraction.extract import extract
from lexibuild.extraction.options import ExtractOptions, Preset
from lexibuild.lexicon.lexicon import stack
from lexibuild.lexicon.scoring import score_texts
from lexibuild.polarity.wordlists import read_word_list
from lexibuild.text.keys import phrase_keys
from recipes.cascades import fit_default, measured
from recipes.corpora import CORPORA, annotated_sentences, labelled_sentences, sst_constituents
from recipes.priors import fit_priors
from recipes.strengths import graded


def percent(*values: float) -> str:
    return " / ".join(f"{100 * value:.1f}" for value in values)


def sentences(golds: dict[str, Gold], subsets: tuple[str, ...]) -> None:
    rows = []
    for lang, gold in golds.items():
        figures = evaluate(stack(lang), gold)
        for subset in subsets:
            found = {(r["features"], r["task"]): r for r in figures["results"] if r["sentences"] == subset}
            words, both = (
                [found[arm, task] for task in ("binary", "ternary")] for arm in ("words", "words+lexicon")
            )
            gain = next(g for g in figures["gains"] if g["sentences"] == subset and g["task"] == "binary")
            low, high = gain["interval"]
            rows.append(
                [
                    f"{lang}, {subset}",
                    " / ".join(f"{r['n']:,}" for r in both),
                    *(
                        percent(*(r[name] for r in arm))
                        for arm, name in (
                            (both, "majority"),
                            (words, "accuracy"),
                            (both, "accuracy"),
                            (both, "macro_f1"),
                            (both, "rule_accuracy"),
                        )
                    ),
                    f"{100 * gain['gain']:+.1f} ({100 * low:+.1f} to {100 * high:+.1f})",
                ]
            )
        slot3 = [
            f"{percent(r['accuracy'])} per opinion"
            for r in figures["opinions"]
            if r["features"] == "words+lexicon"
        ]
        print(f"{lang}: a phrase matches in {percent(figures['phrase_coverage'])}%.", *slot3)
    print_table(
        ["sentences", "n", "majority", "words", "words + lexicon", "macro-F1", "rule only", "gain, binary"],
        rows,
    )


def stages(name: str, phrases: pl.DataFrame, probabilities: np.ndarray) -> list[object]:
    """Accuracy / macro-F1 / majority of each stage on the phrases that should reach it, then three-way."""
    truth, said = stage_targets(phrases["label"]), probabilities >= 0.5
    pairs = [(truth[known, stage], said[known, stage]) for stage, known in enumerate(~np.isnan(truth.T))]
    formed = truth[:, 0] == 1
    pairs.append((np.nan_to_num(truth[:, 2], nan=2)[formed], np.where(said[:, 1], said[:, 2], 2)[formed]))
    cells = [
        percent(
            (a == b).mean(),
            f1_score(a, b, average="macro"),
            np.unique(a, return_counts=True)[1].max() / len(a),
        )
        for a, b in pairs
    ]
    known = ~np.isnan(truth)
    tenth = np.minimum(probabilities[known] * 10, 9).astype(int)
    miscalibration = np.abs(np.bincount(tenth, probabilities[known] - truth[known])).sum() / known.sum()
    return [name, f"{len(phrases):,}", *cells, percent(miscalibration)]


def on_test_split(data: Path, name: str, cascade: Cascade) -> tuple[pl.DataFrame, np.ndarray]:
    """With word scores and background counts that were made without the corpus's own domain."""
    phrases, priors = measured(data, name, True), fit_priors(data, name[:2], CORPORA[name[:2]][name])
    return phrases, cascade.probabilities(phrase_features(phrases, priors))


def cascades(data: Path, leave_out: bool) -> None:
    rows = []
    for lang, corpora in CORPORA.items():
        domains = {name: domain for name, domain in corpora.items() if domain != "written"}
        fitted = {
            domain: fit_default(data, lang, domain) if leave_out else load_cascade(lang)
            for domain in set(domains.values())
        }
        phrases, probabilities = zip(
            *(on_test_split(data, name, fitted[domain]) for name, domain in domains.items()), strict=True
        )
        rows.append(
            stages(
                f"{lang}, {'domain left out' if leave_out else 'shipped'}",
                pl.concat(phrases),
                np.vstack(probabilities),
            )
        )
    print_table(
        ["cascade", "n", "well-formed", "subjective", "pos/neg", "three-way", "calibration error"], rows
    )


def bare(phrases: pl.Series, lang: str) -> pl.DataFrame:
    return classify(phrases.to_frame("phrase"), load_cascade(lang), load_priors(lang))


def human_phrases(data: Path, hisnet: Path | None) -> None:
    train, dev = (sst_constituents(data / f"phrases/sst-{part}.txt") for part in ("train", "dev"))
    dev = dev.filter(pl.col("words").is_between(3, 4)).join(train, "phrase", "anti")
    found, truth = bare(dev["phrase"], "en"), np.sign(dev["grade"].to_numpy() - 2)
    sign = np.where(found["p_positive"].to_numpy() >= 0.5, 1, -1)
    labelled = found["label"].replace_strict({"positive": 1, "negative": -1}, default=0).to_numpy()
    rows = [
        [
            f"SST dev, {len(dev):,} phrases: pos/neg / three-way",
            percent((sign == truth)[truth != 0].mean(), (labelled == truth).mean()),
        ]
    ]
    for name in ("SCL-NMA", "SCL-OPP"):
        gold = [
            line.split("\t")[:2] for line in (data / f"phrases/{name}.txt").read_text("utf-8").splitlines()
        ]
        phrases, scores = zip(
            *((phrase, float(score)) for phrase, score in gold if " " in phrase), strict=True
        )
        tau = kendalltau(bare(pl.Series(phrases), "en")["score"], scores).statistic
        rows.append([f"{name}, {len(phrases):,} phrases: Kendall's tau", f"{tau:.3f}"])
    for lang in CORPORA:
        held = graded(lang, "dev")
        tau = kendalltau(bare(held["phrase"], lang)["score"], held["score"]).statistic
        rows.append([f"Model-graded, {len(held):,} held-out {lang} phrases: Kendall's tau", f"{tau:.3f}"])
    if hisnet:
        entries = read_word_list(hisnet, "tr").filter(pl.col("word").str.contains(" "), pl.col("score") != 0)
        words = stack("tr", shipped_lexicon=False).matcher()
        for name, scores in (
            ("`classify`", bare(entries["word"], "tr")),
            ("words alone", score_texts(entries["word"], words)),
        ):
            # A score of exactly 0 is a coin toss.
            both = [
                balanced_accuracy_score(entries["score"] > 0, said)
                for said in (scores["score"] > 0, scores["score"] >= 0)
            ]
            rows.append(
                [f"HisNet, {len(entries):,} polar phrases: balanced accuracy, {name}", percent(np.mean(both))]
            )
    print_table(["measure", "figure"], rows)


def recall(data: Path) -> None:
    """Section III.A of the paper: the share of marked phrases that a pattern proposes."""
    rows = []
    for lang in CORPORA:
        marked = annotated_sentences(data, f"{lang}-marked.tsv")
        reviews = corpus_from(marked["text"].unique().to_list(), lang).reviews
        phrases = marked.select(
            pl.col("text").str.slice("phrase_start", pl.col("phrase_end") - pl.col("phrase_start"))
        )
        phrases = phrases["text"].drop_nulls()
        keys, middling = phrase_keys(phrases, lang), phrases.str.count_matches(" ").is_between(2, 3)
        for preset in Preset:
            proposed = extract(reviews, lang, ExtractOptions(preset, min_count=1)).candidates["phrase"]
            found = keys.is_in(phrase_keys(proposed, lang).implode()).to_numpy()
            rows.append(
                [
                    f"{lang}, {preset}",
                    len(keys),
                    len(proposed),
                    percent(found[middling].mean()),
                    percent(found.mean()),
                ]
            )
    print_table(["patterns", "marked", "proposed", "recall, 3 and 4 words", "recall, 2 to 5 words"], rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument(
        "parts", nargs="*", default=["semeval", "development", "frozen", "domains", "phrases", "recall"]
    )
    parser.add_argument("--hisnet", type=Path, help="turkish_sentiliteralnet.xml of nlptoolkit-sentinet")
    arguments = parser.parse_args()
    data = arguments.data
    for part in arguments.parts:
        if part == "semeval":
            files = {lang: data / f"semeval/{lang}-restaurants-train.xml" for lang in CORPORA}
            sentences(
                {lang: read_gold(path, lang, CorpusOptions()) for lang, path in files.items()},
                ("single", "all"),
            )
        elif part == "development":
            held = {lang: labelled_sentences(data, lang, "dev").with_columns(single=True) for lang in CORPORA}
            sentences({lang: Gold(lang, rows, None, 0) for lang, rows in held.items()}, ("all",))
        elif part == "recall":
            recall(data)
        elif part == "phrases":
            human_phrases(data, arguments.hisnet)
        else:
            cascades(data, leave_out=part == "domains")


if __name__ == "__main__":
    main()
