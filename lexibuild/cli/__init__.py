"""The command line: one thin module for each command.

Commands import the library inside their bodies, so that `--help` does not wait for it.
"""

import logging
import os
import sys
from typing import Annotated

import typer

from lexibuild import __version__, progress
from lexibuild.cli import (
    agreement,
    annotate,
    build,
    classify,
    compare,
    data,
    evaluate,
    export,
    extract,
    hits,
    report,
    reviews,
    score,
    tagger,
    train,
)
from lexibuild.cli.terminal import show_progress
from lexibuild.errors import InputError

app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.command()(build.build)
app.command()(extract.extract)
app.command()(classify.classify)
app.command()(export.export)
app.command()(report.report)
app.command()(compare.compare)
app.command()(score.score)
app.command()(evaluate.evaluate)
app.command()(hits.hits)
app.command()(annotate.annotate)
app.command()(agreement.agreement)
app.command()(train.train)
app.add_typer(data.app, name="data")
app.add_typer(reviews.app, name="reviews")
app.add_typer(tagger.app, name="tagger")


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"lexibuild {__version__}")
        raise typer.Exit


@app.callback()
def lexibuild(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    """Turn raw reviews into a lexicon of positive and negative phrases."""


def main() -> None:
    if sys.getfilesystemencoding() == "ascii":
        # In such a locale Python cannot decode Turkish arguments, and can only be told so as it starts.
        os.execv(sys.executable, [sys.executable, "-P", "-X", "utf8", "-m", "lexibuild", *sys.argv[1:]])
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(encoding="utf-8", errors="backslashreplace")  # type: ignore[union-attr]
    log = logging.getLogger("lexibuild")
    log.addHandler(logging.StreamHandler())
    log.setLevel(logging.INFO)
    progress.display.set(show_progress)
    try:
        app(prog_name="lexibuild")
    except InputError as error:
        sys.exit(str(error))
    except OSError as error:
        sys.exit(f"{error.filename}: {error.strerror}." if error.filename else str(error))
