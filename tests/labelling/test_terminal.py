"""`annotate` in a pseudo-terminal."""

import os
import re
import select
import subprocess
import sys

import polars as pl
import pytest

pty = pytest.importorskip("pty")
termios = pytest.importorskip("termios")


class Terminal:
    def __init__(self, *arguments):
        self.end, self.far_end = pty.openpty()
        command = [sys.executable, "-m", "lexibuild", "annotate", "--annotator", "ayse", *map(str, arguments)]
        streams = dict.fromkeys(("stdin", "stdout", "stderr"), self.far_end)
        self.process = subprocess.Popen(command, env={**os.environ, "TERM": "xterm"}, **streams)

    def press(self, keys, until):
        os.write(self.end, keys.encode())
        seen = b""
        while not re.search(until, text := re.sub(r"\x1b\[[0-9;]*m", "", seen.decode(errors="ignore")), re.S):
            assert select.select([self.end], [], [], 120)[0], text
            seen += os.read(self.end, 65536)
        return text


@pytest.fixture
def terminal():
    opened = []
    yield lambda *arguments: opened.append(Terminal(*arguments)) or opened[-1]
    for one in opened:
        one.process.kill()
        one.process.wait()
        os.close(one.end)
        os.close(one.far_end)


def test_a_killed_sitting_loses_nothing_and_the_next_resumes(terminal, saved, candidates, tmp_path):
    output = tmp_path / "labels.tsv"
    arguments = saved(candidates[:5], "candidates.tsv"), "-o", output
    first = terminal(*arguments)
    phrase = re.search("We saw the (.*) today", first.press("", "today"))[1]
    first.press("p", "1 labelled now")
    assert phrase in first.press("u", "0 labelled now.*today").partition("0 labelled now")[2]
    first.press("Nso", "2 labelled now, 2 left")
    first.process.kill()
    first.process.wait()
    rows = pl.read_csv(output, separator="\t")
    assert rows.row(0) == (phrase, "negative", "ayse", "en", "active")
    assert rows["label"].to_list() == ["negative", "neutral"]

    second = terminal(*arguments)
    second.press("", "0 labelled now, 3 left")
    second.press("mmm", "That is all")
    second.press("q", r"3 new label\(s\)")
    assert second.process.wait() == 0
    assert sorted(pl.read_csv(output, separator="\t")["phrase"]) == sorted(candidates["phrase"][:5])
    assert termios.tcgetattr(second.far_end)[3] & termios.ECHO


def test_pastes_and_special_keys_are_no_answers_and_text_cannot_steer(terminal, saved, tmp_path):
    table = pl.DataFrame({"phrase": ["[red]odd[/] room", "new bed"], "example": "A \x1b]0;title\x07 here."})
    output = tmp_path / "labels.tsv"
    one = terminal(saved(table, "phrases.tsv"), "--lang", "en", "--order", "random", "-o", output)
    shown = one.press("", "here")
    shown += one.press("\x1b[200~pnom\x1b[201~\x1bOP\x1b[A\x1bnxs", "1 left.*here")
    one.press("\x03", "No new labels")
    assert "[red]odd[/] room" in shown
    assert "\x1b]0" not in shown
    assert not output.exists()


def test_without_a_terminal_it_offers_a_sheet_and_keeps_a_filled_one(cli, saved, candidates, tmp_path):
    command = ["annotate", saved(candidates, "candidates.tsv"), "--annotator", "ayse", "--order", "random"]
    assert "--sheet" in cli(*command, "-o", tmp_path / "labels.tsv", status=1).stderr
    assert "7 phrases" in cli(*command, "--sheet", tmp_path / "batch.xlsx", "--count", 7).stderr
    assert "never replaced" in cli(*command, "--sheet", tmp_path / "batch.xlsx", status=1).stderr
