import errno
import os
import subprocess
import sys
import threading
from pathlib import Path

import pytest

from lexibuild.errors import InputError
from lexibuild.tables.files import refuse_overwrite, whole_file, whole_folder

posix = pytest.mark.skipif(os.name != "posix", reason="needs devices and modes")


def contents(folder):
    return {path.name: path.read_text() for path in folder.iterdir()}


def run_into(folder, text):
    with whole_folder(folder) as staging:
        for name in ("lexicon.tsv", "run.json", "words.tsv"):
            (staging / name).write_text(text)


def test_an_interrupted_write_leaves_the_old_file_and_nothing_else(tmp_path):
    (tmp_path / "a.tsv").write_text("old")
    with pytest.raises(KeyboardInterrupt), whole_file(tmp_path / "a.tsv") as temporary:
        temporary.write_text("ne")
        raise KeyboardInterrupt
    assert contents(tmp_path) == {"a.tsv": "old"}


def test_a_full_disk_is_reported_under_the_users_path(tmp_path):
    with pytest.raises(OSError, match="No space") as caught, whole_file(tmp_path / "a.tsv"):
        raise OSError(errno.ENOSPC, "No space left on device")
    assert caught.value.filename == str(tmp_path / "a.tsv")


@posix
def test_a_new_file_gets_its_folders_and_the_usual_permissions(tmp_path):
    (tmp_path / "usual").touch()
    with whole_file(tmp_path / "a/b/c.npz") as temporary:
        assert temporary.suffix == ".npz"
        temporary.write_text("new")
    assert (tmp_path / "a/b/c.npz").stat().st_mode == (tmp_path / "usual").stat().st_mode


@posix
def test_standard_output_and_pipes_are_written_to_not_replaced(tmp_path, capsys):
    with whole_file(Path("/dev/stdout")) as temporary:
        temporary.write_text("out")
    assert capsys.readouterr().out == "out"
    os.mkfifo(tmp_path / "pipe")
    reader = os.open(tmp_path / "pipe", os.O_RDONLY | os.O_NONBLOCK)
    with whole_file(tmp_path / "pipe") as temporary:
        temporary.write_text("piped")
    assert os.read(reader, 10) == b"piped"
    os.close(reader)


def test_a_run_replaces_its_own_files_and_keeps_the_users(tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    run_into(tmp_path, "old")
    run_into(tmp_path, "new")
    assert contents(tmp_path) == {
        "notes.txt": "mine",
        "lexicon.tsv": "new",
        "words.tsv": "new",
        "run.json": "new",
    }


def test_a_failed_run_leaves_no_folder(tmp_path):
    with pytest.raises(InputError), whole_folder(tmp_path / "out") as staging:
        (staging / "lexicon.tsv").write_text("new")
        raise InputError
    assert not list(tmp_path.iterdir())


def test_a_run_killed_between_files_leaves_no_marker_and_no_mix(tmp_path):
    run_into(tmp_path, "old")
    script = (
        "import os, sys, pathlib; from lexibuild.tables.files import whole_folder\n"
        "pathlib.Path.replace = lambda old, new: (os.replace(old, new), os._exit(9))\n"
        "with whole_folder(sys.argv[1]) as staging:\n"
        "    for name in ('run.json', 'lexicon.tsv', 'words.tsv'): (staging / name).write_text('new')"
    )
    assert subprocess.run([sys.executable, "-c", script, tmp_path]).returncode == 9
    assert [path.read_text() for path in tmp_path.glob("[!.]*")] == ["new"]
    assert not (tmp_path / "run.json").exists()
    run_into(tmp_path, "next")
    assert set(contents(tmp_path).values()) == {"next"}


def test_a_second_run_waits_for_the_first(tmp_path):
    second = threading.Thread(target=run_into, args=(tmp_path, "second"))
    with whole_folder(tmp_path) as staging:
        (staging / "run.json").write_text("first")
        second.start()
        second.join(0.2)
        assert second.is_alive()
    second.join()
    assert contents(tmp_path) == dict.fromkeys(["lexicon.tsv", "words.tsv", "run.json"], "second")


def test_an_input_is_not_an_output_under_any_name(tmp_path):
    (tmp_path / "sub").mkdir()
    (tmp_path / "a.tsv").write_text("text\nok\n")
    for source in (tmp_path / "sub/../a.tsv", tmp_path):
        with pytest.raises(InputError, match="would replace an input"):
            refuse_overwrite(tmp_path / "a.tsv", [None, Path("-"), source])
    refuse_overwrite(tmp_path / "a.tsv", [tmp_path / "sub"])


def test_annotations_are_never_replaced_but_classified_tables_are(tmp_path):
    (tmp_path / "lexicon.tsv").write_bytes("Phrase;Label\nçok iyi;positive;broken row\n".encode("utf-16"))
    with pytest.raises(InputError, match="annotations"):
        refuse_overwrite(tmp_path / "lexicon.tsv", [])
    with pytest.raises(InputError, match="annotations"):
        run_into(tmp_path, "new")
    (tmp_path / "lexicon.tsv").write_text("phrase\tlabel\tscore\n")
    refuse_overwrite(tmp_path / "lexicon.tsv", [])
