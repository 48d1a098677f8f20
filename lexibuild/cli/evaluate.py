"""`lexibuild evaluate`."""

import json
from pathlib import Path
from typing import Annotated, Any

import typer

from lexibuild.cli import options as o
from lexibuild.cli.terminal import aligned
from lexibuild.corpus.options import CorpusOptions


def evaluate(
    lang: o.Lang,
    data: Annotated[Path, typer.Option(help="SemEval XML, or a table of texts with labels or ratings.")],
    lexicon: Annotated[Path | None, typer.Argument(help="Default: the shipped lexicon.")] = None,
    test: Annotated[
        Path | None, typer.Option(help="Fit on --data and score this, in place of 5 folds.")
    ] = None,
    words: o.WordLists = None,
    only: Annotated[bool, typer.Option("--only", help="Leave out the shipped words.")] = False,
    yardstick: Annotated[
        bool, typer.Option("--yardstick", help="Also train the review classifier on the same folds.")
    ] = False,
    text_column: o.TextColumn = None,
    label_column: o.LabelColumn = None,
    label_map: o.LabelMap = None,
    rating_scale: o.RatingScale = None,
    encoding: o.Encoding = None,
    as_json: o.Json = False,
) -> None:
    """Measure what a lexicon's phrases add to single words.

    \b
    Example:
      lexibuild evaluate out/lexicon.tsv --lang tr --data restaurants-train.xml
    """
    from lexibuild.evaluation.evaluate import evaluate
    from lexibuild.evaluation.gold import read_gold
    from lexibuild.evaluation.leaks import refuse_overlap, refuse_own_corpus, warn_of_examples
    from lexibuild.lexicon.lexicon import lexicon_file, read_lexicon, stack

    lexicon = lexicon and lexicon_file(lexicon)
    entries, learned = read_lexicon(lexicon, lang) if lexicon else (None, None)
    layers = stack(
        lang, entries, learned, words or (), shipped_words=not only, shipped_lexicon=lexicon is None
    )
    reading = CorpusOptions(tuple(text_column or ()), label_column, label_map, rating_scale, encoding)
    gold = read_gold(data, layers.lang, reading)
    held_out = read_gold(test, layers.lang, reading) if test else None
    if held_out:
        refuse_overlap(gold, held_out)
    if lexicon and entries is not None:
        refuse_own_corpus(lexicon, test or data)
        warn_of_examples(entries, held_out or gold)
    figures = evaluate(layers, gold, held_out, yardstick)
    print(json.dumps(figures, indent=2) if as_json else _report(figures))


def _report(figures: dict[str, Any]) -> str:
    def measures(result: dict[str, Any]) -> list[str]:
        low, high = result["interval"]
        accuracy = f"{result['accuracy']:.1%} ({low * 100:.1f}-{high * 100:.1f})"
        return [
            result["features"],
            f"{result['n']:,}",
            accuracy,
            f"{result['macro_f1']:.1%}",
            f"{result['majority']:.1%}",
        ]

    # Where no sentence is mixed, the two subsets are the same.
    sizes = {(result["task"], result["n"]) for result in figures["results"]}
    subsets = ("single", "all") if len(sizes) > 2 else ("all",)
    rows = [["sentences", "task", "features", "n", "accuracy (95%)", "macro-F1", "majority", "rule only"]]
    for result in figures["results"]:
        if result["sentences"] in subsets:
            rows.append(
                [result["sentences"], result["task"], *measures(result), f"{result['rule_accuracy']:.1%}"]
            )
    rows += [[subsets[0], result["task"], *measures(result), ""] for result in figures["yardstick"]]
    rows += [["opinions", "ternary", *measures(result), ""] for result in figures["opinions"]]
    gains = [
        f"Gain from phrases ({gain['sentences']}, {gain['task']}): {gain['gain'] * 100:+z.1f} points "
        f"({gain['interval'][0] * 100:+z.1f} to {gain['interval'][1] * 100:+z.1f}), "
        + (f"p = {gain['p_value']:.3f}" if gain["p_value"] >= 0.001 else "p < 0.001")
        for gain in figures["gains"]
        if gain["sentences"] in subsets
    ]
    shown = next(r for r in figures["results"][::-1] if r["features"] == "words+lexicon")["confusion"]
    confusion = [
        ["true \\ predicted", *shown],
        *([true, *map(round, row.values())] for true, row in shown.items()),
    ]
    return "\n\n".join(
        [
            f"{figures['n']:,} labelled texts ({figures['skipped']:,} others skipped); "
            f"{figures['protocol']}.\n"
            f"{figures['words']:,} words and {figures['phrases']:,} phrases; "
            f"a phrase matches in {figures['phrase_coverage']:.1%} of the texts.",
            aligned(rows),
            "\n".join(gains),
            "Words+lexicon, all sentences, ternary:\n" + aligned(confusion),
        ]
    )
