"""Audits any file, whoever wrote it: finds what a policy would still hide in it. `sewir verify` runs this."""

import re
import zipfile
from collections.abc import Container, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cache, partial
from typing import Literal, NamedTuple

import regex

from sewir.documents.formats import kinds
from sewir.documents.formats.paged import Area, Paged
from sewir.documents.formats.source import UNREAD_INK, UNREAD_WORD
from sewir.documents.release.file_names import BOUNDARY, FileName
from sewir.documents.release.outcome import OpenedFile, Outcome
from sewir.documents.release.releaser import Releaser
from sewir.documents.release.restore import PAINTED
from sewir.documents.verify.black_boxes import blacked_out
from sewir.documents.verify.pairing import ReleasePair
from sewir.documents.verify.reader.extract import Extract
from sewir.documents.verify.reader.files import extracts_of
from sewir.documents.verify.reader.pictures import codes_in
from sewir.documents.verify.survivors import SurvivorSearch, is_everyday_word, letters_of
from sewir.errors import InputError, UnsupportedLanguageError
from sewir.packs.pack import Pack
from sewir.policy.policy import own_types
from sewir.rewrite.styles.placeholders import placeholder_pattern
from sewir.structure.layout import Layout, Segment
from sewir.values import CONTACT_TYPES, PERSON, Edit, Note

_WORD = re.compile(r"\w{2,}")
_NAME_PART = re.compile(r"[^\W\d]{3,}")
_FULL_NAME = re.compile(r"[^\W\d]{3,}(?:\s[^\W\d]{3,})+")  # "A. Kebede" is no pseudonym
_UNREAD = re.compile(r"picture|object|sound or video|handwriting|attachment|signature|frames|can't be read|unreadable")
_LEFT_UNREAD = re.compile(rf"{_UNREAD.pattern}|unread|poor scan")
_DUMMY_ADDRESS = re.compile(r"(?:[a-z_]+_[0-9]+|address)@invalid")  # a mail's header needs an address
_PATCH = 200  # bytes; what stands in place of a removed picture is smaller
_NEUTRAL = "XXX"  # "[date of birth]" would be a label for the number after it

Cause = Literal["found", "covered", "survivor", "unread", "new", "doubtful"]


@dataclass(frozen=True, slots=True)
class AuditFinding:
    """Something that an audit has found in a file."""

    cause: Cause
    """`found` by the policy; `covered` by a black box; a `survivor` of what is hidden in the original; `unread`, a
    picture, ink or an object that the policy would remove; `new`, found but not in the original, as a pseudonym is;
    `doubtful`, found only because of the placeholders around it."""
    place: str
    type: str
    value: str = field(default="", repr=False)

    @property
    def needs_hiding(self) -> bool:
        """Whether the finding counts against the file."""
        return self.cause not in ("new", "doubtful")


class Audit(NamedTuple):
    """The result of auditing a file."""

    findings: list[AuditFinding]
    notes: list[Note]
    """What a person should look at."""
    is_whole: bool
    """Whether all of the file was read."""
    mismatch: str | None
    """Why the file is no release of the original that was given."""

    @property
    def is_clean(self) -> bool:
        """Whether nothing is left to hide, and the file belongs to its original."""
        return not self.mismatch and not any(finding.needs_hiding for finding in self.findings)


