"""The tables and figures of Dehkharghani (2018) beside ours, as Markdown.

    python -m benchmarks.reproduce_phrases DATA [--lang tr]

DATA holds the movie corpora, the paper's word lists and the SemEval files.
"""

import argparse
from dataclasses import replace
from pathlib import Path
from typing import Any

import polars as pl

from benchmarks.markdown import print_table
from lexibuild.cascade.classify import classify
from lexibuild.cascade.features import Priors
from lexibuild.cascade.fitting import PAPER
from lexibuild.corpus.options import CorpusOptions
from lexibuild.corpus.reading import read_corpus
from lexibuild.evaluation.evaluate import evaluate
from lexibuild.evaluation.gold import read_gold
from lexibuild.extraction.extract import Extraction, extract
from lexibuild.extraction.options import ExtractOptions, Preset
from lexibuild.labelling.learner import FROM_SCRATCH, Learner
from lexibuild.labelling.measures import measure
from lexibuild.labelling.validation import ALL, assign_folds, compare_groups, held_out_logits
from lexibuild.lexicon.entries import select_entries
from lexibuild.lexicon.lexicon import stack
from lexibuild.polarity.knowledge import load_knowledge
from lexibuild.resources import shipped
from recipes.cascades import annotations
from recipes.priors import fit_priors

CORPORA = {"tr": "reviews/tr-movies.tsv", "en": "nltk_data/corpora/movie_reviews.zip"}
# Later lists lie over earlier ones.
WORD_LISTS = {
    "tr": ["words/SentiTurkNet.xlsx"],
    "en": [
        "words/SenticNet-2016.json",
        "nltk_data/corpora/sentiwordnet.zip",
        "nltk_data/corpora/opinion_lexicon.zip",
    ],
}
# The most labels for each task, and those that can serve it.
SIZES = {"wellformed": 1000, "subjective": 800, "ternary": 800, "positive": 500}
_POLAR = pl.col("label").is_in(["positive", "negative"])
_FORMED = pl.col("label") != "malformed"
REACHING = {"wellformed": pl.lit(True), "subjective": _FORMED, "ternary": _FORMED, "positive": _POLAR}

# The paper's figures. Patterns are in the order of the pattern files.
NUMBERS = {"tr": ("I", "IV", "V"), "en": ("XI", "XII", "XIII")}
PATTERNS = {
    "tr": (750, 972, 676, 306, 310, 436, 394, 491, 525, 371),
    "en": (502, 372, 576, 310, 286, 226, 191, 125),
}
FUNNEL = {"tr": ("5,213", "4,950", "2,092", "1,591", "501"), "en": ("2,588", "", "829", "534", "295")}
FORM = {"tr": (76.4, 70.45, 72.2, 79.4), "en": (74.94, 72.05, 73.32, 79.95)}
POLARITY = {
    "tr": ((73.42, 70.01, 88.04), (71.02, 68.22, 85.16), (74.43, 72.9, 91.31)),
    "en": ((72.02, 67.21, 88.83), (69.22, 66.92, 85.66), (72.33, 70.8, 92.01)),
}
MATRICES = {
    "VI": ("positive", ((0.93, 0.07), (0.18, 0.82))),
    "VII": ("subjective", ((0.8, 0.2), (0.21, 0.79))),
    "VIII": ("wellformed", ((0.83, 0.17), (0.2, 0.8))),
    "IX": ("ternary", ((0.79, 0.05, 0.16), (0.11, 0.68, 0.21), (0.17, 0.15, 0.68))),
}
TABLE_X = {"words": (73.02, 67.23), "words+lexicon": (75.17, 69.22)}
POLARITY_TASKS = ("ternary", "subjective", "positive")

Results = dict[str, dict[str, Any]]  # [row name][task] as `measure` gives them


def patterns(lang: str, found: Extraction) -> None:
    counts = {
        name: (theirs, ours)
        for (name, ours), theirs in zip(found.pattern_counts.items(), PATTERNS[lang], strict=True)
    }
    totals = [sum(column) for column in zip(*counts.values(), strict=True)]
    commonest = dict(found.candidates.unique("pattern", keep="first").select("pattern", "phrase").rows())
    rows = [
        [name, theirs, f"{ours:,}", f"*{commonest.get(name, '')}*"] for name, (theirs, ours) in counts.items()
    ]
    rows.append(["all", *(f"{total:,}" for total in totals), ""])
    print_table(
        ["pattern", "paper", "ours", "our commonest"],
        rows,
        f"**Table {NUMBERS[lang][0]}**, phrases by pattern.",
    )
    if lang == "tr":
        tags = ("adj", "adv", "noun", "verb")
        shares = [
            [
                who,
                *(
                    f"{sum(n[side] for p, n in counts.items() if tag in p.split()) / totals[side]:.0%}"
                    for tag in tags
                ),
            ]
            for side, who in enumerate(("paper, from its Table I", "ours"))
        ]
        print_table(["", *tags], shares, "**Figure 2**, the share of phrases with each tag.")


