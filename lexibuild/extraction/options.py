"""The choices of an extraction. Free of heavy imports, for the command line."""

from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path


class Preset(StrEnum):
    DEFAULT = "default"
    PAPER = "paper"


@dataclass(frozen=True)
class ExtractOptions:
    preset: Preset = Preset.DEFAULT
    patterns: Path | None = None
    tagger: str | None = None
    min_count: int | None = None
    jobs: int | None = None
    stanza_dir: Path | None = None
    scheduler: str | None = None  # the address of a Dask scheduler
    chunk_bytes: int = 8_000_000
