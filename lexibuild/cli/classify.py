"""`lexibuild classify`."""

import json
from pathlib import Path
from typing import Annotated, Any

import typer

from lexibuild.cascade.options import ClassifyOptions
from lexibuild.cli import options as o
from lexibuild.cli.terminal import aligned
from lexibuild.extraction.options import Preset
from lexibuild.labelling.options import TASK_NAMES

_FEATURES = 3  # shown for each group


def classify(
    file: Annotated[
        Path | None, typer.Argument(help="Candidates from `extract`, or any table with a `phrase` column.")
    ] = None,
    output: o.Output = None,
    lang: o.TableLang = None,
    preset: o.PresetOption = Preset.DEFAULT,
    model: o.Model = None,
    words: o.WordLists = None,
    embeddings: o.Embeddings = None,
    annotations: o.Annotations = None,
    phrase: Annotated[
        str | None,
        typer.Option("--explain", metavar="PHRASE", help="Show what decided each stage for this phrase."),
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the explanation as JSON.")] = False,
) -> None:
    """Label each phrase malformed, neutral, positive or negative.

    \b
    Examples:
      lexibuild classify candidates.tsv -o classified.tsv
      lexibuild classify candidates.tsv --explain "not worth it"
    """
    from lexibuild.cascade.choice import choose_cascade
    from lexibuild.cascade.classify import classify
    from lexibuild.cascade.explain import explain
    from lexibuild.extraction.tables import read_phrases
    from lexibuild.hits.reference import read_reference
    from lexibuild.hits.refit import with_hits
    from lexibuild.labelling.annotations import read_annotations
    from lexibuild.labelling.corrections import apply_annotations
    from lexibuild.tables.files import refuse_overwrite
    from lexibuild.tables.writing import write_table
    from lexibuild.text.keys import key
    from lexibuild.text.language import language_code

    if as_json and phrase is None:
        raise typer.BadParameter("--json goes with --explain. For a table as JSON Lines, use -o FILE.jsonl.")
    refuse_overwrite(output, [file, model, *(words or ()), *(annotations or ())])
    if file is not None:
        table, lang = read_phrases(file, lang)
    elif phrase is not None and lang is not None and output is None:
        table, lang = None, language_code(lang)
    else:
        raise typer.BadParameter("give a FILE to classify, or just --explain and --lang.")
    labels = read_annotations(annotations or (), lang)
    cascade, priors = choose_cascade(lang, ClassifyOptions(preset, model, tuple(words or ()), embeddings))
    if table is not None and file is not None:
        cascade, priors = with_hits(read_reference(table, file, lang), cascade, priors, preset)
    if phrase is not None:
        found = explain(phrase, cascade, priors, table)
        found["annotated"] = labels.filter(key=key(phrase, lang))["label"].first()
        print(json.dumps(found, indent=2) if as_json else _report(found, table is not None))
    if table is not None and (phrase is None or output is not None):
        write_table(apply_annotations(classify(table, cascade, priors, preset), labels, lang), output)


def _report(found: dict[str, Any], has_table: bool) -> str:
    known = {
        "text": "the text alone"
        + ", since the table lacks this phrase" * (has_table and not found["in_table"]),
        "counts": "the text and its counts",
        "ratings": "the text, its counts and the ratings",
    }
    head = [aligned([[f"{found['phrase']}: {found['label']}, from {known[found['evidence']]}."]])]
    if found["annotated"]:
        head.append(f"That is the model's label. Your annotation, {found['annotated']}, takes its place.")
    head.append("Weights add up to the log odds of yes.")
    parts, reached = ["\n".join(head)], True
    for stage, about in found["stages"].items():
        rows = _by_group(about["reasons"])
        start = "the table's average features" if found["relative"] else "intercept"
        rows.append([f"  {about['start']:+.2f}", "start", start])
        yes = about["probability"] >= 0.5
        verdict = f"{TASK_NAMES[stage]} {'yes' if yes else 'no'} (p = {about['probability']:.2f})"
        parts.append(verdict + ("" if reached else ", but not reached") + "\n" + aligned(rows))
        reached &= yes
    return "\n\n".join(parts)


def _by_group(reasons: list[dict[str, Any]]) -> list[list[str]]:
    """The features of a group overlap and offset each other, so their sum says more than any one."""
    groups: dict[str, list[dict[str, Any]]] = {}
    for reason in reasons:
        groups.setdefault(reason["group"], []).append(reason)
    totals = {group: sum(reason["weight"] for reason in found) for group, found in groups.items()}
    return [
        [
            f"  {totals[group]:+.2f}",
            group,
            ", ".join(f"{reason['feature']} {reason['weight']:+.2f}" for reason in groups[group][:_FEATURES]),
        ]
        for group in sorted(totals, key=lambda group: -abs(totals[group]))
    ]
