"""Notes in a vault's ledger what stays in a text and could be taken for a replacement."""

from sewir.rewrite.context import RewriteContext
from sewir.text.phrases import PhraseMatcher, phrase_key
from sewir.values import LOCATION, PERSON


def note_what_stands(context: RewriteContext) -> None:
    """A later pseudonym avoids it, and an earlier one that equals it is no longer restored on sight."""
    doc, ledger = context.doc, context.ledger
    for mention, _, _ in context.doc.links:
        if mention.type in (PERSON, LOCATION) and not context.hidden.touches(mention.start, mention.end):
            words = doc.words(mention.start, mention.end)
            ledger.standing.update(dict.fromkeys((phrase_key(words), *(phrase_key([word]) for word in words)), True))
    for found in PhraseMatcher({key: key for key in ledger.values}).find(doc):
        if not context.hidden.touches(found.start, found.end):
            ledger.standing[found.value] = True
    for one in context.calendars.within(0, len(doc.text)) if ledger.days else ():
        if all(one.date) and not context.hidden.touches(*one.span):
            ledger.dates[str(one.ordinal())] = False