def cross_validate(labelled: pl.DataFrame, paper: Learner, others: dict[str, Learner]) -> Results:
    """Each task on at most as many labels as the paper had for it."""
    results: Results = {}
    samples = {task: labelled.filter(REACHING[task]).head(size) for task, size in SIZES.items()}
    # The paper's Table VIII suggests about as many malformed phrases as well-formed ones.
    samples["balanced"] = labelled.filter(pl.int_range(pl.len()).over(_FORMED) < (~_FORMED).sum())
    for column, rows in samples.items():
        task = "wellformed" if column == "balanced" else column
        folds = assign_folds(rows["key"], rows["label"])
        for name, by_task in compare_groups(paper, paper.examples(rows), folds).items():
            results.setdefault(name, {})[column] = by_task.get(task)
        for name, learner in others.items():
            learner = replace(learner, design=replace(learner.design, ternary=task == "ternary"))
            logits = held_out_logits(learner, learner.examples(rows), folds)
            results.setdefault(name, {})[column] = measure(rows["label"], logits)[task]
    return results


def accuracies(lang: str, results: Results) -> None:
    def ours(name: str, task: str, figure: str = "accuracy") -> str:
        return f"{results[name][task][figure] * 100:.1f}"

    def references(tasks: tuple[str, ...]) -> list[list[str]]:
        return [
            ["majority class", *(ours(ALL, task, "majority") for task in tasks)],
            ["our default features", *(ours("default", task) for task in tasks)],
            ["labels", *(f"{results[ALL][task]['n']:,}" for task in tasks)],
        ]

    rows = [
        [name, f"{ours(name, 'wellformed')} ({theirs:.2f})", ours(name, "balanced")]
        for name, theirs in zip((*PAPER.groups[0], ALL), FORM[lang], strict=True)
    ]
    title = f"**Table {NUMBERS[lang][1]}**, % right: ours (the paper's)."
    print_table(
        ["features", "well-formed?", "with equal classes"],
        rows + references(("wellformed", "balanced")),
        title,
    )
    rows = [
        [
            name,
            *(
                f"{ours(name, task)} ({value:.2f})"
                for task, value in zip(POLARITY_TASKS, theirs, strict=True)
            ),
        ]
        for name, theirs in zip((*PAPER.groups[1], ALL), POLARITY[lang], strict=True)
    ]
    rows.append(["all, words by sign alone", *(ours("sign", task) for task in POLARITY_TASKS)])
    title = f"**Table {NUMBERS[lang][2]}**, % right: ours (the paper's)."
    print_table(
        ["features", "three-way", "subjective?", "positive?"], rows + references(POLARITY_TASKS), title
    )


def matrices(results: Results) -> None:
    for number, (task, theirs) in MATRICES.items():
        confusion = results[ALL][task]["confusion"]
        rows = [
            [
                true,
                *(
                    f"{n / sum(row.values()):.2f} ({p:.2f})"
                    for n, p in zip(row.values(), shares, strict=True)
                ),
            ]
            for (true, row), shares in zip(confusion.items(), theirs, strict=True)
        ]
        print_table(["true, estimated", *confusion], rows, f"**Table {number}**: ours (the paper's).")


def funnel(lang: str, classified: pl.DataFrame) -> None:
    kinds = (pl.lit(True), _FORMED, _POLAR, pl.col("label") == "positive", pl.col("label") == "negative")
    rows = [["paper", *FUNNEL[lang]], ["ours", *(f"{len(classified.filter(kind)):,}" for kind in kinds)]]
    header = ["", "candidates", "well-formed", "subjective", "positive", "negative"]
    print_table(header, rows, "Phrases left after each stage.")


