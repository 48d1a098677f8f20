"""`lexibuild annotate`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from lexibuild.cascade.options import ClassifyOptions
from lexibuild.cli import options as o
from lexibuild.cli.outputs import refuse_stream
from lexibuild.errors import InputError
from lexibuild.extraction.options import Preset
from lexibuild.labelling.options import Order


def annotate(
    file: Annotated[Path, typer.Argument(help="Candidates, or any table with a `phrase` column.")],
    annotator: Annotated[str, typer.Option(metavar="NAME", help="Your name, kept with each label.")],
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="The file of labels to start or to go on with.")
    ] = None,
    order: Annotated[
        Order, typer.Option(help="'active' asks what the model most doubts; 'random' is for measuring.")
    ] = Order.ACTIVE,
    count: Annotated[
        int | None, typer.Option(min=1, help="Stop after this many labels. Default for --sheet: 200.")
    ] = None,
    sheet: Annotated[
        Path | None, typer.Option(help="Write a batch to this .xlsx file to fill in, in place of asking.")
    ] = None,
    annotations: Annotated[
        list[Path] | None, typer.Option(help="Other labels to learn from and not ask again; repeatable.")
    ] = None,
    lang: o.TableLang = None,
    preset: o.PresetOption = Preset.DEFAULT,
    model: o.Model = None,
    words: o.WordLists = None,
    embeddings: o.Embeddings = None,
) -> None:
    """Label phrases, with one key for each. Every answer is saved at once.

    \b
    Examples:
      lexibuild annotate candidates.tsv --annotator ayse -o labels.tsv
      lexibuild annotate candidates.tsv --annotator ayse --sheet batch.xlsx
    """
    from lexibuild.cli.labelling_screen import ask
    from lexibuild.extraction.tables import read_phrases
    from lexibuild.labelling.evidence import read_examples
    from lexibuild.labelling.journal import earlier_labels, open_journal
    from lexibuild.labelling.learner import choose_learner
    from lexibuild.labelling.questions import Questions
    from lexibuild.labelling.session import Session
    from lexibuild.labelling.sheet import write_sheet
    from lexibuild.tables.files import refuse_overwrite

    if output is None and sheet is None:
        raise typer.BadParameter("give -o for the labels, or --sheet for a batch to fill in.")
    if sheet is None and not (sys.stdin.isatty() and sys.stderr.isatty()):
        raise InputError("annotate needs a terminal to ask in. To label elsewhere, use --sheet batch.xlsx.")
    refuse_overwrite(sheet, [file, model, *(words or ())])
    table, code = read_phrases(file, lang)
    options = ClassifyOptions(preset, model, tuple(words or ()), embeddings)
    examples = read_examples(file, code)

    def questions() -> Questions:
        known = earlier_labels(output, annotations or [], code)
        return Questions(table, code, known, choose_learner(code, options) if order is Order.ACTIVE else None)

    if sheet is not None:
        write_sheet(questions(), count or 200, annotator, examples, sheet)
    elif output is not None:
        refuse_stream(output, "the labels are saved again after each answer")
        with open_journal(output, code) as journal:
            session = Session(questions(), journal, annotator)
            ask(session, examples, count)
        saved = f"{session.answered:,} new label(s) in {output}" if session.answered else "No new labels"
        print(f"{saved}; {session.left:,} phrase(s) left to ask.", file=sys.stderr)
