"""`lexibuild tagger train` and `lexibuild tagger evaluate`."""

import json
import logging
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from lexibuild.cli.options import Json, Lang

app = typer.Typer(
    no_args_is_help=True, help="Train or evaluate a part-of-speech tagger on CoNLL-U treebanks."
)

Treebanks = Annotated[list[Path], typer.Argument(help="CoNLL-U files, plain or gzipped.")]


@app.command()
def train(
    files: Treebanks,
    lang: Lang,
    output: Annotated[Path, typer.Option("--output", "-o", help="The model file to write.")],
) -> None:
    """Fit a tagger for any language, to use with --tagger.

    \b
    Example:
      lexibuild tagger train es_gsd-ud-train.conllu --lang es -o es-tagger.npz
    """
    from lexibuild.tables.files import refuse_overwrite
    from lexibuild.tagging.training import train_tagger
    from lexibuild.tagging.treebank import read_treebank

    refuse_overwrite(output, files)
    log = logging.getLogger(__name__)
    sentences = read_treebank(files, lang)
    log.info("Training on %s sentences.", f"{len(sentences):,}")
    train_tagger(sentences, lang).save(output)
    log.info("Wrote %s.", output)


@app.command()
def evaluate(
    files: Treebanks,
    lang: Lang,
    tagger: Annotated[
        Path | None, typer.Option("--tagger", help="A model from `tagger train`. Default: the shipped one.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Measure the share of a treebank's tokens that a tagger tags right.

    \b
    Example:
      lexibuild tagger evaluate es_gsd-ud-test.conllu --lang es --tagger es-tagger.npz
    """
    from lexibuild.tagging.tagger import load_tagger
    from lexibuild.tagging.treebank import evaluate_tagger, read_treebank

    result = evaluate_tagger(load_tagger(lang, tagger), read_treebank(files, lang))
    if as_json:
        print(json.dumps(asdict(result)))
        return
    print(f"Accuracy {result.accuracy:.2%} on {result.tokens:,} tokens in {result.sentences:,} sentences\n")
    print(f"{'tag':<6}{'tokens':>9}{'precision':>11}{'recall':>11}")
    for score in result.tags:
        shares = ("-" if share is None else f"{share:.1%}" for share in (score.precision, score.recall))
        print(f"{score.tag:<6}{score.tokens:>9,}" + "".join(f"{share:>11}" for share in shares))
