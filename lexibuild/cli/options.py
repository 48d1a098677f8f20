"""Options that several commands share."""

from typing import Annotated

import typer

Lang = Annotated[str, typer.Option("--lang", help="Language code, such as tr or en.")]
Json = Annotated[bool, typer.Option("--json", help="Print the figures as JSON.")]
TextColumn = Annotated[
    list[str] | None,
    typer.Option("--text-column", metavar="NAME", help="Column that holds the text; repeat to join several."),
]
LabelColumn = Annotated[
    str | None,
    typer.Option("--label-column", metavar="NAME", help="Column of labels or ratings; 'none' ignores them."),
]
LabelMap = Annotated[
    str | None,
    typer.Option("--label-map", metavar="MAP", help="What labels mean: 0=negative,1=neutral,2=positive."),
]
RatingScale = Annotated[
    str | None,
    typer.Option("--rating-scale", metavar="LOW-HIGH", help="Worst and best rating, such as 1-5 or 0-100."),
]
Encoding = Annotated[
    str | None,
    typer.Option("--encoding", metavar="NAME", help="Encoding of the input, such as utf-8 or cp1254."),
]
