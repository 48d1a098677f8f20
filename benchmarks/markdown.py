"""Tables for the docs."""

from collections.abc import Iterable, Sequence


def print_table(header: Sequence[object], rows: Iterable[Sequence[object]], title: str = "") -> None:
    lines = ["| " + " | ".join(map(str, row)) + " |" for row in (header, *rows)]
    lines.insert(1, "|" + "---|" * len(header))
    print(f"{title}\n\n" * bool(title) + "\n".join(lines) + "\n", flush=True)
