"""`lexibuild export`."""

import logging
from pathlib import Path
from typing import Annotated

import typer

from lexibuild.cli import options as o
from lexibuild.export.options import Format


def export(
    file: Annotated[
        Path | None,
        typer.Argument(
            help="A table from `classify`, a lexicon, or a build's folder. Default: the shipped lexicon."
        ),
    ] = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="The file to write. Default: standard output.")
    ] = None,
    lang: o.TableLang = None,
    format: Annotated[
        Format | None, typer.Option(help="Default: the table format that -o ends in, or else tsv.")
    ] = None,
    min_confidence: o.MinConfidence = None,
    card: Annotated[
        bool,
        typer.Option(
            "--card", help="Write a data card beside -o, as NAME.card.md. With no -o, print only the card."
        ),
    ] = False,
) -> None:
    """Write the polar phrases as a lexicon, for people or for another tool.

    \b
    Examples:
      lexibuild export classified.tsv -o lexicon.tsv
      lexibuild export out --format spacy -o patterns.jsonl --card
      lexibuild export --lang tr -o turkish.xlsx
    """
    if file is None and lang is None:
        raise typer.BadParameter("Give a file, or --lang for the shipped lexicon.")

    from lexibuild.export.card import data_card
    from lexibuild.export.entries import lexicon_file, load_entries
    from lexibuild.export.formats import write_lexicon
    from lexibuild.tables.files import refuse_overwrite, whole_file

    file = file and lexicon_file(file)
    refuse_overwrite(output, [file])
    entries, lang = load_entries(file, lang, min_confidence)
    if not card:
        write_lexicon(entries, lang, output, format)
        return
    text, path = data_card(entries, lang, file), Path("-")
    if output and output != path:
        write_lexicon(entries, lang, output, format)
        path = output.with_name(f"{output.stem}.card.md")
        logging.getLogger(__name__).info(f"Data card: {path}")
    with whole_file(path) as temporary:
        temporary.write_bytes(text.encode())
