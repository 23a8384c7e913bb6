"""Makes one document of a huge file's parts: what is hidden in one is hidden in all, under the same replacement."""

import pickle
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import pairwise
from typing import IO, NamedTuple

from sewir.documents.release.file_names import BOUNDARY, IDENTIFYING_DIGITS, FileName
from sewir.documents.release.outcome import Outcome
from sewir.documents.verify.survivors import is_everyday_word
from sewir.link.given import GivenValues
from sewir.link.names import Name, NameKeys, Parts
from sewir.pipeline import Pipeline
from sewir.policy.volume import APPENDED
from sewir.rewrite.ledger import Ledger
from sewir.structure.changes import Change, changed
from sewir.structure.layout import Layout, Segment
from sewir.text.doc import Doc
from sewir.text.keys import phrase_key
from sewir.text.phrases import PhraseMatcher
from sewir.text.router import Router
from sewir.text.spans import Span
from sewir.values import AGE, DATE_TIME, PERSON, QUANTITY, UNKNOWN_SCRIPT, Edit, Result

_GAP = "?"  # in place of what is hidden already: no phrase runs over it
_FOUND_ANYWHERE = ("EMAIL_ADDRESS", "URL", "IP_ADDRESS", UNKNOWN_SCRIPT)
_VAGUE = (AGE, DATE_TIME, QUANTITY)
_SHORTEST, _ENDING = 2, 6  # letters


class HiddenValue(NamedTuple):
    """A hidden value as it was written, with its type."""

    text: str
    type: str


class PartLinker:
    """Anonymizes the parts of one file. Call `gather` for each part, and then `outcome` for each in the same order.

    The first pass keeps each part's edits in the `spool`, a temporary file that gets none of the part's text. The
    second runs the pipeline on a part again only if something that is hidden elsewhere may stand in it.
    """

    def __init__(self, pipeline: Pipeline, given: GivenValues, spool: IO[bytes]) -> None:
        self._pipeline, self._given, self._spool = pipeline, given, spool
        self._ledger, self._gathered, self._read_to = Ledger(runs_on=False), HiddenValueIndex(pipeline.router), 0
        self._section = 0
        """The number, in the whole file, of the section in which the next part begins."""

    def gather(self, layout: Layout) -> None:
        """Anonymize a part by itself, and note what it hides."""
        first = self._section
        outcome, spans, self._section = self._anonymize(layout, section=first)
        self._gathered.add(values := _values(layout, outcome.result.edits, spans))
        if self._tells_persons_apart():
            self._gathered.add_short_forms(values)
        pickle.dump((replace(outcome.result, text=""), outcome.kept, spans, first), self._spool)

    def outcome(self, layout: Layout) -> Outcome:
        """Return the next part's outcome, given all that the file hides."""
        self._spool.seek(self._read_to)
        result, kept, spans, section = pickle.load(self._spool)
        self._read_to = self._spool.tell()
        own = _values(layout, result.edits, spans)
        missed = self._gathered.found_in(_edited(layout, result.edits, _GAP))
        if self._tells_persons_apart():
            missed += self._gathered.full_names(own)
            self._gathered.add_short_forms(own)
        if not (elsewhere := [value for value in dict.fromkeys(missed) if value not in own]):
            return Outcome(replace(result, text=_edited(layout, result.edits)), kept)
        # The part's own names go along, so that the second reading can't lose one that the first found.
        elsewhere += [value for value in own if value.type == PERSON]
        return self._anonymize(layout, elsewhere, section)[0].before(len(layout.text))

    def anonymize_alone(self, layout: Layout) -> Result:
        """Anonymize a text that is no part, such as the file's name, with the file's numbers and pseudonyms."""
        return self._anonymize(layout)[0].result

    def mentions_in(self, name: FileName) -> list[Edit]:
        """Return an edit for each mention, in a file's or a folder's name, of what the file hides."""
        text = name.segment.text
        if not name.may_mention(self._pipeline.router) or not (values := self._gathered.found_in(text)):
            return []
        edits = self._anonymize(Layout([name.segment]), dict.fromkeys(values))[0].result.edits
        hidden = {edit.entity for edit in edits if edit.start >= len(text)}
        return [edit for edit in edits if edit.end <= len(text) and edit.entity in hidden]

    def _anonymize(
        self, layout: Layout, elsewhere: Iterable[HiddenValue] = (), section: int = 0
    ) -> tuple[Outcome, list[Span], int]:
        """Anonymize a text with the values that are hidden `elsewhere` after it, so that it is linked to them.

        Also return the span of each edit's value alone: an edit may take in a title, an article or a suffix.
        The text begins in the file's `section`, and the number of the one in which it ends is returned last.
        """
        after = [Segment(value.text, type=value.type, is_shown=False) for value in elsewhere]
        both = Layout(layout.segments, BOUNDARY, *after) if after else layout
        [doc] = self._pipeline.run([both], self._given, hidden_from=len(layout.text))
        doc.sections = [one._replace(number=one.number + section * (one.number != APPENDED)) for one in doc.sections]
        outcome = Outcome.of(doc, self._pipeline.rewrite(doc, self._ledger))
        self._ledger.forget_originals()
        spans = [doc.view.original_span(decision.start, decision.end) for decision in doc.decisions]
        return outcome, spans, max((one.number for one in doc.sections), default=section)

    def _tells_persons_apart(self) -> bool:
        """Tell whether the style gives numbers or pseudonyms."""
        return bool(self._ledger.numbers or self._ledger.given)


