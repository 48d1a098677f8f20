"""`lexibuild export`."""

from pathlib import Path
from typing import Annotated

import typer

from lexibuild.cli import options as o
from lexibuild.lexicon import MIN_CONFIDENCE


def export(
    file: Annotated[Path, typer.Argument(help="A table from `classify`.")],
    output: o.Output = None,
    lang: o.TableLang = None,
    min_confidence: o.MinConfidence = MIN_CONFIDENCE,
) -> None:
    """Write the polar phrases as a lexicon.

    \b
    Example:
      lexibuild export classified.tsv -o lexicon.tsv
    """
    from lexibuild.extraction.tables import read_phrases
    from lexibuild.lexicon.entries import select_entries
    from lexibuild.tables.files import refuse_overwrite
    from lexibuild.tables.writing import write_table

    refuse_overwrite(output, [file])
    table, lang = read_phrases(file, lang, needs=("label", "score"))
    write_table(select_entries(table, lang, min_confidence), output)
