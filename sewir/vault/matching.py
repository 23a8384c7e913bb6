"""Finds a ledger's replacements in a text that was edited or written anew. Offsets are those of the normalized text."""

import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import regex

from sewir.keys import Key
from sewir.packs.pack import Pack
from sewir.rewrite.dates import DocumentDates
from sewir.rewrite.grammar import fuse_suffix, suffix_after
from sewir.rewrite.languages import owner_of
from sewir.rewrite.ledger import Ledger
from sewir.rewrite.persons import is_name_suffix, listed_gender
from sewir.rewrite.styles.placeholders import OPENING, decrypted, placeholder_key
from sewir.text.doc import Doc
from sewir.text.phrases import PhraseMatch
from sewir.text.router import Router
from sewir.text.spans import SpanSet
from sewir.values import DESCRIPTIONS, TYPES

UNKNOWN, SEVERAL = "not in the vault", "stands for several values"
ALSO_REAL, SHORT, UNREADABLE = "also stood in a text as itself", "too short to be sure", "can't be decrypted"
IN_ANOTHER_NAME = "part of another name"

_TOKEN = r"[A-Za-z]{2,30}(?:\\?_[A-Za-z]{2,30}){0,4}\\?_[0-9]{1,6}"
_LOOKALIKE = regex.compile(
    rf"(?P<bracketed>\\?\[[^\[\]\n]{{1,60}}\]|\\?<[^<>\n]{{1,60}}>)|(?<![A-Za-z0-9])(?:{_TOKEN}|(?:[0-9a-fA-F]{{64}}){{1,2}})(?![A-Za-z0-9])"
)
_BARE_TOKEN = regex.compile(rf"(?<![A-Za-z0-9]){_TOKEN}(?![A-Za-z0-9])")
_EDGES = regex.compile(r"(\W*)(.*?)(\W*)", regex.DOTALL)
_TYPES = {kind.lower() for kind in (*TYPES, *DESCRIPTIONS)}
_LEAST_LETTERS, _LEAST_DIGITS = 2, 4
_MARK_REACH = 5  # characters from a name to its mark: a suffix and a space


class FoundReplacement(NamedTuple):
    """A span that is or resembles a replacement, with its original if that is certain."""

    start: int
    end: int
    original: str | None
    reason: str = ""
    """Why it has no original, if that is to be reported."""


