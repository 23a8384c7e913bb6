"""Corrects the names in a court's decision by what only it has: names of cases, lists of parties, legal words."""

from collections import Counter
from collections.abc import Iterator
from itertools import dropwhile, filterfalse

import regex

from sewir.detect.names import HINT
from sewir.policy.cues import cue_spans, end_of_sentence
from sewir.policy.doubtful import CONFIDENT
from sewir.region import REGION
from sewir.text.doc import Doc
from sewir.text.layers import Link, Section
from sewir.text.spans import Mention, Span, SpanSet, cut_around, unite
from sewir.values import PERSON

_NUMBER = rf"(?<!\S)[0-9]{{1,3}}[{REGION.ordinal_marks}]?[./)]"
_ITEM = regex.compile(rf"(?<={_NUMBER} ?)\p{{L}}[\p{{L}}/. ]{{2,60}}?(?=[^\S\n]*+(?:\n|{_NUMBER}))")
_FEWEST_ITEMS, _SHARE_OF_PERSONS, _NAME_SIZES = 4, 0.75, range(2, 4)
_TOPIC_USES = 3


def add_names(doc: Doc, names: list[Mention]) -> None:
    """Add names to a document's mentions. They give way only to placeholders and to the values of patterns."""
    persons = [mention for mention in doc.mentions if mention.type == PERSON]
    others = [mention for mention in doc.mentions if mention.type != PERSON]
    taken = doc.placeholders | SpanSet(mention for mention in others if mention.source != "tagger")
    doc.mentions = doc.overlay(unite(persons + cut_around(names, taken, doc.text)), others)


def without_states(doc: Doc) -> list[Mention]:
    """Return a decision's mentions, with no name that takes in the "v" of a case's name, or is a state that is sued."""
    if not (versus := cue_spans(doc, "versus")):
        return doc.mentions
    states = SpanSet(span for span in cue_spans(doc, "states") if versus.touches(span[0] - 1, span[0]))
    sued = {tuple(doc.words(*span)) for span in states}

    def is_state(mention: Mention) -> bool:
        has_title = doc.title_before(doc.tokens.touching(mention.start, mention.end).start) is not None
        return tuple(doc.words(mention.start, mention.end)) in sued and not has_title

    guesses = {mention for mention in doc.mentions if mention.type == PERSON and mention.source == "tagger"}
    names = filterfalse(is_state, cut_around(guesses, versus | states, doc.text))
    return sorted([*names, *(mention for mention in doc.mentions if mention not in guesses)])


def listed_parties(doc: Doc) -> Iterator[Mention]:
    """Yield as a name each item of two or three words in a heading's numbered list, if most of its items are names."""
    persons = SpanSet(mention for mention in doc.mentions if mention.type == PERSON)
    ends = [*(section.start for section in doc.sections[1:]), len(doc.text)]
    for (first, last), end in ((one.heading, end) for one, end in zip(doc.sections, ends, strict=False) if one.heading):
        items = [item.span() for item in _ITEM.finditer(doc.text, first, end_of_sentence(doc, last, end - last))]
        if len(items) >= _FEWEST_ITEMS and sum(persons.touches_each(items)) >= _SHARE_OF_PERSONS * len(items):
            names = filter(None, (_name_in(doc, item) for item in items))
            yield from (Mention(*name, PERSON, CONFIDENT, "list of parties") for name in names)


def _name_in(doc: Doc, item: Span) -> Span | None:
    words = [(index, pack.lexicon) for index in doc.tokens.touching(*item) if (pack := doc.owners[index])]
    words = list(dropwhile(lambda word: doc.forms[word[0]] in word[1].titles_and_ranks, words))
    stems = ((split.stem, lexicon) for index, lexicon in words for split in doc.splits(index))
    if len(words) not in _NAME_SIZES or any(stem in lexicon.institutions for stem, lexicon in stems):
        return None
    if any(doc.forms[index] in lexicon.never_names for index, lexicon in words):
        return None
    return doc.span(range(words[0][0], words[-1][0] + 1))


def without_terms(doc: Doc) -> list[Link]:
    """Return a decision's links, less the words of the law that were taken for a name and have no title.

    Where somebody of the decision surely has that name, the tagger must see no name in the word. Elsewhere it is enough
    that the tagger is in doubt, or that the decision uses the word several times as a word.
    """
    terms, probabilities = cue_spans(doc, "terms"), doc.person_probabilities
    tokens = [doc.tokens.touching(*span).start for span in terms]
    uses = Counter(key for token in tokens if probabilities[token] < CONFIDENT for key in _stems(doc, token))
    suspects, named = dict[Link, int](), set[tuple[Section, str]]()
    for link in (link for link in doc.links if link.mention.type == PERSON):
        own = doc.tokens.touching(*link.mention[:2])
        if terms.contains(*link.mention[:2]) and doc.title_before(own.start) is None and link.entity not in doc.roles:
            suspects[link] = own.start
        else:
            named.update((doc.section_at(link.mention.start), word) for word in doc.words(*link.mention[:2]))

    def is_term(link: Link) -> bool:
        if (token := suspects.get(link)) is None:
            return False
        if not named.isdisjoint(stems := _stems(doc, token)):
            return probabilities[token] < HINT
        return probabilities[token] < CONFIDENT or any(uses[key] >= _TOPIC_USES for key in stems)

    return list(filterfalse(is_term, doc.links))


def _stems(doc: Doc, token: int) -> set[tuple[Section, str]]:
    return {(doc.section_at(doc.tokens.starts[token]), split.stem) for split in doc.splits(token)}
