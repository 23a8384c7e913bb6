"""Finds the decisions in a volume, and lets each be judged by itself.

A decision begins at its heading: lines close together that give at least two of its number, its bench and its parties.
"""

from collections import defaultdict
from collections.abc import Iterator
from itertools import count

from sewir.policy import legal
from sewir.policy.cues import SENTENCE_END, cue_spans, end_of_sentence
from sewir.text.doc import Doc
from sewir.text.layers import Link, Section
from sewir.text.spans import Span, SpanSet
from sewir.values import AGE, DATE_TIME, DESCRIPTIONS, LOCATION, NRP, ORGANIZATION, OTHER, PERSON

APPENDED = -1
"""The number of the section with what no reader sees: a file's properties, or what its other parts hide."""

_HEADING_LINES = ("number_lines", "bench_lines", "party_lines")
_LONGEST_GAP = 500  # characters between two lines of a heading
_LONGEST_OPENING = 2000  # characters from a heading to the end of the first sentence
# Whether these give a person away depends on the case.
_DESCRIBING_TYPES = frozenset((*DESCRIPTIONS, AGE, DATE_TIME, LOCATION, NRP, ORGANIZATION, OTHER))


def headings_of(doc: Doc) -> Iterator[Span]:
    """Yield the heading of each decision, from its first telling line to its last."""
    lines = sorted((*span, kind) for kind in _HEADING_LINES for span in cue_spans(doc, kind))
    first, last, kinds = 0, 0, list[str]()
    for start, end, kind in lines:
        # A line alone, with a sentence after it, is a running header or a piece of the last decision's prose.
        is_stray = len(kinds) == 1 and SENTENCE_END.search(doc.text, last, start) is not None
        if not kinds or start - last > _LONGEST_GAP or kind in kinds[:-1] or is_stray:
            if len(kinds) > 1:
                yield first, last
            first, kinds = start, []
        last = end
        kinds += [kind] * (kind not in kinds)
    if len(kinds) > 1:
        yield first, last


def sections_of(doc: Doc, *, is_part: bool = False) -> list[Section]:
    """Return a document's decisions, and what stands before, between and after them, such as an index.

    The first section of a huge file's part goes on from the part before it.
    """
    layout = doc.layout
    shown = next((n for n in range(len(layout.starts), 0, -1) if layout.segments.templates[n - 1].is_shown), 0)
    end = doc.view.offset(layout.starts[shown]) if shown < len(layout.starts) else len(doc.text)
    headings = [heading for heading in headings_of(doc) if heading[0] < end]
    if len(headings) < 2 and not is_part:
        return [Section(0, 0, heading) for heading in headings]
    # Right under a heading, a table of contents is that decision's own.
    openings = SpanSet((first, end_of_sentence(doc, last, _LONGEST_OPENING)) for first, last in headings)
    indexes = [start for start, stop in cue_spans(doc, "index_titles") if not openings.touches(start, stop)]
    starts: dict[int, Span | None] = {start: None for start in indexes if start < end}
    starts |= {heading[0]: heading for heading in headings}
    sections = [Section(number, start, starts[start]) for number, start in enumerate(sorted(starts), 1)]
    return [Section(0, 0, None), *sections, *[Section(APPENDED, end, None)] * (end < len(doc.text))]


def separate_decisions(doc: Doc) -> None:
    """Give each decision of a volume its own entities for its judges, and for what merely describes a person.

    A town that gives a party away in one decision is then no reason to hide it in the others. In a table of contents,
    an index or a citation, it goes if any decision hides it.
    """
    shared, places = doc.links, [doc.section_at(link.mention.start) for link in doc.links]
    own: dict[tuple[int, Section], int] = defaultdict(count(doc.unused_entity()).__next__)
    doc.links = [link._replace(entity=own[link.entity, place]) for link, place in zip(shared, places, strict=True)]
    judges, citations = legal.judges(doc), cue_spans(doc, "precedents")
    # An entity with a mention of any other type, such as a birth date that is also taken for a date, stays one.
    undivided = {link.entity for link in shared if link.mention.type not in _DESCRIBING_TYPES}
    copies, present = defaultdict[int, set[int]](set), defaultdict[Section, set[int]](set)
    for (entity, section), number in own.items():
        copies[entity].add(number)
        present[section].add(entity)
        if entity in doc.roles:
            doc.roles[number] = doc.roles[entity]
    everywhere = {entity: frozenset(numbers) for entity, numbers in copies.items()}

    def separated(link: Link, section: Section) -> Link:
        mention, number = link.mention, own[link.entity, section]
        if mention.type == PERSON and number in judges:
            others = present[section]
            return Link(mention, number, tuple(rivals.intersection(others) - {link.entity} for rivals in link.rivals))
        if link.entity in undivided:
            return link
        if mention.type in (LOCATION, ORGANIZATION) and (not section.heading or citations.touches(*mention[:2])):
            return Link(mention, number, (*link.rivals, everywhere[link.entity]))
        return link._replace(entity=number)

    doc.links = list(map(separated, shared, places))
