"""Options that several commands share."""

from typing import Annotated

import typer

Lang = Annotated[str, typer.Option("--lang", help="Language code, such as tr or en.")]
Json = Annotated[bool, typer.Option("--json", help="Print the figures as JSON.")]
