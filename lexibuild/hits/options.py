"""The choices of a look-up. Free of heavy imports, for the command line."""

from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

from lexibuild.errors import InputError

PAID_QUERIES = 500


class Source(StrEnum):
    MEDIAWIKI = "mediawiki"
    SERPAPI = "serpapi"
    CORPUS = "corpus"


@dataclass(frozen=True)
class HitsOptions:
    """No key belongs here: a build writes its options to `run.json`."""

    source: Source
    url: str | None = None
    contact: str | None = None
    corpora: tuple[Path, ...] = ()
    max_queries: int | None = None  # by default PAID_QUERIES for a paid source, and no cap for a free one
    rate: float | None = None  # requests a minute; by default the service's own
    timeout: float = 30.0
    annotations: Path | None = None
    text_columns: tuple[str, ...] = ()  # of the corpora
    encoding: str | None = None

    def __post_init__(self) -> None:
        if not (self.timeout > 0 and (self.rate is None or self.rate > 0)):
            raise InputError("Give --rate and --timeout numbers above 0.")
