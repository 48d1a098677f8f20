"""Drawing on the terminal."""

import sys
import threading
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from lexibuild.tables.controls import printable

_PATIENCE = 1.0  # seconds before a progress bar appears


def show_progress(items: Iterable[Any], total: int, description: str) -> Iterator[Any]:
    if not sys.stderr.isatty():
        yield from items
        return
    from rich.console import Console
    from rich.progress import Progress

    bar = Progress(console=Console(stderr=True), transient=True)
    task = bar.add_task(description, total=total)
    timer = threading.Timer(_PATIENCE, bar.start)
    timer.start()
    try:
        for item in items:
            yield item
            bar.advance(task)
    finally:
        timer.cancel()
        timer.join()
        bar.stop()


def aligned(rows: Sequence[Sequence[object]]) -> str:
    """Rows as plain columns. Users' text in them cannot steer the terminal."""
    cells = [[printable(str(cell)).replace("\t", " ").replace("\n", " ") for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in cells)
