import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, max_examples=40, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def shared():
    """The folder of real data and cases beside the checkout."""
    folder = Path(__file__).parents[2] / "shared"
    if not folder.is_dir():
        pytest.skip("needs ../shared")
    return folder


@pytest.fixture(scope="session")
def cli():
    """Run the real command line and check its exit status."""

    def run(*arguments, status=0, stdin=None, cwd=None):
        command = [sys.executable, "-m", "lexibuild", *map(str, arguments)]
        done = subprocess.run(command, capture_output=True, encoding="utf-8", input=stdin or "", cwd=cwd)
        assert done.returncode == status, done.stderr
        assert "Traceback" not in done.stderr
        return done

    return run
