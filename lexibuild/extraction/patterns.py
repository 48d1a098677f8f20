"""Tag patterns: compiled from a language file, and matched against token arrays."""

from dataclasses import dataclass
from itertools import product
from math import prod

import numpy as np
import polars as pl
from numpy.typing import NDArray

from lexibuild.errors import InputError
from lexibuild.tagging.tagger import UPOS
from lexibuild.text.keyed import Keyed
from lexibuild.text.keys import word_keys
from lexibuild.text.language import Language, Line

MAX_WORDS = 8
MAX_SEQUENCES = 20_000
BY_ASSOCIATION = "by association"  # as a pattern line: any words that hold together strongly enough


@dataclass(frozen=True)
class Patterns:
    """A trie over word classes. Class 0 is "any other word"; state 0 is the dead end and 1 the root."""

    names: tuple[str, ...]
    by_association: bool
    longest: int
    class_of_tag: NDArray[np.int32]  # [tag]
    class_of_key: dict[str, int]
    steps: NDArray[np.int32]  # [state, class] the next state
    accepts: NDArray[np.int16]  # [state] the first pattern that ends here, or -1

    def match(self, keyed: Keyed, tags: NDArray[np.uint8]) -> list[NDArray[np.int16]]:
        """For each length from 1 word on, [token] the first pattern of that length to start there, or -1."""
        listed = keyed.keys.replace_strict(self.class_of_key, default=0, return_dtype=pl.Int32)
        by_word = listed.to_numpy().take(keyed.key)
        classes = (by_word + self.class_of_tag.take(tags) * (by_word == 0)) * keyed.is_word
        starts = np.arange(len(tags))
        state = np.ones(len(tags), np.int32)
        found = []
        for offset in range(self.longest):
            state = self.steps.take(state * self.steps.shape[1] + classes[offset:].take(starts))
            found.append(np.full(len(tags), -1, np.int16))
            found[-1][starts] = self.accepts.take(state)
            alive = np.flatnonzero((state > 0) & keyed.joined[offset + 1 :].take(starts))
            starts, state = starts.take(alive), state.take(alive)
        return found


def compile_patterns(language: Language) -> Patterns:
    tag_lines, word_lines, lines = (language.sections[name] for name in ("tags", "words", "patterns"))
    by_association = any(" ".join(line.values) == BY_ASSOCIATION for line in lines)
    lines = [line for line in lines if " ".join(line.values) != BY_ASSOCIATION]
    classes = {
        name: n for n, name in enumerate(dict.fromkeys(line.name for line in tag_lines + word_lines), 1)
    }
    class_of_tag = np.zeros(len(UPOS), np.int32)
    for line in tag_lines:
        for tag in line.values:
            if tag.upper() not in UPOS:
                raise InputError(f"{line.place}: {tag!r} is not a UPOS tag. Use: {', '.join(UPOS)}.")
            class_of_tag[UPOS.index(tag.upper())] = classes[line.name]
    listed = [(word, classes[line.name]) for line in word_lines for word in line.values]
    keys = word_keys(pl.Series([word for word, _ in listed], dtype=pl.String), language.code)
    class_of_key = {key: number for key, (_, number) in zip(keys, listed, strict=True)}

    width = len(classes) + 1
    steps, accepts = [[0] * width, [0] * width], [-1, -1]
    budget = MAX_SEQUENCES
    for number, line in enumerate(lines):
        slots = _slots(line, classes)
        budget -= prod(map(len, slots))
        if budget < 0:
            raise InputError(
                f"{line.place}: the patterns stand for more than {MAX_SEQUENCES:,} tag sequences. "
                "Use fewer optional slots or alternatives."
            )
        for choice in product(*slots):
            sequence, state = [word_class for word_class in choice if word_class], 1
            for word_class in sequence:
                if not steps[state][word_class]:
                    steps[state][word_class] = len(steps)
                    steps.append([0] * width)
                    accepts.append(-1)
                state = steps[state][word_class]
            if len(sequence) > 1 and accepts[state] < 0:
                accepts[state] = number
    return Patterns(
        tuple(" ".join(line.values) for line in lines),
        by_association,
        max((len(line.values) for line in lines), default=0),
        class_of_tag,
        class_of_key,
        np.array(steps, np.int32),
        np.array(accepts, np.int16),
    )


def _slots(line: Line, classes: dict[str, int]) -> list[list[int]]:
    """The classes that each slot accepts, with 0 for "absent"."""
    if not 2 <= len(line.values) <= MAX_WORDS:
        raise InputError(f"{line.place}: a pattern has 2 to {MAX_WORDS} slots, such as `adv adj noun`.")
    slots = []
    for slot in line.values:
        names = slot.removesuffix("?").split("|")
        if unknown := [name for name in names if name not in classes]:
            raise InputError(
                f"{line.place}: unknown class {unknown[0]!r}. Use {', '.join(classes)}, "
                "or define it under [tags] or [words]."
            )
        slots.append([classes[name] for name in names] + [0] * slot.endswith("?"))
    return slots
