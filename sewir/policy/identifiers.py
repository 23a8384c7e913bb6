"""How far each entity gives a person away, from the marks at all of its mentions."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from sewir.models.networks import DIRECT, IDENTIFIES
from sewir.text.doc import Doc
from sewir.text.layers import Link, Profile


class Rating(NamedTuple):
    identifies: float
    is_direct: bool


def rate_entities(doc: Doc, profile: Profile, links: Iterable[Link]) -> dict[int, Rating]:
    tokens: dict[int, list[int]] = defaultdict(list)
    for mention, entity, _ in links:
        tokens[entity] += doc.tokens.touching(mention.start, mention.end)
    means = {entity: profile.marks[indexes].mean(axis=0).tolist() for entity, indexes in tokens.items()}
    return {entity: Rating(marks[IDENTIFIES], marks[DIRECT] >= 0.5) for entity, marks in means.items()}