def _values(layout: Layout, edits: Iterable[Edit], spans: Iterable[Span]) -> dict[HiddenValue, None]:
    pairs = zip(edits, spans, strict=True)
    return dict.fromkeys(HiddenValue(layout.text[start:end], edit.type) for edit, (start, end) in pairs)


def _edited(layout: Layout, edits: Iterable[Edit], replacement: str | None = None) -> str:
    return changed(layout.text, (Change(edit.start, edit.end, replacement or edit.replacement, "") for edit in edits))


class HiddenValueIndex:
    """An index of hidden values. A search takes time by the size of the text, not by that of the index."""

    def __init__(self, router: Router) -> None:
        self._router, self._keys = router, NameKeys(router)
        self._phrases: dict[str, dict[str, HiddenValue]] = defaultdict(dict)
        """Under the last letters of each phrase's key, and the short keys under ""."""
        self._names_by_part: dict[str, HiddenValue] = {}
        """For each part of a name, one name that has it: a full one, if there is any."""
        self._full_names: dict[Parts, tuple[int, HiddenValue]] = {}
        """For each short form, the size and the text of a name that it may mean."""

    def add(self, values: Iterable[HiddenValue]) -> None:
        """Index the values that could stand unnoticed somewhere else."""
        for value in values:
            if value.type in _FOUND_ANYWHERE:
                continue
            words = self._words(value)
            phrases = [words] if self._is_distinctive(value, words) else []
            if value.type == PERSON:
                phrases += [list(pair) for pair in pairwise(words)]
                for part in self._keys.name(words).parts:
                    if part not in self._names_by_part or len(self._names_by_part[part].text.split()) == 1 < len(words):
                        self._names_by_part[part] = value
            for key in map(phrase_key, phrases):
                if len(letters := _letters(key)) >= _SHORTEST:
                    self._phrases[letters[-_ENDING:] if len(letters) >= _ENDING else ""].setdefault(key, value)

    def add_short_forms(self, values: Iterable[HiddenValue]) -> None:
        """Note whom each short form means: the longest name, and of equally long ones the last added."""
        for value, name in self._names(values):
            for form in name.forms():
                if len(name.parts) >= self._full_names.get(form, (len(form) + 1,))[0]:
                    self._full_names[form] = len(name.parts), value

    def full_names(self, values: Iterable[HiddenValue]) -> list[HiddenValue]:
        """Return the longer names that are meant by those short forms that no name among the values explains."""
        names = [name for _, name in self._names(values)]
        explained = {form for name in names for form in name.forms() if form != name.parts}
        unexplained = (name.parts for name in names if name.parts not in explained)
        return [self._full_names[form][1] for form in unexplained if form in self._full_names]

    def found_in(self, text: str) -> list[HiddenValue]:
        """Return the values that the text may mention, whole or by a part of a name, which may be misspelt."""
        if not self._phrases and not self._names_by_part:
            return []
        doc = self._router.route(text, refuse=False)
        letters = _letters(phrase_key(doc.forms))
        endings = {"", *(letters[at : at + _ENDING] for at in range(len(letters)))}
        phrases = dict(item for group in filter(None, map(self._phrases.get, endings)) for item in group.items())
        whole = [found.value for found in PhraseMatcher(phrases).find(doc)]
        return [*whole, *(self._names_by_part[part] for part in self._parts_in(doc) if part in self._names_by_part)]

    def _parts_in(self, doc: Doc) -> Iterator[str]:
        for spellings in (self._keys.spelled_in(doc), self._keys.misspelt_in(doc)):
            yield from (part for found in spellings.values() for split, part in found if len(split.stem) > 1)

    def _names(self, values: Iterable[HiddenValue]) -> list[tuple[HiddenValue, Name]]:
        return [(value, self._keys.name(self._words(value))) for value in values if value.type == PERSON]

    def _words(self, value: HiddenValue) -> list[str]:
        return [word.lower() for word in self._router.tokenizer.words(value.text)]

    def _is_distinctive(self, value: HiddenValue, words: list[str]) -> bool:
        if value.type in _VAGUE:
            return sum(map(str.isnumeric, value.text)) >= IDENTIFYING_DIGITS
        return len(words) > 1 or not all(is_everyday_word(word, self._router.packs) for word in words)


def _letters(key: str) -> str:
    return "".join(filter(str.isalnum, key))
