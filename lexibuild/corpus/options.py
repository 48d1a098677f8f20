"""How to read a corpus. Light to import, so that the command line can build it."""

from dataclasses import dataclass


@dataclass(frozen=True)
class CorpusOptions:
    """Whatever is left out is found from the file, where that is obvious."""

    text_columns: tuple[str, ...] = ()
    label_column: str | None = None  # "none" ignores labels
    label_map: str | None = None  # "0=negative,1=neutral,2=positive"
    rating_scale: str | None = None  # "1-10"
    encoding: str | None = None
    group_by: str | None = None  # a column, or "file"
