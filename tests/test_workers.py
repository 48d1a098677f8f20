import os
import tempfile
from threading import Event

import pytest

from lexibuild import spill
from lexibuild.errors import InputError
from lexibuild.workers import Threads


def test_results_feed_later_tasks_alone_or_in_a_list():
    workers = Threads(2)
    digits = workers.submit_parts(3, range, workers.share(3))
    assert workers.submit(sum, digits, workers.submit(abs, -10)).result() == 13


def test_a_large_corpus_waits_in_files_with_no_name_until_nobody_holds_it(tmp_path, monkeypatch):
    opened, temporary = [], tempfile.TemporaryFile
    monkeypatch.setattr(
        tempfile, "TemporaryFile", lambda **_: opened.append(temporary(dir=tmp_path)) or opened[-1]
    )
    monkeypatch.setattr(spill, "_FILE_BYTES", 0)
    workers = Threads(1)
    workers.expect(10**9)
    first, second = workers.submit_stream(str.split, "a b")
    assert (first.result(), second.result()) == ("a", "b")
    assert os.name != "posix" or list(tmp_path.iterdir()) == []
    workers.submit(int).result()  # the one thread has now let go of the task before
    del first
    assert [file.closed for file in opened[:2]] == [True, False]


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
