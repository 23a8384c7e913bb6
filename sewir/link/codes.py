"""Links each code that nothing explains to the persons with whom it stands."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator

from sewir.detect.codes import candidates, code_reader
from sewir.detect.records import Records
from sewir.link.spread import SOURCE
from sewir.link.values import as_links, spread_values, value_key
from sewir.text.doc import Doc
from sewir.text.layers import Link
from sewir.text.spans import Mention, Span, SpanSet, cut_around, overlay
from sewir.values import PERSON

CODE_TYPE, BESIDE_PERSON = "ID_NUMBER", "beside a person"

_SCORE = 0.6


def link_codes(doc: Doc, threshold: float) -> None:
    """Adds the codes at all of their mentions. Each goes if one of its persons does, or if its type is hidden."""
    owners = dict(_owned_codes(doc, doc.links)) if threshold <= _SCORE else {}
    if not owners:
        return
    text, values = doc.text, _values(doc.links)
    repeats = [one for one in spread_values(doc, owners) if not values.touches(*one[:2])]
    codes = overlay(list(owners), as_links(repeats), text)

    keys = [value_key(doc.words(*code[:2]), CODE_TYPE, ()) for code in codes]
    taken = {link.entity for link in doc.links}.union(
        doc.roles, *{rivals for link in doc.links for rivals in link.rivals}
    )
    entities = {key: number for number, key in enumerate(dict.fromkeys(keys), max(taken, default=0) + 1)}
    persons: dict[str, set[int]] = defaultdict(set)
    for code, key in zip(codes, keys, strict=True):
        persons[key].update(owners.get(code, ()))
    rivals = {key: (frozenset(entities),) for key, entities in persons.items()}

    links = [Link(code, entities[key], rivals[key]) for code, key in zip(codes, keys, strict=True)]
    cover = SpanSet(codes)
    links += [link._replace(mention=rest) for link in doc.links for rest in cut_around([link.mention], cover, text)]
    doc.links = sorted(links, key=lambda link: link.mention)


def _owned_codes(doc: Doc, links: list[Link]) -> Iterator[tuple[Mention, set[int]]]:
    """Each code with the entities of its persons, who are none if a word such as "her" stands for them."""
    text, records = doc.text, Records(doc)
    if not (spans := list(candidates(text))):
        return
    settled = SpanSet([*_values(links), *doc.placeholders, *doc.kept_columns])
    reader, persons = code_reader(frozenset(doc.packs)), [one for one in links if one.mention.type == PERSON]
    codes, cited = [], set()
    for start, end in spans:
        if settled.touches(start, end):
            continue
        # A cell is read as if its header stood before it.
        header = records.header_of(start)
        line = f"{header}: {text[start:end]}" if header else text
        place = (len(line) - (end - start), len(line)) if header else (start, end)
        if not reader.is_code(line, *place):
            continue
        if doc.protected.touches(start, end) or reader.is_cited(line, *place):
            cited.add(text[start:end])
        elif (owners := _persons_in(records.around(start, end), persons)) or reader.has_owner(line, place[0]):
            codes.append((Mention(start, end, CODE_TYPE, _SCORE, BESIDE_PERSON), owners))
    # A law is cited in full once, and then by its number alone.
    yield from (code for code in codes if text[code[0].start : code[0].end] not in cited)


def _values(links: list[Link]) -> SpanSet:
    """What patterns, columns and the caller's lists have found, with its repeats. The networks' guesses give way."""
    sure = {entity for one, entity, _ in links if one.source not in ("tagger", SOURCE) and one.type != PERSON}
    return SpanSet(one for one, entity, _ in links if entity in sure)


def _persons_in(stretches: Iterable[Span], persons: list[Link]) -> set[int]:
    """Those of the first stretch that has any."""
    for start, end in stretches if persons else ():
        first = bisect_right(persons, start, key=lambda link: link.mention.end)
        if found := persons[first : bisect_left(persons, end, key=lambda link: link.mention.start)]:
            return {link.entity for link in found}
    return set()
