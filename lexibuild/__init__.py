"""Turn raw reviews into a lexicon of positive and negative phrases."""

import logging
from importlib import import_module
from typing import TYPE_CHECKING

from lexibuild.errors import InputError

if TYPE_CHECKING:
    from lexibuild.api import Lexicon, build
    from lexibuild.transformer import LexiconFeatures

__version__ = "0.1.0"
__all__ = ["InputError", "Lexicon", "LexiconFeatures", "build"]

# Imported on first use, so that `--help` does not wait for Polars or scikit-learn.
_MODULES = {"Lexicon": "api", "build": "api", "LexiconFeatures": "transformer"}

logging.getLogger(__name__).addHandler(logging.NullHandler())


def __getattr__(name: str) -> object:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