class Auditor:
    """Audits files under a releaser's policy and lists."""

    def __init__(self, releaser: Releaser) -> None:
        self._releaser, self._router, self._filter = releaser, releaser.router, PlaceholderFilter(releaser)

    def audit(self, file: OpenedFile, original: OpenedFile | None = None) -> Audit:
        """Find what is left in a file. With its `original`, also search it for what is hidden there."""
        layout, extracts = _with_name(file), list(dict.fromkeys(_extracts(file)))
        findings = self._in_segments(file, layout, extracts)
        if file.kind is not kinds.TEXT:
            findings += self._in_other_parts(layout, extracts, {finding.value for finding in findings})
        findings += self._in_codes(extracts)
        if original:
            findings = self._compared_with(original, layout, extracts, findings)
        findings += [*self._covered(file), *_unread(file), *self._unread_ink(file, layout, original)]
        findings = list(dict.fromkeys(findings))
        if mismatch := self._mismatch(file, original, findings) if original else None:
            findings = [replace(found, cause="found") if found.cause == "new" else found for found in findings]
        notes = [note for note in file.source.notes if note.check]
        is_partly_read = (
            (self._releaser.policy.json_fields and any(extract.kind == "json" for extract in extracts))
            or any(found.cause == "unread" or found.type in (UNREAD_INK, UNREAD_WORD) for found in findings)
            or any(_LEFT_UNREAD.search(note.what) for note in notes)
        )
        return Audit(findings, notes, not is_partly_read, mismatch)

    def _outcome(self, file: OpenedFile, layout: Layout) -> Outcome:
        outcome = self._releaser.anonymize_layout(layout)
        return outcome._replace(result=FileName(file.file_name).without_guesses(layout, outcome.result, self._router))

    def _findings_in(self, layout: Layout) -> list[AuditFinding]:
        return [_finding("found", layout, edit) for edit in self._releaser.anonymize_layout(layout).result.edits]

    def _in_segments(self, file: OpenedFile, layout: Layout, extracts: Sequence[Extract]) -> list[AuditFinding]:
        """Find what the policy hides in the text that a release reads."""
        edits = self._outcome(file, layout).result.edits
        edits = tuple(edit for edit in edits if not _DUMMY_ADDRESS.fullmatch(layout.text, edit.start, edit.end))
        doubtful = self._filter.unconfirmed(layout, edits)
        if file.kind is kinds.PDF:
            doubtful |= self._filter.misread(layout, edits, {extract.place: extract.text for extract in extracts})
        return [_finding("doubtful" if edit in doubtful else "found", layout, edit) for edit in edits]

    def _in_other_parts(self, layout: Layout, extracts: Sequence[Extract], known: set[str]) -> list[AuditFinding]:
        """Search the parts that a release drops unread. Programs write most of those, so only sure findings count."""
        seen, lines = set(_WORD.findall(layout.text)), {}
        searched_kinds = ("prose",) if self._releaser.policy.json_fields else ("prose", "json")
        for extract in extracts:
            for line in extract.text.splitlines() if extract.kind in searched_kinds else ():
                if line not in lines and not seen.issuperset(_WORD.findall(line)):
                    lines[line] = Segment(line, extract.place or "the file")
        rest = Layout([segment for line, segment in lines.items() if self._releaser.is_legible(line)])
        with suppress(UnsupportedLanguageError):
            return [
                found for found in self._findings_in(rest) if found.value not in known and self._is_sure(found, seen)
            ]
        return []

    def _is_sure(self, finding: AuditFinding, seen: set[str]) -> bool:
        words = _WORD.findall(finding.value)
        if finding.type == PERSON:
            rare = [word for word in words if not is_everyday_word(word, self._router.packs)]
            return len(words) > 1 and all(map(str.isalpha, words)) and not seen.issuperset(rare)
        is_bare_number = finding.value.replace(".", "").isdigit() and not finding.value.startswith("0")
        return finding.type in CONTACT_TYPES and not is_bare_number and not seen.issuperset(words)

    def _in_codes(self, extracts: Sequence[Extract]) -> Iterator[AuditFinding]:
        """Find what the policy hides in QR codes and barcodes. A code without any may still stand for a person."""
        for text, place in {extract.text: extract.place for extract in extracts if extract.kind == "code"}.items():
            findings = []
            with suppress(InputError):
                findings = self._findings_in(Layout([Segment(text, place)]))
            yield from findings or [AuditFinding("doubtful", place, "text", text)]

    def _compared_with(
        self, original: OpenedFile, layout: Layout, extracts: Sequence[Extract], findings: Sequence[AuditFinding]
    ) -> list[AuditFinding]:
        """Tell survivors from pseudonyms among the findings, and add the survivors that the policy did not find."""
        result, kept, _ = self._outcome(original, before := _with_name(original))
        key = cache(partial(letters_of, router=self._router))
        count = cache(lambda text, value: key(text).count(key(value)))
        hidden = {key(before.text[edit.start : edit.end]) for edit in result.edits}
        # A pseudonym stands in the body or where a value stood. An author that somebody's editor added does not.
        unseen = {segment.place for segment in layout.segments} | {extract.place for extract in extracts}
        unseen -= {segment.place for segment in layout.segments if segment.is_shown}
        unseen -= {before.place_at(edit.start) for edit in result.edits}

        def cause_of(finding: AuditFinding) -> Cause:
            value, is_hidden = finding.value, key(finding.value) in hidden
            is_unmistakable = is_hidden and (finding.type in CONTACT_TYPES or _FULL_NAME.fullmatch(value))
            if not is_unmistakable and 0 < count(layout.text, value) <= count(result.text, value):
                return "doubtful"  # the policy leaves it where it has the whole text to go by
            if is_hidden:
                return "survivor"
            is_new = hidden and finding.place not in unseen and not count(before.text, value)
            return "new" if is_new and finding.needs_hiding else finding.cause

        findings = [replace(finding, cause=cause_of(finding)) for finding in findings]
        pseudonyms = [found.value for found in findings if found.cause == "new" and _FULL_NAME.fullmatch(found.value)]
        listed = {key(finding.value) for finding in findings if finding.cause == "survivor"}
        search = SurvivorSearch(before.text, result, kept, self._router, pseudonyms)
        further: dict[str, AuditFinding] = {}
        for survivor in search.in_extracts([*(Extract(part.text, part.place) for part in layout.segments), *extracts]):
            if key(value := survivor.extract.text[survivor.start : survivor.end]) not in listed:
                place = survivor.extract.place
                further.setdefault(key(value), AuditFinding("survivor", place, survivor.edit.type, value))
        return [*(finding for finding in findings if key(finding.value) not in further), *further.values()]

    def _mismatch(self, file: OpenedFile, original: OpenedFile, findings: Sequence[AuditFinding]) -> str | None:
        """Say why a file is no release of the original. In that case nothing in it can be taken for a pseudonym."""
        before = original.layout
        removed = [(edit.start, edit.end) for edit in self._releaser.anonymize_layout(before).result.edits]
        if file.kind.written is not original.kind.written:  # --to txt gives only what is shown
            removed += [before.span(index) for index, segment in enumerate(before.segments) if not segment.is_shown]
        pair = ReleasePair(before.text, removed, file.layout.text, self._releaser.pipeline.placeholder, self._router)
        new = {(finding.type, finding.value) for finding in findings if finding.cause == "new"}
        return pair.mismatch(new, is_scanned=file.kind in PAINTED)

    def _covered(self, file: OpenedFile) -> list[AuditFinding]:
        """Find the text that lies under black boxes."""
        if file.kind is kinds.PDF:
            from sewir.documents.formats.pdf.pages import covered_text

            file.stream.seek(0)
            covered = covered_text(file.stream)
        else:
            covered = blacked_out(file.as_read, file.kind.written.suffixes[0])
        return [
            AuditFinding("covered", box.place, "text", box.text) for box in covered if self._filter.has_words(box.text)
        ]

    def _unread_ink(self, file: OpenedFile, layout: Layout, original: OpenedFile | None) -> Iterator[AuditFinding]:
        """Find the ink that a release would erase. It is only doubtful where a release may have kept it on purpose.

        OCR is never sure of just the same words twice. And a released PDF is read as a scan, in which a watermark, a
        decoration or a kept picture is ink.
        """
        is_release = self._filter.has_placeholders(layout.text)
        may_have_pictures = is_release and file.kind is kinds.PDF and self._releaser.policy.pictures == "keep"
        was_kept = iter(_kept_from(original, file) if original else ())
        for note in (note for note in file.source.notes if note.action == "erased"):
            is_doubtful = next(was_kept, False) or may_have_pictures or (is_release and note.what == UNREAD_WORD)
            yield AuditFinding("doubtful" if is_doubtful else "unread", note.place, note.what)


