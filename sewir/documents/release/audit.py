"""What is left in a file, whoever wrote it."""

import re
import zipfile
from collections.abc import Container, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cache, partial
from typing import Literal, NamedTuple

import regex

from sewir.documents.formats import kinds
from sewir.documents.formats.sheets import Area, Paged
from sewir.documents.formats.source import UNREAD_INK, UNREAD_WORD
from sewir.documents.release.file_names import BOUNDARY, FileName, without_guesses
from sewir.documents.release.outcome import Anonymize, Outcome
from sewir.documents.release.releaser import OpenedFile, Releaser
from sewir.documents.verify.black_boxes import blacked_out
from sewir.documents.verify.reader.extract import Extract
from sewir.documents.verify.reader.files import extracts_of
from sewir.documents.verify.reader.pictures import codes_in
from sewir.documents.verify.survivors import SurvivorSearch, is_everyday, letters_of
from sewir.errors import InputError, UnsupportedLanguageError
from sewir.packs.pack import Pack
from sewir.policy.policy import Policy, own_types
from sewir.rewrite.styles.placeholders import placeholder_pattern
from sewir.structure.layout import Layout, Segment
from sewir.text.router import Router
from sewir.values import CONTACT_TYPES, PERSON, Edit, Note

_WORD = re.compile(r"\w{2,}")
_FULL_NAME = re.compile(r"[^\W\d]{3,}(?:\s[^\W\d]{3,})+")  # "A. Kebede" is no invention
_UNREAD = re.compile(r"picture|object|sound or video|handwriting|attachment|signature|frames|can't be read|unreadable")
_LEFT_UNREAD = re.compile(rf"{_UNREAD.pattern}|unread|poor scan")
_NOBODY = re.compile(r"(?:[a-z_]+_[0-9]+|address)@invalid")  # a mail's header needs an address
_PATCH = 200  # bytes; what stands in place of a removed picture is smaller

Cause = Literal["found", "covered", "survivor", "unread", "new", "doubtful"]


