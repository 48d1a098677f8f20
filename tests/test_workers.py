import tempfile
from threading import Event

import pytest

from lexibuild.errors import InputError
from lexibuild.workers import Threads


def test_results_feed_later_tasks_alone_or_in_a_list():
    workers = Threads(2)
    digits = workers.submit_parts(3, range, workers.share(3))
    assert workers.submit(sum, digits, workers.submit(abs, -10)).result() == 13


def test_a_large_corpus_waits_on_disk_until_nobody_holds_it(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    workers = Threads(1)
    workers.expect(10**9)
    first, second = workers.submit_parts(2, str.split, "a b")
    assert (first.result(), second.result()) == ("a", "b")
    workers.submit(int).result()  # the one thread has now let go of the task before
    before = set(tmp_path.glob("*/*"))
    del first
    assert second.result() == "b"
    assert len(before) >= 2 and len(list(tmp_path.glob("*/*"))) < len(before)


def test_an_error_comes_through_later_tasks_and_drops_the_queue():
    def fail():
        raise InputError("bad")

    workers, go, ran = Threads(1), Event(), []
    failed = workers.submit(len, workers.submit(fail))
    workers.submit(go.wait)
    workers.submit(ran.append, "queued")
    with pytest.raises(InputError, match="bad"):
        failed.result()
    go.set()
    workers.submit(ran.append, "later").result()
    assert ran == ["later"]
