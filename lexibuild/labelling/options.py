"""The choices of labelling. Free of heavy imports, for the command line."""

from enum import StrEnum

KEYS = {"p": "positive", "n": "negative", "o": "neutral", "m": "malformed"}


class Order(StrEnum):
    ACTIVE = "active"
    RANDOM = "random"

    @property
    def sampling(self) -> str:
        """What the `sampling` column says of a phrase asked in this order."""
        return "uniform" if self is Order.RANDOM else "active"


TASK_NAMES = {
    "wellformed": "well-formed?",
    "subjective": "subjective?",
    "positive": "positive?",
    "ternary": "three-way",
    "cascade": "all four labels",
}
