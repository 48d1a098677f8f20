import json
import re
from pathlib import Path

import pytest

from lexibuild.data.conversions import CONVERSIONS
from lexibuild.data.fetch import fetch
from lexibuild.data.manifest import Dataset, find_datasets, load_manifest
from lexibuild.errors import InputError


def dataset(*files):
    return Dataset("a", "reviews", "someone", "free", "train", files)


def test_a_file_is_downloaded_once_and_again_if_the_cache_is_damaged(mirror, tmp_path):
    file = mirror.pin(b"text")
    assert fetch(dataset(file), None, mirror.url) == [tmp_path / "cache/data/reviews/a.tsv"]
    (path,) = fetch(dataset(file), tmp_path / "data", mirror.url)
    assert path.read_bytes() == b"text" and len(mirror.requests) == 1
    (tmp_path / "cache/downloads" / file.address).write_bytes(b"tex")
    fetch(dataset(file), tmp_path / "data", mirror.url)
    assert path.read_bytes() == b"text" and len(mirror.requests) == 2


@pytest.mark.parametrize("served", [b"next", b"text" * 100_000], ids=["changed", "oversized"])
def test_a_wrong_checksum_leaves_nothing(mirror, tmp_path, served):
    file = mirror.put(mirror.pin(b"text"), served)
    with pytest.raises(InputError, match="pinned checksum"):
        fetch(dataset(file), tmp_path / "cache/data", mirror.url)
    assert not [path for path in (tmp_path / "cache").rglob("*") if path.is_file()]


def test_a_passing_fault_is_tried_again_and_a_lasting_one_named(mirror, tmp_path):
    mirror.faults.append(503)
    assert fetch(dataset(mirror.pin(b"text")), tmp_path, mirror.url)[0].read_bytes() == b"text"
    mirror.faults.append(404)
    with pytest.raises(InputError, match=r"HTTP 404.*--mirror") as raised:
        fetch(dataset(mirror.pin(b"more")), tmp_path, mirror.url.replace("//", "//me:hunter2@"))
    assert "hunter2" not in str(raised.value)


def test_every_corpus_is_pinned_credited_and_documented(cli):
    listed = json.loads(cli("data", "list", "--json").stdout)
    manual = (Path(__file__).parents[2] / "docs/data.md").read_text("utf-8")
    assert "tr-hotels" in [entry["name"] for entry in listed]
    for entry in listed:
        assert f"| `{entry['name']}` | {entry['content']} | {entry['credit']} | {entry['terms']} |" in manual
        for file in entry["files"]:
            assert re.fullmatch("[0-9a-f]{64}", file["sha256"]) and file["conversion"] in CONVERSIONS


def test_the_command_refuses_bad_names_and_goes_on_past_a_failure(cli, mirror):
    cli("data", "fetch", status=2)
    assert "Choose from: tr-movies" in cli("data", "fetch", "tr-hotel", status=1).stderr
    assert not mirror.requests
    done = cli("data", "fetch", "tr-hotels", "en-scl", status=1)
    assert "Could not fetch tr-hotels, en-scl." in done.stderr and len(mirror.requests) == 2


def test_real_files_pass_their_pins_and_go_straight_into_evaluate(cli, mirror, shared, tmp_path):
    data = shared / "data"
    names = ["es-semeval", "en-semeval-2014", "en-sst", "en-scl", "tr-swnettr", "tr-ud-framenet"]
    files = [file for found in find_datasets(names) for file in found.files]
    for file in files:
        appended = (data / "phrases/sst-dev.txt").read_bytes() if file.conversion == "sst-train" else b""
        mirror.put(file, (data / file.target).read_bytes() + appended)
    printed = cli("data", "fetch", *names, "-o", tmp_path / "data").stdout.splitlines()
    assert printed == [str(tmp_path / "data" / file.target) for file in files]
    assert all((tmp_path / "data" / f.target).read_bytes() == (data / f.target).read_bytes() for f in files)
    assert json.loads(cli("evaluate", "--lang", "en", "--data", printed[2], "--json").stdout)["results"]


def test_the_manifest_has_every_pin_and_lays_out_the_same_folder(shared):
    data = shared / "data"
    files = [file for found in load_manifest() for file in found.files]
    pins = {tuple(line.split("\t")[1:]) for line in (data / "upstream.tsv").read_text().splitlines()[1:]}
    assert pins <= {(f.repo, f.commit, f.path, str(f.bytes), f.sha256) for f in files}
    there = {str(path.relative_to(data)) for path in data.glob("*/**/*.*") if path.parent.name != "folds"}
    assert there - {file.target for file in files} == {"semeval/tr-restaurants-train-subtask2.xml"}
