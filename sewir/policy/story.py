"""A stretch of a linked document as a story: its mentions, and the persons whom each sentence may be about."""

from bisect import bisect_left, bisect_right
from collections.abc import Container, Iterable, Iterator
from functools import cached_property
from itertools import compress, groupby
from typing import NamedTuple

from sewir.models.batch import numbered
from sewir.packs.pack import Pack
from sewir.text.doc import Doc
from sewir.values import AGE, LOCATION, ORGANIZATION, PERSON

LEAD_TYPES = (LOCATION, ORGANIZATION, AGE)
"""The types of what may lead to a person."""
STORY_TYPES = (PERSON, *LEAD_TYPES)

_MOST_SENTENCES = 120
_EARLIER, _LATER, _LOOK_AROUND = 4, 2, 24  # persons, and the mentions among which they are sought


class StoryMention(NamedTuple):
    """A mention of a person or of a lead. Tokens, sentences and entities are numbered within the story."""

    link: int
    type: str
    entity: int
    sentence: int
    first: int
    last: int


class Tie(NamedTuple):
    """A sentence, and the nearest mention of a person whom it may be about."""

    sentence: int
    mention: int
    person: int
    rank: int
    """How many other persons are named closer to the sentence, on the same side of it."""
    is_speaker: bool


class Pair(NamedTuple):
    """A mention, and a nearby mention of another person."""

    mention: int
    person: int
    rank: int


def stories_of(doc: Doc) -> Iterator["Story"]:
    """Yield a document as one story, or a long one as overlapping stories. One with nothing to hide is left out."""
    count = len(doc.sentences)
    for first in range(0, max(count - _MOST_SENTENCES // 4, 1), _MOST_SENTENCES * 3 // 4):
        if count and (story := Story(doc, range(first, min(first + _MOST_SENTENCES, count)))).mentions:
            yield story


class Story:
    """Some consecutive sentences of a document, with their mentions."""

    def __init__(self, doc: Doc, sentences: range) -> None:
        self.doc, self.sentences = doc, sentences
        self.tokens = range(doc.sentences[sentences[0]].start, doc.sentences[sentences[-1]].stop)
        start, end = doc.span(self.tokens)
        first, stop = (bisect_left(doc.links, offset, key=lambda link: link.mention.start) for offset in (start, end))
        self.links = range(first, stop)
        self.speakers = list(map(doc.speaker_of, sentences))
        """For each sentence, the link of its speaker's label."""
        self.labels = {link for link in self.speakers if link is not None}
        links = sorted(self.labels.union(link for link in self.links if doc.links[link].mention.type in STORY_TYPES))
        self.entities, places = numbered([doc.links[link].entity for link in links])
        """The document's number for each entity of the story."""
        self.mentions = list(map(self._mention, links, places.tolist()))
        self.persons = [index for index, mention in enumerate(self.mentions) if mention.type == PERSON]
        """The mentions of persons. A speaker is one, even if the label is a phone number."""

    def _mention(self, link: int, entity: int) -> StoryMention:
        mention = self.doc.links[link].mention
        # A speaker's label may stand outside the story.
        sentence = min(max(self.doc.sentence_at(mention.start) - self.sentences.start, 0), len(self.sentences) - 1)
        kind = PERSON if link in self.labels else mention.type
        return StoryMention(link, kind, entity, sentence, *self.ends(mention.start, mention.end))

    def ends(self, start: int, end: int) -> tuple[int, int]:
        """Return the first and the last token of a span."""
        tokens, own = self.doc.tokens.touching(start, end), self.tokens
        first, last = (min(max(token - own.start, 0), len(own) - 1) for token in (tokens.start, tokens.stop - 1))
        return first, max(first, last)

    @cached_property
    def ties(self) -> list[Tie]:
        """For each sentence: its own persons, its speaker, and the nearest persons before and after it."""
        mentions, persons, ties = self.mentions, self.persons, []
        places = [mentions[index].sentence for index in persons]
        by_link = {mentions[index].link: index for index in persons}
        for sentence, link in enumerate(self.speakers):
            first, stop = bisect_left(places, sentence), bisect_right(places, sentence)
            speaker = [by_link[link]] if link in by_link else []
            sides = [(persons[first:stop], len(persons)), (speaker, 1)]
            sides += [(persons[max(first - _LOOK_AROUND, 0) : first][::-1], _EARLIER)]
            sides += [(persons[stop : stop + _LOOK_AROUND], _LATER)]
            seen, speaking = set[int](), {mentions[index].entity for index in speaker}
            for side, most in sides:
                for rank, index in enumerate(self._of_distinct_persons(side)[:most]):
                    if (entity := mentions[index].entity) not in seen:
                        ties.append(Tie(sentence, index, entity, rank, entity in speaking))
                        seen.add(entity)
        return ties

    @cached_property
    def pairs(self) -> list[Pair]:
        """For each mention: the nearest other persons before and after it."""
        persons, pairs = self.persons, []
        for own, mention in enumerate(self.mentions):
            at = bisect_left(persons, own)
            before, after = persons[max(at - _LOOK_AROUND, 0) : at][::-1], persons[at : at + _LOOK_AROUND]
            for side, most in ((before, _EARLIER), (after, _LATER)):
                others = self._of_distinct_persons(n for n in side if self.mentions[n].entity != mention.entity)
                pairs += [Pair(own, other, rank) for rank, other in enumerate(others[:most])]
        return pairs

    def _of_distinct_persons(self, mentions: Iterable[int]) -> list[int]:
        firsts: dict[int, int] = {}
        for index in mentions:
            firsts.setdefault(self.mentions[index].entity, index)
        return list(firsts.values())

    def packs(self) -> list[Pack]:
        """Return the packs that read the story's sentences."""
        return list(dict.fromkeys(self.doc.sentence_packs[self.sentences.start : self.sentences.stop]))

    def entities_read_by(self, pack: Pack, types: Container[str]) -> list[int]:
        """Return the entities of some types that a pack's sentences name, and the speakers of those sentences."""
        is_own = [own is pack for own in self.doc.sentence_packs[self.sentences.start : self.sentences.stop]]
        speakers = set(compress(self.speakers, is_own))
        read = (mention for mention in self.mentions if is_own[mention.sentence] or mention.link in speakers)
        return list(dict.fromkeys(mention.entity for mention in read if mention.type in types))

    @cached_property
    def named_in(self) -> dict[int, list[int]]:
        """The persons whom each sentence names, in order."""
        groups = groupby((self.mentions[index] for index in self.persons), lambda mention: mention.sentence)
        return {sentence: list(dict.fromkeys(mention.entity for mention in group)) for sentence, group in groups}
