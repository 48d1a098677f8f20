"""`lexibuild export`."""

import logging
from pathlib import Path
from typing import Annotated

import typer

from lexibuild.cli import options as o
from lexibuild.cli.outputs import refuse_stream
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
    from lexibuild.export.entries import load_entries
    from lexibuild.export.formats import write_lexicon
    from lexibuild.lexicon.lexicon import lexicon_file, words_beside
    from lexibuild.tables.files import refuse_overwrite
    from lexibuild.tables.writing import write_bytes

    file = file and lexicon_file(file)
    refuse_overwrite(output, [file, file and words_beside(file)])
    entries, lang = load_entries(file, lang, min_confidence)
    if entries.is_empty():
        logging.getLogger(__name__).warning(
            "No phrase is left to export. Check the table and --min-confidence."
        )
    if not card:
        write_lexicon(entries, lang, output, format)
        return
    text, path = data_card(entries, lang, file), Path("-")
    if output and output != path:
        refuse_stream(output, "the card goes beside the lexicon")
        write_lexicon(entries, lang, output, format)
        path = output.with_name(f"{output.stem}.card.md")
        logging.getLogger(__name__).info(f"Data card: {path}")
    write_bytes(text.encode(), path)