@dataclass(frozen=True, slots=True)
class AuditFinding:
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
    remnants: list[AuditFinding]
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
        self._second_look = PlaceholderFilter(releaser.policy, releaser.router, anonymize)

    def audit(self, file: OpenedFile, original: OpenedFile | None = None) -> Audit:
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

    def _unread_ink(self, file: OpenedFile, layout: Layout, original: OpenedFile | None) -> Iterator[AuditFinding]:
        """Ink is only doubtful where a release may have kept it on purpose.

        OCR is never sure of just the same words twice. And a released PDF is read as a scan, in which a watermark, a
        decoration or a kept picture is ink.
        """
        is_release = self._second_look.has_placeholders(layout.text)
        may_have_pictures = is_release and file.kind is kinds.PDF and self._releaser.policy.pictures == "keep"
        was_kept = iter(_kept_from(original, file) if original else ())
        for note in (note for note in file.source.notes if note.action == "erased"):
            is_doubtful = next(was_kept, False) or may_have_pictures or (is_release and note.what == UNREAD_WORD)
            yield AuditFinding("doubtful" if is_doubtful else "unread", note.place, note.what)

    def _in_codes(self, extracts: Sequence[Extract]) -> Iterator[AuditFinding]:
        """What the policy would hide in a code's text. A code without any may still stand for a person."""
        for text, place in {one.text: one.place for one in extracts if one.register == "code"}.items():
            layout, found = Layout([Segment(text, place)]), []
            with suppress(InputError):
                found = [_remnant("found", layout, edit) for edit in self._anonymize(layout).result.edits]
            yield from found or [AuditFinding("doubtful", place, "text", text)]

    def _layout(self, file: OpenedFile) -> Layout:
        return Layout([*file.source.segments, BOUNDARY, FileName(file.file_name).segment])

    def _outcome(self, file: OpenedFile, layout: Layout) -> Outcome:
        outcome = self._anonymize(layout)
        edits = tuple(without_guesses(FileName(file.file_name), layout, outcome.result, self._router))
        return outcome._replace(result=replace(outcome.result, edits=edits))

    def _found(self, file: OpenedFile, layout: Layout, extracts: Sequence[Extract]) -> list[AuditFinding]:
        edits = self._outcome(file, layout).result.edits
        edits = tuple(one for one in edits if not _NOBODY.fullmatch(layout.text, one.start, one.end))
        doubtful = self._second_look.unconfirmed(layout, edits)
        if file.kind is kinds.PDF:
            doubtful |= self._second_look.misread(layout, edits, {one.place: one.text for one in extracts})
        return [_remnant("doubtful" if edit in doubtful else "found", layout, edit) for edit in edits]

    def _beyond(self, layout: Layout, extracts: Sequence[Extract], known: set[str]) -> list[AuditFinding]:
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

    def _is_sure(self, remnant: AuditFinding, seen: set[str]) -> bool:
        words = _WORD.findall(remnant.value)
        if remnant.type == PERSON:
            rare = [word for word in words if not is_everyday(word, self._router)]
            return len(words) > 1 and all(map(str.isalpha, words)) and not seen.issuperset(rare)
        is_bare_number = remnant.value.replace(".", "").isdigit() and not remnant.value.startswith("0")
        return remnant.type in CONTACT_TYPES and not is_bare_number and not seen.issuperset(words)

    def _against(
        self, original: OpenedFile, layout: Layout, extracts: Sequence[Extract], found: Sequence[AuditFinding]
    ) -> list[AuditFinding]:
        result, left, _ = self._outcome(original, before := self._layout(original))
        key = cache(partial(letters_of, router=self._router))
        gone = {key(before.text[edit.start : edit.end]) for edit in result.edits}
        # A pseudonym stands in the body or where a value stood. An author that somebody's editor added does not.
        unseen = {one.place for one in layout.segments if not one.is_shown} | {one.place for one in extracts}
        unseen -= {one.place for one in layout.segments if one.is_shown}
        unseen -= {before.place_at(edit.start) for edit in result.edits}

        count = cache(lambda text, value: key(text).count(key(value)))

        def judged(one: AuditFinding) -> AuditFinding:
            is_unmistakable = key(one.value) in gone and (one.type in CONTACT_TYPES or _FULL_NAME.fullmatch(one.value))
            if not is_unmistakable and 0 < count(layout.text, one.value) <= count(result.text, one.value):
                return replace(one, cause="doubtful")  # the policy leaves it where it has the whole text to go by
            if key(one.value) in gone:
                return replace(one, cause="survivor")
            is_new = bool(gone) and one.place not in unseen and not count(before.text, one.value)
            return replace(one, cause="new") if is_new and one.is_left else one

        remnants = list(map(judged, found))
        invented = [one.value for one in remnants if one.cause == "new" and _FULL_NAME.fullmatch(one.value)]
        hidden = SurvivorSearch(before.text, result, left, self._router, invented)
        listed, further = {key(one.value) for one in remnants if one.cause == "survivor"}, dict[str, AuditFinding]()
        for trace in hidden.traces([*(Extract(one.text, one.place) for one in layout.segments), *extracts]):
            if key(value := trace.extract.text[trace.start : trace.end]) not in listed:
                further.setdefault(key(value), AuditFinding("survivor", trace.extract.place, trace.edit.type, value))
        return [*(one for one in remnants if key(one.value) not in further), *further.values()]

    def _covered(self, file: OpenedFile) -> list[AuditFinding]:
        if file.kind is kinds.PDF:
            from sewir.documents.formats.pdf.pages import covered_text

            file.stream.seek(0)
            covered = covered_text(file.stream)
        else:
            covered = blacked_out(file.as_read, file.kind.written.suffixes[0])
        return [
            AuditFinding("covered", one.place, "text", one.text)
            for one in covered
            if self._second_look.has_own_words(one.text)
        ]


def _remnant(cause: Cause, layout: Layout, edit: Edit) -> AuditFinding:
    return AuditFinding(cause, layout.place_at(edit.start), edit.type, layout.text[edit.start : edit.end])


def _extracts(file: OpenedFile) -> Iterator[Extract]:
    yield from extracts_of(file.stream, file.kind.suffixes[0], "the file", with_codes=True)
    if file.kind.filter:
        yield from extracts_of(file.as_read, file.kind.written.suffixes[0], "the file", with_codes=True)
    if isinstance(file.source, Paged):
        for index in range(len(list(file.source.sheets()))):
            yield from codes_in(file.source.picture(index, None), f"page {index + 1}")
    if file.kind is kinds.PDF:
        from sewir.documents.verify.reader.pdf import overdrawn_scans

        yield from overdrawn_scans(file.stream)


def _unread(file: OpenedFile) -> Iterator[AuditFinding]:
    has_pictures = True
    if file.kind.written in kinds.OFFICE:
        with zipfile.ZipFile(file.as_read) as archive:
            has_pictures = any("media/" in one.filename and one.file_size > _PATCH for one in archive.infolist())
    for note in file.source.notes:
        if note.action == "removed" and _UNREAD.search(note.what) and (has_pictures or note.what != "picture"):
            yield AuditFinding("unread", note.place, note.what)


