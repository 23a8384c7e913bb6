"""Sets the turns of a transcript, a chat or subtitles, and makes a mention of each speaker's name."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import groupby, pairwise

import regex

from sewir.detect.speaker_labels import PHONE, SOURCE, LabelKind, SpeakerLabels
from sewir.detect.speaker_words import Notice, speaker_vocabulary
from sewir.packs.pack import Pack
from sewir.region import REGION
from sewir.structure.openings import Opening, OpeningKind
from sewir.structure.telegram import Belonging, ChatExport, ChatParts
from sewir.text.doc import Doc
from sewir.text.layers import Turn
from sewir.text.spans import Mention, Span, SpanSet, cut_around, unite
from sewir.values import DATE_TIME, PERSON

_SAID = regex.compile(r"\S(?:.*\S)?", regex.DOTALL)
_PARAGRAPH_END = regex.compile(r"\n[^\S\n]*\n")
_SENTENCE_END = regex.compile(rf"[?!{REGION.full_stops}{REGION.question_marks}]|\p{{L}}{{2}}\.")
_LAST_MARK = regex.compile(f"[.?!…{REGION.full_stops}{REGION.question_marks}]")
_QUESTION = regex.compile(f"[?{REGION.question_marks}]")
_AFTER_INTRODUCTION = regex.compile(rf" *(?:[\r\n(,{REGION.commas}]|\Z)")
_MAP_LINK = regex.compile(r"https?://(?:maps\.|\w+\.google\.\w+/maps)\S+")
_INITIALS = regex.compile(r"(?:\p{Lu}\.?){2,3}")
_SPEECH_WORDS = 4
_FEW_LABELS = _TITLE_TOKENS = 3
_LONGEST_REPLY = 3000  # characters


def add_turns(doc: Doc, packs: tuple[Pack, ...], *, keeps_times: bool) -> None:
    """Set a conversation's `turns` and `belongings`, and add its speakers to its mentions.

    With `keeps_times`, the time of a chat's message is never changed. Otherwise it is a date like any other.
    """
    if isinstance(doc.layout, ChatExport):
        reader: _Export | _Conversation = _Export(doc, doc.layout.parts, packs)
    elif doc.openings:
        reader = _Conversation(doc, packs)
    else:
        return
    doc.turns, doc.belongings = reader.turns, reader.belongings
    found = [
        *reader.mentions,
        *(Mention(*span, kind, 1, SOURCE) for span, _, kind in doc.belongings if kind not in (None, PERSON)),
    ]
    if found := cut_around(unite(found), doc.placeholders, doc.text):
        doc.mentions = doc.overlay(found, doc.mentions)
    is_role = cache(speaker_vocabulary(packs).is_role)
    if roles := SpanSet(turn.speaker for turn in doc.turns if is_role(doc.text[slice(*turn.speaker)])):
        # The tagger may take a role for a name, by its place.
        doc.mentions = [
            mention for mention in doc.mentions if mention.source != "tagger" or not roles.contains(*mention[:2])
        ]
    if reader.times and keeps_times:
        times = SpanSet(reader.times)
        doc.mentions, doc.placeholders = cut_around(doc.mentions, times, doc.text), doc.placeholders | times
    elif reader.times:
        dates = [Mention(*span, DATE_TIME, 1, SOURCE) for span in SpanSet(doc.mentions).untouched(reader.times)]
        doc.mentions = sorted(doc.mentions + dates)


class _Export:
    """What the fields of Telegram's export tell, in the offsets of the normalized text."""

    def __init__(self, doc: Doc, parts: ChatParts, packs: tuple[Pack, ...]) -> None:
        labels, words, text = SpeakerLabels(doc, packs), speaker_vocabulary(packs), doc.text

        def at(span: Span) -> Span:
            return doc.view.offset(span[0]), doc.view.offset(span[1])

        names = [(at(span), is_user) for span, is_user in parts.names]
        for start, end in map(at, parts.notices):
            notice = words.notice_at(text, start)
            names += [(span, True) for span in (notice.names if notice else ()) if span[1] <= end]
        users = {text[slice(*span)] for span, is_user in names if is_user}
        found = {span: (labels.sender if text[slice(*span)] in users else labels.name_in)(span) for span, _ in names}
        self.mentions = list(filter(None, found.values()))
        self.times = list(map(at, parts.times))
        self.belongings = [Belonging(at(span), owner and at(owner), kind) for span, owner, kind in parts.belongings]
        # A sender who is only called "Mom" is known by her id.
        ids = {owner: span for span, owner, kind in reversed(self.belongings) if kind == "ID_NUMBER"}
        said = ((at(sender), at(span)) for sender, span in parts.messages)
        self.turns = [Turn(sender if found.get(sender) else ids.get(sender, sender), *span) for sender, span in said]
        self.belongings += _map_links(text, self.turns, [turn.speaker[0] for turn in self.turns])


