"""A batch of phrases as a workbook to fill in. Filled, it is a file of annotations like any other."""

import logging
from pathlib import Path

import xlsxwriter

from lexibuild.cascade.model import LABELS
from lexibuild.errors import InputError
from lexibuild.labelling.evidence import examples_of
from lexibuild.labelling.questions import Questions
from lexibuild.tables.files import whole_file
from lexibuild.tables.sources import ending

log = logging.getLogger(__name__)

_WIDTHS = {"phrase": 32, "label": 13, "example": 100, "annotator": 12, "lang": 6, "sampling": 10}
_HINT = "malformed: not a unit.\nneutral: does not judge.\npositive or negative: praise or complaint."


def write_sheet(
    questions: Questions, count: int, annotator: str, examples: dict[str, list[str]], path: Path
) -> None:
    if ending(path) != "xlsx":
        raise InputError(f"{path}: --sheet writes a workbook. Give it a name that ends in .xlsx.")
    batch = questions.table[questions.ranked(questions.known)[:count]]
    if batch.is_empty():
        raise InputError("Every phrase already has a label, so there is nothing to put in a sheet.")
    with whole_file(path) as temporary, temporary.open("wb") as file:
        book = xlsxwriter.Workbook(file, {"in_memory": True})
        sheet = book.add_worksheet("labels")
        # As text, so that Excel makes no date or formula of a cell that is edited.
        text = book.add_format({"num_format": "@", "text_wrap": True, "valign": "top"})
        sheet.write_row(0, 0, _WIDTHS, book.add_format({"bold": True}))
        for column, width in enumerate(_WIDTHS.values()):
            sheet.set_column(column, column, width, text)
        for row, candidate in enumerate(batch.iter_rows(named=True), 1):
            shown = "\n".join(examples_of(candidate, examples))
            cells = [candidate["phrase"], "", shown, annotator, questions.lang, questions.order.sampling]
            for column, cell in enumerate(cells):
                if cell:
                    # XlsxWriter copies a string that starts with <r> into the file as markup.
                    sheet.write_string(row, column, " " * cell.startswith("<r>") + cell, text)
        sheet.freeze_panes(1, 0)
        # Typing one of the keys of `annotate` is allowed too.
        choices = {"validate": "list", "source": list(LABELS), "input_message": _HINT, "show_error": False}
        sheet.data_validation(1, 1, len(batch), 1, choices)
        book.close()
    log.info(
        f"{path}: {len(batch):,} phrases. Fill in the `label` column, and give the file to --annotations."
    )
