import sys

import polars as pl
import pytest

from lexibuild.errors import InputError
from lexibuild.tagging.choice import choose_tagging

REVIEWS = pl.DataFrame({"text": ["la comida es muy buena"]})


@pytest.mark.parametrize(("lang", "name"), [("es", None), ("tr", "stanza")])
def test_without_stanza_the_message_gives_every_way_on(lang, name, monkeypatch):
    monkeypatch.setitem(sys.modules, "stanza", None)
    with pytest.raises(InputError, match=r'pip install "\.\[stanza\]".*tagger train.*--tagger none'):
        choose_tagging(REVIEWS, lang, name)


def test_a_stanza_folder_is_not_silently_ignored(tmp_path):
    with pytest.raises(InputError, match="--stanza-dir is for --tagger stanza"):
        choose_tagging(REVIEWS, "tr", "builtin", tmp_path)
