"""A file's name is part of its document."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cache
from itertools import chain
from urllib.parse import unquote

import regex

from sewir.documents.release.outcome import Anonymize
from sewir.documents.verify.reader.extract import Extract
from sewir.documents.verify.survivors import SurvivorSearch, is_everyday
from sewir.errors import InputError
from sewir.link.given import KNOWN, SUBJECT
from sewir.packs.pack import Pack
from sewir.policy.verdicts import BY_TYPE
from sewir.structure.changes import Change, changed, changes_of
from sewir.structure.layout import Layout, Segment
from sewir.text.router import Router
from sewir.text.spans import SpanSet
from sewir.values import AGE, DATE_TIME, DESCRIPTIONS, LOCATION, NRP, ORGANIZATION, OTHER, PERSON, Edit, Result

TELLING_DIGITS = 5  # a shorter number identifies nobody by itself
_CONTEXT, _OPENING = 20_000, 200  # characters
_INDIRECT = (*DESCRIPTIONS, AGE, DATE_TIME, LOCATION, NRP, ORGANIZATION, OTHER)
_LONGEST = 200  # bytes; file systems allow 255
_SUFFIX = regex.compile(r"\.[a-z][a-z0-9]{0,3}$|\.(?:jsonl|ndjson|markdown|xhtml)$", regex.IGNORECASE)
_JOINT = regex.compile(r"(?<=\p{Ll}{2})(?=\p{Lu}\p{Ll})")
_SEPARATOR = regex.compile(r"(?:[a-z0-9.+-]+@[a-z0-9.-]+|(?<=[0-9])[-.](?=[0-9]))(*SKIP)(*FAIL)|[^\p{L}\p{M}\p{N}']")
_CAPITALIZED = regex.compile(r"\p{Lu}\p{L}+")
_UNSAFE = regex.compile(r"[^\p{L}\p{M}\p{N}_]+")
_FORBIDDEN = regex.compile(r'[<>:"/\\|?*\p{C}]')

BOUNDARY = Segment("{?}", "the file's name", is_shown=False)
"""Parts a document from what is read after it. As a sentence's end and a row of its own, it ends any name, list or
form block: a number in a file's name does not stand with the person in the last line."""


def suffix_of(name: str) -> str:
    return found[0] if (found := _SUFFIX.search(name, pos=1)) else ""


class FileName:
    """The name of a file or a folder, with its words as a segment that the pipeline can read."""

    def __init__(self, name: str, *, is_folder: bool = False) -> None:
        self.suffix = "" if is_folder else suffix_of(name)
        self.stem = name.removesuffix(self.suffix)
        self._parted = _JOINT.sub("_", unquote(self.stem))
        self.segment = Segment(_SEPARATOR.sub(" ", self._parted), "the file's name", is_shown=False)

    def may_tell(self, router: Router) -> bool:
        """Not so "out" or "letter 2"."""
        words = [word for word in self.segment.text.split() if len(word) > 2 or not word.isascii()]
        return not all(word.islower() and is_everyday(word, router) for word in words)

    def may_mention(self, router: Router) -> bool:
        """Tell whether something hidden may stand in it. Two everyday words may be a name: "hope wells"."""
        words = self.segment.text.split()
        is_short_number = len(words) == 1 and words[0].isdigit() and len(words[0]) < TELLING_DIGITS
        return len(words) > 1 or (not is_short_number and self.may_tell(router))

    def changes_beside(self, layout: Layout, anonymize: Anonymize, router: Router) -> list[Change]:
        """What would go if the name stood below the document's beginning. The document's own result is not touched."""
        words = [word for word in self.segment.text.split() if any(map(str.isalpha, word))]
        is_plain = all(word.isascii() and is_everyday(word.lower(), router) for word in words)
        # Numbers and everyday words gain nothing from a second reading of the whole.
        beside = Layout([Segment(layout.text[: _OPENING if is_plain else _CONTEXT]), BOUNDARY, self.segment])
        try:
            result = anonymize(beside).result
        except InputError:  # the beginning alone may seem to be in another language
            result = anonymize(beside := Layout([Segment(""), self.segment])).result
        return changes_in_name(self, beside, result, router)

    def mentions_of(self, hidden: SurvivorSearch) -> list[Edit]:
        """Return an edit for each mention of what is hidden."""
        traces = hidden.traces([Extract(self.segment.text, "")])
        return [replace(trace.edit, start=trace.start, end=trace.end) for trace in traces]

    def months_as_persons(self, text: str, edits: Sequence[Edit], router: Router) -> list[Edit]:
        """Return an edit for each month in the name that is a part of a hidden person's name in the text: April."""
        months = [
            found
            for found in _CAPITALIZED.finditer(self.segment.text)
            if any(found[0].lower() in pack.lexicon.months for pack in router.packs)
        ]
        persons = (edit for edit in edits if months and edit.type == PERSON)
        bearers = {word: edit for edit in persons for word in _CAPITALIZED.findall(text, edit.start, edit.end)}
        return [replace(bearers[one[0]], start=one.start(), end=one.end()) for one in months if one[0] in bearers]

    def with_mentions(self, changes: Sequence[Change], hidden: SurvivorSearch) -> list[Change]:
        """The changes, and one for each further mention of what is hidden."""
        return self.with_edits(changes, self.mentions_of(hidden))

    def with_edits(self, changes: Sequence[Change], edits: Iterable[Edit]) -> list[Change]:
        """Return the changes, and further ones for what they leave of the edits."""
        taken = SpanSet(change[:2] for change in changes)
        further = [
            Change(start, end, edit.replacement, "")
            for edit in edits
            for start, end in taken.outside(edit.start, edit.end)
            if self.segment.text[start:end].strip()
        ]
        return sorted([*changes, *further])

    def stem_after(self, changes: Sequence[Change]) -> str:
        if not changes:
            return self.stem
        safe = [one._replace(replacement=_UNSAFE.sub("-", one.replacement).strip("-") or "x") for one in changes]
        stem = _FORBIDDEN.sub("-", changed(self._parted, safe))
        return stem.encode()[:_LONGEST].decode(errors="ignore")


