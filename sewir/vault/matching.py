"""Finds a ledger's replacements in a text that was edited or written anew. Offsets are the view's."""

import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import regex

from sewir.keys import Key
from sewir.packs.pack import Pack
from sewir.rewrite.dates import DocumentDates
from sewir.rewrite.grammar import fused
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
_MARK_REACH = 5  # characters from a name to its mark: a suffix and a space


class FoundReplacement(NamedTuple):
    start: int
    end: int
    original: str | None
    reason: str = ""
    """Why it has no original."""


class ReplacementFinder:
    def __init__(
        self, text: str, ledger: Ledger, key: Key | None, router: Router, placeholder: regex.Pattern[str]
    ) -> None:
        self._text, self._ledger, self._key, self._router = text, ledger, key, router
        self._placeholder = placeholder
        self._doc = router.route(text, refuse=False)
        self.view = self._doc.view

    def matches(self) -> list[FoundReplacement]:
        """Sorted and disjoint."""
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
        """In another letter case, escaped, or a hash."""
        for found in _LOOKALIKE.finditer(self._doc.text):
            if match := self._looked_up(*found.span()):
                yield match
            elif self._is_ours(found[0]):
                yield FoundReplacement(*found.span(), None, UNKNOWN)

    def _bare_tokens(self) -> Iterator[FoundReplacement]:
        """Also inside brackets that hold more."""
        for found in _BARE_TOKEN.finditer(self._doc.text):
            if match := self._looked_up(*found.span()):
                yield match

    def _is_ours(self, written: str) -> bool:
        kind, _, number = placeholder_key(written, self._router).replace(" ", "_").rpartition("_")
        return kind in _TYPES and number.isdecimal()

    def _looked_up(self, start: int, end: int) -> FoundReplacement | None:
        key, known = placeholder_key(self._doc.text[start:end], self._router), self._ledger.placeholders
        clues = known.get(key) or known.get(key.replace(" ", "_"))
        return _settled(start, end, clues) if clues else None

    def _values(self) -> Iterator[FoundReplacement]:
        occurrences = self._ledger.invented.find(self._doc)
        invented = [found for found in occurrences if not self._is_another_word(found)]
        doubts = AmbiguityCheck(self._doc, self._router.packs, SpanSet(found[:2] for found in invented))
        for found in invented:
            if found.value in self._ledger.standing:
                yield FoundReplacement(found.start, found.end, None, ALSO_REAL)
            elif doubts.is_short(found):
                yield FoundReplacement(found.start, found.end, None, SHORT)
            elif doubts.is_in_another_name(found):
                yield FoundReplacement(found.start, found.end, None, IN_ANOTHER_NAME)
            elif (match := _settled(found.start, found.end, clues := self._ledger.values[found.value])).reason:
                yield match
            else:
                written = self._doc.view.original(self._text, found.start, found.end)
                yield match._replace(original=_as_written(written, *next(iter(clues.values()))))

    def _is_another_word(self, found: PhraseMatch[str]) -> bool:
        """An everyday word that only looks like a pseudonym with a clitic, or in lower case."""
        doc = self._doc
        if len(found.tokens) > 1 or not doc.is_everyday(found.tokens[0]):
            return False
        shown = (shown for shown, _ in self._ledger.values[found.value].values())
        is_lowered = doc.text[found.start : found.end].islower() and not any(map(str.islower, shown))
        return is_lowered or (found.start, found.end) != doc.span(found.tokens)

    def _dates(self) -> Iterator[FoundReplacement]:
        """A shifted day in any wording. Another date is left whole, though its year may be a shifted one."""
        doc, ledger = self._doc, self._ledger
        if not ledger.days:
            return
        calendars = DocumentDates(doc, self._router.packs, [(0, len(doc.text))])
        for one in calendars.within(0, len(doc.text)):
            is_shifted = ledger.dates.get(str(one.ordinal())) if all(one.date) else None
            if is_shifted and (changes := calendars.shifted(one, -ledger.days)):
                yield FoundReplacement(*one.span, doc.view.spliced(self._text, *one.span, changes))
            elif one.date.month:
                yield FoundReplacement(*one.span, None)

    def _marks(self, matches: list[FoundReplacement]) -> Iterator[FoundReplacement]:
        """A real name is no longer "not her real name"."""
        restored, taken = SpanSet(one[:2] for one in matches if one.original), SpanSet(one[:2] for one in matches)
        fold = self._router.tokenizer.normalizer.letters
        marks = [regex.escape(fold(mark)) for pack in self._router.packs for mark in pack.grammar.changed.values()]
        for found in regex.finditer(f" (?:{'|'.join(marks)})", self._doc.text) if marks else ():
            if restored.touches(found.start() - _MARK_REACH, found.start()) and not taken.touches(*found.span()):
                yield FoundReplacement(*found.span(), "")

    def _with_suffix(self, match: FoundReplacement) -> FoundReplacement:
        tokens = self._doc.tokens
        suffix = self._doc.text[match.end : tokens.ends[tokens.touching(match.end - 1, match.end).stop - 1]]
        pack = self._router.owner(match.original[-1]) if match.original else None
        joined = fused(match.original or "", suffix, pack) if pack else None
        return match._replace(end=match.end + 1, original=joined) if joined else match


def _settled(start: int, end: int, clues: Mapping[str, list[str]]) -> FoundReplacement:
    originals = {original for _, original in clues.values()}
    return (
        FoundReplacement(start, end, originals.pop())
        if len(originals) == 1
        else FoundReplacement(start, end, None, SEVERAL)
    )


def _as_written(written: str, shown: str, original: str) -> str:
    """In the text's letter case, and without the marks at its ends, which the text still has."""
    edges = _EDGES.fullmatch(shown)
    before, core, after = edges.groups() if edges else ("", shown, "")
    original = original.removeprefix(before).removesuffix(after)
    if written == core:
        return original
    return original.upper() if written.isupper() else original.title() if original.isupper() else original


_LEAST_LETTERS, _LEAST_DIGITS = 2, 4


class AmbiguityCheck:
    def __init__(self, doc: Doc, packs: Sequence[Pack], invented: SpanSet) -> None:
        self._doc, self._invented = doc, invented
        self._units = {unit for pack in packs for unit in pack.lexicon.fold(pack.generalizations.units)}

    def is_short(self, found: PhraseMatch[str]) -> bool:
        """Or a shifted year that is an amount here."""
        key, forms = found.value, self._doc.forms
        if not key.isascii() or key.isalpha():
            return len(key) < _LEAST_LETTERS
        if len(key) != _LEAST_DIGITS or not key.isdecimal():
            return len(key) < _LEAST_DIGITS
        beside = {index: forms[index] for index in self._beside(found)}
        following = beside.get(found.tokens.stop)
        return following in self._units or any(unicodedata.category(form[0]) == "Sc" for form in beside.values())

    def is_in_another_name(self, found: PhraseMatch[str]) -> bool:
        """Where Paige Renshaw was invented, Paige Jones is somebody else."""
        return len(found.tokens) == 1 and found.value.isalpha() and any(map(self._is_name, self._beside(found)))

    def _beside(self, found: PhraseMatch[str]) -> list[int]:
        """The tokens before and after it, with no more than a space in between."""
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
