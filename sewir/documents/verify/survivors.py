"""What a result has hidden, and the search for mentions of it in any text."""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property, partial
from itertools import accumulate
from typing import NamedTuple

from sewir.documents.formats.vocabulary import VOCABULARY
from sewir.documents.verify.reader.extract import Extract
from sewir.link.given import KNOWN, is_title
from sewir.link.values import PHONE_DIGITS
from sewir.text.keys import phrase_key, word_key
from sewir.text.phrases import PhraseMatch, PhraseMatcher
from sewir.text.router import Router
from sewir.text.spans import Span
from sewir.values import (
    AGE,
    DATE_OF_BIRTH,
    DATE_TIME,
    DEMOGRAPHIC,
    LOCATION,
    NRP,
    ORGANIZATION,
    OTHER,
    PERSON,
    PHONE_NUMBER,
    QUANTITY,
    UNKNOWN_SCRIPT,
    Edit,
    Result,
)

_DISTINCTIVE = 7  # characters
_BEYOND_CHANCE = 9  # digits; among a file's sizes, offsets and amounts, a shorter number may be anything
_SHORTEST_WORD, _SHORTEST_LATIN_WORD, _SHORTEST_NUMBER = 3, 4, 5
_COMMONPLACE = (AGE, DATE_TIME, DEMOGRAPHIC, NRP, QUANTITY)
_LOOSE = (PERSON, DATE_OF_BIRTH, LOCATION, ORGANIZATION, OTHER, UNKNOWN_SCRIPT)
_PHONE_PREFIXES = ("", "0", "251", "00251")
_GENERAL = (ORGANIZATION, OTHER, LOCATION)
_LONGEST_ADDRESS = 200  # characters
_BATCH = 200_000  # characters
_BETWEEN = "\n?\n"  # no phrase runs over a sentence's end
_BARE_NUMBER = re.compile(r"[-+.0-9eE]+|[-0-9]{10}T[0-9:.+Z-]+")
_HYPHEN = re.compile(r"-(?<=[^\W\d]-)(?=[^\W\d])")  # or cv-almaz-kebede would be one word
_SITE = re.compile(r"(?:https?://)?[\w.-]+/?")
_RESOURCE_PATH = re.compile(r"""[^\s"'()?#]{1,500}\.(?:css|m?js|woff2?|ttf|otf|eot)\b""")
_NO_LETTER = re.compile(r"[\W_]+")


class _Form(NamedTuple):
    key: str
    edit: Edit
    is_distinctive: bool
    """Whether it is a mention even in markup, and even though its letters also stay somewhere."""


@dataclass(frozen=True, slots=True)
class Survivor:
    """A mention of something hidden."""

    extract: Extract
    start: int
    end: int
    edit: Edit = field(repr=False)


class SurvivorSearch:
    def __init__(
        self, original: str, result: Result, left: Iterable[Span], router: Router, others: Iterable[str] = ()
    ) -> None:
        """`left` has the original's spans that stay on purpose. No part of one of the `others` is a mention."""
        self._router, self._text, self._key = router, result.text, partial(letters_of, router=router)
        self._replacements = set(map(self._key, {edit.replacement for edit in result.edits}))
        self._left = {original[start:end] for start, end in left}
        forms: dict[str, _Form | None] = {}
        for words, edit in spellings(original, result.edits, router):
            for form in self._forms(words, edit):
                if form.is_distinctive or form.key not in forms:
                    forms[form.key] = form
        self._phrases = PhraseMatcher(dict.fromkeys(map(self._key, others)) | forms)
        self._is_empty = not forms
        self._stays = cache(lambda key: key in self._letters)

    def is_replacement(self, text: str) -> bool:
        return self._key(text) in self._replacements

    def traces(self, extracts: Iterable[Extract]) -> Iterator[Survivor]:
        for batch in _batches(extracts):
            if self._is_empty:
                continue  # but read on: a file that does not open must not pass
            starts = list(accumulate((len(extract.text) + len(_BETWEEN) for extract in batch), initial=0))
            text = _HYPHEN.sub(" ", _BETWEEN.join(extract.text for extract in batch))
            document = self._router.route(text, refuse=False)
            unmended = (
                self._router.tokenizer.normalizer.view(text, mend=False) if document.view.rivals else document.view
            )
            for found in self._phrases.find(document):
                start, end = document.view.original_span(found.start, found.end)
                extract, offset = batch[index := bisect_right(starts, start) - 1], starts[index]
                if (form := found.value) and self._is_mention(form, found, unmended.text, extract):
                    trace = Survivor(extract, start - offset, end - offset, form.edit)
                    if not _is_vocabulary(trace) and not _is_site_of_resource(trace):
                        yield trace

    def _forms(self, spelling: Iterable[str], edit: Edit) -> Iterator[_Form]:
        if edit.type in _COMMONPLACE:
            return
        words = [word for word in spelling if word_key(word)]
        key, rare = phrase_key(words), [word for word in words if not is_everyday(word, self._router)]
        if edit.type == PERSON:
            yield from (_Form(word_key(word), edit, False) for word in rare if _is_long_enough(word_key(word)))
        names = [word for word in words if not is_title(word.lower(), self._router)]
        is_sure = len(names) > 1 if edit.type == PERSON else edit.type not in _LOOSE or edit.reason == KNOWN
        if _is_long_enough(key) and (rare or len(names) > 1):
            yield _Form(key, edit, is_sure and bool(rare) and len(key) >= _DISTINCTIVE - 2 * (not key.isascii()))
        if edit.type == PHONE_NUMBER and len(digits := "".join(filter(str.isdigit, key))) >= PHONE_DIGITS:
            yield from (_Form(prefix + digits[-PHONE_DIGITS:], edit, True) for prefix in _PHONE_PREFIXES)

    def _is_mention(self, form: _Form, found: PhraseMatch[_Form | None], text: str, extract: Extract) -> bool:
        """Tell a mention from the same letters in a place where they stay. `text` is folded, but not mended."""
        written = text[found.start : found.end]
        is_markup = extract.register == "markup" or bool(_BARE_NUMBER.fullmatch(extract.text))
        if form.key.isdigit():
            is_parted = not written.replace("-", "").replace("/", "").isdigit()
            if (is_markup or is_parted) if len(form.key) < _BEYOND_CHANCE else is_markup and "." in written:
                return False
        if is_markup and form.key.isascii() and not form.is_distinctive:
            return False
        if not self._stays(key := self._key(written)):
            return True
        return form.is_distinctive and not self._stays_here(key, found, text)

    def _stays_here(self, key: str, found: PhraseMatch[_Form | None], text: str) -> bool:
        """The same letters stay somewhere. Whether this may be that place, as far as the words beside them tell."""
        before = self._key(text[max(found.start - 40, 0) : found.start].rpartition(_BETWEEN)[2])[-2:]
        after = self._key(text[found.end : found.end + 40].partition(_BETWEEN)[0])[:2]
        contexts = [context for context in (before + key, key + after) if context != key]
        return not contexts or key in self._left_keys or any(map(self._stays, contexts))

    @cached_property
    def _letters(self) -> str:
        return self._key(self._text)

    @cached_property
    def _left_keys(self) -> set[str]:
        return set(map(self._key, self._left)) | self._replacements


