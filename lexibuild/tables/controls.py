"""Control characters, with which a user's text could steer a terminal."""

import re


def printable(text: str) -> str:
    """The text with no control characters but tabs and line feeds."""
    return re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]", "", text)
