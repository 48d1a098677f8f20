"""`lexibuild reviews cv`, `sweep`, `train` and `predict`."""

import json
import logging
from dataclasses import asdict
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from lexibuild.cli.options import Encoding, Json, LabelColumn, LabelMap, Lang, RatingScale, TextColumn
from lexibuild.corpus.options import CorpusOptions
from lexibuild.errors import InputError
from lexibuild.reviews.options import PRESETS, SETTINGS, ReviewOptions

log = logging.getLogger(__name__)

app = typer.Typer(
    no_args_is_help=True, help="Classify whole reviews: cross-validate, compare, train, predict."
)

PresetName = StrEnum("PresetName", list(PRESETS))  # type: ignore[misc]
_DEFAULT = PresetName("default")
_SETTINGS_HELP = "\b\nSettings [default]:\n" + "\n".join(
    f"  {name} [{default}]: {SETTINGS[name]}" for name, default in ReviewOptions().settings().items()
)

File = Annotated[Path, typer.Argument(help="Reviews with labels or ratings.")]
Preset = Annotated[
    PresetName, typer.Option("--preset", help="config1 to config5 are the paper's; paper is config1.")
]
Settings = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="NAME=VALUE", help="Change one of the settings below; repeatable."),
]
Classes = Annotated[
    int, typer.Option("--classes", min=2, max=3, help="2 leaves out the neutral reviews, if there are any.")
]
TableOutput = Annotated[
    Path | None, typer.Option("--output", "-o", help="The table to write. Default: print it.")
]


def _pairs(given: list[str] | None, option: str) -> dict[str, str]:
    pairs = {}
    for text in given or []:
        name, equals, value = text.partition("=")
        name = name.strip().lower().replace("_", "-")
        if not equals:
            raise typer.BadParameter(f"{text!r} is not NAME=VALUE, such as tf=log.", param_hint=option)
        if name in pairs:
            raise typer.BadParameter(f"{name} is given twice.", param_hint=option)
        pairs[name] = value.strip()
    return pairs


def _options(preset: PresetName, settings: list[str] | None) -> ReviewOptions:
    try:
        return PRESETS[preset].with_settings(_pairs(settings, "--set"))
    except InputError as error:
        raise typer.BadParameter(str(error), param_hint="--set") from None


@app.command(epilog=_SETTINGS_HELP)
def cv(
    file: File,
    lang: Lang,
    preset: Preset = _DEFAULT,
    settings: Settings = None,
    classes: Classes = 3,
    text_column: TextColumn = None,
    label_column: LabelColumn = None,
    label_map: LabelMap = None,
    rating_scale: RatingScale = None,
    encoding: Encoding = None,
    as_json: Json = False,
) -> None:
    """Cross-validate a classifier.

    The folds are those of a `fold` column, or else ten that keep the copies of a review together.

    \b
    Example:
      lexibuild reviews cv reviews.csv --lang tr --preset config1 --set tf=bm25
    """
    options = _options(preset, settings)
    from lexibuild.reviews.reading import read_reviews
    from lexibuild.reviews.validation import cross_validate

    reading = CorpusOptions(tuple(text_column or ()), label_column, label_map, rating_scale, encoding)
    reviews = read_reviews(file, lang, reading, neutral=classes == 3)
    result = cross_validate(reviews, options)
    figures = result.summary()
    if as_json:
        folds = [asdict(fold) for fold in result.folds]
        print(json.dumps(figures | {"reviews": len(reviews), "settings": options.settings(), "folds": folds}))
        return
    by_class = ", ".join(f"{name} {figure:.2%}" for name, figure in result.f_classes().items())
    print(f"{len(reviews):,} reviews in {len(result.folds)} folds; mean ± standard deviation")
    print(f"Accuracy   {figures['accuracy']:.2%} ± {figures['accuracy_sd']:.2%}")
    print(f"F-measure  {figures['f_measure']:.2%} ± {figures['f_measure_sd']:.2%} ({by_class})")
    empty = f"{figures['empty_train']:.2%} of training and {figures['empty_test']:.2%} of test reviews"
    print(f"Empty      {empty}, {'dropped' if options.drop_empty else 'still classified'}")


