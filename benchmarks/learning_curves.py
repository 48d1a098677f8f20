"""Accuracy against the number of labels for both orders of `annotate`, as Markdown.

    python -m benchmarks.learning_curves DATA [--runs 3]

The shipped annotations play the annotator. Questions come from the uniformly sampled training phrases,
and accuracy is that of all four labels on the test phrases. The shipped cascade has seen those training
phrases, so "on top" starts from a cascade, word scores and counts that were fitted without the domain.
"""

import argparse
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import polars as pl

from benchmarks.markdown import print_table
from lexibuild.cascade.fitting import Examples, example_logits, join_examples
from lexibuild.labelling.learner import FROM_SCRATCH, ON_TOP, Learner
from lexibuild.labelling.measures import measure
from lexibuild.labelling.options import Order
from lexibuild.labelling.ordering import most_informative
from recipes.cascades import annotations, fit_default, measured
from recipes.corpora import CORPORA
from recipes.priors import fit_priors

SIZES = (0, 100, 200, 400, 800)
BATCH = 20  # answers between refits; `annotate` refits after each, which is too slow to repeat here


@dataclass(frozen=True)
class Setting:
    name: str
    learner: Learner
    pool: Examples
    test: Examples


def settings(data: Path, lang: str) -> Iterator[Setting]:
    """Each domain on top of the others, then all domains together from scratch."""
    domains = []
    for domain in dict.fromkeys(CORPORA[lang].values()):
        names = [name for name in CORPORA[lang] if CORPORA[lang][name] == domain]
        if not annotations(lang, test=True)["corpus"].is_in(names).any():
            continue
        learner = Learner(fit_priors(data, lang, domain), ON_TOP, fit_default(data, lang, without=domain))
        uniform = annotations(lang).filter(sampling="uniform")
        pool = pl.concat(
            measured(data, name).join(uniform.filter(corpus=name), "phrase", "semi", maintain_order="left")
            for name in names
        )
        test = pl.concat(measured(data, name, True) for name in names)
        domains.append(Setting(f"{lang} {domain}", learner, learner.examples(pool), learner.examples(test)))
    yield from domains
    pools, tests = zip(*((setting.pool, setting.test) for setting in domains), strict=True)
    learner = replace(domains[0].learner, design=FROM_SCRATCH, base=None)
    yield Setting(f"{lang}, from scratch", learner, join_examples(pools), join_examples(tests))


def curve(setting: Setting, order: Order, seed: int) -> list[float]:
    """Percent right at each of SIZES; NaN with neither labels nor a base."""
    learner, pool, test = setting.learner, setting.pool, setting.test
    asked = np.random.default_rng(seed).permutation(len(pool.labels)).tolist()
    if order is Order.ACTIVE:
        labels: dict[int, str] = {}
        while len(labels) < min(SIZES[-1], len(pool.labels)):
            batch = most_informative(learner, pool, labels, seed)[:BATCH].tolist()
            labels |= {row: pool.labels[row] for row in batch}
        asked = list(labels)

    def accuracy(size: int) -> float:
        cascade = learner.fit(pool.take(np.array(asked[:size], np.intp)))
        return 100 * measure(test.labels, example_logits(cascade, test))["cascade"]["accuracy"]

    return [accuracy(size) if size or learner.base else np.nan for size in SIZES]


def row(name: str, pool: int, test: int, curves: np.ndarray) -> list[str]:
    """`curves` is [order, size]."""
    start = "" if np.isnan(curves[0, 0]) else f"{curves[0, 0]:.1f}"
    return [name, f"{pool:,}", f"{test:,}", start, *(f"{r:.1f} / {a:.1f}" for r, a in curves.T[1:])]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--runs", type=int, default=3)
    arguments = parser.parse_args()
    on_top, from_scratch = [], []
    for lang in CORPORA:
        for setting in settings(arguments.data, lang):
            runs = [
                [curve(setting, order, seed) for order in (Order.RANDOM, Order.ACTIVE)]
                for seed in range(arguments.runs)
            ]
            found = setting.name, len(setting.pool.labels), len(setting.test.labels), np.mean(runs, axis=0)
            (on_top if setting.learner.base else from_scratch).append(found)
    rows = []
    for name, group in (("on top, all", on_top), ("from scratch, both", from_scratch)):
        _, pools, tests, curves = zip(*group, strict=True)
        mean = f"**{name}**", sum(pools), sum(tests), np.average(curves, axis=0, weights=tests)
        rows += [row(*found) for found in (*group, mean)]
    print_table(["random / active", "pool", "test", *(f"{size} labels" for size in SIZES)], rows)


if __name__ == "__main__":
    main()
