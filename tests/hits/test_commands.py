import polars as pl

from lexibuild.hits.reference import reference_phrases
from lexibuild.resources import shipped


def test_build_with_hits_equals_the_commands_in_turn(cli, server, tmp_path):
    known = {phrase: 1000 * wellformed for phrase, wellformed in reference_phrases("tr").rows()}
    server.reply = lambda phrase: known.get(phrase, [0, 1000, (200, {})][len(phrase) % 3])
    web = ["--hits-url", server.url, "--rate", "1e6", "--max-queries", "5000"]
    corpus, out = shipped("corpora", "tr-sample.tsv"), tmp_path / "out"
    candidates, hits, plain = (tmp_path / f"{name}.tsv" for name in ("candidates", "hits", "plain"))
    cli("build", corpus, "--lang", "tr", "--hits", "serpapi", *web, "-o", out)
    cli("extract", corpus, "--lang", "tr", "-o", candidates)
    cli("hits", candidates, "--source", "serpapi", *web, "-o", hits)
    for table in (hits, out / "candidates.tsv"):
        assert cli("classify", table).stdout == (out / "classified.tsv").read_text("utf-8")
    assert not any(b"s3cret" in file.read_bytes() for file in out.iterdir())

    cli("classify", candidates, "-o", plain)
    before, after = (pl.read_csv(path, separator="\t") for path in (plain, out / "classified.tsv"))
    changes = after.select("hits", change=pl.col("p_wellformed") - before["p_wellformed"])
    ranges = {count: rows["change"] for (count,), rows in changes.group_by("hits")}
    assert ranges[0].max() <= 0 <= ranges[1000].min()
    assert ranges[0].mean() < -0.05 and ranges[1000].mean() > 0.02
    assert (ranges[None] == 0).all()
