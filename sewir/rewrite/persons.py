"""The hidden persons of a document: the parts of their names, and their gender."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from sewir.link.given import is_title
from sewir.packs.pack import Pack
from sewir.rewrite.genders import Evidence, gender_of
from sewir.text.doc import Doc
from sewir.text.layers import Decision
from sewir.text.router import Router
from sewir.text.spans import SpanSet
from sewir.values import PERSON


class Part(NamedTuple):
    start: int
    end: int
    key: str
    pack: Pack


class Person(NamedTuple):
    name: list[Part]
    """The fullest, with the given name first."""
    mentions: dict[Decision, list[Part]]
    gender: str | None
    titles: set[str]


def persons_of(doc: Doc, mentions: Mapping[int, Sequence[Decision]], router: Router) -> dict[int, Person]:
    everyone = SpanSet(link.mention for link in doc.links if link.mention.type == PERSON)
    persons = {}
    for entity, decisions in mentions.items():
        parts = {one: parts_of(doc, one.start, one.end, router) for one in decisions}
        if names := [name for name in parts.values() if name]:
            name = max(names, key=lambda name: (len(name), sum(len(part.key) > 1 for part in name)))
            if len(name) > 1 and doc.text[name[0].end : name[1].start].strip() == ",":
                name = [*name[1:], name[0]]
            evidence = Evidence(doc, everyone, [(name[0].start, name[-1].end) for name in names])
            gender = gender_of(evidence, name[0].key, name[0].pack, router.packs)
            persons[entity] = Person(name, parts, gender, set(evidence.titles()))
    return persons


def parts_of(doc: Doc, start: int, end: int, router: Router) -> list[Part]:
    """Without titles, particles and Jr., and with ገብረ ማርያም and ገ/ ማርያም as one part."""
    words: list[Part] = []
    for index, word in zip(doc.tokens.touching(start, end), doc.words(start, end), strict=True):
        if not (pack := doc.owners[index]) or not word[0].isalpha():
            continue
        first, last = max(start, doc.tokens.starts[index]), min(end, doc.tokens.ends[index])
        between = doc.text[words[-1].end : first].strip() if words else None
        if between == "/" or (between == "" and pack.speller.is_compound(words[-1].key, word)):
            head = words.pop()
            first, word = head.start, f"{head.key}{between}{word}"
        words.append(Part(first, last, word, pack))
    while len(words) > 1 and _is_any_title(words[0], router):
        del words[0]
    while len(words) > 1 and is_name_suffix(words[-1].key, words[-1].pack):
        del words[-1]
    named = [word for word in words if word.key not in word.pack.lexicon.particles] or words
    return [word._replace(key=word.pack.speller.key(word.key) or word.key) for word in named]


def is_name_suffix(word: str, pack: Pack) -> bool:
    return word.rstrip(".") in pack.inventions.name_suffixes


def _is_any_title(word: Part, router: Router) -> bool:
    return word.key in word.pack.lexicon.telling_titles or is_title(word.key, router)