class ReplacementFinder:
    """Searches one text for placeholders, invented values and shifted dates."""

    def __init__(
        self, text: str, ledger: Ledger, key: Key | None, router: Router, placeholder: regex.Pattern[str]
    ) -> None:
        self._text, self._ledger, self._key, self._router = text, ledger, key, router
        self._placeholder = placeholder
        self._doc = router.route(text, refuse=False)
        self.view = self._doc.view

    def matches(self) -> list[FoundReplacement]:
        """Return what was found, sorted and disjoint."""
        matches: list[FoundReplacement] = []
        values = list(self._values())
        whole = SpanSet(match[:2] for match in values)
        dates = [match for match in self._dates() if not whole.contains(match.start, match.end - 1)]
        for layer in (self._placeholders(), self._lookalikes(), self._bare_tokens(), dates, values):
            taken = SpanSet(match[:2] for match in matches)
            matches += [match for match in layer if not taken.touches(match.start, match.end)]
        matches = [self._with_suffix(match) for match in matches if match.original is not None or match.reason]
        return sorted([*matches, *self._marks(matches)], key=lambda match: match[:2])

    def _placeholders(self) -> Iterator[FoundReplacement]:
        for found in self._placeholder.finditer(self._doc.text):
            start = found.start() - self._doc.text.endswith("\\[", 0, found.start() + 1)
            if found[0].startswith(OPENING):
                original = decrypted(found[0], self._key) if self._key else None
                yield FoundReplacement(start, found.end(), original, "" if original is not None else UNREADABLE)
            else:
                yield self._looked_up(start, found.end()) or FoundReplacement(start, found.end(), None, UNKNOWN)

    def _lookalikes(self) -> Iterator[FoundReplacement]:
        """Yield the hashes, and the placeholders that are in another letter case or escaped."""
        for found in _LOOKALIKE.finditer(self._doc.text):
            if match := self._looked_up(*found.span()):
                yield match
            elif self._looks_like_a_token(found[0]):
                yield FoundReplacement(*found.span(), None, UNKNOWN)

    def _bare_tokens(self) -> Iterator[FoundReplacement]:
        """Yield the tokens that have no brackets of their own."""
        for found in _BARE_TOKEN.finditer(self._doc.text):
            if match := self._looked_up(*found.span()):
                yield match

    def _looks_like_a_token(self, written: str) -> bool:
        kind, _, number = placeholder_key(written, self._router).replace(" ", "_").rpartition("_")
        return kind in _TYPES and number.isdecimal()

    def _looked_up(self, start: int, end: int) -> FoundReplacement | None:
        key, known = placeholder_key(self._doc.text[start:end], self._router), self._ledger.placeholders
        entries = known.get(key) or known.get(key.replace(" ", "_"))
        return _resolved(start, end, entries) if entries else None

    def _values(self) -> Iterator[FoundReplacement]:
        occurrences = self._ledger.invented.find(self._doc)
        invented = [found for found in occurrences if not self._is_another_word(found)]
        ambiguity = AmbiguityCheck(self._doc, self._router.packs, SpanSet(found[:2] for found in invented))
        for found in invented:
            if found.value in self._ledger.standing:
                yield FoundReplacement(found.start, found.end, None, ALSO_REAL)
            elif ambiguity.is_short(found):
                yield FoundReplacement(found.start, found.end, None, SHORT)
            elif ambiguity.is_in_another_name(found):
                yield FoundReplacement(found.start, found.end, None, IN_ANOTHER_NAME)
            elif (match := _resolved(found.start, found.end, entries := self._ledger.values[found.value])).reason:
                yield match
            else:
                written = self._doc.view.original(self._text, found.start, found.end)
                yield match._replace(original=_as_written(written, *next(iter(entries.values()))))

    def _is_another_word(self, found: PhraseMatch[str]) -> bool:
        """Tell whether a match is an everyday word that only resembles a pseudonym with a clitic or in lower case."""
        doc = self._doc
        if len(found.tokens) > 1 or not doc.is_everyday(found.tokens[0]):
            return False
        shown = (shown for shown, _ in self._ledger.values[found.value].values())
        is_lowered = doc.text[found.start : found.end].islower() and not any(map(str.islower, shown))
        return is_lowered or (found.start, found.end) != doc.span(found.tokens)

    def _dates(self) -> Iterator[FoundReplacement]:
        """Yield the shifted days in any wording, and the other dates, which stay whole even with a shifted year."""
        doc, ledger = self._doc, self._ledger
        if not ledger.days:
            return
        dates = DocumentDates(doc, self._router.packs, [(0, len(doc.text))])
        for found in dates.within(0, len(doc.text)):
            is_shifted = ledger.dates.get(str(found.ordinal())) if all(found.date) else None
            if is_shifted and (changes := dates.shifted(found, -ledger.days)):
                yield FoundReplacement(*found.span, doc.view.spliced(self._text, *found.span, changes))
            elif found.date.month:
                yield FoundReplacement(*found.span, None)

    def _marks(self, matches: list[FoundReplacement]) -> Iterator[FoundReplacement]:
        """Yield the marks such as "(not her real name)" after restored names, which are to be removed."""
        restored, taken = (
            SpanSet(match[:2] for match in matches if match.original),
            SpanSet(match[:2] for match in matches),
        )
        fold = self._router.tokenizer.normalizer.letters
        marks = [regex.escape(fold(mark)) for pack in self._router.packs for mark in pack.grammar.changed.values()]
        for found in regex.finditer(f" (?:{'|'.join(marks)})", self.view.common) if marks else ():
            if restored.touches(found.start() - _MARK_REACH, found.start()) and not taken.touches(*found.span()):
                yield FoundReplacement(*found.span(), "")

    def _with_suffix(self, match: FoundReplacement) -> FoundReplacement:
        suffix, own = suffix_after(self._doc, match.end), owner_of(self._doc, match.end, match.end + 1)
        pack = self._router.owner(match.original[-1], own) if match.original else None
        joined = fuse_suffix(match.original or "", suffix, pack) if pack else None
        return match._replace(end=match.end + 1, original=joined) if joined else match


