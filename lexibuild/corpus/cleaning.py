"""Scraped text to plain text: HTML entities and tags, and decomposed accents."""

import html
import html.entities
import re
import unicodedata

import polars as pl

# Only the names of real tags count, so that `<3` and `<spoiler>` stay.
_BREAKS = "br|p|div|li|ul|ol|hr|tr|td|table|blockquote|h[1-6]"
_INLINE = "a|b|i|u|s|em|strong|span|font|img|small|sub|sup|html|body"
_ATTRIBUTES = r"(?:\s++[\w-]++\s*+=(?:[^<>&]++|&(?![lg]t;))*+)?"
_MARKUP = re.compile(
    rf"(?:<|&lt;)/?(?:(?P<break>{_BREAKS})|{_INLINE}){_ATTRIBUTES}\s*+/?(?:>|&gt;)"
    r"|&(?:amp;){0,3}(?P<entity>#[0-9]{1,7};|#x[0-9a-f]{1,6};|[a-z][a-z0-9]{1,30};)|(?P<space>\xa0)",
    re.IGNORECASE,
)


def _replacement(found: re.Match[str]) -> str:
    if entity := found["entity"]:
        # html.unescape would also read the start of an unknown name, as in `&notes;`.
        known = entity[0] == "#" or entity in html.entities.html5
        return html.unescape(f"&{entity}").replace("\xa0", " ") if known else found[0]
    return "\n" if found["break"] else " " if found["space"] else ""


def clean(texts: pl.Series) -> pl.Series:
    """Entities become their characters, tags that break a line become a line break, and accents compose."""
    rows = texts.str.contains("[&<\xa0]").arg_true()
    if len(rows):
        texts = texts.clone().scatter(rows, [_MARKUP.sub(_replacement, text) for text in texts.gather(rows)])
    # NFC changes nothing below U+0300, and looking is much faster than normalising.
    rows = texts.str.contains(r"[\u{300}-\u{10ffff}]").arg_true()
    if len(rows):
        texts = texts.clone().scatter(rows, [unicodedata.normalize("NFC", t) for t in texts.gather(rows)])
    return texts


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
    if unicodedata.is_normalized("NFC", plain):
        return origins

    offsets, start = [], 0  # `start` opens the run of characters that compose into one
    for end in range(1, len(plain) + 1):
        if end == len(plain) or not _attaches(plain, start, end):
            size = len(unicodedata.normalize("NFC", plain[start:end]))
            offsets += [origins[min(start + n, end - 1)] for n in range(size)]
            start = end
    return [*offsets, origins[-1]]


def _attaches(text: str, start: int, end: int) -> bool:
    """Whether `text[end]` may compose with the run before it."""
    if unicodedata.combining(unicodedata.normalize("NFD", text[end])[0]):
        return True
    run, character = (unicodedata.normalize("NFC", part) for part in (text[start:end], text[end]))
    return unicodedata.normalize("NFC", run + character) != run + character
