"""`lexibuild classify`."""

from pathlib import Path
from typing import Annotated

import typer

from lexibuild.cascade.options import ClassifyOptions
from lexibuild.cli import options as o
from lexibuild.extraction.options import Preset


def classify(
    file: Annotated[
        Path, typer.Argument(help="Candidates from `extract`, or any table with a `phrase` column.")
    ],
    output: o.Output = None,
    lang: o.TableLang = None,
    preset: o.PresetOption = Preset.DEFAULT,
    model: o.Model = None,
    words: o.WordLists = None,
    embeddings: o.Embeddings = None,
) -> None:
    """Label each phrase malformed, neutral, positive or negative.

    \b
    Example:
      lexibuild classify candidates.tsv -o classified.tsv
    """
    from lexibuild.cascade.choice import choose_cascade
    from lexibuild.cascade.classify import classify
    from lexibuild.extraction.tables import read_phrases
    from lexibuild.tables.files import refuse_overwrite
    from lexibuild.tables.writing import write_table

    refuse_overwrite(output, [file, model, *(words or ())])
    table, lang = read_phrases(file, lang)
    options = ClassifyOptions(preset, model, tuple(words or ()), embeddings)
    write_table(classify(table, *choose_cascade(lang, options)), output)
