"""What is left in a file, whoever wrote it."""

import re
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache, partial
from typing import Literal, NamedTuple

from sewir.decide.policy import own_types
from sewir.errors import UnsupportedLanguageError
from sewir.formats import kinds
from sewir.formats.layout import Layout
from sewir.formats.source import Segment
from sewir.release.names import FileName
from sewir.release.outcome import Anonymize
from sewir.release.release import Opened, Releaser
from sewir.rewrite.placeholders import placeholder_pattern
from sewir.values import CONTACT_TYPES, PERSON, Edit, Note
from sewir.verify.boxes import blacked_out
from sewir.verify.hidden import Hidden, is_everyday, letters_of
from sewir.verify.reader.extract import Extract
from sewir.verify.reader.files import extracts_of

_WORD = re.compile(r"\w{2,}")
_FULL_NAME = re.compile(r"[^\W\d]{3,}(?:\s[^\W\d]{3,})+")  # "A. Kebede" is no invention
_UNREAD = re.compile("picture|object|attachment|signature")
_PATCH = 200  # bytes; what stands in place of a removed picture is smaller

Cause = Literal["found", "covered", "survivor", "unread", "new"]
"""The policy would hide it; it lies under a black box; it was hidden in the original; it is a picture or an object
that the policy would remove; the policy would hide it, but the original lacks it, as it lacks a pseudonym."""


@dataclass(frozen=True, slots=True)
class Remnant:
    cause: Cause
    place: str
    type: str
    value: str = field(default="", repr=False)


class Audit(NamedTuple):
    remnants: list[Remnant]
    notes: list[Note]
    """What a person should look at."""

    @property
    def is_clean(self) -> bool:
        return all(remnant.cause == "new" for remnant in self.remnants)


class Auditor:
    def __init__(self, releaser: Releaser, anonymize: Anonymize) -> None:
        self._releaser, self._router, self._anonymize = releaser, releaser.router, anonymize

    def audit(self, file: Opened, original: Opened | None = None) -> Audit:
        layout = self._layout(file)
        edits = self._anonymize(layout).result.edits
        found = [_remnant(layout, edit) for edit in edits]
        found += self._beyond(file, layout, {remnant.value for remnant in found})
        if original:
            found = self._against(original, file, layout, found)
        remnants = [*found, *self._covered(file), *_unread(file)]
        return Audit(list(dict.fromkeys(remnants)), [note for note in file.source.notes if note.check])

    def _layout(self, file: Opened) -> Layout:
        name = FileName(file.file_name)
        return Layout([*file.source.segments, *([name.segment] if name.may_tell(self._router) else [])])

    def _beyond(self, file: Opened, layout: Layout, known: set[str]) -> list[Remnant]:
        """In the parts that a release drops unread. Programs write most of those, so only sure findings count."""
        seen, lines = set(_WORD.findall(layout.text)), {}
        for extract in _extracts(file) if file.kind is not kinds.TEXT else ():
            is_unchosen = extract.register == "json" and self._releaser.policy.json_fields
            for line in extract.text.splitlines() if extract.register != "markup" and not is_unchosen else ():
                if line not in lines and not seen.issuperset(_WORD.findall(line)):
                    lines[line] = Segment(line, extract.place or "the file")
        rest = Layout([one for one in lines.values() if self._releaser.is_legible(one.text)])
        with suppress(UnsupportedLanguageError):
            remnants = [_remnant(rest, edit) for edit in self._anonymize(rest).result.edits]
            return [one for one in remnants if one.value not in known and self._is_sure(one, seen)]
        return []

    def _is_sure(self, remnant: Remnant, seen: set[str]) -> bool:
        words = _WORD.findall(remnant.value)
        if remnant.type == PERSON:
            rare = [word for word in words if not is_everyday(word, self._router)]
            return len(words) > 1 and all(map(str.isalpha, words)) and not seen.issuperset(rare)
        is_bare_number = remnant.value.replace(".", "").isdigit() and not remnant.value.startswith("0")
        return remnant.type in CONTACT_TYPES and not is_bare_number and not seen.issuperset(words)

    def _against(self, original: Opened, file: Opened, layout: Layout, found: Sequence[Remnant]) -> list[Remnant]:
        before = self._layout(original)
        result, left, _ = self._anonymize(before)
        key = cache(partial(letters_of, router=self._router))
        letters, gone = key(before.text), {key(before.text[edit.start : edit.end]) for edit in result.edits}
        # A pseudonym stands where a value stood. An author that somebody's editor added does not.
        places = {before.place_at(edit.start) for edit in result.edits}
        places |= {one.place for one in layout.segments if one.is_shown} if result.edits else set()
        is_plain = file.kind is kinds.TEXT and bool(result.edits)
        new = {one for one in found if (is_plain or one.place in places) and key(one.value) not in letters}
        hidden = Hidden(
            before.text, result, left, self._router, [one.value for one in new if _FULL_NAME.fullmatch(one.value)]
        )

        survivors = {key(one.value): one for one in found if key(one.value) in gone}
        segments = (Extract(one.text, one.place or "the text") for one in layout.segments)
        further: dict[str, Remnant] = {}
        for trace in (*hidden.traces(segments), *hidden.traces(_extracts(file))):
            if key(value := trace.extract.text[trace.start : trace.end]) not in survivors:
                further.setdefault(key(value), Remnant("survivor", trace.extract.place, trace.edit.type, value))
        causes: list[Cause] = [
            "new" if one in new else "survivor" if key(one.value) in gone else "found" for one in found
        ]
        judged = [Remnant(cause, one.place, one.type, one.value) for cause, one in zip(causes, found, strict=True)]
        return [*(one for one in judged if key(one.value) not in further), *further.values()]

    def _covered(self, file: Opened) -> Iterator[Remnant]:
        if file.kind is kinds.PDF:
            from sewir.formats.pdf.covered import covered_text

            file.stream.seek(0)
            covered = covered_text(file.stream)
        else:
            covered = blacked_out(file.stream, file.kind.suffixes[0])
        policy, folder = self._releaser.policy, self._router.tokenizer.folder
        placeholder = placeholder_pattern(self._router.packs, own_types(policy), policy.words, folder)
        for one in covered:
            if _WORD.search(placeholder.sub("", folder.view(one.text).text)):
                yield Remnant("covered", one.place, "text", one.text)


def _remnant(layout: Layout, edit: Edit) -> Remnant:
    return Remnant("found", layout.place_at(edit.start), edit.type, layout.text[edit.start : edit.end])


def _extracts(file: Opened) -> Iterator[Extract]:
    return extracts_of(file.stream, file.kind.suffixes[0], "the file")


def _unread(file: Opened) -> Iterator[Remnant]:
    has_pictures = True
    if file.kind in (kinds.WORD, kinds.EXCEL):
        with zipfile.ZipFile(file.stream) as archive:
            has_pictures = any("media/" in one.filename and one.file_size > _PATCH for one in archive.infolist())
    for note in file.source.notes:
        if note.action == "removed" and _UNREAD.search(note.what) and (has_pictures or note.what != "picture"):
            yield Remnant("unread", note.place, note.what)
