"""What was read, in words."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from lexibuild.errors import InputError


@dataclass(frozen=True)
class Summary:
    """What was read. The label counts are of the reviews kept."""

    rows: int
    skipped: int  # rows with no text
    duplicated: int  # further copies of a text
    positive: int
    neutral: int
    negative: int
    unlabelled: int
    labels: str  # how they were read
    files: tuple[Path, ...]  # folders are expanded; standard input is left out

    def __str__(self) -> str:
        kept = self.rows - self.skipped - self.duplicated
        counts = f"{self.positive:,} positive, {self.neutral:,} neutral, {self.negative:,} negative"
        labels = (
            f"Labels: {self.labels}: {counts}, {self.unlabelled:,} unlabelled."
            if self.labels
            else "No labels."
        )
        return (
            f"Read {self.rows:,} rows: {kept:,} reviews, {self.skipped:,} skipped as empty, "
            f"{self.duplicated:,} duplicated.\n{labels}"
        )


def joined_ways(ways: Iterable[str]) -> str:
    return "; ".join(sorted(set(ways) - {""}))


def no_reviews(name: str) -> InputError:
    return InputError(f"{name}: found no reviews. Check that this is the right file, and --text-column.")