def _kept_from(original: OpenedFile, file: OpenedFile) -> Iterator[bool]:
    """For each region of unread ink, in the order of their notes: whether the original loses nothing there."""
    if isinstance(original.source, Paged) and isinstance(file.source, Paged):
        for before, after in zip(original.source.sheets(), file.source.sheets(), strict=False):
            gone = [box for box, _ in (*before.removed, *(before.erasure.regions if before.erasure else ()))]
            for region in after.erasure.regions if after.erasure else ():
                box = Area.of(region.box, after.size).on(before.size)
                yield not any(4 * box.within(other).area > min(box.area, other.area) for other in gone)


_NEUTRAL = "XXX"  # "[date of birth]" is a label for the number after it
_USUAL_NAME = re.compile(r"[^\W\d]{3,}")


class PlaceholderFilter:
    def __init__(self, policy: Policy, router: Router, anonymize: Anonymize) -> None:
        self._router, self._anonymize, self._folder = router, anonymize, router.tokenizer.normalizer
        self._placeholder = placeholder_pattern(router.packs, own_types(policy), policy.words, self._folder)

    def has_placeholders(self, text: str) -> bool:
        """Whether something has been hidden in a text already."""
        return bool(self._placeholder.search(self._folder.view(text).text))

    def has_own_words(self, text: str) -> bool:
        return bool(_WORD.search(self._placeholder.sub("", self._folder.view(text).text)))

    def unconfirmed(self, layout: Layout, edits: Sequence[Edit]) -> set[Edit]:
        """Those that the policy does not make once a name stands again where a person was hidden."""
        if not edits or not self._placeholder.search(text := self._folder.view(layout.text).text):
            return set()
        names = {self._word_for_person(pack): _stand_in(pack, text.lower()) for pack in self._router.packs}

        def named(found: regex.Match[str]) -> str:
            return names.get("".join(regex.findall(r"\p{L}+", found[0].lower())[:1]), _NEUTRAL)

        texts = (self._placeholder.sub(named, self._folder.view(one.text).text) for one in layout.segments)
        again = Layout([replace(one, text=text) for one, text in zip(layout.segments, texts, strict=True)])
        hidden = {word for edit in self._anonymize(again).result.edits for word in self._words(again, edit)}
        return {edit for edit in edits if (words := self._words(layout, edit)) and hidden.isdisjoint(words)}

    def misread(self, layout: Layout, edits: Iterable[Edit], layers: dict[str, str]) -> set[Edit]:
        """Names that are none, which OCR reads on a page whose own text layer has placeholders and not them."""
        layers = {place: self._folder.view(text).text for place, text in layers.items()}
        layers = {place: text.lower() for place, text in layers.items() if self._placeholder.search(text)}
        return {
            edit
            for edit in edits
            if edit.type == PERSON
            and (layer := layers.get(layout.place_at(edit.start).partition(", table")[0]))
            and not self._looks_like_name(self._router.tokenizer.words(layout.text[edit.start : edit.end]), layer)
        }

    def _looks_like_name(self, words: list[str], layer: str) -> bool:
        usual = [word.lower() for word in words if _USUAL_NAME.fullmatch(word) and not word.islower()]
        printed = {word for one in self._placeholder.finditer(layer) for word in _WORD.findall(one[0])}
        usual = [word for word in usual if self._folder.letters(word) not in printed]
        is_listed = any(word in pack.lexicon.names for word in usual for pack in self._router.packs)
        return is_listed or len(usual) > 1 or (bool(usual) and usual[0] in layer)

    def _words(self, layout: Layout, edit: Edit) -> set[tuple[int, str]]:
        text = self._folder.view(layout.text[edit.start : edit.end]).text
        return {(layout.index_at(edit.start), word) for word in _WORD.findall(text)}

    def _word_for_person(self, pack: Pack) -> str:
        word = self._folder.letters(pack.substitutions.words.get(PERSON, "")).lower()
        return "".join(regex.findall(r"\p{L}+", word)[:1])


def _stand_in(pack: Pack, text: Container[str]) -> str:
    """The commonest name that is no word, and that the text lacks."""
    ranks, everyday = pack.networks.encoder.vectors.ranks, pack.networks.everyday
    names = sorted(
        (name for name in pack.lexicon.names if name in ranks and name not in everyday), key=ranks.__getitem__
    )
    return next((name for name in names if name not in text), "").title()
