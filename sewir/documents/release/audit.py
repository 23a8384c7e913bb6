"""What is left in a file, whoever wrote it."""

import re
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cache, partial
from typing import Literal, NamedTuple

from sewir.documents.formats import kinds
from sewir.documents.formats.sheets import Area, Paged
from sewir.documents.formats.source import UNREAD_INK, UNREAD_WORD
from sewir.documents.release.names import BOUNDARY, FileName, without_guesses
from sewir.documents.release.outcome import Anonymize, Outcome
from sewir.documents.release.release import Opened, Releaser
from sewir.documents.release.second_look import SecondLook
from sewir.documents.verify.boxes import blacked_out
from sewir.documents.verify.hidden import Hidden, is_everyday, letters_of
from sewir.documents.verify.reader.codes import codes_in
from sewir.documents.verify.reader.extract import Extract
from sewir.documents.verify.reader.files import extracts_of
from sewir.errors import InputError, UnsupportedLanguageError
from sewir.structure.layout import Layout, Segment
from sewir.values import CONTACT_TYPES, PERSON, Edit, Note

_WORD = re.compile(r"\w{2,}")
_FULL_NAME = re.compile(r"[^\W\d]{3,}(?:\s[^\W\d]{3,})+")  # "A. Kebede" is no invention
_UNREAD = re.compile(r"picture|object|sound or video|handwriting|attachment|signature|frames|can't be read|unreadable")
_LEFT_UNREAD = re.compile(rf"{_UNREAD.pattern}|unread|poor scan")
_NOBODY = re.compile(r"(?:[a-z_]+_[0-9]+|address)@invalid")  # a mail's header needs an address
_PATCH = 200  # bytes; what stands in place of a removed picture is smaller

Cause = Literal["found", "covered", "survivor", "unread", "new", "doubtful"]


@dataclass(frozen=True, slots=True)
class Remnant:
    cause: Cause
    """`found` by the policy; `covered` by a black box; a `survivor` of what is hidden in the original; `unread`, a
    picture, ink or an object that the policy would remove; `new`, found but not in the original, as a pseudonym is;
    `doubtful`, found only because of the placeholders around it."""
    place: str
    type: str
    value: str = field(default="", repr=False)

    @property
    def is_left(self) -> bool:
        return self.cause not in ("new", "doubtful")


class Audit(NamedTuple):
    remnants: list[Remnant]
    notes: list[Note]
    """What a person should look at."""
    is_whole: bool
    """Whether all of the file was read."""

    @property
    def is_clean(self) -> bool:
        return not any(remnant.is_left for remnant in self.remnants)


