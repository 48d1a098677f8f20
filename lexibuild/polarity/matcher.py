"""Reading polarity off a text: which words and phrases fire, and what their context makes of them."""

from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray

from lexibuild.polarity.context import Role, Roles, Scopes, among, clause_weights, find_operators
from lexibuild.polarity.phrases import Flags, PhraseIndex, Places, Spans, longest_first
from lexibuild.polarity.words import Scores, WordScores, negation
from lexibuild.text.keyed import Keyed
from lexibuild.text.language import Language

# A weaker score is a hint: it neither uses up a negator nor keeps a phrase from matching across it.
POLAR = 0.25
_BARE = -0.25  # a negator or a wish with nothing polar in its reach
_REACH_FORWARD, _REACH_BACK, _REACH_OF_MOOD, _REACH_OF_PAIR = 4, 2, 3, 8  # tokens
_NEGATORS = (Role.NEGATORS_BEFORE, Role.NEGATORS_AFTER)
_TURNING = (*_NEGATORS, Role.WISHES_BEFORE, Role.WISHES_AFTER)


@dataclass(frozen=True)
class Matches:
    """Words and phrases in order of place. They do not overlap."""

    start: Places  # [match] its first token
    end: Places  # [match] one past its last token
    entry: Places  # [match] its row among the phrases, or -1 for a single word
    score: Scores  # [match] as listed
    factor: Scores  # [match] what its context multiplies that by
    roles: Roles  # [token] as an operator

    @property
    def value(self) -> Scores:
        return self.score * self.factor


class Matcher:
    def __init__(self, language: Language, words: pl.DataFrame, phrases: pl.DataFrame | None = None) -> None:
        """Both tables have a distinct `key` and a `score` in each row."""
        self.language = language
        self.words = WordScores(words)
        self._index = None if phrases is None else PhraseIndex(phrases["key"])
        self._phrase_scores = np.empty(0) if phrases is None else phrases["score"].to_numpy()

    def match(self, keyed: Keyed, every_word: bool = False) -> Matches:
        """`every_word` also lists the words that score 0, with the factor that they would get."""
        key_scores = self.words.of(keyed.keys)
        score = key_scores[keyed.key]
        operators, roles = find_operators(keyed, self.language)
        self._add_suffix_roles(keyed, key_scores, roles)
        silent, _ = operators.tokens()
        asking = among(roles, *_TURNING)
        # These keep their own score whatever stands near them, and are no operator's object.
        turning = asking | (roles == Role.ASIDES)
        score[silent] = 0
        bare = asking & (score == 0) & ~keyed.marked("+neg")
        bare[silent] = False
        bare[operators.start] = asking[operators.start]
        score[bare] = _BARE

        end, entry = np.arange(1, len(score) + 1), np.full(len(score), -1)
        end[operators.start] = operators.end
        listed = keyed.is_word | (score != 0) if every_word else score != 0
        if every_word:
            listed[silent] = bare[silent]
        polar = (np.abs(score) >= POLAR) & ~turning
        acting = _carry_negators(keyed, roles)
        if self._index is not None:
            phrases = self._phrases(self._index, keyed, operators, roles, polar | turning)
            covered, _ = phrases.tokens()
            listed[covered] = polar[covered] = turning[covered] = False
            acting[covered[among(roles[covered], *_TURNING, Role.HEDGES)]] = Role.NONE
            first = phrases.start
            score[first], end[first], entry[first] = (
                self._phrase_scores[phrases.entry],
                phrases.end,
                phrases.entry,
            )
            listed[first], polar[first] = True, np.abs(score[first]) >= POLAR

        start = np.flatnonzero(listed)
        factor, spent = _factors(keyed, acting, start, end[start], score[start], polar, turning[start])
        # An operator that has changed a polar neighbour does not also count as a word.
        first_token = np.arange(len(score))
        token, span = operators.tokens()
        first_token[token] = operators.start[span]
        unspent = np.ones(len(score), bool)
        unspent[first_token[spent]] = False
        kept = np.flatnonzero(unspent[start] | (entry[start] >= 0))
        start = start[kept]
        return Matches(start, end[start], entry[start], score[start], factor[kept], roles)

    def _add_suffix_roles(self, keyed: Keyed, key_scores: Scores, roles: Roles) -> None:
        """A negated verb with little polarity of its own negates its object: "sorun yaşamadık"."""
        negated = np.flatnonzero(keyed.keys.str.contains("+neg", literal=True).to_numpy())
        plain = self.words.of(keyed.keys.gather(negated).str.replace(r"\+neg.*", ""))
        own = key_scores[negated]
        role_of_key = np.zeros(len(keyed.keys), np.int8)
        role_of_key[negated[(np.abs(plain) < 0.35) & (own > -0.65) & (own < 0.2)]] = Role.NEGATORS_AFTER
        role_of_key[keyed.keys.str.contains("+wish", literal=True).to_numpy()] = Role.WISHES_AFTER
        np.copyto(roles, role_of_key[keyed.key], where=roles == Role.NONE)

    def _phrases(
        self, index: PhraseIndex, keyed: Keyed, operators: Spans, roles: Roles, telling: Flags
    ) -> Spans:
        fillers = among(roles, Role.FILLERS, Role.INTENSIFIERS, Role.DIMINISHERS, Role.CONCORD)
        negated = keyed.marked("+neg") | keyed.marked("+siz")
        found = index.find(keyed, fillers, fillers | (roles == Role.NONE) & ~telling & ~negated)
        # A phrase may hold an expression such as "could have" whole, but may not cut one.
        token, span = operators.tokens()
        inside = np.zeros(len(roles) + 1, bool)
        inside[token] = token != operators.start[span]
        # Nor may it be a negator and no more: "bir şey yok" must be free to negate the word before it.
        negator_end = np.zeros(len(roles), np.intp)
        negator_end[operators.start] = operators.end * among(roles[operators.start], *_NEGATORS)
        found = found.take(
            ~inside[found.start] & ~inside[found.end] & (negator_end[found.start] != found.end)
        )
        return longest_first(found, np.abs(self._phrase_scores[found.entry]), len(roles))


