"""Small Stanza models from a treebank, for where the published ones cannot be downloaded."""

import json
from pathlib import Path
from tempfile import TemporaryDirectory


def train_stanza(treebank: Path, lang: str, folder: Path, settings: dict[str, str]) -> None:
    """Fill a folder for --stanza-dir. The treebank has a `# text` line for each sentence."""
    from stanza.models import mwt_expander, tagger, tokenizer
    from stanza.resources.common import get_md5
    from stanza.utils.datasets import prepare_tokenizer_data

    lines = treebank.read_text("utf-8").splitlines()
    texts = [line.removeprefix("# text = ") for line in lines if line.startswith("# text = ")]
    entry: dict[str, object] = {"packages": {"default": dict.fromkeys(settings, "small")}}
    with TemporaryDirectory() as work:
        text, labels, mwts = (f"{work}/{name}" for name in ("text.txt", "labels", "mwt.json"))
        Path(text).write_text("\n\n".join(texts) + "\n\n", "utf-8")
        prepare_tokenizer_data.main([text, treebank.as_posix(), "-o", labels, "-m", mwts])
        raw = {"txt_file": text, "label_file": labels, "dev_txt_file": text, "dev_label_file": labels}
        gold = {"train_file": treebank, "eval_file": treebank}
        for name, module, files in (
            ("tokenize", tokenizer, raw | {"mwt_json_file": mwts}),
            ("mwt", mwt_expander, gold | {"gold_file": treebank}),
            ("pos", tagger, gold),
        ):
            files |= {"save_dir": folder / lang / name, "save_name": "small.pt"}
            common = f"--lang {lang} --shorthand {lang}_small {settings[name]}".split()
            module.main([*common, *(f"--{option}={value}" for option, value in files.items())])
            entry[name] = {"small": {"md5": get_md5(folder / lang / name / "small.pt")}}
    (folder / "resources.json").write_text(json.dumps({lang: entry}))
