"""Which cascade a run uses."""

import logging

from lexibuild.cascade.embeddings import FEATURES, LANGUAGES, Embeddings, is_installed, load_embeddings
from lexibuild.cascade.features import Priors, load_priors
from lexibuild.cascade.generic import load_generic, with_extra_features
from lexibuild.cascade.model import Cascade, load_cascade
from lexibuild.cascade.options import ClassifyOptions
from lexibuild.errors import InputError
from lexibuild.extraction.options import Preset
from lexibuild.resources import shipped
from lexibuild.text.language import language_code

log = logging.getLogger(__name__)


def choose_cascade(lang: str, options: ClassifyOptions) -> tuple[Cascade, Priors]:
    """The user's cascade, or the language's shipped one, or else a generic one."""
    lang = language_code(lang)
    priors, generic = load_priors(lang, options.word_lists), _is_new(lang)
    embeddings = choose_embeddings(lang, options)
    if generic and options.model is None and options.preset is Preset.DEFAULT:
        cascade = load_generic(lang, not priors.knowledge.entries.is_empty(), embeddings is not None)
        log.info(
            f"No cascade is shipped for {lang}: using the generic one, "
            + (
                "with multilingual embeddings (--embeddings none turns them off)."
                if embeddings
                else "without embeddings."
            )
        )
    else:
        cascade = load_cascade(lang, options.model, options.preset)
        if embeddings is not None and options.model is None:
            cascade = embeddings.blend(cascade)
    if embeddings is not None and lang not in LANGUAGES:
        log.warning(
            f"The embedding model was not trained on {lang}, and may misread it. Check the result, and "
            "give ratings or --words if you can."
        )
    return cascade, with_extra_features(priors, generic, embeddings)


def choose_embeddings(lang: str, options: ClassifyOptions) -> Embeddings | None:
    """Unless asked otherwise: those that `--model` was trained with, or for a new language any at hand."""
    if options.embeddings == "none":
        return None
    if options.preset is Preset.PAPER:
        if options.embeddings is not None:
            raise InputError("The paper's method has no embeddings. Leave out --preset or --embeddings.")
        return None
    if options.model is not None:
        wanted = _weighs_embeddings(load_cascade(lang, options.model))
        if options.embeddings is not None and not wanted:
            raise InputError(
                f"{options.model}: this cascade was trained without embeddings. "
                "Leave out --embeddings, or train it again with them."
            )
    else:
        wanted = options.embeddings is not None or (_is_new(lang) and is_installed())
    return load_embeddings(options.embeddings or "multilingual") if wanted else None


def word_embeddings(lang: str, options: ClassifyOptions) -> Embeddings | None:
    """Those that score a corpus's single words. A language with shipped word scores needs none."""
    return choose_embeddings(lang, options) if _is_new(lang) else None


def _weighs_embeddings(cascade: Cascade) -> bool:
    return any(
        cascade.coefficients[:, at].any() for at, name in enumerate(cascade.features) if name in FEATURES
    )


def _is_new(lang: str) -> bool:
    return not shipped("models", f"{lang}-cascade.npz").exists()
