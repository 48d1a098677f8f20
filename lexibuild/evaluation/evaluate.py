"""Word lists alone against word lists and phrases: Table X of Dehkharghani (2018), with its uncertainty."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import confusion_matrix, f1_score
from sklearn.model_selection import GroupKFold

from lexibuild.corpus.labels import POLARITY_NAMES
from lexibuild.errors import InputError
from lexibuild.evaluation.features import lexicon_features, opinion_features, target_clauses
from lexibuild.evaluation.gold import Gold
from lexibuild.lexicon.lexicon import Layers
from lexibuild.lexicon.scoring import find_matches, polarity_of

FOLDS = 5
_REPEATS = 5
_RESAMPLES = 2000
_MANY = 20_000  # rows; past this, one split and fewer resamples are steady enough

Labels = NDArray[np.int8]
Split = tuple[NDArray[np.intp], NDArray[np.intp]]


@dataclass(frozen=True)
class Task:
    """Some labelled rows, and how they are split. Each repeat predicts every scored row once."""

    rows: NDArray[np.intp]  # [row] its place among all sentences or opinions
    labels: Labels  # [row]
    reviews: NDArray[np.int32]  # [row]
    scored: NDArray[np.intp]
    repeats: list[list[Split]]

    def predict(self, features: NDArray[np.float64]) -> Labels:
        """[repeat, scored row] by a logistic regression fitted on each training fold."""
        features = features[self.rows]
        predicted = np.zeros((len(self.repeats), len(self.rows)), np.int8)
        for repeat, splits in enumerate(self.repeats):
            for train, test in splits:
                if len(np.unique(self.labels[train])) == 1:
                    predicted[repeat, test] = self.labels[train[0]]
                else:
                    model = LogisticRegression(solver="newton-cholesky").fit(
                        features[train], self.labels[train]
                    )
                    predicted[repeat, test] = model.predict(features[test])
        return predicted[:, self.scored]

    def classify(self, texts: pl.Series, lang: str, extra: NDArray[np.float64] | None) -> Labels:
        """[1, scored row] by the review classifier, trained on the texts in the first repeat's folds."""
        from lexibuild.reviews.yardstick import predict_out_of_fold

        splits, predicted = self.repeats[0], np.zeros((1, len(self.rows)), np.int8)
        answers = predict_out_of_fold(
            texts.gather(self.rows), self.labels, lang, splits, None if extra is None else extra[self.rows]
        )
        for (_, test), labels in zip(splits, answers, strict=True):
            predicted[0, test] = labels
        return predicted[:, self.scored]

    def figures(self, predicted: Labels) -> dict[str, Any]:
        truth = self.labels[self.scored]
        classes, counts = np.unique(truth, return_counts=True)
        repeated, flat = np.tile(truth, len(predicted)), predicted.ravel()
        order = np.union1d(classes, flat)[::-1]
        confusion = confusion_matrix(repeated, flat, labels=order) / len(predicted)
        return {
            "n": len(truth),
            "accuracy": float((flat == repeated).mean()),
            "interval": self._interval((predicted == truth).mean(axis=0)),
            "macro_f1": float(f1_score(repeated, flat, labels=classes, average="macro", zero_division=0)),
            "majority": float(counts.max() / len(truth)),
            "confusion": {
                POLARITY_NAMES[true]: dict(zip(map(POLARITY_NAMES.get, order), row.tolist(), strict=True))
                for true, row in zip(order, confusion, strict=True)
            },
        }

    def gain(self, without: Labels, with_: Labels) -> dict[str, Any]:
        """Paired: the p-value is that of a two-sided test that swaps the arms within whole reviews."""
        truth = self.labels[self.scored]
        differences = (with_ == truth).mean(axis=0) - (without == truth).mean(axis=0)
        by_review = np.bincount(self.reviews[self.scored], differences)
        by_review = by_review[by_review != 0]
        random = np.random.default_rng(0)
        swapped = np.array([by_review @ random.choice([-1, 1], len(by_review)) for _ in range(_RESAMPLES)])
        as_large = np.count_nonzero(np.abs(swapped) >= abs(by_review.sum()) - 1e-9)
        return {
            "gain": float(differences.mean()),
            "interval": self._interval(differences),
            "p_value": (as_large + 1) / (_RESAMPLES + 1),
        }

    def _interval(self, values: NDArray[np.float64]) -> list[float]:
        """95% for the mean, by drawing whole reviews with replacement."""
        _, review = np.unique(self.reviews[self.scored], return_inverse=True)
        sums, sizes = np.bincount(review, values), np.bincount(review)
        random = np.random.default_rng(0)
        draws = (
            random.integers(len(sums), size=len(sums))
            for _ in range(_RESAMPLES if len(sums) < _MANY else 200)
        )
        return np.percentile([sums[draw].sum() / sizes[draw].sum() for draw in draws], [2.5, 97.5]).tolist()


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
            task = _task(sentences, chosen & wanted, data.name)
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


def _task(table: pl.DataFrame, chosen: pl.Expr, name: str) -> Task:
    rows = table.with_row_index().filter(chosen)
    reviews, is_test = rows["review"].to_numpy(), rows["test"].to_numpy()
    if table["test"].any():
        scored = np.flatnonzero(is_test)
        repeats = [[(np.flatnonzero(~is_test), scored)]]
    elif len(np.unique(reviews)) < FOLDS:
        raise InputError(
            f"{name}: {FOLDS}-fold evaluation needs at least {FOLDS} polar reviews. Give more data."
        )
    else:
        scored = np.arange(len(rows))
        seeds = range(_REPEATS if len(rows) < _MANY else 1)
        repeats = [
            list(GroupKFold(FOLDS, shuffle=True, random_state=seed).split(scored, groups=reviews))
            for seed in seeds
        ]
    return Task(rows["index"].to_numpy().astype(np.intp), rows["label"].to_numpy(), reviews, scored, repeats)


def _rule_accuracy(task: Task, matches: pl.DataFrame, rows: int, binary: bool) -> float:
    """That of `score`, with nothing fitted. In the binary task it is the score's sign, and 0 is wrong."""
    totals = np.bincount(matches["row"].to_numpy(), matches["value"].to_numpy(), rows)[task.rows[task.scored]]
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
    task = _task(
        opinions.hstack(sentences.select("review", "test")[opinions["sentence"]]), pl.lit(True), golds[0].name
    )
    clauses = target_clauses(sentences["text"], opinions, lang)
    return [
        {"features": name, **task.figures(task.predict(opinion_features(found, clauses, features[name])))}
        for name, found in matches.items()
    ]
