"""The command line: one thin module for each command.

Commands import the library inside their bodies, so that `--help` does not wait for it.
"""

import errno
import gc
import logging
import os
import signal
import sys
import tempfile
from pathlib import Path
from typing import Annotated

import typer

from lexibuild import __version__, allocators, progress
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
from lexibuild.tables.controls import printable

_YOUNG_OBJECTS = 100_000  # between searches for garbage; imports make many, and none is garbage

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


class _Notes(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return printable(super().format(record))


def _stop(number: int, _: object) -> None:
    """Unwind as Ctrl-C does, so that no temporary copy of a user's text is left. A second signal kills."""
    signal.signal(number, signal.SIG_DFL)
    sys.exit(128 + number)


def _explain(error: OSError) -> str:
    if error.filename:
        return f"{error.filename}: {error.strerror}."
    if error.errno in (errno.ENOSPC, errno.EFBIG, errno.EDQUOT):
        return (
            f"Cannot write ({error.strerror}), so any redirected output is incomplete. Make room "
            f"there and in {tempfile.tempdir or 'the temporary folder'}, or set TMPDIR to another folder."
        )
    return str(error)


def main() -> None:
    if sys.getfilesystemencoding() == "ascii":
        # In such a locale Python cannot decode Turkish arguments, and can only be told so as it starts.
        os.execv(sys.executable, [sys.executable, "-P", "-X", "utf8", "-m", "lexibuild", *sys.argv[1:]])
    if not (sys.stdout and sys.stderr):  # closed, as by `2>&-`
        nowhere = Path(os.devnull).open("w")  # noqa: SIM115
        sys.stdout, sys.stderr = sys.stdout or nowhere, sys.stderr or nowhere
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(encoding="utf-8", errors="backslashreplace")  # type: ignore[union-attr]
    for number in (signal.SIGTERM, getattr(signal, "SIGHUP", signal.SIGTERM)):
        if signal.getsignal(number) == signal.SIG_DFL:  # and not ignored, as under nohup
            signal.signal(number, _stop)
    log, notes = logging.getLogger("lexibuild"), logging.StreamHandler()
    notes.setFormatter(_Notes())
    log.addHandler(notes)
    log.setLevel(logging.INFO)
    progress.display.set(show_progress)
    allocators.share_arenas()
    gc.set_threshold(_YOUNG_OBJECTS)
    try:
        try:
            app(prog_name="lexibuild")
        finally:
            gc.freeze()  # spares Python a last search of all its objects for garbage
            sys.stdout.flush()
    except InputError as error:
        sys.exit(printable(str(error)))
    except OSError as error:
        os.dup2(
            os.open(os.devnull, os.O_WRONLY), 1
        )  # or Python would flush again on its way out, and complain
        sys.exit(1 if error.errno == errno.EPIPE else printable(_explain(error)))
    except UnicodeEncodeError as error:
        sys.exit(
            f"The argument {error.object[:60]!r} is not UTF-8. Set the terminal to UTF-8, or use a file."
        )
    except MemoryError:
        sys.exit("Out of memory. Give fewer reviews at a time, or a lower --jobs.")
