"""`lexibuild data list` and `lexibuild data fetch`."""

import json
import logging
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from lexibuild.cli.options import Json
from lexibuild.cli.terminal import aligned
from lexibuild.data.manifest import GITHUB, find_datasets, load_manifest
from lexibuild.errors import InputError

app = typer.Typer(no_args_is_help=True, help="List or fetch public corpora, pinned by checksum.")


@app.command("list")
def list_datasets(as_json: Json = False) -> None:
    """Name each public corpus, with its terms and credit.

    \b
    Example:
      lexibuild data list
    """
    datasets = load_manifest()
    if as_json:
        print(json.dumps([asdict(dataset) for dataset in datasets], indent=2, ensure_ascii=False))
        return
    rows = [(d.name, f"{d.bytes / 1e6:5.2f}", d.content, d.terms, d.credit) for d in datasets]
    print(aligned([("name", "   MB", "content", "terms", "credit"), *rows]))


@app.command()
def fetch(
    names: Annotated[list[str] | None, typer.Argument(help="Names from `data list`.")] = None,
    everything: Annotated[bool, typer.Option("--all", help="Fetch every corpus.")] = False,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="The data folder. Default: one in the cache.")
    ] = None,
    mirror: Annotated[
        str, typer.Option(envvar="LEXIBUILD_MIRROR", metavar="URL", help="Serves OWNER/REPO/COMMIT/PATH.")
    ] = GITHUB,
) -> None:
    """Download and convert corpora, and print the paths of their files.

    \b
    Example:
      lexibuild data fetch tr-hotels -o data
      lexibuild build data/reviews/tr-hotels.tsv --lang tr -o out
    """
    if everything == bool(names):
        raise typer.BadParameter("Give either names from `lexibuild data list`, or --all.")
    from lexibuild.data.fetch import fetch

    datasets, failed = find_datasets(names) if names else load_manifest(), []
    for dataset in datasets:
        try:
            print(*fetch(dataset, output, mirror), sep="\n")
        except InputError as error:
            if len(datasets) == 1:
                raise
            # One repository that has vanished should not cost the others.
            logging.getLogger(__name__).error(error)
            failed.append(dataset.name)
    if failed:
        raise InputError(f"Could not fetch {', '.join(failed)}.")
