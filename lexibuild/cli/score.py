"""`lexibuild score`."""

import os
from pathlib import Path
from typing import Annotated

import typer

from lexibuild.cli import options as o
from lexibuild.corpus.options import CorpusOptions
from lexibuild.errors import InputError


def score(
    lang: o.Lang,
    texts: Annotated[Path | None, typer.Argument(help="A file of texts, or - for standard input.")] = None,
    text: Annotated[str | None, typer.Option(help="Score this one text instead.")] = None,
    output: o.Output = None,
    lexicon: Annotated[
        Path | None, typer.Option(help="A lexicon to lay over the shipped one, with the words.tsv beside it.")
    ] = None,
    words: o.WordLists = None,
    only: Annotated[
        bool, typer.Option("--only", help="Use --lexicon and --words, and nothing shipped.")
    ] = False,
    text_column: o.TextColumn = None,
    encoding: o.Encoding = None,
) -> None:
    """Give each text a polarity, a score from -1 to 1, and the matches behind them.

    \b
    Examples:
      lexibuild score --lang tr --text "Manzara güzel ama yemekler berbat."
      lexibuild score reviews.csv --lang en --lexicon out/lexicon.tsv -o scored.xlsx
    """
    if (texts is None) == (text is None):
        raise typer.BadParameter("Give either a file of texts or --text.")
    if only and not (lexicon or words):
        raise typer.BadParameter("--only needs --lexicon or --words.")
    # Path.exists raises on a name as long as a review.
    if texts and " " in str(texts) and not os.access(texts, os.F_OK):
        raise InputError(
            f"{texts}: no such file. Check the path or, if this is the text, put --text before it."
        )

    import polars as pl

    from lexibuild.corpus.rows import open_rows
    from lexibuild.lexicon.lexicon import lexicon_file, read_lexicon, stack, words_beside
    from lexibuild.lexicon.scoring import score_texts, with_scores
    from lexibuild.tables.files import refuse_overwrite
    from lexibuild.tables.writing import write_pieces, write_table

    lexicon = lexicon and lexicon_file(lexicon)
    refuse_overwrite(output, [texts, lexicon, lexicon and words_beside(lexicon), *(words or ())])
    entries, learned = read_lexicon(lexicon, lang) if lexicon else (None, None)
    layers = stack(lang, entries, learned, words or (), shipped_words=not only, shipped_lexicon=not only)
    matcher = layers.matcher()
    if texts is None:
        rows = pl.DataFrame({"text": [text]})
        write_table(with_scores(rows, score_texts(rows["text"], matcher)), output)
        return
    file = open_rows(texts, lang, CorpusOptions(tuple(text_column or ()), encoding=encoding))
    sample = file.sample()
    scored = (with_scores(rows, score_texts(column, matcher, sample)) for rows, column in file)
    write_pieces(scored, (rows for rows, _ in file), output)
