"""Word lists alone against word lists and phrases: Table X of Dehkharghani (2018), with its uncertainty."""

from dataclasses import replace
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from lexibuild.evaluation.features import lexicon_features, opinion_features, target_clauses
from lexibuild.evaluation.gold import Gold
from lexibuild.evaluation.task import FOLDS, Task, make_task
from lexibuild.lexicon.lexicon import Layers
from lexibuild.lexicon.scoring import find_matches, polarity_of, text_totals


def evaluate(layers: Layers, data: Gold, test: Gold | None = None, yardstick: bool = False) -> dict[str, Any]:
    """Cross-validate on `data`, or fit on it and score `test`. `yardstick` adds the review classifier."""
    sentences = pl.concat(
        gold.sentences.select(
            "text", "label", "single", review=f"{number} " + pl.col("review"), test=number > 0
        )
        for number, gold in enumerate([data, test] if test else [data])
    )
    sentences = sentences.with_columns(pl.col("review").rank("dense").cast(pl.Int32))
    arms = {
        "words": replace(layers, phrases=layers.phrases.clear()),
        "words+lexicon": layers,
        "lexicon": replace(layers, words=layers.words.clear()),
    }
    matches = {name: find_matches(sentences["text"], arm.matcher()) for name, arm in arms.items()}
    # Without words, what is left to fire is a bare negator, which is no part of the lexicon.
    matches["lexicon"] = matches["lexicon"].filter(pl.col("entry") >= 0)
    features = {name: lexicon_features(found, len(sentences)) for name, found in matches.items()}

    results, gains, yardsticks = [], [], []
    for subset, chosen in (("single", pl.col("single")), ("all", pl.lit(True))):
        for kind, wanted in (("binary", pl.col("label") != 0), ("ternary", pl.lit(True))):
            task = make_task(sentences, chosen & wanted, data.name)
            about = {"task": kind, "sentences": subset}
            predicted = {name: task.predict(values) for name, values in features.items()}
            for name in arms:
                rule = _rule_accuracy(task, matches[name], len(sentences), kind == "binary")
                results.append(
                    {"features": name, **about, **task.figures(predicted[name]), "rule_accuracy": rule}
                )
            gains.append({**about, **task.gain(predicted["words"], predicted["words+lexicon"])})
            if yardstick and subset == "single":
                for name, extra in (("classifier", None), ("classifier+lexicon", features["words+lexicon"])):
                    figures = task.figures(task.classify(sentences["text"], layers.lang, extra))
                    yardsticks.append({"features": name, **about, **figures})

    scored = sentences["test"] if test else ~sentences["test"]
    with_phrase = matches["lexicon"]["row"].unique()
    return {
        "lang": layers.lang,
        "protocol": "test file" if test else f"{FOLDS}-fold cross-validation, grouped by review",
        "n": int(scored.sum()),
        "skipped": (test or data).skipped,
        "words": len(layers.words),
        "phrases": len(layers.phrases),
        "phrase_coverage": int(scored.gather(with_phrase).sum()) / int(scored.sum()),
        "results": results,
        "gains": gains,
        "yardstick": yardsticks,
        "opinions": _per_opinion(sentences, [data, test] if test else [data], matches, features, layers.lang),
    }


def _rule_accuracy(task: Task, matches: pl.DataFrame, rows: int, binary: bool) -> float:
    """That of `score`, with nothing fitted. In the binary task it is the score's sign, and 0 is wrong."""
    totals = text_totals(matches, rows)[task.rows[task.scored]]
    return float(((np.sign(totals) if binary else polarity_of(totals)) == task.labels[task.scored]).mean())


def _per_opinion(
    sentences: pl.DataFrame,
    golds: list[Gold],
    matches: dict[str, pl.DataFrame],
    features: dict[str, NDArray[np.float64]],
    lang: str,
) -> list[dict[str, Any]]:
    """SemEval's slot 3: the polarity of each opinion, given its target."""
    tables, before = [], 0
    for gold in golds:
        if gold.opinions is None:
            return []
        tables.append(gold.opinions.with_columns(pl.col("sentence") + before))
        before += len(gold.sentences)
    opinions = pl.concat(tables)
    task = make_task(
        opinions.hstack(sentences.select("review", "test")[opinions["sentence"]]), pl.lit(True), golds[0].name
    )
    clauses = target_clauses(sentences["text"], opinions, lang)
    return [
        {"features": name, **task.figures(task.predict(opinion_features(found, clauses, features[name])))}
        for name, found in matches.items()
    ]
