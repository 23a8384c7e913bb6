"""Turns a story into the arrays that the story network reads.

Shipped networks read the columns by their places, so a change of them needs a new pack format.
"""

from collections.abc import Iterable, Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from sewir.link.values import SOURCE as REPEATED
from sewir.models.batch import Arrays
from sewir.packs.pack import Pack
from sewir.policy.cues import cue_pattern
from sewir.policy.story import STORY_TYPES, Pair, Story, StoryMention, Tie
from sewir.text.gazetteer import gazetteer_of
from sewir.values import CATEGORIES, CONTACT_TYPES, DATE_TIME, PERSON

_AREAS = (("country", "region", "zone"), ("city",), ("town",), ("woreda", "sub-city"))
QUOTES = frozenset('"“”„«»')
_WINDOW = np.arange(1, 11)  # tokens on each side of a mention
_MOST_COUNT = 4
_OF_ENTITY = 8  # the first columns on a mention, which are averaged for its entity


class StoryInputs:
    """The inputs for one story. What does not depend on the pack is computed once."""

    def __init__(self, story: Story) -> None:
        self._story, self._doc = story, story.doc

    def for_pack(self, pack: Pack) -> Arrays:
        """Return the inputs of a pack's network. Names are blanked, and so are the words of other packs."""
        own = slice(self._story.tokens.start, self._story.tokens.stop)
        ids, places = np.unique(self._doc.ids[own], return_inverse=True)
        vocabulary = self._doc.vocabulary
        written = [vocabulary.words[word] for word in ids.tolist()]
        words, lists = pack.networks.encoder.encode_words(written), pack.word_lists
        cues = [cue_pattern(pack, cues).fullmatch for cues in (lists.offices, lists.relatives)]
        listed = _table([bool(is_listed(word)) for is_listed in cues] for word in written)
        is_own = np.array([vocabulary.packs[word] in (pack, None) for word in ids.tolist()])[places]
        is_read = (is_own & (self._token_evidence[:, 0] == 0))[:, None]
        sizes = np.count_nonzero(words["letters"], axis=1)[:, None]
        ends = np.take_along_axis(words["letters"], (sizes - [2, 3]).clip(0), axis=1)
        return self._shared_inputs | {
            "vectors": words["vectors"][places] * is_read,
            "letters": np.hstack([words["letters"][:, 1:2], ends])[places] * is_read,
            "cues": listed[places] * is_read,
            "tokens": np.hstack([words["flags"][places], listed[places] * is_read, self._token_evidence]),
        }

    @cached_property
    def _sizes(self) -> NDArray[np.intp]:
        return np.array(self._doc.sentence_sizes[self._story.sentences.start : self._story.sentences.stop], np.intp)

    @cached_property
    def _token_evidence(self) -> NDArray[np.float32]:
        """A row for each token: the type of its mention, whether it is quoted, and whether a speaker says it."""
        doc, kinds = self._doc, [*zip(STORY_TYPES), (DATE_TIME,), CONTACT_TYPES]
        evidence = np.zeros((len(self._story.tokens), len(kinds) + 2), np.float32)
        for mention in (doc.links[link].mention for link in self._story.links):
            first, last = self._story.ends(mention.start, mention.end)
            evidence[first : last + 1, : len(kinds)] = [mention.type in kind for kind in kinds]
        is_quoted = False
        for place, token in enumerate(self._story.tokens):
            is_quoted = (is_quoted and not doc.breaks[token]) != (doc.forms[token] in QUOTES)
            evidence[place, -2] = is_quoted
        evidence[:, -1] = np.repeat([speaker is not None for speaker in self._story.speakers], self._sizes)
        return evidence

    @cached_property
    def _shared_inputs(self) -> Arrays:
        sizes, count = self._sizes, len(self._story.tokens)
        _, _, entities, sentences, firsts, lasts = map(np.array, zip(*self._story.mentions, strict=True))
        stops, scores = sizes.cumsum(), self._sentence_evidence()
        first_mentions = np.unique(entities, return_index=True)[1]
        mentions = _table(map(self._mention_evidence, self._story.mentions))
        mentions = np.column_stack([mentions, np.arange(len(mentions)) == first_mentions[entities]])
        of_story = [scores[:, 1].max(), scores[:, 1].mean(), 1 / len(sizes), 1 / max(len(self._named), 1)]
        of_entities = [1 / np.bincount(entities), 1 / (1 + sentences[first_mentions])]
        of_entities += [np.bincount(entities, column) / np.bincount(entities) for column in mentions.T[:_OF_ENTITY]]
        # The words around a mention end at its sentence's ends and at the next person's name.
        persons = np.array(self._story.persons, np.intp)
        left = np.append(-1, lasts[persons])[lasts[persons].searchsorted(firsts)] + 1
        right = np.append(firsts[persons], count)[firsts[persons].searchsorted(lasts, "right")] - 1
        left, right = np.maximum(left, (stops - sizes)[sentences]), np.minimum(right, stops[sentences] - 1)
        return {
            "token_neighbours": (np.arange(count)[:, None] + [-2, -1, 1, 2]).clip(0, count - 1),
            "token_sentences": np.arange(len(sizes)).repeat(sizes),
            "sentences": scores,
            "sentence_neighbours": (np.arange(len(sizes))[:, None] + [-1, 1]).clip(0, len(sizes) - 1),
            "mentions": mentions.astype(np.float32),
            "mention_ends": np.column_stack([firsts, lasts]),
            "words_before": np.maximum(firsts[:, None] - _WINDOW, left[:, None]),
            "words_after": np.minimum(lasts[:, None] + _WINDOW, right[:, None]),
            "mention_sentences": sentences,
            "mention_entities": entities,
            "entities": _table([*own, *of_story] for own in zip(*of_entities, strict=True)),
            "first_mentions": first_mentions,
            "ties": _table(map(self._tie_evidence, self._story.ties), 10 + 2 * _MOST_COUNT),
            "tie_sentences": np.array([tie.sentence for tie in self._story.ties], np.intp),
            "tie_mentions": np.array([tie.mention for tie in self._story.ties], np.intp),
            "pairs": _table(map(self._pair_evidence, self._story.pairs), 7),
            "pair_mentions": np.array([pair.mention for pair in self._story.pairs], np.intp),
            "pair_persons": np.array([pair.person for pair in self._story.pairs], np.intp),
        }

    def _sentence_evidence(self) -> NDArray[np.float32]:
        """Return for each sentence the detector's log odds and probabilities, and whether it names anybody."""
        sensitivity = self._doc.sensitivity
        sensitive, *of_categories = sensitivity.of(self._story.sentences).T
        by_name, clipped = dict(zip(sensitivity.categories, of_categories, strict=True)), sensitive.clip(0.002, 0.998)
        categories = [by_name.get(name, np.zeros_like(sensitive)) for name in CATEGORIES]
        has_person = [number in self._story.named_in for number in range(len(sensitive))]
        return np.array([np.log(clipped / (1 - clipped)) / 3, sensitive, *categories, has_person], np.float32).T

    @cached_property
    def _named(self) -> dict[int, set[str]]:
        """The words of each person's names."""
        words: dict[int, set[str]] = {}
        for mention in map(self._story.mentions.__getitem__, self._story.persons):
            words.setdefault(mention.entity, set()).update(self._words(mention))
        return words

    def _words(self, mention: StoryMention) -> list[str]:
        return self._doc.words(*self._doc.links[mention.link].mention[:2])

    def _mention_evidence(self, mention: StoryMention) -> list[float]:
        found, words, is_person = self._doc.links[mention.link].mention, self._words(mention), mention.type == PERSON
        gazetteer = gazetteer_of(tuple(self._doc.packs))
        places = [] if is_person else gazetteer.find(words)
        return [
            *(mention.type == kind for kind in STORY_TYPES),
            found.score * (found.source != REPEATED),
            1 / max(len(words), 1),
            all(map(self._doc.is_everyday, self._doc.tokens.touching(found.start, found.end))),
            gazetteer.is_well_known(words),
            *(any(place.area.kind in kinds for place in places) for kinds in _AREAS),
            mention.link in self._story.labels,
            is_person and self._story.named_in[mention.sentence][0] == mention.entity,
        ]

    def _tie_evidence(self, tie: Tie) -> list[float]:
        mention, here = self._story.mentions[tie.mention], self._story.named_in.get(tie.sentence, [])
        distance, there = tie.sentence - mention.sentence, self._story.named_in[mention.sentence]
        return [
            *(
                distance == 0,
                distance < 0,
                distance > 0,
                tie.is_speaker,
                self._story.speakers[tie.sentence] is not None,
            ),
            *(1 / (1 + abs(distance)), 1 / (1 + len(here)), 1 / len(there), there[0] == mention.entity),
            mention.entity == self._story.mentions[self._story.persons[0]].entity,
            *(abs(distance) == count + 1 for count in range(_MOST_COUNT)),
            *(tie.rank == count for count in range(_MOST_COUNT)),
        ]

    def _pair_evidence(self, pair: Pair) -> list[float]:
        own, other, rank = pair
        mention, person = self._story.mentions[own], self._story.mentions[other]
        gap, distance = (
            max(person.first - mention.last, mention.first - person.last, 1),
            mention.sentence - person.sentence,
        )
        is_namesake = not self._named[person.entity].isdisjoint(self._named.get(mention.entity, ()))
        is_speaker = self._story.speakers[mention.sentence] == person.link
        return [other < own, rank == 0, distance == 0, 1 / (1 + abs(distance)), 4 / (3 + gap), is_namesake, is_speaker]


def _table(rows: Iterable[Sequence[float]], width: int = -1) -> NDArray[np.float32]:
    return np.array(rows := list(rows), np.float32).reshape(len(rows), width)