class Auditor:
    def __init__(self, releaser: Releaser, anonymize: Anonymize) -> None:
        self._releaser, self._router, self._anonymize = releaser, releaser.router, anonymize
        self._second_look = SecondLook(releaser.policy, releaser.router, anonymize)

    def audit(self, file: Opened, original: Opened | None = None) -> Audit:
        layout = self._layout(file)
        extracts = list(dict.fromkeys(_extracts(file)))
        found = self._found(file, layout, extracts)
        if file.kind is not kinds.TEXT:
            found += self._beyond(layout, extracts, {remnant.value for remnant in found})
        found += self._in_codes(extracts)
        if original:
            found = self._against(original, layout, extracts, found)
        remnants = [
            *found,
            *self._covered(file),
            *_unread(file),
            *self._unread_ink(file, layout, original),
        ]
        notes = [note for note in file.source.notes if note.check]
        is_unchosen = bool(self._releaser.policy.json_fields) and any(one.register == "json" for one in extracts)
        is_unread = any(one.cause == "unread" or one.type in (UNREAD_INK, UNREAD_WORD) for one in remnants)
        is_whole = not (is_unchosen or is_unread or any(_LEFT_UNREAD.search(note.what) for note in notes))
        return Audit(list(dict.fromkeys(remnants)), notes, is_whole)

    def _unread_ink(self, file: Opened, layout: Layout, original: Opened | None) -> Iterator[Remnant]:
        """Ink is only doubtful where a release may have kept it on purpose.

        OCR is never sure of just the same words twice. And a released PDF is read as a scan, in which a watermark, a
        decoration or a kept picture is ink.
        """
        is_release = self._second_look.has_placeholders(layout.text)
        may_have_pictures = is_release and file.kind is kinds.PDF and self._releaser.policy.pictures == "keep"
        was_kept = iter(_kept_from(original, file) if original else ())
        for note in (note for note in file.source.notes if note.action == "erased"):
            is_doubtful = next(was_kept, False) or may_have_pictures or (is_release and note.what == UNREAD_WORD)
            yield Remnant("doubtful" if is_doubtful else "unread", note.place, note.what)

    def _in_codes(self, extracts: Sequence[Extract]) -> Iterator[Remnant]:
        """What the policy would hide in a code's text. A code without any may still stand for a person."""
        for text, place in {one.text: one.place for one in extracts if one.register == "code"}.items():
            layout, found = Layout([Segment(text, place)]), []
            with suppress(InputError):
                found = [_remnant("found", layout, edit) for edit in self._anonymize(layout).result.edits]
            yield from found or [Remnant("doubtful", place, "text", text)]

    def _layout(self, file: Opened) -> Layout:
        return Layout([*file.source.segments, BOUNDARY, FileName(file.file_name).segment])

    def _outcome(self, file: Opened, layout: Layout) -> Outcome:
        outcome = self._anonymize(layout)
        edits = tuple(without_guesses(FileName(file.file_name), layout, outcome.result, self._router))
        return outcome._replace(result=replace(outcome.result, edits=edits))

    def _found(self, file: Opened, layout: Layout, extracts: Sequence[Extract]) -> list[Remnant]:
        edits = self._outcome(file, layout).result.edits
        edits = tuple(one for one in edits if not _NOBODY.fullmatch(layout.text, one.start, one.end))
        doubtful = self._second_look.unconfirmed(layout, edits)
        if file.kind is kinds.PDF:
            doubtful |= self._second_look.misread(layout, edits, {one.place: one.text for one in extracts})
        return [_remnant("doubtful" if edit in doubtful else "found", layout, edit) for edit in edits]

    def _beyond(self, layout: Layout, extracts: Sequence[Extract], known: set[str]) -> list[Remnant]:
        """In the parts that a release drops unread. Programs write most of those, so only sure findings count."""
        seen, lines = set(_WORD.findall(layout.text)), {}
        for extract in extracts:
            is_unchosen = extract.register == "json" and self._releaser.policy.json_fields
            for line in extract.text.splitlines() if extract.register in ("prose", "json") and not is_unchosen else ():
                if line not in lines and not seen.issuperset(_WORD.findall(line)):
                    lines[line] = Segment(line, extract.place or "the file")
        rest = Layout([one for one in lines.values() if self._releaser.is_legible(one.text)])
        with suppress(UnsupportedLanguageError):
            remnants = [_remnant("found", rest, edit) for edit in self._anonymize(rest).result.edits]
            return [one for one in remnants if one.value not in known and self._is_sure(one, seen)]
        return []

    def _is_sure(self, remnant: Remnant, seen: set[str]) -> bool:
        words = _WORD.findall(remnant.value)
        if remnant.type == PERSON:
            rare = [word for word in words if not is_everyday(word, self._router)]
            return len(words) > 1 and all(map(str.isalpha, words)) and not seen.issuperset(rare)
        is_bare_number = remnant.value.replace(".", "").isdigit() and not remnant.value.startswith("0")
        return remnant.type in CONTACT_TYPES and not is_bare_number and not seen.issuperset(words)

    def _against(
        self, original: Opened, layout: Layout, extracts: Sequence[Extract], found: Sequence[Remnant]
    ) -> list[Remnant]:
        result, left, _ = self._outcome(original, before := self._layout(original))
        key = cache(partial(letters_of, router=self._router))
        gone = {key(before.text[edit.start : edit.end]) for edit in result.edits}
        # A pseudonym stands in the body or where a value stood. An author that somebody's editor added does not.
        unseen = {one.place for one in layout.segments if not one.is_shown} | {one.place for one in extracts}
        unseen -= {one.place for one in layout.segments if one.is_shown}
        unseen -= {before.place_at(edit.start) for edit in result.edits}

        count = cache(lambda text, value: key(text).count(key(value)))

        def judged(one: Remnant) -> Remnant:
            is_unmistakable = key(one.value) in gone and (one.type in CONTACT_TYPES or _FULL_NAME.fullmatch(one.value))
            if not is_unmistakable and 0 < count(layout.text, one.value) <= count(result.text, one.value):
                return replace(one, cause="doubtful")  # the policy leaves it where it has the whole text to go by
            if key(one.value) in gone:
                return replace(one, cause="survivor")
            is_new = bool(gone) and one.place not in unseen and not count(before.text, one.value)
            return replace(one, cause="new") if is_new and one.is_left else one

        remnants = list(map(judged, found))
        invented = [one.value for one in remnants if one.cause == "new" and _FULL_NAME.fullmatch(one.value)]
        hidden = Hidden(before.text, result, left, self._router, invented)
        listed, further = {key(one.value) for one in remnants if one.cause == "survivor"}, dict[str, Remnant]()
        for trace in hidden.traces([*(Extract(one.text, one.place) for one in layout.segments), *extracts]):
            if key(value := trace.extract.text[trace.start : trace.end]) not in listed:
                further.setdefault(key(value), Remnant("survivor", trace.extract.place, trace.edit.type, value))
        return [*(one for one in remnants if key(one.value) not in further), *further.values()]

    def _covered(self, file: Opened) -> list[Remnant]:
        if file.kind is kinds.PDF:
            from sewir.documents.formats.pdf.pages import covered_text

            file.stream.seek(0)
            covered = covered_text(file.stream)
        else:
            covered = blacked_out(file.as_read, file.kind.written.suffixes[0])
        return [
            Remnant("covered", one.place, "text", one.text)
            for one in covered
            if self._second_look.has_own_words(one.text)
        ]


