"""SemEval aspect-based sentiment XML: 2014 Task 4, and 2016 Task 5 subtasks 1 and 2."""

import re
from pathlib import Path
from xml.etree.ElementTree import Element

import polars as pl

from lexibuild.errors import InputError
from lexibuild.tables.decoding import decoded
from lexibuild.tables.sources import Source, load, parse_xml

_OPINION = pl.Struct({"target": pl.String, "start": pl.Int32, "end": pl.Int32, "label": pl.Int8})
_SCHEMA = pl.Schema({"review": pl.String(), "text": pl.String(), "opinions": pl.List(_OPINION)})
_LABELS = {"positive": [1], "neutral": [0], "negative": [-1], "conflict": [1, -1], "": []}


def read_semeval(path: Path, lang: str | None = None) -> pl.DataFrame:
    """One row a sentence, or one a review for subtask 2: `review`, `text` as in the file, and `opinions`.

    An opinion has `target`, `start` and `end` (null where it names nothing in the text) and `label`.
    A `conflict` is two opinions, one of each sign. In the 2014 schema each sentence is its own review,
    and its opinions are its aspect terms and its aspect categories; the categories have no target.
    """
    return parse_semeval(decoded(load(path), lang))


def is_xml(source: Source) -> bool:
    return source.ending == "xml" or bool(re.match(rb"\s*<(\?xml|Reviews>|sentences>)", source.data[:200]))


def parse_semeval(source: Source) -> pl.DataFrame:
    root = parse_xml(str(source), source.data)
    reviews = list(root.iter("Review")) or list(root.iter("sentence"))
    by_review = any(review.find("Opinions/Opinion") is not None for review in root.iter("Review"))
    rows = []
    for number, review in enumerate(reviews, 1):
        name = review.get("rid") or review.get("id") or str(number)
        sentences = [review] if review.tag == "sentence" else review.findall("sentences/sentence")
        for unit in [review] if by_review else sentences:
            # A blank line ends a sentence even where it has no full stop.
            text = "\n\n".join(part.findtext("text", "") for part in (sentences if by_review else [unit]))
            in_scope = unit.get("OutOfScope", "").upper() != "TRUE"
            rows.append((name, text, _opinions(unit, text, f"{source}, review {name}") if in_scope else []))
    if not rows:
        raise InputError(f"{source}: no <sentence> elements. The only XML that can be read is SemEval's.")
    return pl.DataFrame(rows, _SCHEMA, orient="row")


def _opinions(unit: Element, text: str, place: str) -> list[dict[str, object]]:
    opinions: list[dict[str, object]] = []
    for path in ("Opinions/Opinion", "aspectTerms/aspectTerm", "aspectCategories/aspectCategory"):
        for element in unit.findall(path):
            polarity = element.get("polarity", "").strip().lower()
            if polarity not in _LABELS:
                raise InputError(
                    f"{place}: unknown polarity {polarity!r}. Use positive, neutral or negative."
                )
            target = element.get("target", element.get("term"))
            target = None if target in ("NULL", "") else target
            start, end = _locate(target, text, element.get("from", ""))
            opinions += [
                {"target": target, "start": start, "end": end, "label": n} for n in _LABELS[polarity]
            ]
    return opinions


def _locate(target: str | None, text: str, stated: str) -> tuple[int, int] | tuple[None, None]:
    """The occurrence of the target nearest to the stated offset, which is sometimes wrong."""
    near = int(stated) if re.fullmatch("[0-9]{1,9}", stated) else 0
    if target and text.startswith(target, near):
        return near, near + len(target)
    spans = [found.span() for found in re.finditer(re.escape(target), text, re.IGNORECASE)] if target else []
    return min(spans, key=lambda span: abs(span[0] - near)) if spans else (None, None)
