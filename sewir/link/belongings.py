"""Ties what gives a speaker away, such as an id or initials, to that speaker, so that it is hidden with them."""

from bisect import bisect_left, bisect_right
from collections import defaultdict

from sewir.detect.speaker_labels import SOURCE
from sewir.text.doc import Doc
from sewir.text.layers import Link
from sewir.text.spans import Mention, Span, SpanSet
from sewir.values import PERSON


def link_belongings(doc: Doc) -> None:
    """Make initials a mention of their bearer, and make the owner a rival of any other belonging's entity."""
    if not doc.belongings:
        return
    links = doc.links
    starts, ends = [link.mention.start for link in links], [link.mention.end for link in links]

    def touching(span: Span) -> list[Link]:
        return links[bisect_right(ends, span[0]) : bisect_left(starts, span[1])]

    initials, owners = list[Link](), defaultdict[int, set[frozenset[int]]](set)
    for span, owner, kind in doc.belongings:
        for name in touching(owner)[:1] if owner and not doc.kept_columns.touches(*span) else ():
            if kind != PERSON:
                for link in touching(span):
                    owners[link.entity].update((frozenset([name.entity]), *name.rivals))
            elif name.mention.type == PERSON and not doc.placeholders.touches(*span):
                initials.append(name._replace(mention=Mention(*span, PERSON, 1, SOURCE)))
    rivals = {entity: (frozenset[int]().union(*own),) for entity, own in owners.items()}
    cover = SpanSet(link.mention for link in initials)
    others = (link for link in links if not (cover and cover.touches(*link.mention[:2])))
    owned = (
        link._replace(rivals=link.rivals + rivals[link.entity]) if link.entity in rivals else link for link in others
    )
    doc.links = sorted([*owned, *initials], key=lambda link: link.mention)
