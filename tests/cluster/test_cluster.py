import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import polars as pl
import pytest
from polars.testing import assert_frame_equal

from lexibuild import cluster
from lexibuild.corpus import formats
from lexibuild.corpus.options import CorpusOptions
from lexibuild.corpus.reading import read_corpus
from lexibuild.errors import InputError
from lexibuild.extraction.extract import extract
from lexibuild.extraction.options import ExtractOptions
from lexibuild.resources import shipped

distributed = pytest.importorskip("distributed")

SAMPLE = shipped("corpora", "tr-sample.tsv")
BY_FILE = CorpusOptions(group_by="file")


@contextmanager
def node(file, *role):
    process = subprocess.Popen(
        [sys.executable, Path(__file__).with_name("node.py"), file, *role], cwd=file.parent
    )
    try:
        yield process
    finally:
        process.kill()
        process.wait()


def address_in(file, workers=0):
    deadline = time.monotonic() + 120
    while not file.exists():
        assert time.monotonic() < deadline
        time.sleep(0.05)
    if workers:
        with distributed.Client(file.read_text(), set_as_default=False) as client:
            client.wait_for_workers(workers, timeout=120)
    return file.read_text()


@pytest.fixture(scope="module")
def scheduler(tmp_path_factory):
    file = tmp_path_factory.mktemp("cluster") / "address"
    with node(file), node(file, "worker"), node(file, "worker"):
        yield address_in(file, workers=2)


@pytest.fixture
def shards(tmp_path, monkeypatch):
    """Three files that overlap, named from a folder that is not the workers'."""
    monkeypatch.chdir(tmp_path)
    rows = pl.read_csv(SAMPLE, separator="\t")
    for name, part in {"a": rows[:150], "b": rows[100:].reverse(), "c": rows[:20]}.items():
        part.write_csv(f"{name}.csv")
    return [Path(f"{name}.csv") for name in "abc"]


def tables(files, **options):
    options = ExtractOptions(**options)
    corpus = read_corpus(files, "tr", BY_FILE, options)
    found = extract(corpus.chunks, "tr", options)
    return (
        corpus.summary,
        found.candidates,
        found.examples(found.candidates["phrase"]),
        found.vocabulary.words,
    )


def assert_same(ours, theirs):
    assert ours[0] == theirs[0]
    for one, other in zip(ours[1:], theirs[1:], strict=True):
        assert_frame_equal(one, other, check_exact=True)


@pytest.mark.parametrize("chunk_bytes", [8_000_000, 16_000])
def test_workers_read_their_shards_in_place_and_drop_copies(scheduler, shards, chunk_bytes, monkeypatch):
    local = tables(shards, jobs=1)
    monkeypatch.setattr(formats, "open_source", None)  # this process must read none of them
    remote = tables(shards, scheduler=scheduler, chunk_bytes=chunk_bytes)
    assert remote[0].duplicated == 70
    assert_same(remote, local)


def test_files_that_the_workers_cannot_see_are_sent(scheduler, shards, monkeypatch):
    local = tables(shards)
    monkeypatch.setattr(Path, "resolve", lambda path, strict=False: Path("/no/such/mount", path.name))
    assert_same(tables(shards, scheduler=scheduler), local)


def test_a_frame_is_sent(scheduler):
    reviews = read_corpus([SAMPLE], "tr").reviews
    local, remote = (extract(reviews, "tr", ExtractOptions(scheduler=s)) for s in (None, scheduler))
    assert_frame_equal(local.candidates, remote.candidates, check_exact=True)


def test_the_command_gives_the_same_bytes(scheduler, cli):
    local = cli("extract", SAMPLE, "--lang", "tr").stdout
    remote = cli("extract", "-", "--lang", "tr", "--scheduler", scheduler, stdin=SAMPLE.read_text("utf-8"))
    assert remote.stdout == local


def test_groups_and_a_review_model_give_the_same_files(scheduler, shards, cli):
    cli("reviews", "train", SAMPLE, "--lang", "tr", "-o", "model.npz")
    options = ("--lang", "tr", "--group-by", "file", "--label-column", "none", "--review-model", "model.npz")
    cli("build", *shards, *options, "-o", "local")
    cli("build", *shards, *options, "-o", "remote", "--scheduler", scheduler)
    for name in ("classified.tsv", "examples.tsv", "groups.tsv"):
        assert Path("remote", name).read_bytes() == Path("local", name).read_bytes()


def test_a_workers_complaint_names_the_file(scheduler, shards):
    Path("d.csv").write_text("text,rating\niyi,5\nkötü,belki\n", "utf-8")
    with pytest.raises(InputError, match=r"^d\.csv, data row 2"):
        tables([*shards, Path("d.csv")], scheduler=scheduler)


def test_a_worker_that_dies_on_the_way_changes_nothing(tmp_path, shards):
    file = tmp_path / "address"
    with ThreadPoolExecutor(1) as pool, node(file), node(file, "worker", "doomed") as doomed:
        remote = pool.submit(tables, shards, scheduler=address_in(file, workers=1), chunk_bytes=20_000)
        assert doomed.wait(120) == 9
        with node(file, "worker"):
            assert_same(remote.result(120), tables(shards))


def test_stanza_is_refused(scheduler):
    with pytest.raises(InputError, match="Stanza does not run on a cluster"):
        tables([SAMPLE], scheduler=scheduler, tagger="stanza")


def test_an_address_with_no_scheduler_says_so(monkeypatch):
    monkeypatch.setattr(cluster, "_PATIENCE", 0.3)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        with pytest.raises(InputError, match="no Dask scheduler answers"):
            tables([SAMPLE], scheduler=f"tcp://127.0.0.1:{deaf.getsockname()[1]}")


def test_a_scheduler_with_no_workers_says_so(tmp_path, monkeypatch):
    monkeypatch.setattr(cluster, "_PATIENCE", 2)
    with node(tmp_path / "address"):
        address = address_in(tmp_path / "address")
        with pytest.raises(InputError, match="no workers"):
            tables([SAMPLE], scheduler=address)
