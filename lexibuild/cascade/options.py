"""The choices of a classification. Free of heavy imports, for the command line."""

from dataclasses import dataclass
from pathlib import Path

from lexibuild.extraction.options import Preset


@dataclass(frozen=True)
class ClassifyOptions:
    preset: Preset = Preset.DEFAULT
    model: Path | None = None
    word_lists: tuple[Path, ...] = ()
    embeddings: str | None = None  # a model's name, a folder, or "none"
