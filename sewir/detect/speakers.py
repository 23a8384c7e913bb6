"""Tells speakers from the labels of forms, sets a document's turns, and makes a mention of each speaker's name."""

from collections import Counter
from collections.abc import Iterator, Sequence
from enum import Enum, auto
from itertools import pairwise
from typing import NamedTuple

import regex

from sewir.detect.names import HINT
from sewir.detect.speaker_words import SpeakerVocabulary, speaker_vocabulary
from sewir.packs.authors import is_person
from sewir.packs.pack import Pack
from sewir.region import REGION
from sewir.structure.openings import Opening, OpeningKind
from sewir.text.doc import Doc
from sewir.text.layers import Turn
from sewir.text.spans import Mention, Span, cut_around, unite
from sewir.values import LOCATION, ORGANIZATION, PERSON, PHONE_NUMBER

SOURCE = "speaker"

_PHONE = regex.compile(r"\+?[0-9][0-9 ()-]{6,}[0-9]")
_SAID = regex.compile(r"\S(?:.*\S)?", regex.DOTALL)
_PARAGRAPH_END = regex.compile(r"\n[^\S\n]*\n")
_SENTENCE_END = regex.compile(rf"[?!{REGION.full_stops}{REGION.question_marks}]|\p{{L}}{{2}}\.")
_SPEECH_WORDS = 4
_NAME_WORDS = 3
_FEW_LABELS = 3
_INITIALS = 4  # letters
_LONGEST_REPLY = 3000  # characters


class _Kind(Enum):
    FIELD = auto()
    """It labels a value or a part of a document, or is prose: "Date", "Subject", "Abebe said"."""
    ROLE = auto()
    NAME = auto()
    """The tagger or a list of names has it."""
    RARE = auto()
    """It has a word that the packs don't know."""
    PLAIN = auto()
    """It has only ordinary words, or names a place or an organisation."""


class _Label(NamedTuple):
    kind: _Kind
    name: Span = (0, 0)
    """What may be a name in it, counted from the label's start."""


def add_turns(doc: Doc, packs: tuple[Pack, ...]) -> None:
    """Set a document's `turns` from its `openings`, and add the speakers' names to its mentions."""
    conversation = _Conversation(doc, packs)
    doc.turns, found = conversation.turns(), conversation.mentions()
    if found := cut_around(unite(found), doc.placeholders, doc.text):
        doc.mentions = doc.overlay(found, doc.mentions)


