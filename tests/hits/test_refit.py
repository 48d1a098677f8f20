from dataclasses import replace

import numpy as np
import polars as pl
import pytest

from lexibuild.cascade.choice import choose_cascade
from lexibuild.cascade.classify import classify
from lexibuild.cascade.options import ClassifyOptions
from lexibuild.errors import InputError
from lexibuild.extraction.options import Preset
from lexibuild.extraction.tables import read_phrases
from lexibuild.hits.reference import read_reference, reference_phrases
from lexibuild.hits.refit import with_hits


def classified(table, reference, preset=Preset.DEFAULT):
    return classify(table, *with_hits(reference, *choose_cascade("tr", ClassifyOptions(preset)), preset))


def rows(hits, phrase="oda manzara"):
    return pl.DataFrame({"hits": hits}).with_columns(phrase=pl.lit(phrase), hits_source=pl.lit("wiki"))


def telling(scale=1):
    return reference_phrases("tr").with_columns(hits=(pl.col("wellformed") * 900 + 100) * scale)


def test_counts_travel_from_the_service_to_the_well_formed_stage(cli, server, tmp_path):
    counts = {"oda manzara": 900, "havuz kenarında": 1, "odaya girince": (200, {})}
    known = {phrase: 1000 * wellformed for phrase, wellformed in reference_phrases("tr").rows()}
    server.reply = (known | counts).get
    given, output = tmp_path / "phrases.tsv", tmp_path / "out/hits.tsv"
    given.write_text("id\tphrase\n" + "".join(f"{n}\t{phrase}\n" for n, phrase in enumerate(counts)), "utf-8")
    web = ["--source", "serpapi", "--url", server.url, "--rate", "1e6"]
    done = cli("hits", given, "--lang", "tr", *web, "-o", output)
    assert len(server.requests) == 303
    assert "s3cret" not in done.stderr + "".join(file.read_text("utf-8") for file in output.parent.iterdir())

    copy = output.rename(output.with_name("renamed.tsv"))
    table, lang = read_phrases(copy, None)
    assert table.select("id", "hits").rows() == [("0", 900), ("1", 1), ("2", None)]
    before, after = classified(table, None), classified(table, read_reference(table, copy, lang))
    assert np.sign(after["p_wellformed"] - before["p_wellformed"]).to_list() == [1, -1, 0]
    assert after.drop("p_wellformed", "label").equals(before.drop("p_wellformed", "label"))


def test_the_weight_is_the_one_that_made_the_counts():
    # Log counts that are normal with variance 4 and means 2 apart add 2 / 4 in log odds for each unit.
    reference = pl.concat([reference_phrases("tr")] * 20)
    logs = np.random.default_rng(0).normal(12 + 2 * reference["wellformed"].to_numpy(), 2)
    p = classified(rows(np.exp([12, 13])), reference.with_columns(hits=np.exp(logs)))[
        "p_wellformed"
    ].to_numpy()
    assert np.diff(np.log(p / (1 - p))).item() == pytest.approx(0.5, abs=0.06)


def test_the_scale_of_a_source_does_not_matter():
    small, large = (classified(rows([200 * k, 800 * k]), telling(k))["p_wellformed"] for k in (1, 10**6))
    assert small[0] < small[1]
    assert small.to_list() == pytest.approx(large.to_list(), abs=0.005)


def test_a_source_that_finds_nothing_changes_nothing():
    table = rows([0, 5])
    assert classified(table, telling(0)).equals(classified(table, None))


def test_too_few_labelled_counts_are_not_used(caplog):
    table = rows([100, 1000])
    assert classified(table, telling().head(20)).equals(classified(table, None))
    assert "only 20 labelled phrases" in caplog.text


def test_the_paper_preset_takes_the_source_in_place_of_the_background():
    # Common and unheard of in the background; alike in all else.
    table = pl.concat(rows([500, None], phrase) for phrase in ("çok güzel", "mor kerpeten")).with_columns(
        log_probability=-12.0, document_frequency=3
    )
    before, after = (classified(table, r, Preset.PAPER)["p_wellformed"] for r in (None, telling()))
    assert before[0] != before[2]
    assert after[0] == pytest.approx(after[2], abs=1e-4)
    assert (after[1], after[3]) == (before[1], before[3])


def test_other_extra_features_are_kept():
    cascade, priors = choose_cascade("tr", ClassifyOptions(Preset.PAPER))
    priors = replace(priors, extra=lambda table: table.select(size=pl.col("phrase").str.len_chars()))
    _, priors = with_hits(telling(), cascade, priors, Preset.PAPER)
    assert priors.extra(rows([1]))["size"].to_list() == [11]


def test_a_missing_or_damaged_reference_is_named(tmp_path):
    path = tmp_path / "table.tsv"
    with pytest.raises(InputError, match=r"without .*hits-tr-wiki\.tsv"):
        read_reference(rows([3]), path, "tr")
    (tmp_path / "hits-tr-wiki.tsv").write_text("phrase\twellformed\thits\na b\t1\t-4\n")
    with pytest.raises(InputError, match="damaged"):
        read_reference(rows([3]), path, "tr")


def test_only_looked_up_counts_need_a_reference(tmp_path):
    path = tmp_path / "table.tsv"
    assert read_reference(rows([3]).with_columns(hits_source=pl.lit("background")), path, "tr") is None
    assert read_reference(rows([3, None]).tail(1), path, "tr") is None
    assert read_reference(rows([3]).select("phrase"), path, "tr") is None
    with pytest.raises(InputError, match="a, b, whose scales differ"):
        read_reference(rows([3, 4]).with_columns(hits_source=pl.Series(["a", "b"])), path, "tr")
