"""`lexibuild report`."""

import logging
from pathlib import Path
from typing import Annotated

import typer


def report(
    folder: Annotated[Path, typer.Argument(help="A folder that `build` wrote.")],
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", help="The page to write. Default: report.html in the folder."),
    ] = None,
) -> None:
    """Write the report of a build again, with any edits to its lexicon.tsv.

    \b
    Example:
      lexibuild report out -o hotels.html
    """
    from lexibuild.report.folder import FILES, REPORT, read_findings
    from lexibuild.report.page import write_report
    from lexibuild.tables.files import refuse_overwrite

    output = output or folder / REPORT
    refuse_overwrite(output, [folder / name for name in FILES if name != REPORT])
    write_report(read_findings(folder), output)
    if str(output) != "-":
        logging.getLogger(__name__).info(f"Report: {output}")
