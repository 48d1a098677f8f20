"""Refitting the well-formed stage with a source's counts."""

import logging
from dataclasses import replace

import numpy as np
import polars as pl

from lexibuild.cascade.features import Priors, phrase_features
from lexibuild.cascade.fitting import DEFAULT, as_examples, fit_cascade
from lexibuild.cascade.logistic import Floats, fit_logistic
from lexibuild.cascade.model import Cascade
from lexibuild.extraction.options import Preset
from lexibuild.hits.reference import from_source, shipped_annotations
from lexibuild.text.keys import phrase_keys

log = logging.getLogger(__name__)

FEWEST = 15  # counted reference phrases of each kind, well formed and not
_PENALTY = 25.0  # a prior of about 0.2 in log odds for each factor of e in the count
_LONGEST = 4  # longer phrases are too few to have a typical count of their own


def with_hits(
    reference: pl.DataFrame | None, cascade: Cascade, priors: Priors, preset: Preset = Preset.DEFAULT
) -> tuple[Cascade, Priors]:
    """A cascade whose first stage also weighs a table's `hits`. A row with none is unchanged."""
    if reference is None:
        return cascade, priors
    reference, lang = reference.drop_nulls(), priors.knowledge.language.code
    wellformed = reference["wellformed"].to_numpy().astype(np.float64)
    if min(wellformed.sum(), (1 - wellformed).sum()) < FEWEST:
        log.warning(
            f"The hit counts are not used: only {len(reference)} labelled phrases have a count, and it takes "
            f"{FEWEST} malformed ones and {FEWEST} others. Run `lexibuild hits` again, or give it labels."
        )
        return cascade, priors

    plain = replace(priors, extra=None)
    logs, sizes = _logs_and_sizes(reference, lang)
    # [size] the typical log count. One row's worth of the overall mean stands in for a size that is lacking.
    typical = (np.bincount(sizes, logs, _LONGEST + 1) + logs.mean()) / (
        np.bincount(sizes, None, _LONGEST + 1) + 1
    )
    excess = logs - typical[sizes]
    weight, _ = fit_logistic(
        np.column_stack([excess, np.ones(len(excess))]),  # the intercept only absorbs the sample's skew
        wellformed,
        np.ones(len(excess)),
        np.array([_PENALTY, 0.01]),
        _held_out_logits(reference, plain, preset),
    )
    log.info(
        f"On {len(reference)} labelled phrases, ten times the hits multiplies the odds of a well-formed "
        f"phrase by {10**weight:.2f}."
    )

    def background(table: pl.DataFrame) -> Floats:
        return phrase_features(table.select("phrase"), plain).dense["hits"].to_numpy()

    def extra(table: pl.DataFrame) -> pl.DataFrame:
        known = np.zeros(len(table), bool)
        added = {"source_hits": np.zeros(len(table)), "replaced_hits": np.zeros(len(table))}
        if {"hits", "hits_source"} <= set(table.columns):
            known = table.select(from_source()).to_series().to_numpy()
        if known.any():
            counted = table.filter(known)
            logs, sizes = _logs_and_sizes(counted, lang)
            # No count weighs more than the most extreme one that the fit has seen.
            added["source_hits"][known] = (logs - typical[sizes]).clip(excess.min(), excess.max())
            if preset is Preset.PAPER:
                added["replaced_hits"][known] = background(counted) - background(reference).mean()
        return pl.DataFrame(added).cast(pl.Float32).hstack(priors.extra(table) if priors.extra else [])

    # [evidence, 2, stage] Where the source's count replaces the background's, that is set to its mean.
    weights = np.zeros_like(cascade.coefficients[:, :2])
    weights[:, 0, 0] = weight
    weights[:, 1, 0] = -cascade.coefficients[:, cascade.features.index("hits"), 0]
    refitted = replace(
        cascade,
        features=("source_hits", "replaced_hits", *cascade.features),
        coefficients=np.concatenate([weights, cascade.coefficients], axis=1),
    )
    return refitted, replace(priors, extra=extra)


def _logs_and_sizes(table: pl.DataFrame, lang: str) -> tuple[Floats, np.ndarray]:
    words = phrase_keys(table["phrase"], lang).str.count_matches(" ").to_numpy().astype(np.intp) + 1
    return np.log1p(table["hits"].to_numpy().astype(np.float64)), words.clip(2, _LONGEST)


def _held_out_logits(reference: pl.DataFrame, priors: Priors, preset: Preset) -> Floats:
    """[row] what a first stage that has not seen these phrases makes of them.

    The shipped stage has seen them and all but knows their labels, which would leave the counts nothing
    to explain. With no stage at all, they would be credited with what the other features already say.
    """
    lang = priors.knowledge.language.code
    labelled = shipped_annotations(lang)
    if labelled is None:
        return np.zeros(len(reference))
    others = labelled.filter(~pl.col("key").is_in(phrase_keys(reference["phrase"], lang).implode()))
    # The paper's other two features are counts in the phrase's own corpus, which the background holds.
    design = replace(DEFAULT, groups=(("hits",),) if preset is Preset.PAPER else DEFAULT.groups[:1])
    examples = as_examples(phrase_features(others.select("phrase"), priors), others["label"])
    return fit_cascade(examples, lang, design).logits(phrase_features(reference.select("phrase"), priors))[
        :, 0
    ]
