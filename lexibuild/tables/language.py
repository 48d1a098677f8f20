"""The language that a table of phrases says it is in."""

import polars as pl

from lexibuild.errors import InputError
from lexibuild.tables.columns import listing
from lexibuild.text.language import language_code


def stated_languages(table: pl.DataFrame, name: str) -> list[str]:
    """The distinct codes in its `lang` column, if it has one."""
    codes = []
    for stated in table.get_column("lang", default=pl.Series()).drop_nulls().unique(maintain_order=True):
        try:
            codes.append(language_code(stated))
        except InputError:
            problem = f"{listing([stated])!r} in column 'lang' is not a language code"
            raise InputError(f"{name}: {problem}. Use one such as tr or en.") from None
    return list(dict.fromkeys(codes))


def table_language(table: pl.DataFrame, name: str, lang: str | None) -> str:
    """The one language that the table and the user's `lang` agree on."""
    codes = stated_languages(table, name)
    if len(codes) > 1:
        raise InputError(f"{name}: the table mixes the languages {', '.join(codes)}. Split it by `lang`.")
    if lang is None and not codes:
        raise InputError(f"{name}: the table has no `lang` column. Give --lang.")
    if lang is not None and codes and codes != [language_code(lang)]:
        raise InputError(
            f"{name}: these phrases are in {codes[0]}, not {lang}. Check --lang, and the `lang` column."
        )
    return language_code(lang or codes[0])