def without_guesses(name: FileName, layout: Layout, result: Result, router: Router) -> list[Edit]:
    """Return the edits of a layout that ends in a file's name, less the models' guesses about that name.

    Out of any sentence they take "libreoffice" for a person, and the number in IMG_2041 for a date or a code.
    """
    start = layout.starts[-1]
    inside = {edit.entity for edit in result.edits if edit.start < start}

    def is_guess(edit: Edit) -> bool:
        word = layout.text[edit.start : edit.end]
        is_one_word = (written := word.replace(" ", "")).isalpha() and written in name.stem
        is_plain = edit.type == PERSON and is_one_word and is_impersonal(word.split(), router)
        is_short = edit.type in DESCRIPTIONS and sum(map(str.isdigit, word)) < TELLING_DIGITS
        is_vague = is_short or (edit.type in _INDIRECT and edit.reason != BY_TYPE)
        return is_plain or is_vague

    return [
        edit for edit in result.edits if edit.entity in inside or edit.reason in (KNOWN, SUBJECT) or not is_guess(edit)
    ]


def changes_in_name(name: FileName, layout: Layout, result: Result, router: Router) -> list[Change]:
    return changes_of(layout, replace(result, edits=tuple(without_guesses(name, layout, result, router))))[-1]


_LONGEST_ACRONYM = 4  # letters
_PROPER = 0.9  # the share of a word's uses that have a capital


def is_impersonal(parts: Sequence[str], router: Router) -> bool:
    """Tell whether the packs have another explanation for a word than a person's name. A listed name has none.

    The word comes in the parts that its capitals make: Cam, Scanner. Drinkwater looks as much like a common noun as
    Checklist does, and ገበያነሽ as ፍርድቤት, so a rare word that is written as a name would be is not judged by its look.
    """
    if not (pack := router.owner(word := "".join(parts))):
        return False
    (form,), forms, vectors = pack.lexicon.fold([word]), pack.lexicon.fold(parts), pack.networks.encoder.vectors
    if any(pack.lexicon.is_name(cut.stem) for one in {form, *forms} for cut in pack.lexicon.splits(one)):
        return False
    if form in pack.lexicon.places or form in _months_and_languages(pack, tuple(router.packs)):
        return True
    if word.istitle() or any(one in vectors.ranks and vectors.capitals[vectors.ranks[one]] > _PROPER for one in forms):
        return False
    has_case = word.lower() != word.upper()
    if form in pack.networks.everyday:
        return has_case
    is_acronym = word.isupper() and len(word) <= _LONGEST_ACRONYM
    is_coined = is_acronym or len(parts) > 1 or (has_case and _is_compound(form, pack))
    return (is_coined or form in vectors.ranks) and pack.networks.is_like_everyday_words(form)


@cache
def _months_and_languages(pack: Pack, packs: tuple[Pack, ...]) -> frozenset[str]:
    months = chain.from_iterable(chain.from_iterable(one.months for one in pack.term_words.calendars.values()))
    return pack.lexicon.fold([*pack.lexicon.months, *months, *(one.declaration.name for one in packs)])


def _is_compound(form: str, pack: Pack) -> bool:
    """Tell whether it is two known words, at least one of them an everyday one: "readme"."""
    known, everyday = pack.networks.encoder.vectors.ranks, pack.networks.everyday
    halves = ((form[:at], form[at:]) for at in range(2, len(form) - 1))
    return any(all(half in known for half in pair) and not everyday.isdisjoint(pair) for pair in halves)
