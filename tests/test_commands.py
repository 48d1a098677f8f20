import re
import shlex
import subprocess
import sys
from pathlib import Path
from runpy import run_path

commands = run_path(str(Path(__file__).parents[1] / "recipes" / "commands.py"))
PAGES = commands["help_pages"]()
COMMANDS = {name: text for name, text in PAGES.items() if "\nCommands:" not in text}


def test_the_reference_is_current():
    written = commands["PAGE"].read_text("utf-8")
    assert written == commands["reference"](), "Run `python -m recipes.commands`."


def test_each_command_shows_an_example_that_uses_its_own_options():
    assert {"lexibuild build", "lexibuild tagger train"} <= COMMANDS.keys()
    for name, text in COMMANDS.items():
        examples = re.findall(rf"^ +{name}\b.*", text, re.MULTILINE)
        assert examples, name
        options = text[text.index("\nOptions:") :]
        for word in (word for example in examples for word in shlex.split(example.rstrip("\\"))):
            assert not word.startswith("--") or re.search(rf"{word}\b", options), (name, word)


def test_help_waits_for_no_heavy_library():
    code = "import sys, lexibuild.cli; print({'numpy', 'polars', 'sklearn', 'jinja2'} & {*sys.modules})"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