def _carry_negators(keyed: Keyed, roles: Roles) -> Roles:
    """The roles, with two more kinds of negator.

    One is the "or" of "not clean or comfortable". The other is the first "ne" of "ne temiz ne de rahat".
    """
    negators = roles == Role.NEGATORS_BEFORE
    roles, at = roles.copy(), np.flatnonzero(roles == Role.ALTERNATIVES)
    if len(at):
        scopes = Scopes(keyed, roles, at, at + 1, np.zeros(len(roles), bool))
        roles[at[scopes.before(negators, _REACH_FORWARD) >= 0]] = Role.NEGATORS_BEFORE
    at, sentence = np.flatnonzero(roles == Role.CORRELATIVES), keyed.tokens.sentence
    ahead = (at[:, None] + np.arange(2, _REACH_OF_PAIR)).clip(None, len(roles) - 1)  # [correlative, step]
    paired = (
        negators[ahead] & (keyed.key[ahead] == keyed.key[at, None]) & (sentence[ahead] == sentence[at, None])
    )
    roles[at[paired.any(axis=1)]] = Role.NEGATORS_BEFORE
    return roles


def _factors(
    keyed: Keyed, roles: Roles, start: Places, end: Places, score: Scores, polar: Flags, is_operator: Flags
) -> tuple[Scores, NDArray[np.intp]]:
    """[span] what context does to its score; and the operator tokens that found a polar span to act on."""
    scopes = Scopes(keyed, roles, start, end, polar)
    reached = [
        scopes.before(roles == Role.NEGATORS_BEFORE, _REACH_FORWARD),
        scopes.after(roles == Role.NEGATORS_AFTER, _REACH_BACK),
        scopes.before(roles == Role.WISHES_BEFORE, _REACH_FORWARD),
        scopes.after(roles == Role.WISHES_AFTER, _REACH_OF_MOOD),
    ]
    before, after, wish_before, wish_after = ((operator >= 0) & ~is_operator for operator in reached)
    # "Bir daha asla" is a complaint, and the negated verb that follows only agrees with it.
    concord = np.append(0, np.cumsum(roles == Role.CONCORD))
    negated = before ^ (after & ((score >= 0) | (concord[end] == concord[start])))
    factor = np.where(negated, negation(score), np.float32(1))
    wished = (wish_before | wish_after) & (score * factor >= 0)
    factor[wished] *= -np.maximum(0.6, 0.35 / np.maximum(score[wished], POLAR))

    factor[(scopes.before(roles == Role.HEDGES, _REACH_OF_MOOD) >= 0) & ~negated] *= 0.6
    previous = np.where(keyed.joined[start], roles[start - 1], Role.NONE)
    factor[(previous == Role.INTENSIFIERS) & ~negated] *= 1.2
    factor[previous == Role.DIMINISHERS] *= 0.75
    reached.append(np.where((previous == Role.INTENSIFIERS) | (previous == Role.DIMINISHERS), start - 1, -1))
    spent = np.concatenate([operator[(operator >= 0) & polar[start]] for operator in reached])
    return factor * clause_weights(keyed, roles)[start], spent