def spellings(original: str, edits: Sequence[Edit], router: Router) -> Iterator[tuple[list[str], Edit]]:
    """Yield the words of each hidden value, with its first edit: as written, and as a damaged font's may be meant.

    One value is too short to show its font, so they are mended together.
    """
    firsts = {original[edit.start : edit.end]: edit for edit in reversed(edits)}
    view, start = router.tokenizer.normalizer.view("\n".join(firsts)), 0
    for value, edit in firsts.items():
        span = slice(view.offset(start), view.offset(start + len(value)))
        for spelling in dict.fromkeys(reading[span] for reading in (view.text, *view.rivals)):
            yield router.tokenizer.tokens(spelling).words, edit
        start += len(value) + 1


def letters_of(text: str, router: Router) -> str:
    """Return a key that is equal for spellings that differ in homophones, case, accents, spacing and marks.

    A damaged font's letters are not mended, so that a part of a text gives a part of the text's key.
    """
    folded = router.tokenizer.normalizer.view(text, mend=False).text
    return _NO_LETTER.sub("", unicodedata.normalize("NFKD", folded.casefold()))


def is_everyday(word: str, router: Router) -> bool:
    if not (pack := router.owner(word)):
        return False
    lexicon, word = pack.lexicon, word.lower()
    return any(word in words for words in (pack.networks.everyday, lexicon.titles_and_ranks, lexicon.months))


def _is_vocabulary(trace: Survivor) -> bool:
    """Tell whether the letters are a part of a format's own address, as microsoft.com is in Word's schemas."""
    text, start, end = trace.extract.text, trace.start, trace.end
    for address in VOCABULARY.finditer(text, max(start - _LONGEST_ADDRESS, 0), end + _LONGEST_ADDRESS):
        if address.start() <= start < address.end():
            is_in_path = bool(address["site"]) and start >= address.end("site")
            is_link = trace.extract.register == "prose" and start == address.start() and end >= address.end() - 1
            return end <= address.end() + 1 and not is_link and not (is_in_path and trace.edit.type not in _GENERAL)
    return False


def _is_site_of_resource(trace: Survivor) -> bool:
    """Tell whether a hidden address is only the site of a script, a stylesheet or a font, which must load."""
    text = trace.extract.text
    if (
        trace.edit.type != "URL"
        or trace.extract.register != "markup"
        or not _SITE.fullmatch(text, trace.start, trace.end)
    ):
        return False
    return trace.extract.is_resource or bool(_RESOURCE_PATH.match(text, trace.end))


def _is_long_enough(key: str) -> bool:
    return len(key) >= (
        _SHORTEST_NUMBER if key.isdigit() else _SHORTEST_LATIN_WORD if key.isascii() else _SHORTEST_WORD
    )


def _batches(extracts: Iterable[Extract]) -> Iterator[list[Extract]]:
    """Markup repeats itself, so a batch has each text once."""
    batch: dict[tuple[str, str], Extract] = {}
    size = 0
    for extract in extracts:
        is_short_number = len(extract.text) < _BEYOND_CHANCE and extract.text.isdigit()
        if not is_short_number and batch.setdefault((extract.text, extract.register), extract) is extract:
            size += len(extract.text)
        if size >= _BATCH:
            yield list(batch.values())
            batch, size = {}, 0
    yield list(batch.values())
