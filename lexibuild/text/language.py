"""Language files: everything that differs by language and that a user may edit.

A file has `[sections]` of `name = word word ...` lines, and `[patterns]` has one pattern a line.
A user's file is laid over the language's own, which is laid over `generic.txt`.
"""

import logging
import os
import re
from dataclasses import dataclass
from functools import cache, reduce
from pathlib import Path

from lexibuild.errors import InputError
from lexibuild.resources import shipped

log = logging.getLogger(__name__)

LANGUAGES_VARIABLE = "LEXIBUILD_LANGUAGES"  # a folder of the user's own language files
# Sections whose names are fixed change line by line; the others are replaced whole.
_MERGED = ("spelling", "context")
_REPLACED = ("tags", "words", "patterns")
_NAMES = {"turkish": "tr", "türkçe": "tr", "turkce": "tr", "tur": "tr", "english": "en", "eng": "en"}


@dataclass(frozen=True)
class Line:
    place: str
    name: str
    values: tuple[str, ...]


@dataclass(frozen=True, eq=False)
class Language:
    code: str
    sections: dict[str, list[Line]]

    def setting(self, name: str) -> tuple[str, ...]:
        """The words of one line of `[spelling]` or `[context]`."""
        lines = [line for section in _MERGED for line in self.sections[section] if line.name == name]
        return lines[-1].values


def language_code(lang: str) -> str:
    """`tr` for `TR`, `tr-TR` and `Turkish`."""
    name = lang.strip().lower()
    code = _NAMES.get(name) or re.split("[-_]", name)[0]
    if not re.fullmatch("[a-z]{2,3}", code):
        raise InputError(
            f"{lang!r} is not a language code. Give --lang two or three letters, such as tr or en."
        )
    return code


@cache
def load_language(lang: str) -> Language:
    code = language_code(lang)
    language = Language(code, _parse(shipped("patterns", "generic.txt")))
    paths = [shipped("patterns", f"{code}.txt")]
    if folder := os.environ.get(LANGUAGES_VARIABLE):
        paths.append(Path(folder, f"{code}.txt"))
    return reduce(_lay_over, filter(Path.exists, paths), language)


def overlay(language: Language, path: Path) -> Language:
    """For `--patterns`, which reaches extraction only."""
    changed = _lay_over(language, path)
    if any(
        changed.setting(line.name) != language.setting(line.name) for line in language.sections["context"]
    ):
        log.warning(
            f"{path}: --patterns does not change how text is scored. For [context] to count everywhere, "
            f"name the file {language.code}.txt and set {LANGUAGES_VARIABLE} to its folder."
        )
    return changed


def _lay_over(language: Language, path: Path) -> Language:
    sections = dict(language.sections)
    for section, lines in _parse(path).items():
        if section in _MERGED:
            known = dict.fromkeys(line.name for line in sections[section])
            for line in lines:
                if line.name not in known:
                    raise InputError(
                        f"{line.place}: [{section}] has no {line.name!r}. Use: {', '.join(known)}."
                    )
            lines = sections[section] + lines
        sections[section] = lines
    return Language(language.code, sections)


def _parse(path: Path) -> dict[str, list[Line]]:
    sections: dict[str, list[Line]] = {}
    section = "patterns"
    try:
        content = path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise InputError(f"{path}: a pattern file must be UTF-8. Save it as that.") from None
    for number, raw in enumerate(content.splitlines(), 1):
        text, place = re.sub(r"(^|\s)#.*", "", raw).strip(), f"{path}, line {number}"
        if not text:
            continue
        if header := re.fullmatch(r"\[\s*(.*?)\s*\]", text):
            section = header[1].lower()
            if section not in _MERGED + _REPLACED:
                raise InputError(f"{place}: unknown section {text}. Use: {', '.join(_MERGED + _REPLACED)}.")
            sections.setdefault(section, [])
            continue
        lines = sections.setdefault(section, [])
        if section == "patterns":
            lines.append(Line(place, "", tuple(text.lower().split())))
        elif entry := re.fullmatch(r"([\w -]+?)\s*=(.*)", text):
            lines.append(Line(place, entry[1].lower(), tuple(entry[2].split())))
        elif lines and raw[0].isspace():
            lines[-1] = Line(lines[-1].place, lines[-1].name, (*lines[-1].values, *text.split()))
        else:
            raise InputError(f"{place}: expected `name = word word ...`, found {text!r}.")
    return sections
