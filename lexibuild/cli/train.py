"""`lexibuild train`."""

import json
from pathlib import Path
from typing import Annotated, Any

import typer

from lexibuild.cascade.options import ClassifyOptions
from lexibuild.cli import options as o
from lexibuild.cli.terminal import aligned
from lexibuild.extraction.options import Preset
from lexibuild.labelling.options import TASK_NAMES


def train(
    candidates: Annotated[Path, typer.Argument(help="The table that the labelled phrases came from.")],
    annotations: Annotated[list[Path], typer.Option(help="One or more files of labelled phrases.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="The model file to write.")],
    more: Annotated[list[Path] | None, typer.Argument(hidden=True, metavar="")] = None,
    from_scratch: Annotated[
        bool, typer.Option("--from-scratch", help="Start from nothing, not from the shipped cascade.")
    ] = False,
    ternary: Annotated[
        bool, typer.Option("--ternary", help="One three-way model for the last two stages, from scratch.")
    ] = False,
    model: Annotated[
        Path | None, typer.Option("--model", help="A cascade to build on. Default: the shipped one.")
    ] = None,
    lang: o.TableLang = None,
    preset: o.PresetOption = Preset.DEFAULT,
    words: o.WordLists = None,
    embeddings: o.Embeddings = None,
    as_json: o.Json = False,
) -> None:
    """Fit a cascade to your labels, and cross-validate it.

    \b
    Example:
      lexibuild train candidates.tsv --annotations labels.tsv -o mine.npz
    """
    from lexibuild.extraction.tables import read_phrases
    from lexibuild.labelling.annotations import read_annotations
    from lexibuild.labelling.learner import choose_learner
    from lexibuild.labelling.training import train
    from lexibuild.tables.files import refuse_overwrite

    files = [*annotations, *(more or ())]  # an option takes one value, so `--annotations a b` leaves b over
    if str(output) == "-":
        raise typer.BadParameter("the figures go to standard output. Give -o a file name.")
    refuse_overwrite(output, [candidates, *files, model, *(words or ())])
    table, lang = read_phrases(candidates, lang)
    labels = read_annotations(files, lang)
    options = ClassifyOptions(preset, model, tuple(words or ()), embeddings)
    trained = train(table, labels, choose_learner(lang, options, from_scratch, ternary))
    trained.cascade.save(output)
    print(json.dumps(trained.figures, indent=2) if as_json else _report(trained.figures))


def _report(figures: dict[str, Any]) -> str:
    tasks, on_top = figures["tasks"], figures["start"] != "scratch"
    columns = ["accuracy", "majority"] + ["before"] * on_top
    scores = [
        [TASK_NAMES[task], f"{found['n']:,}", *(f"{found[column]:.1%}" for column in columns)]
        for task, found in tasks.items()
    ]
    compared = list(figures["groups"]["all"])
    groups = [
        [group, *(f"{found[task]:.1%}" if task in found else "" for task in compared)]
        for group, found in figures["groups"].items()
    ]
    labels = ", ".join(f"{count:,} {label}" for label, count in figures["labels"].items())
    start = "on top of an existing cascade, whose own accuracy is `before`" if on_top else "from scratch"
    parts = [f"{figures['n']:,} labelled phrases: {labels}.\nFitted {start}."]
    if figures["biased"]:
        sampling = ", ".join(f"{count:,} {name}" for name, count in figures["sampling"].items())
        parts.append(
            aligned([[f"These figures are biased: the labels are not a random sample ({sampling})."]])
            + "\nActively chosen phrases are the hard ones. To measure, use `annotate --order random`."
        )
    title = f"{figures['folds']}-fold cross-validation" + " (biased)" * figures["biased"]
    parts += [
        f"{title}:\n" + aligned([["question", "n", *columns], *scores]),
        f"{title} of each group of features alone, from scratch:\n"
        + aligned([["features", *map(TASK_NAMES.get, compared)], *groups]),
    ]
    return "\n\n".join(parts + [_matrix(task, found["confusion"]) for task, found in tasks.items()])


def _matrix(task: str, confusion: dict[str, dict[str, int]]) -> str:
    rows = [
        [true, *(f"{count / max(sum(row.values()), 1):.2f} ({count:,})" for count in row.values())]
        for true, row in confusion.items()
    ]
    return f"Confusion, {TASK_NAMES[task]}\n" + aligned([["true \\ estimated", *confusion], *rows])
