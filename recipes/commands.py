"""The command reference, from each command's own help: `python -m recipes.commands`."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import typer.main

from lexibuild.cli import app

PAGE = Path(__file__).parents[1] / "docs" / "commands.md"
_WIDTH = 100
_HEAD = "# Commands\n\nEach command's `--help`, written here by `python -m recipes.commands`.\n"


def help_pages() -> dict[str, str]:
    """By the words that are typed, such as `lexibuild tagger train`."""
    return dict(_walk(typer.main.get_command(app), "lexibuild", None))


def _walk(command: Any, name: str, parent: Any) -> Iterator[tuple[str, str]]:
    context = command.context_class(
        command, info_name=name, parent=parent, terminal_width=_WIDTH, **command.context_settings
    )
    yield context.command_path, command.get_help(context)
    for word, child in getattr(command, "commands", {}).items():
        yield from _walk(child, word, context)


def reference() -> str:
    return _HEAD + "".join(f"\n## {name}\n\n```text\n{text}\n```\n" for name, text in help_pages().items())


if __name__ == "__main__":
    PAGE.write_bytes(reference().encode())
