"""Notes in a vault's ledger what stays in a text and could be taken for a replacement."""

from sewir.detect.phrases import Phrases, phrase_key
from sewir.rewrite.scene import Scene
from sewir.values import LOCATION, PERSON


def note_what_stands(scene: Scene) -> None:
    """A later pseudonym avoids it, and an earlier one that equals it is no longer restored on sight."""
    document, ledger = scene.document, scene.ledger
    for mention, _, _ in scene.linking.links:
        if mention.type in (PERSON, LOCATION) and not scene.hidden.touches(mention.start, mention.end):
            words = document.words(mention.start, mention.end)
            ledger.standing.update(dict.fromkeys((phrase_key(words), *(phrase_key([word]) for word in words)), True))
    for found in Phrases({key: key for key in ledger.values}).find(document):
        if not scene.hidden.touches(found.start, found.end):
            ledger.standing[found.value] = True
    for one in scene.calendars.within(0, len(document.text)) if ledger.days else ():
        if all(one.date) and not scene.hidden.touches(*one.span):
            ledger.dates[str(one.ordinal())] = False
