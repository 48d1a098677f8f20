"""How long `annotate` takes from a key to the next phrase, in a real pseudo-terminal, as Markdown.

    python -m benchmarks.annotate DATA

The table is the 100,000 commonest candidates of the Turkish movie reviews, and 1,000 have labels already.
The time includes saving the answer to disk and drawing the screen, while the model is refitted.
"""

import argparse
import os
import pty
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import polars as pl

from benchmarks.markdown import print_table
from lexibuild.extraction.extract import extract
from lexibuild.extraction.options import ExtractOptions
from lexibuild.labelling.options import KEYS, Order
from lexibuild.tables.writing import write_table
from recipes.cascades import annotations
from recipes.corpora import training_reviews

CANDIDATES, LABELLED, ANSWERS = 100_000, 1000, 60
_BELOW_PHRASE = b"seen "


def sitting(folder: Path, order: Order, pause: float) -> tuple[float, np.ndarray]:
    """Seconds to the first phrase, and [answer] from its key to the next one."""
    terminal, child_end = pty.openpty()
    command = [sys.executable, "-m", "lexibuild", "annotate", "candidates.tsv", "--annotator", "benchmark"]
    command += ["-o", "labels.tsv", "--order", order]

    def wait_for(answered: int) -> float:
        seen, count = b"", f"m{answered} labelled now".encode()
        while _BELOW_PHRASE not in seen.partition(count)[2]:
            seen += os.read(terminal, 65536)
        return time.perf_counter()

    began, waits = time.perf_counter(), []
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), child_end)
    with subprocess.Popen(command, cwd=folder, env={**os.environ, "TERM": "xterm"}, **streams):
        os.close(child_end)
        start = wait_for(0) - began
        for answered, key in enumerate(np.random.default_rng(0).choice(list(KEYS), ANSWERS), 1):
            time.sleep(pause)
            pressed = time.perf_counter()
            os.write(terminal, key.encode())
            waits.append(wait_for(answered) - pressed)
        os.write(terminal, b"q")
    os.close(terminal)
    return start, np.array(waits)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    reviews = training_reviews(parser.parse_args().data, "tr-movies")
    candidates = extract(reviews, "tr", ExtractOptions(min_count=2)).candidates.head(CANDIDATES)
    labels = annotations("tr").filter(pl.col("corpus") == "tr-movies").drop("key")
    labels = labels.join(candidates, "phrase", "semi").sample(LABELLED, seed=0)
    rows = []
    with TemporaryDirectory() as folder:
        write_table(candidates, Path(folder, "candidates.tsv"))
        for order, pause in ((Order.ACTIVE, 0.5), (Order.ACTIVE, 0), (Order.RANDOM, 0)):
            write_table(labels, Path(folder, "labels.tsv"))
            start, waits = sitting(Path(folder), order, pause)
            figures = (f"{wait * 1000:.0f} ms" for wait in np.percentile(waits, [50, 95, 100]))
            rows.append([order, f"{len(candidates):,}", f"{pause} s", f"{start:.1f} s", *figures])
    print_table(["order", "candidates", "pause between keys", "start", "median", "95%", "slowest"], rows)


if __name__ == "__main__":
    main()
