"""The screen and the keys of `annotate`."""

import os
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

from rich.console import Console, Group
from rich.padding import Padding
from rich.text import Text

from lexibuild.cli.terminal import aligned
from lexibuild.labelling.evidence import examples_of
from lexibuild.labelling.options import KEYS
from lexibuild.labelling.session import Session

_UNDO, _SKIP, _QUIT = ("u", "\x7f", "\x08"), ("s", " "), ("q", "\x03", "\x04", "")
# A paste, the sequence of an arrow or function key, or Alt and a letter. Their letters are not answers.
_NOT_A_KEY = re.compile(r"\x1b(?:\[200~.*?\x1b\[201~|\[\[?[0-?]*[ -/]*[@-~]|O.|[^\x1b])?", re.DOTALL)
_HELP = (
    "[b]p[/] positive   [b]n[/] negative   [b]o[/] neutral   [b]m[/] malformed (cut off, or a name)\n"
    "[b]s[/] skip       [b]u[/] undo       [b]q[/] quit      Every answer is saved at once."
)


def ask(session: Session, examples: dict[str, list[str]], count: int | None) -> None:
    """Until the user quits. The end of the phrases waits for a key, so that the last can be undone."""
    if session.current is None:
        return
    console = Console(stderr=True, highlight=False)
    with suppress(KeyboardInterrupt), _keyboard() as read_key, console.screen() as screen:
        while True:
            candidate = None if session.answered == count else session.current
            screen.update(Padding(_page(session, candidate, examples, count), (1, 2)))
            key = read_key().lower()
            if key in _UNDO:
                session.undo()
            elif key in _QUIT or (candidate is None and key in ("\n", "\r")):
                return
            elif candidate is not None and (key in KEYS or key in _SKIP):
                session.answer(KEYS.get(key))


def _page(
    session: Session, candidate: dict[str, Any] | None, examples: dict[str, list[str]], count: int | None
) -> Group:
    counts = session.counts
    done = f"{session.answered:,}" + (f" of {count:,}" if count else "")
    tally = ", ".join(f"{counts[label]:,} {label}" for label in KEYS.values())
    lines = [Text(f"{done} labelled now, {session.left:,} left\nIn all: {tally}", "dim")]
    if previous := session.previous:
        lines.append(Text(f"Last: {_safe(previous[0])} = {previous[1] or 'skipped'}", "dim"))
    else:
        lines.append(Text())
    if candidate is None:
        return Group(*lines, "", "That is all. [b]q[/] quit   [b]u[/] undo")
    spellings = [
        _safe(text) for text in [candidate["phrase"], *(candidate.get("variants") or "").split(" | ")]
    ]
    facts = [f"seen {candidate['frequency']:,} times"] if candidate.get("frequency") else []
    facts += [f"also: {', '.join(spellings[1:4])}"] if spellings[1] else []
    sentences = [Text(f"> {_safe(sentence)}") for sentence in examples_of(candidate, examples)[:3]]
    for sentence in sentences:
        sentence.highlight_words(filter(None, spellings), "bold underline", case_sensitive=False)
    # The keys stand above the examples, which a small window may cut off.
    return Group(
        *lines, "", _HELP, "", Text(spellings[0], "bold cyan"), Text("; ".join(facts), "dim"), "", *sentences
    )


def _safe(text: str) -> str:
    return aligned([[" ".join(text.split())[:300]]])


@contextmanager
def _keyboard() -> Iterator[Callable[[], str]]:
    """A way to read one key, or "" once the terminal has gone.

    The terminal stays in one mode: switching for each key, as Typer's `getchar` does, drops fast typing.
    """
    if sys.platform == "win32":
        from typer import getchar

        yield getchar
        return
    import termios
    import tty

    terminal = sys.stdin.fileno()

    def keys() -> Iterator[str]:
        while typed := os.read(terminal, 4096):
            while b"\x1b[200~" in typed and b"\x1b[201~" not in typed and (more := os.read(terminal, 4096)):
                typed += more
            yield from _NOT_A_KEY.sub("", typed.decode(errors="ignore"))

    before, pressed = termios.tcgetattr(terminal), keys()
    tty.setcbreak(terminal)
    # Ctrl-C comes as a key: under Polars' handler, its signal would not end the wait for one.
    mode = termios.tcgetattr(terminal)
    mode[tty.LFLAG] &= ~termios.ISIG
    termios.tcsetattr(terminal, termios.TCSANOW, mode)
    sys.stderr.write("\x1b[?2004h")  # asks the terminal to mark what is pasted
    try:
        yield lambda: next(pressed, "")
    finally:
        with suppress(termios.error, OSError):
            termios.tcsetattr(terminal, termios.TCSAFLUSH, before)
            sys.stderr.write("\x1b[?2004l")
