"""Reads one speaker's label: whether it is a name, a role or a form's field, and what of it is to be hidden."""

from enum import Enum, auto
from typing import NamedTuple

import regex

from sewir.detect.names import HINT
from sewir.detect.speaker_words import speaker_vocabulary
from sewir.packs.pack import Pack
from sewir.text.doc import Doc
from sewir.text.spans import Mention, Span
from sewir.values import LOCATION, ORGANIZATION, PERSON, PHONE_NUMBER

SOURCE = "speaker"
PHONE = regex.compile(r"\+?[0-9][0-9 ()-]{6,}[0-9]")

_DESCRIPTION = regex.compile(r"\(|, ")
_NAME_WORDS = 3
_INITIALS = 4  # letters


class LabelKind(Enum):
    """What a label's words say of it."""

    FIELD = auto()
    """It labels a value or a part of a document, or is prose: "Date", "Subject", "Abebe said"."""
    ROLE = auto()
    NAME = auto()
    """The tagger or a list of names has it."""
    RARE = auto()
    """It has a word that the packs don't know."""
    PLAIN = auto()
    """It has only ordinary words, or names a place or an organisation."""


class SpeakerLabel(NamedTuple):
    """A label as it was read."""

    kind: LabelKind
    name: Span = (0, 0)
    """What may be a name in it, counted from the label's start."""


class SpeakerLabels:
    """A reader of one document's labels. Those with the same letters are read once."""

    def __init__(self, doc: Doc, packs: tuple[Pack, ...]) -> None:
        self._doc, self._words = doc, speaker_vocabulary(packs)
        self._labels: dict[str, SpeakerLabel] = {}
        self._are_persons: dict[str, bool] = {}

    def read(self, span: Span) -> SpeakerLabel:
        """Return what a label is. The tagger may find a name at one of its turns alone, so a later one may say more."""
        known = self._labels.get(text := self._doc.text[slice(*span)])
        if not known or (known.kind in (LabelKind.RARE, LabelKind.PLAIN) and self._is_tagged(span)):
            self._labels[text] = self._read(span)
        return self._labels[text]

    def name_in(self, span: Span) -> Mention | None:
        """Return the name in a transcript's label, if it has one."""
        kind, (start, end) = self.read(span)
        is_name = kind in (LabelKind.NAME, LabelKind.RARE)
        return Mention(span[0] + start, span[0] + end, PERSON, 1, SOURCE) if is_name else None

    def sender(self, span: Span) -> Mention | None:
        """Return the mention in a chat's label. All of a nickname is a name, whatever its words."""
        doc, text = self._doc, self._doc.text[slice(*span)]
        if PHONE.fullmatch(text):
            return Mention(*span, PHONE_NUMBER, 1, SOURCE)
        if text not in self._are_persons:
            self._are_persons[text] = not (self._words.is_role(text) or self._words.is_field(text))
        if not (self._are_persons[text] and (tokens := doc.tokens.touching(*span))):
            return None
        first = next((n for n in tokens if not (self._is_title(n) or doc.forms[n] in ".~")), tokens.start)
        return Mention(max(doc.tokens.starts[first], span[0]), span[1], PERSON, 1, SOURCE)

    def _is_tagged(self, span: Span) -> bool:
        doc = self._doc
        return any(self._type_of(index) == PERSON for index in doc.tokens.touching(*span))

    def _type_of(self, index: int) -> str | None:
        mention = self._doc.mention_at(self._doc.tokens.ends[index] - 1)
        return mention.type if mention else None

    def _read(self, span: Span) -> SpeakerLabel:
        """Say what a label is. What follows a comma or stands in brackets describes the speaker."""
        doc, text = self._doc, self._doc.text[slice(*span)]
        tokens = doc.tokens.touching(span[0], span[0] + len(_DESCRIPTION.split(text)[0]))
        if not tokens or self._words.is_field(text):
            return SpeakerLabel(LabelKind.FIELD)
        if self._words.is_role(doc.text[slice(*doc.span(tokens))]):
            return SpeakerLabel(LabelKind.ROLE)
        words = [index for index in tokens if doc.owners[index] and not self._is_title(index)]
        parts = [index for index in words if len(doc.forms[index]) > 1 or not doc.tokens.words[index].istitle()]
        names = [index for index in parts if self._is_name(index)]
        if not parts or (parts[-1] not in names and self._words.is_role(doc.forms[tokens[-1]])):
            return SpeakerLabel(LabelKind.ROLE)
        if not names and (meaning := self._words.meaning(text)):
            return SpeakerLabel(LabelKind.PLAIN if meaning == "role" else LabelKind.FIELD)
        if any(len(doc.forms[index]) == 1 for index in parts):  # a heading with spaced letters
            return SpeakerLabel(LabelKind.FIELD)
        is_short = bool(names) and len(tokens) <= _NAME_WORDS
        others = [n for n in parts if not (n in names or self._is_rare(n) or (is_short and self._may_be_part(n)))]
        # "Police spokesman Abebe" is a speaker's label, and "Abebe said" is prose.
        if others and (others[-1] == parts[-1] or not self._is_tagged(doc.span(range(parts[-1], parts[-1] + 1)))):
            return SpeakerLabel(LabelKind.FIELD if names else LabelKind.PLAIN)
        start, end = doc.span(range(next(n for n in words if n > max(others, default=-1)), words[-1] + 1))
        return SpeakerLabel(LabelKind.NAME if names else LabelKind.RARE, (start - span[0], end - span[0]))

    def _is_title(self, index: int) -> bool:
        pack, form = self._doc.owners[index], self._doc.forms[index]
        is_title = pack is not None and form in pack.lexicon.titles_and_ranks and form not in pack.lexicon.names
        return is_title or self._words.is_role(form)

    def _is_name(self, index: int) -> bool:
        doc, pack = self._doc, self._doc.owners[index]
        if self._type_of(index) == PERSON:
            return True
        is_backed = doc.person_probabilities[index] >= HINT or self._type_of(index) not in (LOCATION, ORGANIZATION)
        return pack is not None and pack.lexicon.is_name(doc.forms[index]) and is_backed

    def _is_rare(self, index: int) -> bool:
        doc, pack, word = self._doc, self._doc.owners[index], self._doc.tokens.words[index]
        if pack is None or len(word) < 2 or (word.isupper() and len(word) <= _INITIALS):
            return False
        is_other = self._type_of(index) is not None and doc.person_probabilities[index] < HINT
        return not (is_other or self._words.is_ordinary(doc.forms[index], pack))

    def _may_be_part(self, index: int) -> bool:
        """Tell whether an ordinary word beside a name belongs to it: Hope Adeyemi, but not Farmer Bekele."""
        word = self._doc.tokens.words[index]
        is_backed = word[0].isupper() or self._doc.person_probabilities[index] >= HINT
        return is_backed and not (self._type_of(index) or self._words.meaning(word))
