"""The three steps that release a file whole: read it, anonymize its text, and write a copy that is checked first."""

import hashlib
import io
from collections.abc import Iterable
from contextlib import nullcontext
from copy import copy
from dataclasses import replace
from functools import partial
from typing import BinaryIO

from sewir.documents.formats import kinds
from sewir.documents.formats.kinds import Kind
from sewir.documents.formats.registry import kind_of, open_inner, read_as
from sewir.documents.formats.source import ReadOptions, Source
from sewir.documents.formats.text import TextFile
from sewir.documents.release.file_names import BOUNDARY, FileName
from sewir.documents.release.outcome import EditCounts, InputFile, OpenedFile, Outcome, Release
from sewir.documents.release.plain_text import as_utf8, plain_text
from sewir.documents.release.targets import (
    Target,
    checked_format,
    is_text_wanted,
    name_for,
    name_output,
    write_output,
)
from sewir.documents.verify.check import check_file, check_result
from sewir.documents.verify.survivors import SurvivorSearch
from sewir.encoding import decode
from sewir.errors import DetectionError, InputError
from sewir.files import checksum_of, rewindable
from sewir.link.given import GivenValues
from sewir.pipeline import Pipeline
from sewir.structure.changes import Change, Changes, changes_of
from sewir.structure.layout import Layout
from sewir.values import Edit, Note, Result
from sewir.vault.vault import Vault

NOT_READ_BACK = "the written file does not read back as the result, so it was not kept"


