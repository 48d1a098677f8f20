"""What a user's labels are fitted with: the features, the design and the cascade to start from."""

from dataclasses import dataclass, replace

import polars as pl

from lexibuild.cascade.choice import choose_cascade, choose_embeddings
from lexibuild.cascade.embeddings import GROUP as EMBEDDING
from lexibuild.cascade.features import Priors, load_priors, phrase_features
from lexibuild.cascade.fitting import DEFAULT, PAPER, Design, Examples, as_examples, fit_cascade
from lexibuild.cascade.generic import with_extra_features
from lexibuild.cascade.model import Cascade
from lexibuild.cascade.options import ClassifyOptions
from lexibuild.errors import InputError
from lexibuild.extraction.options import Preset

_GROUPS = tuple((*groups, EMBEDDING) for groups in DEFAULT.groups)  # a group that a run lacks is empty
# A user has hundreds of labels where the shipped cascade had thousands, so the penalties are firmer.
FROM_SCRATCH = replace(DEFAULT, groups=_GROUPS, dense_penalty=10.0)
ON_TOP = replace(DEFAULT, groups=_GROUPS, dense_penalty=150.0, term_penalties=(8.0, 8.0, 8.0))


@dataclass(frozen=True)
class Learner:
    priors: Priors
    design: Design
    base: Cascade | None = None

    @property
    def lang(self) -> str:
        return self.priors.knowledge.language.code

    def examples(self, table: pl.DataFrame) -> Examples:
        """`table` has `phrase` and `label`, which is null for a phrase yet to be asked."""
        return as_examples(phrase_features(table, self.priors), table["label"])

    def fit(self, examples: Examples) -> Cascade:
        return fit_cascade(examples, self.lang, self.design, self.base)


def choose_learner(
    lang: str, options: ClassifyOptions, from_scratch: bool = False, ternary: bool = False
) -> Learner:
    """On top of `options.model`, or of the cascade that `classify` uses. The paper's methods start afresh."""
    paper = options.preset is Preset.PAPER
    if options.model is None and (from_scratch or ternary or paper):
        priors = with_extra_features(
            load_priors(lang, options.word_lists), False, choose_embeddings(lang, options)
        )
        return Learner(priors, replace(PAPER if paper else FROM_SCRATCH, ternary=ternary))
    if from_scratch:
        raise InputError("--model names a cascade to build on. Leave out either it or --from-scratch.")
    base, priors = choose_cascade(lang, options)
    return Learner(priors, replace(PAPER if paper else ON_TOP, ternary=ternary or base.ternary), base)