def _with_name(file: OpenedFile) -> Layout:
    return Layout(file.source.segments, BOUNDARY, FileName(file.file_name).segment)


def _finding(cause: Cause, layout: Layout, edit: Edit) -> AuditFinding:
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
            has_pictures = any("media/" in part.filename and part.file_size > _PATCH for part in archive.infolist())
    for note in file.source.notes:
        if note.action == "removed" and _UNREAD.search(note.what) and (has_pictures or note.what != "picture"):
            yield AuditFinding("unread", note.place, note.what)


def _kept_from(original: OpenedFile, file: OpenedFile) -> Iterator[bool]:
    """Tell for each region of unread ink, in the order of their notes, whether the original loses nothing there."""
    if isinstance(original.source, Paged) and isinstance(file.source, Paged):
        for before, after in zip(original.source.sheets(), file.source.sheets(), strict=False):
            erased = [box for box, _ in (*before.removed, *(before.erasure.regions if before.erasure else ()))]
            for region in after.erasure.regions if after.erasure else ():
                box = Area.of(region.box, after.size).on(before.size)
                yield not any(4 * box.within(other).area > min(box.area, other.area) for other in erased)


class PlaceholderFilter:
    """Tells which findings are caused by Sewir's own placeholders, which mislead both the models and OCR."""

    def __init__(self, releaser: Releaser) -> None:
        policy, router = releaser.policy, releaser.router
        self._releaser, self._router, self._normalizer = releaser, router, router.tokenizer.normalizer
        self._placeholder = placeholder_pattern(router.packs, own_types(policy), policy.words, self._normalizer)

    def has_placeholders(self, text: str) -> bool:
        """Tell whether something has been hidden in a text already."""
        return bool(self._placeholder.search(self._normalizer.view(text).text))

    def has_words(self, text: str) -> bool:
        """Tell whether a text has a word besides its placeholders."""
        return bool(_WORD.search(self._placeholder.sub("", self._normalizer.view(text).text)))

    def unconfirmed(self, layout: Layout, edits: Sequence[Edit]) -> set[Edit]:
        """Return the edits that the policy does not make once a name stands again where a person was hidden."""
        if not edits or not self._placeholder.search(text := self._normalizer.view(layout.text).text):
            return set()
        names = {self._word_for_person(pack): _common_name(pack, text.lower()) for pack in self._router.packs}

        def named(found: regex.Match[str]) -> str:
            return names.get("".join(regex.findall(r"\p{L}+", found[0].lower())[:1]), _NEUTRAL)

        texts = (self._placeholder.sub(named, self._normalizer.view(segment.text).text) for segment in layout.segments)
        again = Layout([replace(segment, text=text) for segment, text in zip(layout.segments, texts, strict=True)])
        confirmed = self._releaser.anonymize_layout(again).result.edits
        hidden = {word for edit in confirmed for word in self._words(again, edit)}
        return {edit for edit in edits if (words := self._words(layout, edit)) and hidden.isdisjoint(words)}

    def misread(self, layout: Layout, edits: Iterable[Edit], layers: dict[str, str]) -> set[Edit]:
        """Return the false names that OCR reads on a page whose text layer has placeholders and not those names."""
        layers = {place: self._normalizer.view(text).text for place, text in layers.items()}
        layers = {place: text.lower() for place, text in layers.items() if self._placeholder.search(text)}
        return {
            edit
            for edit in edits
            if edit.type == PERSON
            and (layer := layers.get(layout.place_at(edit.start).partition(", table")[0]))
            and not self._looks_like_name(self._router.tokenizer.words(layout.text[edit.start : edit.end]), layer)
        }

    def _looks_like_name(self, words: list[str], layer: str) -> bool:
        usual = [word.lower() for word in words if _NAME_PART.fullmatch(word) and not word.islower()]
        printed = {word for match in self._placeholder.finditer(layer) for word in _WORD.findall(match[0])}
        usual = [word for word in usual if self._normalizer.letters(word) not in printed]
        is_listed = any(word in pack.lexicon.names for word in usual for pack in self._router.packs)
        return is_listed or len(usual) > 1 or (bool(usual) and usual[0] in layer)

    def _words(self, layout: Layout, edit: Edit) -> set[tuple[int, str]]:
        text = self._normalizer.view(layout.text[edit.start : edit.end]).text
        return {(layout.index_at(edit.start), word) for word in _WORD.findall(text)}

    def _word_for_person(self, pack: Pack) -> str:
        word = self._normalizer.letters(pack.substitutions.words.get(PERSON, "")).lower()
        return "".join(regex.findall(r"\p{L}+", word)[:1])


def _common_name(pack: Pack, text: Container[str]) -> str:
    """Return the most frequent name that is no everyday word, and that the text lacks."""
    ranks, everyday = pack.networks.encoder.vectors.ranks, pack.networks.everyday
    names = sorted(
        (name for name in pack.lexicon.names if name in ranks and name not in everyday), key=ranks.__getitem__
    )
    return next((name for name in names if name not in text), "").title()
