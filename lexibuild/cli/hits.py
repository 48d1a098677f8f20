"""`lexibuild hits`."""

from pathlib import Path
from typing import Annotated

import typer

from lexibuild.cli import options as o
from lexibuild.cli.outputs import refuse_stream
from lexibuild.hits.options import PAID_QUERIES, HitsOptions, Source

BuildSource = Annotated[
    Source | None, typer.Option("--hits", help="Look up the candidates in this source, as `hits` does.")
]
Url = Annotated[
    str | None,
    typer.Option(
        "--hits-url",
        "--url",
        metavar="URL",
        help="The source's API. Default: the language's Wikipedia, or SerpApi.",
    ),
]
Contact = Annotated[
    str | None,
    typer.Option(
        "--contact", envvar="LEXIBUILD_CONTACT", help="Your e-mail or web address, which a wiki asks for."
    ),
]
Corpora = Annotated[
    list[Path] | None, typer.Option("--corpus", help="Texts for the source `corpus` to count in; repeatable.")
]
MaxQueries = Annotated[
    int | None,
    typer.Option(
        "--max-queries",
        min=0,
        help=f"Most requests in a run, with retries and labelled phrases. For serpapi: {PAID_QUERIES}.",
    ),
]
Rate = Annotated[
    float | None,
    typer.Option("--rate", min=0.1, help="Requests a minute. Default: 180 for mediawiki, 60 for serpapi."),
]


def hits(
    file: Annotated[
        Path, typer.Argument(help="Candidates from `extract`, or any table with a `phrase` column.")
    ],
    source: Annotated[Source, typer.Option(help="serpapi takes its key from SERPAPI_API_KEY.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="A .tsv, .csv, .jsonl or .xlsx file.")],
    lang: o.TableLang = None,
    url: Url = None,
    contact: Contact = None,
    corpus: Corpora = None,
    max_queries: MaxQueries = None,
    rate: Rate = None,
    timeout: Annotated[
        float, typer.Option(min=0.1, max=600, help="Seconds to wait for a reply.")
    ] = HitsOptions.timeout,
    annotations: Annotated[
        Path | None, typer.Option(help="Your own labelled phrases, to look up in place of the shipped ones.")
    ] = None,
    text_column: o.TextColumn = None,
    encoding: o.Encoding = None,
) -> None:
    """Add hit counts from a wiki, from Google through SerpApi, or from a corpus.

    A web source is sent every phrase. The counts of 300 labelled phrases go into a file beside the
    output, where `classify` finds them.

    \b
    Example:
      lexibuild hits candidates.tsv --source mediawiki --contact me@example.org -o hits.tsv
    """
    from lexibuild.extraction.tables import read_phrases
    from lexibuild.hits.lookup import add_hits
    from lexibuild.tables.files import refuse_overwrite
    from lexibuild.tables.writing import write_table

    refuse_stream(output, "`hits` writes a second file beside its output")
    corpora, columns = tuple(corpus or ()), tuple(text_column or ())
    refuse_overwrite(output, [file, annotations, *corpora])
    options = HitsOptions(
        source, url, contact, corpora, max_queries, rate, timeout, annotations, columns, encoding
    )
    found = add_hits(*read_phrases(file, lang), options)
    found.save_reference(output.parent)
    write_table(found.table, output)
