"""Which cascade a run uses."""

from lexibuild.cascade.features import Priors, load_priors
from lexibuild.cascade.model import Cascade, load_cascade
from lexibuild.cascade.options import ClassifyOptions


def choose_cascade(lang: str, options: ClassifyOptions) -> tuple[Cascade, Priors]:
    return load_cascade(lang, options.model, options.preset), load_priors(lang, options.word_lists)