def composition(classified: pl.DataFrame) -> None:
    polar = classified.filter(_POLAR).with_columns(total=pl.len().over("label"))
    kinds = polar.group_by("label", "composition").agg(
        pl.col("phrase").first(), share=pl.len() / pl.col("total").first()
    )
    rows = [
        [f"*{phrase}*", kind, label, f"{share:.1%}"]
        for label, kind, phrase, share in kinds.sort("label", "composition", descending=[True, False]).rows()
    ]
    title = "**Table III**, our commonest phrase of each composition."
    print_table(["phrase", "composition", "polarity", "share of that polarity"], rows, title)
    counts = pl.col("positive_words").clip(0, 2), pl.col("negative_words").clip(0, 2)
    rows = []
    for number, label in ((3, "positive"), (4, "negative")):
        cells = polar.filter(label=label).select(counts)
        for negative, name in enumerate(("0", "1", "2+")):
            shares = (
                len(cells.filter(positive_words=n, negative_words=negative)) / len(cells) for n in range(3)
            )
            rows.append([f"{label} (Figure {number})", name, *(f"{share:.0%}" for share in shares)])
    header = ["phrases", "negative words", "0 positive words", "1", "2+"]
    print_table(header, rows, "**Figures 3 and 4**, polar words in polar phrases.")


def restaurants(data: Path, classified: pl.DataFrame, lists: list[Path]) -> None:
    entries = select_entries(classified, "tr", 0)
    layers = stack("tr", entries, None, lists, shipped_words=False, shipped_lexicon=False)
    gold = read_gold(data / "semeval/tr-restaurants-train.xml", "tr", CorpusOptions())
    figures = evaluate(layers, gold)
    found = {(r["features"], r["task"]): r["accuracy"] for r in figures["results"] if r["sentences"] == "all"}
    rows = [
        [
            name,
            *(
                f"{found[name, task] * 100:.1f} ({p:.2f})"
                for task, p in zip(("binary", "ternary"), theirs, strict=True)
            ),
        ]
        for name, theirs in TABLE_X.items()
    ]
    gains = [gain for gain in figures["gains"] if gain["sentences"] == "all"]
    spans = (
        "{:+.1f} ({:+.1f} to {:+.1f})".format(*(100 * n for n in (g["gain"], *g["interval"]))) for g in gains
    )
    rows.append(["our gain (95% interval)", *spans])
    title = (
        f"**Table X**, % of {figures['n']:,} restaurant sentences right: ours (the paper's). "
        f"A phrase matches in {figures['phrase_coverage']:.1%} of them."
    )
    print_table(["lexicons", "binary", "three-way"], rows, title)


def reproduce(data: Path, lang: str) -> None:
    print(f"### {'Turkish' if lang == 'tr' else 'English'}\n")
    found = extract(read_corpus([data / CORPORA[lang]], lang).reviews, lang, ExtractOptions(Preset.PAPER))
    patterns(lang, found)

    # Our Turkish list stands in for the paper's Polar Word Set.
    lists = [data / name for name in WORD_LISTS[lang]] + [shipped("annotations", "tr-words.tsv")] * (
        lang == "tr"
    )
    # Without the film corpora, or hits would be the document frequency over again.
    default = fit_priors(data, lang, "films")
    knowledge = load_knowledge(lang, lists, only=True)
    paper = Learner(Priors(knowledge, default.background, None), PAPER)
    signs = replace(knowledge, entries=knowledge.entries.with_columns(pl.col("listed", "score").sign()))
    others = {
        "sign": Learner(replace(paper.priors, knowledge=signs), PAPER),
        "default": Learner(default, FROM_SCRATCH),
    }

    labels = annotations(lang).filter(sampling="paper").select("phrase", "label", "key")
    labelled = found.candidates.join(labels, "phrase").sort("phrase").sample(fraction=1, shuffle=True, seed=0)
    results = cross_validate(labelled, paper, others)
    accuracies(lang, results)
    classified = classify(found.candidates, paper.fit(paper.examples(labelled)), paper.priors)
    # As in the paper, a phrase that has a label keeps it.
    own = pl.col("phrase").replace_strict(labelled["phrase"], labelled["label"], default=pl.col("label"))
    classified = classified.with_columns(label=own)
    funnel(lang, classified)
    if lang == "tr":
        matrices(results)
        composition(classified)
        restaurants(data, classified, lists)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--lang", choices=list(CORPORA))
    arguments = parser.parse_args()
    for lang in [arguments.lang] if arguments.lang else CORPORA:
        reproduce(arguments.data, lang)


if __name__ == "__main__":
    main()
