"""Where the shipped files are, installed or editable."""

from importlib import import_module
from pathlib import Path
from typing import Literal


def shipped(folder: Literal["annotations", "corpora", "models", "patterns"], name: str) -> Path:
    return Path(import_module(f"lexibuild.{folder}").__path__[0]) / name
