"""`lexibuild agreement`."""

import json
import sys
from pathlib import Path
from typing import Annotated, Any

import typer

from lexibuild.cli import options as o
from lexibuild.cli.terminal import aligned
from lexibuild.labelling.options import TASK_NAMES

_SHOWN = 20


def agreement(
    first: Annotated[Path, typer.Argument(help="One annotator's labels.")],
    second: Annotated[Path, typer.Argument(help="Another's labels for the same phrases.")],
    third: Annotated[Path | None, typer.Argument(help="A third's, which settle the disputes.")] = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="Write the merged labels here.")
    ] = None,
    disputed: Annotated[
        Path | None, typer.Option(help="Write the disputed phrases here, for a third to `annotate`.")
    ] = None,
    lang: o.TableLang = None,
    as_json: o.Json = False,
) -> None:
    """Compare two labellings, and merge them with the help of a third.

    \b
    Examples:
      lexibuild agreement ayse.tsv ben.tsv --disputed disputed.tsv
      lexibuild agreement ayse.tsv ben.tsv can.tsv -o merged.tsv
    """
    from lexibuild.labelling.agreement import compare
    from lexibuild.labelling.annotations import read_annotations, stated_language
    from lexibuild.tables.files import refuse_overwrite
    from lexibuild.tables.writing import write_table

    files = [path for path in (first, second, third) if path]
    if output is not None and disputed is not None and output.resolve() == disputed.resolve():
        raise typer.BadParameter("-o and --disputed name the same file.")
    for path in (output, disputed):
        refuse_overwrite(path, files)
    lang = lang or stated_language(files)
    found = compare(*(read_annotations([path], lang) for path in files))
    for path, table in ((output, found.merged), (disputed, found.disputed)):
        if path is not None:
            write_table(table, path)
    stream = sys.stderr if Path("-") in (output, disputed) else sys.stdout
    print(json.dumps(found.figures, indent=2) if as_json else _report(found.figures), file=stream)


def _report(figures: dict[str, Any]) -> str:
    rows = [["question", "n", "agreement", "kappa"]]
    for task, found in figures["tasks"].items():
        kappa = "undefined" if found["kappa"] is None else f"{found['kappa']:.2f}"
        rows.append([TASK_NAMES[task], f"{found['n']:,}", f"{found['agreement']:.1%}", kappa])
    parts = [
        f"{figures['n']:,} phrases have both labels; {figures['only_first']:,} only the first "
        f"and {figures['only_second']:,} only the second, which are not merged.",
        aligned(rows),
    ]
    if disputed := figures["disputed"]:
        listed = [list(disputed[0]), *([cell or "" for cell in row.values()] for row in disputed[:_SHOWN])]
        parts += [
            aligned(listed) + "\n... and more: --disputed FILE writes them all." * (len(disputed) > _SHOWN),
            f"{len(disputed):,} disputed; {figures['unsettled']:,} have no third label and are not merged.",
        ]
    return "\n\n".join(parts)
