"""Anonymizes the names of files and folders, which are a part of their documents."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import cache
from itertools import chain
from urllib.parse import unquote

import regex

from sewir.documents.verify.reader.extract import Extract
from sewir.documents.verify.survivors import SurvivorSearch, is_everyday_word
from sewir.errors import InputError
from sewir.link.given import HIDING_ROLES
from sewir.packs.pack import Pack
from sewir.policy.verdicts import BY_TYPE
from sewir.structure.changes import Change, changed, changes_of
from sewir.structure.layout import Layout, Segment
from sewir.text.router import Router
from sewir.text.spans import SpanSet
from sewir.values import AGE, DATE_TIME, DESCRIPTIONS, LOCATION, NRP, ORGANIZATION, OTHER, PERSON, Edit, Result

IDENTIFYING_DIGITS = 5  # a shorter number identifies nobody by itself
BOUNDARY = Segment("{?}", "the file's name", is_shown=False)
"""Separates a document from what is read after it. As a sentence's end and a row of its own, it ends any name, list
or form block: a number in a file's name does not belong to the person in the last line."""

_LONG_CONTEXT, _SHORT_CONTEXT = 20_000, 200  # characters
_INDIRECT_TYPES = (*DESCRIPTIONS, AGE, DATE_TIME, LOCATION, NRP, ORGANIZATION, OTHER)
_LONGEST_STEM = 200  # bytes; file systems allow 255
_LONGEST_ACRONYM = 4  # letters
_PROPER_NOUN_SHARE = 0.9  # of a word's uses that have a capital
_SUFFIX = regex.compile(r"\.[a-z][a-z0-9]{0,3}$|\.(?:jsonl|ndjson|markdown|xhtml)$", regex.IGNORECASE)
_CAMEL_CASE = regex.compile(r"(?<=\p{Ll}{2})(?=\p{Lu}\p{Ll})")
_SEPARATOR = regex.compile(r"(?:[a-z0-9.+-]+@[a-z0-9.-]+|(?<=[0-9])[-.](?=[0-9]))(*SKIP)(*FAIL)|[^\p{L}\p{M}\p{N}']")
_CAPITALIZED = regex.compile(r"\p{Lu}\p{L}+")
_UNSAFE = regex.compile(r"[^\p{L}\p{M}\p{N}_]+")
_FORBIDDEN = regex.compile(r'[<>:"/\\|?*\p{C}]')


def suffix_of(name: str) -> str:
    """Return a file name's suffix with its dot, or nothing if the name ends in no likely suffix."""
    return match[0] if (match := _SUFFIX.search(name, pos=1)) else ""


