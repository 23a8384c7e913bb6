"""Which of the caller's values a document has."""

from collections.abc import Iterable, Sequence

from sewir.detect.phrases import Phrases, phrase_key
from sewir.link.given import Given, ValueId
from sewir.link.linker import Linking
from sewir.link.names import NameKeys
from sewir.link.people import People
from sewir.link.values import value_key
from sewir.route.document import Document
from sewir.route.router import Router
from sewir.values import PERSON


def watched(given: Iterable[Given], matched: set[ValueId]) -> list[Given]:
    """The same values, each of which is added to `matched` when a document is found to have it."""
    return [one._replace(matched=matched) for one in given]


def note_matches(given: Sequence[Given], document: Document, linking: Linking, router: Router) -> None:
    """Adds each watched value that the document has to its set: as it is written, in another form, or as a name."""
    if not (waiting := [one for one in given if one.matched is not None and one.value not in one.matched]):
        return
    keys, names = NameKeys(router), []
    written = [phrase_key(one.words) for one in waiting]
    found = {occurrence.value for occurrence in Phrases({key: key for key in written}).find(document)}
    for mention, entity, _ in linking.links:
        if entity in linking.roles:
            words = document.words(mention.start, mention.end)
            found.add(value_key(words, mention.type, document.packs))
            names += [name] if mention.type == PERSON and (name := keys.name(words)).parts else []
    listed = {index: keys.name(one.words) for index, one in enumerate(waiting) if names and one.may_be_name}
    people = People([*names, *listed.values()])
    named = {person for name in set(names) for person in people.candidates(name)}
    for index, one in enumerate(waiting):
        is_named = index in listed and not named.isdisjoint(people.candidates(listed[index]))
        if one.matched is not None and (is_named or not found.isdisjoint([written[index], *one.keys])):
            one.matched.add(one.value)