class _Conversation:
    def __init__(self, doc: Doc, packs: tuple[Pack, ...]) -> None:
        self._doc, self._packs = doc, packs
        self._words: SpeakerVocabulary = speaker_vocabulary(packs)
        self._labels: dict[str, _Label] = {}
        self._are_persons: dict[str, bool] = {}
        for opening in doc.openings:
            known = self._labels.get(text := self._text(opening))
            # The tagger may find a name at one of its turns alone.
            if not known or (known.kind in (_Kind.RARE, _Kind.PLAIN) and self._is_tagged(opening.label)):
                self._labels[text] = self._read(opening.label)
        messages = [opening for opening in doc.openings if opening.kind in (OpeningKind.SENDER, OpeningKind.DATED)]
        self._is_chat = any(map(self._shows_chat, messages))
        self._openings, self._is_dialogue = (messages, True) if self._is_chat else self._of_transcript()

    def turns(self) -> list[Turn]:
        """Return what stands between each speaker's label and the next."""
        turns = []
        for opening, (start, end) in zip(self._openings, self._stretches(self._openings), strict=True):
            if not self._is_dialogue and (paragraph := _PARAGRAPH_END.search(self._doc.text, start, end)):
                end = paragraph.start()
            if start < end and self._notice(opening) is None:
                turns.append(Turn(opening.label, start, end))
        return turns

    def mentions(self) -> list[Mention]:
        """Return the speakers' names and numbers, and the names in a chat's notices."""
        if not self._is_chat:
            named = (opening for opening in self._openings if self._label(opening).kind in (_Kind.NAME, _Kind.RARE))
            return [self._name_in(opening.label, self._label(opening)) for opening in named if self._is_dialogue]
        notices = {opening: spans for opening in self._openings if (spans := self._notice(opening)) is not None}
        # An iPhone gives the group's name as the sender of a notice.
        senders = {self._text(opening) for opening in self._openings if opening not in notices}
        named = [span for spans in notices.values() for span in spans]
        senders.update(self._doc.text[slice(*span)] for span in named)
        labels = [opening.label for opening in self._openings if self._text(opening) in senders]
        return [mention for span in (*labels, *named) if (mention := self._sender(span))]

    def _text(self, opening: Opening) -> str:
        return self._doc.text[slice(*opening.label)]

    def _label(self, opening: Opening) -> _Label:
        return self._labels[self._text(opening)]

    def _shows_chat(self, opening: Opening) -> bool:
        text = self._text(opening)
        if opening.kind is OpeningKind.SENDER:
            return not self._words.is_field(text)
        return self._labels[text].kind is _Kind.NAME or bool(_PHONE.fullmatch(text))

    def _of_transcript(self) -> tuple[list[Opening], bool]:
        """Return the openings of speakers, and whether they speak with each other."""
        labels = [opening for opening in self._doc.openings if opening.kind is OpeningKind.LABEL]
        lines = [opening for opening in self._doc.openings if opening.kind is OpeningKind.LINE]
        counts = Counter(map(self._text, lines))
        lines = [line for line in lines if counts[self._text(line)] > 1 or self._label(line).kind is _Kind.NAME]
        if speakers := self._speakers(labels):
            return speakers, True
        if (speakers := self._speakers(lines)) and self._take_turns(speakers):
            return speakers, True
        said = zip(labels, self._stretches(labels), strict=True)
        return [label for label, span in said if self._label(label).kind is _Kind.NAME and self._is_speech(span)], False

    def _speakers(self, openings: Sequence[Opening]) -> list[Opening]:
        """Return those of some openings that make a dialogue, or none."""
        speech, counts = Counter[str](), Counter(map(self._text, openings))
        for opening, span in zip(openings, self._stretches(openings), strict=True):
            speech[self._text(opening)] += self._is_speech(span)
        kinds = {text: self._labels[text].kind for text in counts if 3 * speech[text] >= counts[text]}
        sure = {text for text, kind in kinds.items() if kind in (_Kind.NAME, _Kind.ROLE)}
        rare = {text for text, kind in kinds.items() if kind is _Kind.RARE}
        recurring = {text for text, kind in kinds.items() if counts[text] > 1 and kind is not _Kind.FIELD}
        # A form has many labels, each of them once.
        is_form = 2 * len(sure | rare | recurring) <= len(counts) and not sure & recurring
        if is_form or len(sure | rare | recurring) < 2 or not (sure or (rare & recurring and len(rare) > 1)):
            return []
        if not sure & recurring and len(counts) > _FEW_LABELS:
            rare &= recurring
        speakers = sure | rare | recurring | {text for text in counts if self._labels[text].kind is _Kind.NAME}
        return [opening for opening in openings if self._text(opening) in speakers]

    def _take_turns(self, openings: Sequence[Opening]) -> bool:
        """Tell whether lines alternate as speakers do, and not as a page's header recurs."""
        counts = Counter(map(self._text, openings))
        replies = sum(
            self._text(first) != self._text(second) and second.start - first.end < _LONGEST_REPLY
            for first, second in pairwise(openings)
        )
        return 3 * replies >= 2 * (len(openings) - 1) and 3 * len(counts) <= 2 * len(openings)

    def _stretches(self, openings: Sequence[Opening]) -> Iterator[Span]:
        """Yield the span from each opening to the next, without the white space at its ends."""
        doc, layout = self._doc, self._doc.layout
        for opening, end in zip(openings, [*(later.start for later in openings[1:]), len(doc.text)], strict=False):
            if not layout.is_plain:
                index = layout.index_at(doc.view.original_span(opening.end, opening.end)[0])
                if layout.segments.templates[index].column:
                    end = min(end, doc.view.offset(layout.span(index)[1]))
            said = _SAID.search(doc.text, opening.end, end)
            yield said.span() if said else (end, end)

    def _is_speech(self, span: Span) -> bool:
        """Tell whether a text begins with a sentence, and not with a value such as a name or a date."""
        doc, tokens = self._doc, self._doc.tokens.touching(*span)
        if not tokens:
            return False
        own = doc.sentences[doc.sentence_at(span[0])]
        first = range(tokens.start, min(tokens.stop, own.stop, tokens.start + 4 * _SPEECH_WORDS))
        words = sum(bool(doc.owners[index]) and not doc.mention_at(doc.tokens.ends[index] - 1) for index in first)
        return words >= _SPEECH_WORDS or bool(words and _SENTENCE_END.search(doc.text, *doc.span(first)))

    def _is_tagged(self, span: Span) -> bool:
        doc = self._doc
        return any(self._type_of(index) == PERSON for index in doc.tokens.touching(*span))

    def _type_of(self, index: int) -> str | None:
        mention = self._doc.mention_at(self._doc.tokens.ends[index] - 1)
        return mention.type if mention else None

    def _read(self, span: Span) -> _Label:
        """Say what a label is. What follows a comma or stands in brackets describes the speaker."""
        doc, text = self._doc, self._doc.text[slice(*span)]
        tokens = doc.tokens.touching(span[0], span[0] + len(regex.split(r"\(|, ", text)[0]))
        if not tokens or self._words.is_field(text):
            return _Label(_Kind.FIELD)
        if self._words.is_role(doc.text[slice(*doc.span(tokens))]):
            return _Label(_Kind.ROLE)
        words = [index for index in tokens if doc.owners[index] and not self._is_title(index)]
        parts = [index for index in words if len(doc.forms[index]) > 1 or not doc.tokens.words[index].istitle()]
        names = [index for index in parts if self._is_name(index)]
        if not parts or (parts[-1] not in names and self._words.is_role(doc.forms[tokens[-1]])):
            return _Label(_Kind.ROLE)
        if not names and (meaning := self._words.meaning(text)):
            return _Label(_Kind.ROLE if meaning == "role" else _Kind.FIELD)
        if any(len(doc.forms[index]) == 1 for index in parts):  # a heading with spaced letters
            return _Label(_Kind.FIELD)
        is_short = bool(names) and len(tokens) <= _NAME_WORDS
        others = [n for n in parts if not (n in names or self._is_rare(n) or (is_short and self._may_be_part(n)))]
        # "Police spokesman Abebe" is a speaker's label, and "Abebe said" is prose.
        if others and (others[-1] == parts[-1] or not self._is_tagged(doc.span(range(parts[-1], parts[-1] + 1)))):
            return _Label(_Kind.FIELD if names else _Kind.PLAIN)
        start, end = doc.span(range(next(n for n in words if n > max(others, default=-1)), words[-1] + 1))
        return _Label(_Kind.NAME if names else _Kind.RARE, (start - span[0], end - span[0]))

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

    def _name_in(self, span: Span, label: _Label) -> Mention:
        return Mention(span[0] + label.name[0], span[0] + label.name[1], PERSON, 1, SOURCE)

    def _sender(self, span: Span) -> Mention | None:
        """Return the mention in a chat's label. All of a nickname is a name, whatever its words."""
        doc, text = self._doc, self._doc.text[slice(*span)]
        if _PHONE.fullmatch(text):
            return Mention(*span, PHONE_NUMBER, 1, SOURCE)
        if text not in self._are_persons:
            names_nobody = not text or self._words.is_role(text) or self._words.is_field(text)
            self._are_persons[text] = not names_nobody and is_person(text.lower(), self._packs)
        if not self._are_persons[text]:
            return None
        tokens = doc.tokens.touching(*span)
        first = next((n for n in tokens if not (self._is_title(n) or doc.forms[n] in ".~")), tokens.start)
        return Mention(doc.tokens.starts[first], span[1], PERSON, 1, SOURCE)

    def _notice(self, opening: Opening) -> list[Span] | None:
        """Return the names in a notice of the chat program's, or None if the message is somebody's own."""
        if not opening.stamp:
            return None
        doc = self._doc
        has_label = opening.label[0] < opening.label[1]
        is_marked = "\u200e" in doc.view.original(doc.layout.text, opening.end - 1, opening.end + 2)
        spans = self._words.names_in_notice(doc.text, opening.end) if is_marked or not has_label else None
        return spans if has_label else spans or []