def _remnant(cause: Cause, layout: Layout, edit: Edit) -> Remnant:
    return Remnant(cause, layout.place_at(edit.start), edit.type, layout.text[edit.start : edit.end])


def _extracts(file: Opened) -> Iterator[Extract]:
    yield from extracts_of(file.stream, file.kind.suffixes[0], "the file", with_codes=True)
    if file.kind.filter:
        yield from extracts_of(file.as_read, file.kind.written.suffixes[0], "the file", with_codes=True)
    if isinstance(file.source, Paged):
        for index in range(len(list(file.source.sheets()))):
            yield from codes_in(file.source.picture(index, None), f"page {index + 1}")
    if file.kind is kinds.PDF:
        from sewir.documents.verify.reader.underneath import overdrawn_scans

        yield from overdrawn_scans(file.stream)


def _unread(file: Opened) -> Iterator[Remnant]:
    has_pictures = True
    if file.kind.written in kinds.OFFICE:
        with zipfile.ZipFile(file.as_read) as archive:
            has_pictures = any("media/" in one.filename and one.file_size > _PATCH for one in archive.infolist())
    for note in file.source.notes:
        if note.action == "removed" and _UNREAD.search(note.what) and (has_pictures or note.what != "picture"):
            yield Remnant("unread", note.place, note.what)


def _kept_from(original: Opened, file: Opened) -> Iterator[bool]:
    """For each region of unread ink, in the order of their notes: whether the original loses nothing there."""
    if isinstance(original.source, Paged) and isinstance(file.source, Paged):
        for before, after in zip(original.source.sheets(), file.source.sheets(), strict=False):
            gone = [box for box, _ in (*before.removed, *(before.erasure.regions if before.erasure else ()))]
            for region in after.erasure.regions if after.erasure else ():
                box = Area.of(region.box, after.size).on(before.size)
                yield not any(4 * box.within(other).area > min(box.area, other.area) for other in gone)