class Releaser:
    """The steps of a release, set up with a pipeline and one caller's options.

    `given` has the caller's lists. A `vault` gets what restoring needs. With `to="txt"`, any format is written as
    plain text. A file that lacks a name of `only` is refused, unless it `is_one_of_many`.
    """

    def __init__(
        self,
        pipeline: Pipeline,
        given: GivenValues | None = None,
        *,
        vault: Vault | None = None,
        to: str | None = None,
        is_one_of_many: bool = False,
    ) -> None:
        self.pipeline, self.policy, self.router = pipeline, pipeline.policy, pipeline.router
        self.given = (pipeline.given() if given is None else given).watched_for_only()
        self.vault, self.to, self._is_one_of_many = vault, checked_format(to), is_one_of_many

    def read(self, file: InputFile, target: Target = None) -> OpenedFile:
        """Read a file with its format's module. A `target` whose name does not fit the format is refused first."""
        stream = rewindable(file.stream, file.label)
        kind = kind_of(stream, file.name, file.label)
        is_text_wanted(kind, file.name, target, self.to)
        digest = checksum_of(stream)
        return OpenedFile(read_as(kind, stream, self.read_options(file.label)), kind, stream, file.name, digest)

    def anonymize(self, file: OpenedFile, target: Target = None) -> Outcome:
        """Decide what to hide in a file and in its output's name.

        The input's name is read as a part of the document, except for plain text, whose result must be the one that
        the same text gives as a string.
        """
        segments, own_name, output_name = (
            file.source.segments,
            FileName(file.file_name),
            name_for(file.file_name, target),
        )
        is_joined = file.kind is not kinds.TEXT and bool(segments) and own_name.may_be_personal(self.router)
        is_same_name = output_name.stem == own_name.stem
        changes: list[Change] = []
        if target and not (is_joined and is_same_name) and output_name.may_be_personal(self.router):
            changes = output_name.changes_after(file.layout.text, self._result_of, self.router)
        if not is_joined:
            return self.anonymize_layout(file.layout, is_whole=True)._replace(name_changes=changes)
        joined = Layout(segments, BOUNDARY, own_name.segment)
        outcome = self.anonymize_layout(joined, is_whole=True)
        if is_same_name:
            changes = own_name.changes_in(joined, outcome.result, self.router)
        return outcome.before(joined.span(len(segments) - 1)[1])._replace(name_changes=changes)

    def write(self, file: OpenedFile, outcome: Outcome, target: Target) -> Release:
        """Write a file with an outcome's edits. The copy gets its name only after it was read back and searched."""
        layout, source, result = file.layout, file.source, outcome.result
        search = SurvivorSearch(layout.text, result, outcome.kept, self.router)
        check_result(layout, search)
        as_text, changes = is_text_wanted(file.kind, file.file_name, target, self.to), changes_of(layout, result)
        is_plain = isinstance(source, TextFile)
        text = result.text if is_plain else plain_text(layout.segments, changes) if as_text else None
        mentions_in = partial(self._mentions_in, layout, result, search)
        path, public_name, notes, digest = None, "", list[Note](), ""

        def write_draft(stream: BinaryIO) -> None:
            if text is None or is_plain:
                source.write(changes, stream)
            else:
                stream.write(as_utf8(text))

        def check_draft(stream: BinaryIO) -> None:
            nonlocal digest
            if text is None:
                notes.extend(self._search_draft(stream, file.kind.written, search))
            else:
                _compare_draft(stream, source, text)
            digest = checksum_of(stream)
            self._record_in_vault(file, changes)

        if target is None:
            if file.kind is kinds.XML and not self.to:  # its values say little without their tags
                text = self._printed_xml(source, changes, search)
            self._record_in_vault(file, changes)
            digest = hashlib.sha256(as_utf8(text or "")).hexdigest()
        else:
            name = name_for(file.file_name, target)
            name_changes = name.with_edits(outcome.name_changes, mentions_in(name))
            path, public_name, notes = name_output(file.kind, file.file_name, target, name_changes, as_text=as_text)
            write_output(target, path, write_draft, check_draft)
        return Release(
            result=replace(result, notes=(*source.notes, *notes)),
            layout=layout,
            kind=file.kind,
            input_digest=file.digest,
            output_digest=digest,
            path=path,
            public_name=public_name,
            text=text,
            counts=EditCounts().add(result.edits),
            mentions_in=mentions_in,
        )

    def require_only(self) -> None:
        """Raise if a name of `only` was in nothing that has been read."""
        if not self._is_one_of_many:
            self.given.require_only("the document")

    def anonymize_layout(self, layout: Layout, *, is_whole: bool = False) -> Outcome:
        """Run the pipeline on any segments. Replacements go into the vault at once, as another process may be next.

        A layout that `is_whole` is all of a document, and must have the names of `only`.
        """
        [doc] = self.pipeline.run([layout], self.given)
        if is_whole:
            self.require_only()
        del doc.scores, doc.sensitivity  # rewriting needs neither, and a large table's take much memory
        with self.vault.writing(self.pipeline.key) if self.vault else nullcontext() as contents:
            result = self.pipeline.rewrite(doc, contents.ledger if contents else None)
        return Outcome.of(doc, result)

    def read_options(self, label: str) -> ReadOptions:
        """Return the policy's options for reading a file that errors call `label`."""
        return ReadOptions(
            label,
            open_inner,
            self.is_legible,
            pictures=self.policy.pictures,
            objects=self.policy.objects,
            poor_scans=self.policy.poor_scans,
            json_fields=self.policy.json_fields,
            unread_ink=self.policy.unread_ink,
            label_for=self._label_for,
            packs=tuple(self.router.packs),
        )

    def with_json_fields(self, json_fields: Iterable[str]) -> "Releaser":
        """Return a releaser that reads these JSON fields in place of the policy's."""
        releaser = copy(self)
        releaser.policy = self.policy.model_copy(update={"json_fields": tuple(json_fields)})
        return releaser

    def is_legible(self, text: str) -> bool:
        """Tell whether a text is in the packs' languages, and has no noise of an old font."""
        try:
            return not self.router.route(text).noise
        except InputError:
            return False

    def _result_of(self, layout: Layout) -> Result:
        return self.anonymize_layout(layout).result

    def _label_for(self, text: str) -> str:
        """Return the word for anything hidden, from the pack with most of the text's letters, then of its words."""
        words = text.lower().split()
        sizes = {
            pack: (len(pack.letter.findall(text)), sum(word in pack.lexicon.common_words for word in words))
            for pack in self.router.packs
        }
        return max(sizes, key=sizes.__getitem__).substitutions.other

    def _mentions_in(self, layout: Layout, result: Result, search: SurvivorSearch, name: FileName) -> list[Edit]:
        """Return an edit for each mention, in a file's or a folder's name, of what a result hides."""
        survivors = name.survivors(search) if name.may_mention(self.router) else []
        return survivors + name.months_as_persons(layout.text, result.edits, self.router)

    def _printed_xml(self, source: Source, changes: Changes, search: SurvivorSearch) -> str:
        from sewir.documents.formats.xml import as_printed  # a format is imported when it is first met

        source.write(changes, stream := io.BytesIO())
        self._search_draft(stream, kinds.XML, search)
        return as_printed(stream.getvalue())

    def _search_draft(self, draft: BinaryIO, kind: Kind, search: SurvivorSearch) -> list[Note]:
        chosen = None
        if self.policy.json_fields and kind in (kinds.JSON, kinds.JSONL):
            chosen = read_as(kind, draft, self.read_options("the written file")).segments
        return check_file(draft, kind.suffixes[0], search, chosen)

    def _record_in_vault(self, file: OpenedFile, changes: Changes) -> None:
        """Store how to restore the output exactly. This comes after its check, and before it is named or printed."""
        if self.vault:
            source = file.source
            shown = [pair for pair in zip(file.layout.segments, changes, strict=True) if pair[0].is_shown]
            saved_as = (source.encoding, source.mark.hex()) if isinstance(source, TextFile) else None
            with self.vault.writing(self.pipeline.key) as contents:
                contents.record([segment.text for segment, _ in shown], [own for _, own in shown], saved_as)


def _compare_draft(draft: BinaryIO, source: Source, text: str) -> None:
    """Raise unless a draft in plain text reads back as the text, which has been searched already."""
    written = draft.read()
    if isinstance(source, TextFile):
        written = as_utf8(decode(written, "the written file", source.encoding).text)
    if written != as_utf8(text):
        raise DetectionError(NOT_READ_BACK)
