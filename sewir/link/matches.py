"""Which of the caller's values a document has."""

from sewir.link.given import GivenValues
from sewir.link.names import NameKeys
from sewir.link.people import People
from sewir.link.values import value_key
from sewir.text.doc import Doc
from sewir.text.phrases import PhraseMatcher, phrase_key
from sewir.text.router import Router
from sewir.values import PERSON


def note_matches(given: GivenValues, doc: Doc, router: Router) -> None:
    """Adds each watched value that the document has to its set: as it is written, in another form, or as a name."""
    if given.matched is None or not (waiting := [one for one in given.values if one.value not in given.matched]):
        return
    keys, names = NameKeys(router), []
    written = [phrase_key(one.words) for one in waiting]
    found = {occurrence.value for occurrence in PhraseMatcher({key: key for key in written}).find(doc)}
    for mention, entity, _ in doc.links:
        if entity in doc.roles:
            words = doc.words(mention.start, mention.end)
            found.add(value_key(words, mention.type, doc.packs))
            names += [name] if mention.type == PERSON and (name := keys.name(words)).parts else []
    listed = {index: keys.name(one.words) for index, one in enumerate(waiting) if names and one.may_be_name}
    people = People([*names, *listed.values()])
    named = {person for name in set(names) for person in people.candidates(name)}
    for index, one in enumerate(waiting):
        is_named = index in listed and not named.isdisjoint(people.candidates(listed[index]))
        if is_named or not found.isdisjoint([written[index], *one.keys]):
            given.matched.add(one.value)
