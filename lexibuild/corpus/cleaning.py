"""Scraped text to plain text: HTML entities and tags, and decomposed accents."""

import html
import html.entities
import re
import unicodedata
from collections.abc import Callable
from itertools import pairwise

import polars as pl

# Only the names of real tags count, so that `<3` and `<spoiler>` stay.
_BREAKS = "br|p|div|li|ul|ol|hr|tr|td|table|blockquote|h[1-6]"
_INLINE = "a|b|i|u|s|em|strong|span|font|img|small|sub|sup|html|body"
_ATTRIBUTES = r"(?:\s++[\w-]++\s*+=(?:[^<>&]++|&(?![lg]t;))*+)?"
_OPEN, _CLOSE = "(?:<|&lt;)", "(?:>|&gt;)"
_MARKUP = re.compile(
    rf"{_OPEN}(?:/?(?:(?P<break>{_BREAKS})|{_INLINE}){_ATTRIBUTES}\s*+/?"
    # Each body stops at the next opening of its kind, or many unclosed ones would take quadratic time.
    rf"|!--(?:(?!{_OPEN}!--)[\s\S])*?--"
    rf"|(?P<code>script|style)\b(?:(?!{_OPEN}/?(?P=code))[\s\S])*+{_OPEN}/(?P=code)\s*+){_CLOSE}"
    r"|&(?:amp;){0,3}(?P<entity>#[0-9]{1,7};|#x[0-9a-f]{1,6};|[a-z][a-z0-9]{1,30};)|(?P<space>\xa0)",
    re.IGNORECASE,
)


def _replacement(found: re.Match[str]) -> str:
    if entity := found["entity"]:
        # html.unescape would also read the start of an unknown name, as in `&notes;`.
        known = entity[0] == "#" or entity in html.entities.html5
        return html.unescape(f"&{entity}").replace("\xa0", " ") if known else found[0]
    return "\n" if found["break"] else " " if found["space"] or found["code"] else ""


def clean(texts: pl.Series) -> pl.Series:
    """Entities become their characters, tags that break a line become a line break, and accents compose.

    Scripts, style sheets and comments go with all that they hold.
    """
    texts = _changed(texts, texts.str.contains("[&<\xa0]"), _without_markup)
    # NFC leaves alone all below U+0300, quotes and dashes.
    may_compose = texts.str.contains(r"[\u{300}-\u{2001}\u{20d0}-\u{10ffff}]")
    return _changed(texts, may_compose, lambda some: some.str.normalize("NFC"))


def strip(texts: pl.Series) -> pl.Series:
    padded = texts.str.contains(r"^\s") | texts.str.contains(r"\s$")
    return _changed(texts, padded, lambda some: some.str.strip_chars())


def _changed(texts: pl.Series, chosen: pl.Series, change: Callable[[pl.Series], pl.Series]) -> pl.Series:
    """Looking for the few texts that need a change is much faster than changing all."""
    rows = chosen.arg_true()
    return texts.clone().scatter(rows, change(texts.gather(rows))) if len(rows) else texts


def _without_markup(texts: pl.Series) -> pl.Series:
    return pl.Series([_MARKUP.sub(_replacement, text) for text in texts])


def original_offsets(text: str) -> list[int]:
    """For each offset in the cleaned text, its end included, the offset in `text`."""
    plain, origins, place = "", [], 0
    for found in _MARKUP.finditer(text):
        replacement = _replacement(found)
        plain += text[place : found.start()] + replacement
        origins += [*range(place, found.start()), *[found.start()] * len(replacement)]
        place = found.end()
    plain += text[place:]
    origins += range(place, len(text) + 1)
    if max(plain, default="") < "\u0300":
        return origins

    # Runs of characters that may compose into one.
    starts = [place for place in range(len(plain)) if not place or not _attaches(plain, place)]
    spans = list(pairwise([*starts, len(plain)]))
    pieces = pl.Series([plain[start:end] for start, end in spans])
    sizes = pieces.str.normalize("NFC").str.len_chars()  # unicodedata is quadratic in a run of marks
    runs = zip(spans, sizes, strict=True)
    offsets = [origins[min(start + n, end - 1)] for (start, end), size in runs for n in range(size)]
    return [*offsets, origins[-1]]


def _attaches(text: str, place: int) -> bool:
    """Whether a character is a mark, or composes with those just before it as Hangul letters do."""
    if unicodedata.category(text[place]).startswith("M"):
        return True
    before, last = (
        unicodedata.normalize("NFC", part) for part in (text[max(place - 3, 0) : place], text[place])
    )
    return unicodedata.normalize("NFC", before + last) != before + last