class FileName:
    """The name of a file or a folder, with its words as a segment that the pipeline can read."""

    def __init__(self, name: str, *, is_folder: bool = False) -> None:
        self.suffix = "" if is_folder else suffix_of(name)
        self.stem = name.removesuffix(self.suffix)
        self._separated = _CAMEL_CASE.sub("_", unquote(self.stem))
        self.segment = Segment(_SEPARATOR.sub(" ", self._separated), "the file's name", is_shown=False)

    def may_be_personal(self, router: Router) -> bool:
        """Tell whether the name is worth a run of the pipeline, as "out" and "letter 2" are not."""
        words = [word for word in self.segment.text.split() if len(word) > 2 or not word.isascii()]
        return not all(word.islower() and is_everyday_word(word, router.packs) for word in words)

    def may_mention(self, router: Router) -> bool:
        """Tell whether something hidden may stand in the name. Two everyday words may be a person: "hope wells"."""
        words = self.segment.text.split()
        is_short_number = len(words) == 1 and words[0].isdigit() and len(words[0]) < IDENTIFYING_DIGITS
        return len(words) > 1 or (not is_short_number and self.may_be_personal(router))

    def changes_after(self, text: str, anonymize: Callable[[Layout], Result], router: Router) -> list[Change]:
        """Return what the pipeline hides in the name when that stands below the beginning of a document's text."""
        words = [word for word in self.segment.text.split() if any(map(str.isalpha, word))]
        # Numbers and everyday words gain nothing from a second reading of the whole.
        is_plain = all(word.isascii() and is_everyday_word(word, router.packs) for word in words)
        layout = Layout([Segment(text[: _SHORT_CONTEXT if is_plain else _LONG_CONTEXT]), BOUNDARY, self.segment])
        try:
            result = anonymize(layout)
        except InputError:  # the beginning alone may seem to be in another language
            result = anonymize(layout := Layout([Segment(""), self.segment]))
        return self.changes_in(layout, result, router)

    def changes_in(self, layout: Layout, result: Result, router: Router) -> list[Change]:
        """Return the name's changes, from the result for a layout that ends in it."""
        own = [edit for edit in self.without_guesses(layout, result, router).edits if edit.start >= layout.starts[-1]]
        return list(changes_of(layout, replace(result, edits=tuple(own)))[-1])

    def without_guesses(self, layout: Layout, result: Result, router: Router) -> Result:
        """Return the result for a layout that ends in the name, less the edits that are the models' guesses about it.

        Out of any sentence they take "libreoffice" for a person, and the number in IMG_2041 for a date or a code.
        """
        in_document = {edit.entity for edit in result.edits if edit.start < layout.starts[-1]}

        def is_guess(edit: Edit) -> bool:
            if edit.entity in in_document or edit.reason in HIDING_ROLES:
                return False
            value = layout.text[edit.start : edit.end]
            if edit.type == PERSON:
                is_one_word = (written := value.replace(" ", "")).isalpha() and written in self.stem
                return is_one_word and _is_impersonal(value.split(), router)
            is_short = edit.type in DESCRIPTIONS and sum(map(str.isdigit, value)) < IDENTIFYING_DIGITS
            return is_short or (edit.type in _INDIRECT_TYPES and edit.reason != BY_TYPE)

        return replace(result, edits=tuple(edit for edit in result.edits if not is_guess(edit)))

    def survivors(self, search: SurvivorSearch) -> list[Edit]:
        """Return an edit for each mention in the name of what a result hides."""
        found = search.in_extracts([Extract(self.segment.text, "")])
        return [replace(survivor.edit, start=survivor.start, end=survivor.end) for survivor in found]

    def months_as_persons(self, text: str, edits: Sequence[Edit], router: Router) -> list[Edit]:
        """Return an edit for each month in the name that is a part of a hidden person's name in the text: April."""
        months = [
            match
            for match in _CAPITALIZED.finditer(self.segment.text)
            if any(match[0].lower() in pack.lexicon.months for pack in router.packs)
        ]
        persons = (edit for edit in edits if months and edit.type == PERSON)
        by_word = {word: edit for edit in persons for word in _CAPITALIZED.findall(text, edit.start, edit.end)}
        return [
            replace(by_word[month[0]], start=month.start(), end=month.end()) for month in months if month[0] in by_word
        ]

    def with_edits(self, changes: Sequence[Change], edits: Iterable[Edit]) -> list[Change]:
        """Return the changes, and further ones for what they leave of the edits. Of two edits, the earlier wins."""
        changes = list(changes)
        for edit in edits:
            free = SpanSet(change[:2] for change in changes).outside(edit.start, edit.end)
            changes += [Change(*span, edit.replacement, "") for span in free if self.segment.text[slice(*span)].strip()]
        return sorted(changes)

    def stem_after(self, changes: Sequence[Change]) -> str:
        """Return the name without its suffix, with the changes made and only characters that file systems allow."""
        if not changes:
            return self.stem
        safe = [
            change._replace(replacement=_UNSAFE.sub("-", change.replacement).strip("-") or "x") for change in changes
        ]
        stem = _FORBIDDEN.sub("-", changed(self._separated, safe))
        return stem.encode()[:_LONGEST_STEM].decode(errors="ignore")


def _is_impersonal(parts: Sequence[str], router: Router) -> bool:
    """Tell whether every pack of a word's script has another explanation for it than a person's name.

    The word comes in the parts that its capitals make: Cam, Scanner.
    """
    packs = router.packs_of("".join(parts))
    return bool(packs) and all(_has_other_meaning(parts, pack, tuple(router.packs)) for pack in packs)


def _has_other_meaning(parts: Sequence[str], pack: Pack, all_packs: tuple[Pack, ...]) -> bool:
    """Tell whether a pack knows a word as something else than a person's name. A listed name never is.

    Drinkwater looks as much like a common noun as Checklist does, and ገበያነሽ as ፍርድቤት, so a rare word that is
    written as a name would be is not judged by its look.
    """
    word, vectors = "".join(parts), pack.networks.encoder.vectors
    (form,), forms = pack.lexicon.fold([word]), pack.lexicon.fold(parts)
    if any(pack.lexicon.is_name(split.stem) for piece in {form, *forms} for split in pack.lexicon.splits(piece)):
        return False
    if form in pack.lexicon.places or form in _months_and_languages(pack, all_packs):
        return True
    ranks = [vectors.ranks[piece] for piece in forms if piece in vectors.ranks]
    if word.istitle() or any(vectors.capitals[rank] > _PROPER_NOUN_SHARE for rank in ranks):
        return False
    has_case = word.lower() != word.upper()
    if form in pack.networks.everyday:
        return has_case
    is_acronym = word.isupper() and len(word) <= _LONGEST_ACRONYM
    is_coined = is_acronym or len(parts) > 1 or (has_case and _is_compound(form, pack))
    return (is_coined or form in vectors.ranks) and pack.networks.is_like_everyday_words(form)


@cache
def _months_and_languages(pack: Pack, all_packs: tuple[Pack, ...]) -> frozenset[str]:
    calendars = pack.term_words.calendars.values()
    months = chain.from_iterable(chain.from_iterable(calendar.months for calendar in calendars))
    return pack.lexicon.fold([*pack.lexicon.months, *months, *(other.declaration.name for other in all_packs)])


def _is_compound(form: str, pack: Pack) -> bool:
    """Tell whether a form is two known words, at least one of them an everyday one: "readme"."""
    known, everyday = pack.networks.encoder.vectors.ranks, pack.networks.everyday
    halves = ((form[:at], form[at:]) for at in range(2, len(form) - 1))
    return any(all(half in known for half in pair) and not everyday.isdisjoint(pair) for pair in halves)
