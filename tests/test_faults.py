"""The real command line under signals, full disks and terminals."""

import gzip
import os
import subprocess
import sys
from pathlib import Path

import pytest

import lexibuild

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs signals, limits and terminals")

SAMPLE = Path(__file__).parents[1] / "corpora" / "en-sample.tsv"
SMALL_DISK = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))"


def run(*arguments, before="", flags=(), **streams):
    script = f"{before}\nfrom lexibuild.cli import main\nmain()"
    command = [sys.executable, "-B", *flags, "-c", script, *arguments]
    done = subprocess.run(command, stderr=subprocess.PIPE, encoding="utf-8", **streams)
    assert "Traceback" not in done.stderr
    return done


@pytest.mark.parametrize(("name", "status"), [("SIGINT", 130), ("SIGTERM", 143), ("SIGHUP", 129)])
def test_a_signal_leaves_no_file_and_no_copy_of_the_text(tmp_path, name, status):
    before = (
        "import signal, tempfile\n"
        "signal.signal(signal.SIGINT, signal.default_int_handler)\n"
        "signal.signal(signal.SIGHUP, signal.SIG_DFL)\n"
        f"tempfile.tempdir = {str(tmp_path)!r}\n"
        "import lexibuild.cli, lexibuild.workers\n"
        "lexibuild.workers._IN_MEMORY = 0\n"
        f"lexibuild.cli.show_progress = lambda *_: signal.raise_signal(signal.{name})"
    )
    assert run("build", SAMPLE, "--lang", "en", "-o", tmp_path / "out", before=before).returncode == status
    assert list(tmp_path.iterdir()) == []


def test_a_full_disk_under_unbuffered_output_is_no_success(tmp_path):
    with (tmp_path / "out.tsv").open("wb") as file:
        done = run("score", SAMPLE, "--lang", "en", before=SMALL_DISK, flags=["-u"], stdout=file)
    assert done.returncode == 1
    assert "incomplete" in done.stderr


def test_a_full_disk_names_the_file_of_the_build(tmp_path):
    done = run("build", SAMPLE, "--lang", "en", "-o", tmp_path / "out", before=SMALL_DISK)
    assert f"{tmp_path / 'out' / 'candidates.tsv'}: cannot be written" in done.stderr
    assert list(tmp_path.iterdir()) == []


def test_a_closed_pipe_ends_in_silence():
    reader, writer = os.pipe()
    os.close(reader)
    done = run("score", "--lang", "en", "--text", "good", stdout=writer)
    os.close(writer)
    assert (done.returncode, done.stderr) == (1, "")


def test_text_cannot_steer_the_terminal(tmp_path):
    path = tmp_path / "\x1b[2J.tsv"
    path.write_text("Title\nphrase\tscore\nblue pool\t3\n", "utf-8")
    screen, terminal = os.openpty()
    done = run("score", "--lang", "en", "--text", "a\x1b[2Jb\x9b2Jc", "--lexicon", path, stdout=terminal)
    assert "a[2Jb2Jc\t" in os.read(screen, 1000).decode()
    assert "/[2J.tsv" in done.stderr
    assert "\x1b" not in done.stderr
    os.close(screen)
    os.close(terminal)


def test_an_argument_that_is_not_utf8_gets_a_message():
    assert "is not UTF-8" in run("score", "--lang", "tr", "--text", "güzel".encode("cp1254")).stderr


def test_a_build_spares_a_word_list_of_the_users_own(tmp_path):
    (tmp_path / "words.tsv").write_text("blue\t1\n", "utf-8")
    with pytest.raises(lexibuild.InputError, match=r"words\.tsv: this would be replaced"):
        lexibuild.build(["The food was great."], "en", output=tmp_path)


def test_an_ending_tells_the_truth_about_any_export(tmp_path):
    (tmp_path / "mine.tsv").write_text("blue pool\t0.6\n", "utf-8")
    lexicon = lexibuild.Lexicon.load(tmp_path / "mine.tsv", "en")
    lexicon.save(tmp_path / "afinn.txt.gz", "afinn")
    assert gzip.decompress((tmp_path / "afinn.txt.gz").read_bytes()) == b"blue pool\t3\n"
    with pytest.raises(lexibuild.InputError, match="no workbook"):
        lexicon.save(tmp_path / "afinn.xlsx", "afinn")