def _resolved(start: int, end: int, entries: Mapping[str, list[str]]) -> FoundReplacement:
    originals = {original for _, original in entries.values()}
    return (
        FoundReplacement(start, end, originals.pop())
        if len(originals) == 1
        else FoundReplacement(start, end, None, SEVERAL)
    )


def _as_written(written: str, shown: str, original: str) -> str:
    """Return an original in the text's letter case, without the marks at its ends that the text still has."""
    edges = _EDGES.fullmatch(shown)
    before, core, after = edges.groups() if edges else ("", shown, "")
    original = original.removeprefix(before).removesuffix(after)
    if written == core:
        return original
    return original.upper() if written.isupper() else original.title() if original.isupper() else original


class AmbiguityCheck:
    """Tells where a match for an invented value may be something else."""

    def __init__(self, doc: Doc, packs: Sequence[Pack], invented: SpanSet) -> None:
        self._doc, self._invented = doc, invented
        self._units = {unit for pack in packs for unit in pack.lexicon.fold(pack.generalizations.units)}

    def is_short(self, found: PhraseMatch[str]) -> bool:
        """Tell whether a match is too short to be sure, or is a shifted year that stands as an amount here."""
        key, forms = found.value, self._doc.forms
        if not key.isascii() or key.isalpha():
            return len(key) < _LEAST_LETTERS
        if len(key) != _LEAST_DIGITS or not key.isdecimal():
            return len(key) < _LEAST_DIGITS
        beside = {index: forms[index] for index in self._beside(found)}
        following = beside.get(found.tokens.stop)
        return following in self._units or any(unicodedata.category(form[0]) == "Sc" for form in beside.values())

    def is_in_another_name(self, found: PhraseMatch[str]) -> bool:
        """Tell whether a match is part of another name, as in Paige Jones where Paige Renshaw was invented."""
        return len(found.tokens) == 1 and found.value.isalpha() and any(map(self._is_name, self._beside(found)))

    def _beside(self, found: PhraseMatch[str]) -> list[int]:
        """Return the tokens before and after a match that are no more than a space away."""
        tokens, text = self._doc.tokens, self._doc.text
        before, after = found.tokens[0] - 1, found.tokens.stop
        gaps = {before: text[tokens.ends[before] : found.start]} if before >= 0 else {}
        if after < len(self._doc.forms):
            gaps[after] = text[found.end : tokens.starts[after]]
        return [index for index, gap in gaps.items() if gap in ("", " ")]

    def _is_name(self, index: int) -> bool:
        doc, tokens = self._doc, self._doc.tokens
        word, form, pack = tokens.words[index], doc.forms[index], doc.owners[index]
        if not pack or len(word) < _LEAST_LETTERS or word.islower() or doc.is_everyday(index):
            return False
        is_no_name = form in pack.lexicon.titles_and_ranks or form in pack.lexicon.never_names
        if is_no_name or is_name_suffix(form, pack) or self._invented.touches(tokens.starts[index], tokens.ends[index]):
            return False
        if word.istitle() and index != doc.sentences[doc.sentence_at(tokens.starts[index])].start:
            return form not in pack.lexicon.designators
        return bool(listed_gender(pack.speller.key(form), pack, [pack]))
