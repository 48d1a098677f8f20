"""`lexibuild compare`."""

import json
from pathlib import Path
from typing import Annotated

import typer

from lexibuild.cli import options as o
from lexibuild.cli.terminal import aligned
from lexibuild.errors import InputError

_SHOWN = 10


def compare(
    a: Annotated[Path, typer.Argument(help="The earlier lexicon, or a build's folder.")],
    b: Annotated[Path, typer.Argument(help="The later one.")],
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", help="A .tsv, .csv, .jsonl or .xlsx file for every change."),
    ] = None,
    lang: o.TableLang = None,
    as_json: o.Json = False,
) -> None:
    """List the phrases gained, lost and flipped from one lexicon to another.

    \b
    Example:
      lexibuild compare last-year/lexicon.tsv this-year/lexicon.tsv -o changes.xlsx
    """
    from lexibuild.export.comparison import CHANGES, compare_lexicons
    from lexibuild.export.entries import load_entries
    from lexibuild.lexicon.lexicon import lexicon_file, words_beside
    from lexibuild.tables.files import refuse_overwrite, write_stdout
    from lexibuild.tables.writing import write_table

    a, b = lexicon_file(a), lexicon_file(b)
    refuse_overwrite(output, [a, b, words_beside(a), words_beside(b)])
    (old, lang_a), (new, lang_b) = load_entries(a, lang, None), load_entries(b, lang, None)
    if lang_a != lang_b:
        raise InputError(f"{a} is in {lang_a} and {b} in {lang_b}. Compare two lexicons of one language.")
    table = compare_lexicons(old, new, lang_a)
    parts = {change: table.filter(change=change).drop("change") for change in CHANGES}
    counts = {change: len(part) for change, part in parts.items()}
    del parts["kept"]
    if output:
        write_table(table.filter(table["change"] != "kept"), output)
    if str(output) == "-":
        return
    if as_json:
        changes = {change: part.to_dicts() for change, part in parts.items()}
        write_stdout(json.dumps({"counts": counts, **changes}, ensure_ascii=False).encode() + b"\n")
        return
    print(", ".join(f"{count:,} {change}" for change, count in counts.items()) + ".")
    for change, part in parts.items():
        rows = [
            (f"  {phrase}", *("" if score is None else f"{score:+.2f}" for score in scores))
            for phrase, *scores in part.select("phrase", "score_a", "score_b").head(_SHOWN).rows()
        ]
        if rows:
            heading = change.capitalize() + (f" (the {_SHOWN} commonest)" if len(part) > _SHOWN else "")
            print(f"\n{aligned([(heading, 'A', 'B'), *rows])}")
