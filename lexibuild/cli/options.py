"""Options that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

from lexibuild.extraction.options import Preset
from lexibuild.lexicon import MIN_CONFIDENCE


def _table_path(path: Path | None) -> Path | None:
    """Refuse an ending that cannot be written before the work is done."""
    if path:
        from lexibuild.tables.writing import table_format

        table_format(path)
    return path


Lang = Annotated[str, typer.Option("--lang", help="Language code, such as tr or en.")]
Json = Annotated[bool, typer.Option("--json", help="Print the figures as JSON.")]
TextColumn = Annotated[
    list[str] | None,
    typer.Option("--text-column", metavar="NAME", help="Column that holds the text; repeat to join several."),
]
LabelColumn = Annotated[
    str | None,
    typer.Option("--label-column", metavar="NAME", help="Column of labels or ratings; 'none' ignores them."),
]
LabelMap = Annotated[
    str | None,
    typer.Option("--label-map", metavar="MAP", help="What labels mean: 0=negative,1=neutral,2=positive."),
]
RatingScale = Annotated[
    str | None,
    typer.Option("--rating-scale", metavar="LOW-HIGH", help="Worst and best rating, such as 1-5 or 0-100."),
]
Encoding = Annotated[
    str | None,
    typer.Option("--encoding", metavar="NAME", help="Encoding of the input, such as utf-8 or cp1254."),
]
Corpora = Annotated[
    list[Path],
    typer.Argument(help="TXT, CSV, TSV, JSON Lines, xlsx, SemEval XML or CoNLL-U files, folders, or -."),
]
TableLang = Annotated[
    str | None, typer.Option("--lang", help="Language code, if the table has no `lang` column.")
]
Output = Annotated[
    Path | None,
    typer.Option(
        "--output",
        "-o",
        callback=_table_path,
        help="A .tsv, .csv, .json, .jsonl or .xlsx file. Default: standard output.",
    ),
]
PresetOption = Annotated[
    Preset, typer.Option("--preset", help="'paper' is the method of Dehkharghani (2018).")
]
PatternFile = Annotated[
    Path | None, typer.Option("--patterns", help="A pattern file to lay over the language's own.")
]
Tagger = Annotated[
    str | None,
    typer.Option("--tagger", metavar="NAME", help="builtin, stanza, none, or a model from `tagger train`."),
]
MinCount = Annotated[
    int | None,
    typer.Option(
        min=1, help="Fewest occurrences of a candidate. Default: 1 for a small corpus, more as it grows."
    ),
]
Jobs = Annotated[
    int | None, typer.Option(min=1, help="Chunks worked on at once. Default: the cores, up to 8.")
]
Scheduler = Annotated[
    str | None,
    typer.Option(metavar="ADDRESS", help="Work on the Dask cluster whose scheduler is at tcp://HOST:PORT."),
]
Model = Annotated[
    Path | None, typer.Option("--model", help="A cascade from `train`. Default: the shipped one.")
]
WordLists = Annotated[
    list[Path] | None,
    typer.Option("--words", help="A polar word list to lay over the shipped one; repeatable."),
]
Annotations = Annotated[
    list[Path] | None,
    typer.Option("--annotations", help="Labelled phrases, which win over the model; repeatable."),
]
MinConfidence = Annotated[
    float | None,
    typer.Option(
        min=0,
        max=1,
        help=f"Leave out phrases whose label is less likely than this. Default: {MIN_CONFIDENCE}; "
        "0 under the paper's preset, or for a file that is a lexicon already.",
    ),
]
StanzaDir = Annotated[Path | None, typer.Option("--stanza-dir", help="A folder of Stanza models.")]
Embeddings = Annotated[
    str | None,
    typer.Option(
        "--embeddings", metavar="NAME", help="multilingual, a folder that holds that model, or none."
    ),
]
