"""The README's and the guide's examples run, and print what they show."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]


@pytest.mark.skipif(not shutil.which("bash"), reason="the examples are for a shell")
@pytest.mark.parametrize(
    ("page", "made"), [("README.md", "out/report.html"), ("docs/guide.md", "patterns.jsonl")]
)
def test_the_examples_run(tmp_path, page, made):
    shutil.copytree(ROOT / "corpora", tmp_path / "corpora")
    environment = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}

    def run(*command):
        done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, encoding="utf-8")
        assert done.returncode == 0, done.stderr
        return done.stdout

    for kind, code in re.findall(r"```(\w+)\n(.*?)```", (ROOT / page).read_text("utf-8"), re.DOTALL):
        if kind == "sh":
            run("bash", "-ec", re.sub(r"(?m)^pip install.*", "", code))
        elif kind == "python":
            run(sys.executable, "-c", code)
        elif kind == "console":
            command, shown = code.removeprefix("$ ").split("\n", 1)
            assert run("bash", "-ec", command) == shown
    assert (tmp_path / made).stat().st_size > 1000


def test_links_lead_somewhere():
    pages = [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]
    links = [
        (page, link)
        for page in pages
        for link in re.findall(r"\]\((?!http)([^)#]+)", page.read_text("utf-8"))
    ]
    assert [f"{page.name}: {link}" for page, link in links if not (page.parent / link).exists()] == []