@app.command(epilog=_SETTINGS_HELP)
def sweep(
    file: File,
    lang: Lang,
    grid: Annotated[
        list[str],
        typer.Option(
            "--grid", metavar="NAME=VALUES", help="Values to try: a,b,c or FIRST:LAST:STEP; repeatable."
        ),
    ],
    output: TableOutput = None,
    curves: Annotated[
        Path | None, typer.Option("--curves", help="An SVG file for accuracy and empty reviews against top.")
    ] = None,
    preset: Preset = _DEFAULT,
    settings: Settings = None,
    classes: Classes = 3,
    jobs: Annotated[int | None, typer.Option("--jobs", min=1, help="Processes. Default: one a core.")] = None,
    text_column: TextColumn = None,
    label_column: LabelColumn = None,
    label_map: LabelMap = None,
    rating_scale: RatingScale = None,
    encoding: Encoding = None,
) -> None:
    """Cross-validate every combination of settings, and rank them.

    \b
    Example:
      lexibuild reviews sweep reviews.csv --lang tr --preset config1 -o sweep.tsv \\
        --grid select=chi2,ig --grid top=1:10:1,20:100:10 --curves curves.svg
    """
    options = _options(preset, settings)
    from lexibuild.reviews import sweep as sweeping
    from lexibuild.reviews.curves import check_drawable, draw_curves
    from lexibuild.reviews.reading import read_reviews
    from lexibuild.tables.files import refuse_overwrite, whole_file
    from lexibuild.tables.writing import write_table

    values = {name: sweeping.grid_values(name, text) for name, text in _pairs(grid, "--grid").items()}
    inputs = [file, *map(Path, values.get("dictionary", [options.dictionary]))]
    refuse_overwrite(output, inputs)
    if curves:
        if curves.suffix.lower() != ".svg" or curves == output:
            raise typer.BadParameter("give it a name of its own that ends in .svg.", param_hint="--curves")
        check_drawable(values)
        refuse_overwrite(curves, inputs)
    reading = CorpusOptions(tuple(text_column or ()), label_column, label_map, rating_scale, encoding)
    results = sweeping.sweep(
        read_reviews(file, lang, reading, neutral=classes == 3), options, values, jobs or -1
    )
    write_table(results, output)
    if curves:
        with whole_file(curves) as temporary:
            temporary.write_text(draw_curves(results, values), encoding="utf-8")


@app.command(epilog=_SETTINGS_HELP)
def train(
    file: File,
    lang: Lang,
    output: Annotated[Path, typer.Option("--output", "-o", help="The model file to write.")],
    preset: Preset = _DEFAULT,
    settings: Settings = None,
    classes: Classes = 3,
    text_column: TextColumn = None,
    label_column: LabelColumn = None,
    label_map: LabelMap = None,
    rating_scale: RatingScale = None,
    encoding: Encoding = None,
) -> None:
    """Fit a classifier to every labelled review.

    \b
    Example:
      lexibuild reviews train rated.csv --lang tr -o model.npz
    """
    options = _options(preset, settings)
    from lexibuild.reviews.reading import read_reviews
    from lexibuild.reviews.training import train_review_model
    from lexibuild.tables.files import refuse_overwrite

    refuse_overwrite(output, [file, Path(options.dictionary)])
    reading = CorpusOptions(tuple(text_column or ()), label_column, label_map, rating_scale, encoding)
    reviews = read_reviews(file, lang, reading, neutral=classes == 3)
    train_review_model(reviews["text"], reviews["label"].to_numpy(), lang, options).save(output)
    log.info("Wrote %s.", output)


@app.command()
def predict(
    file: Annotated[Path, typer.Argument(help="Reviews to label.")],
    model: Annotated[Path, typer.Option("--model", help="A model from `reviews train`.")],
    output: TableOutput = None,
    lang: Annotated[str | None, typer.Option("--lang", help="Refuse a model of another language.")] = None,
    text_column: TextColumn = None,
    encoding: Encoding = None,
) -> None:
    """Add `predicted` and `confidence` to each row.

    \b
    Example:
      lexibuild reviews predict unrated.csv --model model.npz -o labelled.tsv
    """
    from lexibuild.reviews.model import load_review_model
    from lexibuild.reviews.prediction import predict_file
    from lexibuild.tables.files import refuse_overwrite
    from lexibuild.tables.writing import write_table

    refuse_overwrite(output, [file, model])
    reading = CorpusOptions(tuple(text_column or ()), encoding=encoding)
    write_table(predict_file(file, load_review_model(model, lang), reading), output)
