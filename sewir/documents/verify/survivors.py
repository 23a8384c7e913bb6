"""Searches a result, a written file or a file's name for survivors: mentions of a hidden value that still stand."""

import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property, lru_cache, partial
from itertools import accumulate
from typing import NamedTuple

from sewir.documents.formats.vocabulary import VOCABULARY
from sewir.documents.verify.reader.extract import Extract
from sewir.link.given import KNOWN
from sewir.link.values import PHONE_DIGITS
from sewir.packs.pack import Pack
from sewir.region import REGION
from sewir.text.keys import word_key
from sewir.text.phrases import PhraseMatcher
from sewir.text.router import Router
from sewir.text.spans import Span, SpanSet
from sewir.values import (
    AGE,
    CONTACT_TYPES,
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

_DISTINCTIVE = 7  # characters; a shorter value, like a name of one word, may rightly recur as something else
_BEYOND_CHANCE = 9  # digits; among a file's sizes, offsets and amounts, a shorter number may be anything
_SHORTEST_WORD, _SHORTEST_ASCII_WORD, _SHORTEST_NUMBER = 3, 4, 5
_UNSEARCHED_TYPES = (AGE, DATE_TIME, DEMOGRAPHIC, NRP, QUANTITY)
_AMBIGUOUS_TYPES = (PERSON, DATE_OF_BIRTH, LOCATION, ORGANIZATION, OTHER, UNKNOWN_SCRIPT)
_TYPES_IN_SCHEMAS = (ORGANIZATION, OTHER, LOCATION)
_PHONE_PREFIXES = ("", "0", REGION.calling_code, f"00{REGION.calling_code}")
_LONGEST_ADDRESS = 200  # characters
_BATCH = 100_000  # the characters that are routed at once
_PARAGRAPH_BREAK = "\n\n"  # it also stands between the segments of a layout
_SEPARATOR = "\n?\n"  # no phrase runs over a sentence's end
_BARE_NUMBER = re.compile(r"[-+.0-9eE]+|[-0-9]{10}T[0-9:.+Z-]+")
_HYPHEN = re.compile(r"-(?<=[^\W\d]-)(?=[^\W\d])")  # or cv-almaz-kebede would be one word
_SITE = re.compile(r"(?:https?://)?[\w.-]+/?")
_RESOURCE_PATH = re.compile(r"""[^\s"'()?#]{1,500}\.(?:css|m?js|woff2?|ttf|otf|eot)\b""")
_NO_LETTER = re.compile(r"[\W_]+")


@dataclass(frozen=True, slots=True)
class Survivor:
    """A mention of a hidden value, with its offsets in an extract and the edit that hid the value elsewhere."""

    extract: Extract
    start: int
    end: int
    edit: Edit = field(repr=False)


class _Word(NamedTuple):
    """A word of a hidden value."""

    key: str
    is_rare: bool
    is_name: bool
    """False for a mark or a title: "Major Price" is no full name, and its words may well recur."""


class _Phrase(NamedTuple):
    """One thing to search for: a hidden value, a part of a hidden name, or another way to write a hidden number."""

    key: str
    edit: Edit
    is_distinctive: bool
    """Whether it is a mention even in markup, and even though its letters also stay somewhere in the result."""


class _Batch:
    """Some extracts as one text, so that they are routed together."""

    def __init__(self, extracts: Iterable[Extract]) -> None:
        self._extracts = list(extracts)
        self._starts = list(accumulate((len(extract.text) + len(_SEPARATOR) for extract in self._extracts), initial=0))
        self.text = _SEPARATOR.join(extract.text for extract in self._extracts)

    def locate(self, start: int, end: int) -> tuple[Extract, int, int]:
        """Return the extract in which a span of the text lies, and the span's offsets in that extract."""
        index = bisect_right(self._starts, start) - 1
        return self._extracts[index], start - self._starts[index], end - self._starts[index]


class SurvivorSearch:
    """The values that one result hides, indexed to be found again in that result or in any other text."""

    def __init__(
        self, original: str, result: Result, kept: Iterable[Span], router: Router, ignored: Sequence[str] = ()
    ) -> None:
        """`kept` has the original's spans that stay on purpose. No part of an `ignored` phrase is a mention."""
        self._original, self._result, self._kept, self._ignored = original, result, kept, ignored
        self._router, self._key = router, partial(letters_of, router=router)
        self._phrases: dict[str, _Phrase] = {}
        self._identifying: dict[str, Edit] = {}
        """The full names and contact details, which the result itself may only have where that was decided."""
        for words, edit in _hidden_values(original, result.edits, router):
            self._add_value(words, edit)
        self._stays = cache(lambda key: key in self._letters)

    def in_result(self) -> Iterator[tuple[int, Edit]]:
        """Yield each full name and contact detail that the result hides in one place and has in another.

        Each comes as its offset in the original, and the edit that hid it. A table repeats its cells, so each
        distinct paragraph is searched once.
        """
        paragraphs = [Extract(text, "") for text in self._paragraphs if len(text) >= _DISTINCTIVE]
        found: dict[str, list[tuple[int, int, Edit]]] = {}
        if paragraphs and self._identifying:
            matcher = PhraseMatcher(self._identifying)
            for batch in _batches(paragraphs):
                doc = self._router.route(batch.text, refuse=False)
                for match in matcher.find(doc):
                    paragraph, start, end = batch.locate(*doc.view.original_span(match.start, match.end))
                    found.setdefault(paragraph.text, []).append((start, end, match.value))
        if not found:
            return
        edits, offset = self._result.edits, 0
        kept = ((_output_offset(edits, start), _output_offset(edits, end)) for start, end in self._kept)
        allowed = SpanSet([*kept, *((edit.output_start, edit.output_end) for edit in edits)])
        for text in self._result.text.split(_PARAGRAPH_BREAK):
            for start, end, edit in found.get(text, ()):
                if not allowed.touches(offset + start, offset + end):
                    yield _original_offset(edits, offset + start), edit
            offset += len(text) + len(_PARAGRAPH_BREAK)

    def in_extracts(self, extracts: Iterable[Extract]) -> Iterator[Survivor]:
        """Yield the mentions in texts other than the result, such as the parts of a written file. They may overlap.

        Letters that the result has too were left there on purpose, so an extract that is a paragraph or a cell of
        the result is not searched again.
        """
        paragraphs = self._paragraphs
        others = (extract for extract in extracts if extract.text not in paragraphs and not _is_short_number(extract))
        for batch in _batches(others):
            # With nothing to search for, the extracts are still read: a file that does not open must not pass.
            for router in _routers_by_pack(self._router) if self._phrases else ():
                yield from self._in_batch(batch, router)

    def is_replacement(self, text: str) -> bool:
        """Tell whether a text is one of the result's replacements."""
        return self._key(text) in self._replacements

    def _add_value(self, words: Sequence[_Word], edit: Edit) -> None:
        """Index a hidden value, the rare parts of a name, and the other ways to write a phone number."""
        phrases, key = self._phrases, "".join([word.key for word in words])
        rare = [word.key for word in words if word.is_rare]
        has_several_names = sum([word.is_name for word in words]) > 1
        if edit.type == PERSON:
            for part in rare:
                if part not in phrases and _is_long_enough(part):
                    phrases[part] = _Phrase(part, edit, False)
            is_sure = is_identifying = has_several_names
        else:
            is_sure = edit.type not in _AMBIGUOUS_TYPES or edit.reason == KNOWN
            is_identifying = edit.type in CONTACT_TYPES
        if is_identifying and len(key) >= _DISTINCTIVE:
            self._identifying[key] = edit
        if (rare or has_several_names) and _is_long_enough(key):
            is_long = len(key) >= _DISTINCTIVE - 2 * (not key.isascii())  # a syllabary needs fewer characters
            if (is_distinctive := is_sure and is_long and bool(rare)) or key not in phrases:
                phrases[key] = _Phrase(key, edit, is_distinctive)
        if edit.type == PHONE_NUMBER and len(digits := "".join(filter(str.isdigit, key))) >= PHONE_DIGITS:
            phrase = _Phrase(digits[-PHONE_DIGITS:], edit, True)
            for prefix in _PHONE_PREFIXES:
                phrases[prefix + phrase.key] = phrase

    def _in_batch(self, batch: _Batch, router: Router) -> Iterator[Survivor]:
        text = _HYPHEN.sub(" ", batch.text)
        normalizer = self._router.tokenizer.normalizer  # the keys have the letter folds of all packs
        doc = router.route(text if router is self._router else normalizer.letters(text), refuse=False)
        unmended = normalizer.view(text, mend=False) if doc.view.rivals else doc.view
        for match in self._matcher.find(doc):
            extract, start, end = batch.locate(*doc.view.original_span(match.start, match.end))
            if (phrase := match.value) and self._is_mention(phrase, unmended.text, match[:2], extract):
                survivor = Survivor(extract, start, end, phrase.edit)
                if not _is_in_schema_address(survivor) and not _is_site_of_resource(survivor):
                    yield survivor

    def _is_mention(self, phrase: _Phrase, text: str, span: Span, extract: Extract) -> bool:
        """Tell a mention from the same letters in a place where they stay. `text` is folded, but not mended."""
        written = text[slice(*span)]
        is_markup = extract.kind == "markup" or bool(_BARE_NUMBER.fullmatch(extract.text))
        if phrase.key.isdigit():
            is_spaced = not written.replace("-", "").replace("/", "").isdigit()
            if (is_markup or is_spaced) if len(phrase.key) < _BEYOND_CHANCE else is_markup and "." in written:
                return False
        if is_markup and phrase.key.isascii() and not phrase.is_distinctive:
            return False
        if not self._stays(key := self._key(written)):
            return True
        return phrase.is_distinctive and not self._stays_here(key, text, *span)

    def _stays_here(self, key: str, text: str, start: int, end: int) -> bool:
        """Tell by the neighbouring letters whether this may be the place where the result keeps the same letters."""
        before = self._key(text[max(start - 40, 0) : start].rpartition(_SEPARATOR)[2])[-2:]
        after = self._key(text[end : end + 40].partition(_SEPARATOR)[0])[:2]
        contexts = [context for context in (before + key, key + after) if context != key]
        return not contexts or key in self._kept_keys or any(map(self._stays, contexts))

    @cached_property
    def _matcher(self) -> PhraseMatcher[_Phrase | None]:
        return PhraseMatcher(dict.fromkeys(map(self._key, self._ignored)) | self._phrases)

    @cached_property
    def _paragraphs(self) -> dict[str, None]:
        return dict.fromkeys(self._result.text.split(_PARAGRAPH_BREAK))

    @cached_property
    def _letters(self) -> str:
        return self._key(self._result.text)

    @cached_property
    def _replacements(self) -> set[str]:
        return set(map(self._key, {edit.replacement for edit in self._result.edits}))

    @cached_property
    def _kept_keys(self) -> set[str]:
        return set(map(self._key, {self._original[start:end] for start, end in self._kept})) | self._replacements


def is_everyday_word(word: str, packs: Iterable[Pack]) -> bool:
    """Tell whether a word outside any sentence is mostly no name: a frequent word, a title or a month.

    Of the `packs`, all that have the word's script must agree. For a word in a `Doc`, ask `Doc.is_everyday`.
    """
    form, is_listed = word.lower(), False
    for pack in packs:
        if pack.letter.match(word):
            lexicon = pack.lexicon
            is_listed = form in pack.networks.everyday or form in lexicon.titles_and_ranks or form in lexicon.months
            if not is_listed:
                break
    return is_listed


def letters_of(text: str, router: Router) -> str:
    """Return a key that is equal for spellings that differ in homophones, case, accents, spacing and marks.

    A damaged font's letters are not mended, so that a part of a text gives a part of the text's key.
    """
    folded = router.tokenizer.normalizer.view(text, mend=False).text
    return _NO_LETTER.sub("", unicodedata.normalize("NFKD", folded.casefold()))


def _hidden_values(original: str, edits: Sequence[Edit], router: Router) -> Iterator[tuple[list[_Word], Edit]]:
    """Yield the words of each distinct hidden value, as the packs of its sentence read them, with its first edit.

    A value comes as it is written, and as it may be meant if its font is damaged. One value is too short to show
    its font, so all are mended together.
    """
    edits = [edit for edit in reversed(edits) if edit.type not in _UNSEARCHED_TYPES]
    pairs = zip(edits, _packs_of(edits, original, router), strict=True)
    values = {(original[edit.start : edit.end], packs): edit for edit, packs in pairs}
    view = router.tokenizer.normalizer.view("\n".join(value for value, _ in values))
    ends = list(map(view.offset, accumulate(len(value) + 1 for value, _ in values)))
    readers = {packs: cache(partial(_read_word, packs=packs)) for packs in {packs for _, packs in values}}
    for spelling in (view.text, *view.rivals):
        tokens, first = router.tokenizer.tokens(spelling), 0
        for ((_, packs), edit), end in zip(values.items(), ends, strict=True):
            stop = bisect_left(tokens.starts, end, first)
            yield list(map(readers[packs], tokens.words[first:stop])), edit
            first = stop


def _packs_of(edits: Sequence[Edit], original: str, router: Router) -> list[tuple[Pack, ...]]:
    """Return the packs that read each edit's words. Only where packs share a script does the sentence decide that."""
    if not edits or _routers_by_pack(router) == [router]:
        return [tuple(router.packs)] * len(edits)
    doc = router.route(original, refuse=False)
    tokens = (doc.tokens.touching(doc.view.offset(edit.start), doc.view.offset(edit.end)) for edit in edits)
    return [tuple(dict.fromkeys(filter(None, (doc.owners[index] for index in indexes)))) for indexes in tokens]


@lru_cache(maxsize=4)
def _routers_by_pack(router: Router) -> list[Router]:
    """Return a router for each pack that shares its script with another, or else the router itself.

    A cell or a file's name is too short to tell its language, so the clitics of each such pack are tried.
    """
    by_code, scripts = {pack.code: pack for pack in router.packs}, [pack.script.name for pack in router.packs]
    return [Router(by_code, pack.code) for pack in router.packs if scripts.count(pack.script.name) > 1] or [router]


def _read_word(word: str, packs: tuple[Pack, ...]) -> _Word:
    key, form, lexicons = word_key(word), word.lower(), [pack.lexicon for pack in packs]
    if not key or word.isdigit():
        return _Word(key, bool(key), bool(key))
    is_rank = any(form in own.titles_and_ranks and form not in own.names for own in lexicons)
    is_title = is_rank or any(form in own.telling_titles for own in lexicons)
    return _Word(key, not is_everyday_word(word, packs), not is_title)


def _is_short_number(extract: Extract) -> bool:
    return len(extract.text) < _BEYOND_CHANCE and extract.text.isdigit()


def _is_long_enough(key: str) -> bool:
    shortest = _SHORTEST_NUMBER if key.isdigit() else _SHORTEST_ASCII_WORD if key.isascii() else _SHORTEST_WORD
    return len(key) >= shortest


def _output_offset(edits: Sequence[Edit], offset: int) -> int:
    index = bisect_right(edits, offset, key=lambda edit: edit.end) - 1
    return offset if index < 0 else offset - edits[index].end + edits[index].output_end


def _original_offset(edits: Sequence[Edit], offset: int) -> int:
    index = bisect_right(edits, offset, key=lambda edit: edit.output_end) - 1
    return offset if index < 0 else offset - edits[index].output_end + edits[index].end


def _is_in_schema_address(survivor: Survivor) -> bool:
    """Tell whether the letters are a part of a format's own address, as microsoft.com is in Word's schemas."""
    text, start, end = survivor.extract.text, survivor.start, survivor.end
    for address in VOCABULARY.finditer(text, max(start - _LONGEST_ADDRESS, 0), end + _LONGEST_ADDRESS):
        if address.start() <= start < address.end():
            is_in_path = bool(address["site"]) and start >= address.end("site")
            is_link = survivor.extract.kind == "prose" and start == address.start() and end >= address.end() - 1
            is_personal = is_in_path and survivor.edit.type not in _TYPES_IN_SCHEMAS
            return end <= address.end() + 1 and not is_link and not is_personal
    return False


def _is_site_of_resource(survivor: Survivor) -> bool:
    """Tell whether a hidden address is only the site of a script, a stylesheet or a font, which must load."""
    extract, start, end = survivor.extract, survivor.start, survivor.end
    if survivor.edit.type != "URL" or extract.kind != "markup" or not _SITE.fullmatch(extract.text, start, end):
        return False
    return extract.is_resource or bool(_RESOURCE_PATH.match(extract.text, end))


def _batches(extracts: Iterable[Extract]) -> Iterator[_Batch]:
    """Group extracts for routing. Markup repeats itself, so a batch has each text once."""
    batch: dict[tuple[str, str], Extract] = {}
    size = 0
    for extract in extracts:
        if batch.setdefault((extract.text, extract.kind), extract) is extract:
            size += len(extract.text)
        if size >= _BATCH:
            yield _Batch(batch.values())
            batch, size = {}, 0
    if batch:
        yield _Batch(batch.values())