def _map_links(text: str, turns: Sequence[Turn], starts: Sequence[int]) -> Iterator[Belonging]:
    """Yield the links to a map that a member has sent as their location. `starts` has where each message begins."""
    for link in _MAP_LINK.finditer(text):
        if index := bisect_right(starts, link.start()):
            yield Belonging(link.span(), turns[index - 1].speaker, None)


class _Conversation:
    """What the openings of a text tell."""

    def __init__(self, doc: Doc, packs: tuple[Pack, ...]) -> None:
        self._doc, self._words, self._labels = doc, speaker_vocabulary(packs), SpeakerLabels(doc, packs)
        self._kinds = {self._text(opening): self._labels.read(opening.label).kind for opening in doc.openings}
        self.mentions: list[Mention] = []
        self.belongings: list[Belonging] = []
        self.times: list[Span] = []
        messages = self._of_kind(OpeningKind.SENDER, OpeningKind.DATED)
        self.turns = self._read_chat(messages) if self._is_chat(messages) else self._read_transcript()

    def _is_chat(self, messages: Sequence[Opening]) -> bool:
        """Tell a chat from a log or a diary, whose lines begin with a time too."""
        labelled = [message for message in messages if not self._words.is_field(self._text(message))]
        sent = [message for message in labelled if message.kind is OpeningKind.SENDER]
        return (
            any(
                self._is_programs(message) or self._kind(message) in (LabelKind.ROLE, LabelKind.RARE)
                for message in sent
            )
            or any(
                self._kind(message) is LabelKind.NAME or PHONE.fullmatch(self._text(message)) for message in labelled
            )
            or self._alternate(sent)
        )

    def _is_programs(self, message: Opening) -> bool:
        """Tell whether a message opens as only a program writes: with a comma by its time, or with a voice tag."""
        return not message.stamp or "," in self._doc.text[message.start : message.end]

    def _read_chat(self, messages: Sequence[Opening]) -> list[Turn]:
        text, turns, named, senders = self._doc.text, list[Turn](), list[Span](), set[str]()
        for message, (start, end) in zip(messages, self._stretches(messages), strict=True):
            notice = self._notice(message)
            preface = self._words.notice_at(text, start) if text.startswith("[", start) else None
            named += found.names if (found := notice or preface) else ()
            if not notice:
                senders.add(self._text(message))
                start = min(preface.end + 1, end) if preface else start
                turns += [Turn((preface and preface.author) or message.label, start, end)] * (start < end)
        # An iPhone gives the group's name as the sender of a notice.
        senders.update(text[slice(*span)] for span in named)
        labels = [message.label for message in messages if self._text(message) in senders]
        self.mentions += filter(None, map(self._labels.sender, (*labels, *named)))
        self.times += filter(None, (message.stamp for message in messages))
        self.belongings += _map_links(text, turns, [turn.start for turn in turns])
        return turns

    def _read_transcript(self) -> list[Turn]:
        labels = [
            opening
            for opening in self._of_kind(OpeningKind.LABEL, OpeningKind.BRACKETED)
            if opening.kind is OpeningKind.LABEL or self._kind(opening) in (LabelKind.NAME, LabelKind.ROLE)
        ]
        if not (speakers := self._speakers(labels) or self._speakers_in_lines()):
            return list(self._lone_turns(labels))
        self.mentions += filter(None, (self._labels.name_in(opening.label) for opening in speakers))
        self.belongings += self._initials(speakers)
        turns, introduced = list[Turn](), dict[str, Span]()
        for opening, (start, end) in zip(speakers, self._stretches(speakers), strict=True):
            # A heading may say who has a role: "Interviewee: Almaz Kebede".
            if not turns and self._kind(opening) is not LabelKind.NAME and (name := self._name_alone(start, end)):
                introduced[self._text(opening)] = name
            elif start < end:
                turns.append(Turn(introduced.get(self._text(opening), opening.label), start, end))
        return turns

    def _name_alone(self, start: int, end: int) -> Span | None:
        """Return the name with which a text begins, behind a title at most, unless a sentence goes on."""
        doc = self._doc
        found = (doc.mention_at(doc.tokens.starts[index]) for index in doc.tokens.touching(start, end)[:_TITLE_TOKENS])
        name = next((mention for mention in found if mention and mention.type == PERSON), None)
        if not name or not _AFTER_INTRODUCTION.match(doc.text, name.end):
            return None
        return name[:2] if name.start == start or doc.title_before(doc.tokens.touching(*name[:2]).start) else None

    def _lone_turns(self, labels: Sequence[Opening]) -> Iterator[Turn]:
        """Yield the paragraph behind each name that nobody answers."""
        for label, (start, end) in zip(labels, self._stretches(labels), strict=True):
            if self._kind(label) is LabelKind.NAME and self._is_speech((start, end)):
                paragraph = None if self._doc.joints else _PARAGRAPH_END.search(self._doc.text, start, end)
                yield Turn(label.label, start, paragraph.start() if paragraph else end)

    def _of_kind(self, *kinds: OpeningKind) -> list[Opening]:
        return [opening for opening in self._doc.openings if opening.kind in kinds]

    def _text(self, opening: Opening) -> str:
        return self._doc.text[slice(*opening.label)]

    def _kind(self, opening: Opening) -> LabelKind:
        return self._kinds[self._text(opening)]

    def _alternate(self, openings: Sequence[Opening]) -> bool:
        """Tell whether a label comes again after another."""
        runs = [text for text, _ in groupby(map(self._text, openings))]
        return len(set(runs)) < len(runs)

    def _notice(self, message: Opening) -> Notice | None:
        """Return what the chat program has written in a message's place, or None if the message is somebody's own."""
        doc = self._doc
        if message.label[0] == message.label[1]:
            return self._words.notice_at(doc.text, message.end) or Notice([], message.end)
        # An iPhone puts a left-to-right mark before what it writes itself.
        is_marked = message.stamp and "\u200e" in doc.view.original(doc.layout.text, message.end - 1, message.end + 2)
        return self._words.notice_at(doc.text, message.end) if is_marked else None

    def _speakers(self, openings: Sequence[Opening]) -> list[Opening]:
        """Return those of some openings that make a dialogue, or none."""
        speech, counts = Counter[str](), Counter(map(self._text, openings))
        if len(counts) < 2:
            return []
        for opening, span in zip(openings, self._stretches(openings), strict=True):
            if 3 * speech[text := self._text(opening)] < counts[text] and self._kinds[text] is not LabelKind.FIELD:
                is_regular = counts[text] > 1 and opening.kind is not OpeningKind.LINE
                speech[text] += self._is_speech(span, 1 if is_regular else _SPEECH_WORDS)
        kinds = {text: self._kinds[text] for text in counts if 3 * speech[text] >= counts[text]}
        sure = {text for text, kind in kinds.items() if kind in (LabelKind.NAME, LabelKind.ROLE)}
        rare = {text for text, kind in kinds.items() if kind is LabelKind.RARE}
        recurring = {text for text in kinds if counts[text] > 1}
        # A form has many labels, each of them once.
        is_form = 2 * len(sure | rare | recurring) <= len(counts) and not sure & recurring
        if is_form or len(sure | rare | recurring) < 2 or not (sure or (rare & recurring and len(rare) > 1)):
            return []
        if not sure & recurring and len(counts) > _FEW_LABELS:
            rare &= recurring
        speakers = sure | rare | recurring | {text for text in counts if self._kinds[text] is LabelKind.NAME}
        if sure & recurring:  # whoever else speaks up gets a turn, be it "Shopkeeper" or a short "Yes"
            speakers |= {text for text in counts if self._kinds[text] is LabelKind.ROLE or text in kinds}
        spoken = [opening for opening in openings if self._text(opening) in speakers]
        # The entries of a glossary or a timetable ask nothing, and don't answer each other.
        is_dialogue = LabelKind.ROLE in kinds.values() or self._alternate(spoken)
        return spoken if is_dialogue or _QUESTION.search(self._doc.text, spoken[0].end, spoken[-1].start) else []

    def _speakers_in_lines(self) -> list[Opening]:
        """Return the labels that have a line to themselves, if they alternate. A page's header recurs alone."""
        counts = Counter(map(self._text, lines := self._of_kind(OpeningKind.LINE)))
        lines = [line for line in lines if counts[self._text(line)] > 1 or self._kind(line) is LabelKind.NAME]
        speakers = self._speakers(lines)
        # A reply follows soon, and after a whole sentence. A wrapped line or a heading in an index does not.
        replies = sum(
            self._text(first) != self._text(second)
            and end - start < _LONGEST_REPLY
            and bool(_LAST_MARK.search(self._doc.text, max(start, end - 3), end))
            for (first, second), (start, end) in zip(pairwise(speakers), self._stretches(speakers), strict=False)
        )
        take_turns = 3 * replies >= 2 * (len(speakers) - 1)
        return speakers if take_turns and 3 * len(set(map(self._text, speakers))) <= 2 * len(speakers) else []

    def _initials(self, speakers: Iterable[Opening]) -> Iterator[Belonging]:
        """Yield the labels that are the initials of somebody whom the text names."""
        labels = [opening for opening in speakers if _INITIALS.fullmatch(self._text(opening))]
        bearers: dict[str, Span] = {}
        for start, end, kind, _, _ in self._doc.mentions if labels else ():
            if kind == PERSON:
                bearers.setdefault("".join(word[0] for word in self._doc.text[start:end].split()), (start, end))
        for label in labels:
            if bearer := bearers.get(self._text(label).replace(".", "")):
                yield Belonging(label.label, bearer, PERSON)

    def _stretches(self, openings: Sequence[Opening]) -> Iterator[Span]:
        """Yield the span from each opening to the next, or to the end of its cell, without white space at its ends."""
        doc, layout = self._doc, self._doc.layout
        for opening, end in zip(openings, [*(later.start for later in openings[1:]), len(doc.text)], strict=False):
            if not layout.is_plain:
                index = layout.index_at(doc.view.original_span(opening.start, opening.end)[1] - 1)
                if layout.segments.templates[index].column:
                    end = min(end, doc.view.offset(layout.span(index)[1]))
            said = _SAID.search(doc.text, opening.end, end)
            yield said.span() if said else (end, end)

    def _is_speech(self, span: Span, least_words: int = _SPEECH_WORDS) -> bool:
        """Tell whether a text begins with a sentence, and not with a value such as a name or a date."""
        doc, tokens = self._doc, self._doc.tokens.touching(*span)
        if not tokens:
            return False
        own = doc.sentences[doc.sentence_at(span[0])]
        first = range(tokens.start, min(tokens.stop, own.stop, tokens.start + 4 * _SPEECH_WORDS))
        words = sum(bool(doc.owners[index]) and not doc.mention_at(doc.tokens.ends[index] - 1) for index in first)
        return words >= least_words or bool(words and _SENTENCE_END.search(doc.text, *doc.span(first)))
