"""What a user's labels are fitted with: the features, the design and the cascade to start from."""

from dataclasses import dataclass, replace

import polars as pl

from lexibuild.cascade.choice import choose_cascade
from lexibuild.cascade.features import Priors, load_priors, phrase_features
from lexibuild.cascade.fitting import DEFAULT, PAPER, Design, Examples, as_examples, fit_cascade
from lexibuild.cascade.model import Cascade, NoCascadeError
from lexibuild.cascade.options import ClassifyOptions
from lexibuild.errors import InputError
from lexibuild.extraction.options import Preset

# A user has hundreds of labels where the shipped cascade had thousands, so the penalties are firmer.
FROM_SCRATCH = replace(DEFAULT, dense_penalty=10.0)
ON_TOP = replace(DEFAULT, dense_penalty=150.0, term_penalties=(8.0, 8.0, 8.0))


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
    """On top of `options.model` or the shipped cascade, if there is one. The paper's methods use neither."""
    paper = options.preset is Preset.PAPER
    base: Cascade | None
    try:
        base, priors = choose_cascade(lang, options)
    except NoCascadeError:
        base, priors = None, load_priors(lang, options.word_lists)
    if options.model is None:
        base = None if from_scratch or ternary or paper else base
    elif from_scratch:
        raise InputError("--model names a cascade to build on. Leave out either it or --from-scratch.")
    design = PAPER if paper else FROM_SCRATCH if base is None else ON_TOP
    return Learner(priors, replace(design, ternary=ternary or (base is not None and base.ternary)), base)
