"""Finds the names that lie near the line between a name and a word, on either side of it."""

from collections.abc import Iterator

import numpy as np

from sewir.link.values import SOURCE as REPEATED
from sewir.policy.policy import Policy, hides_everywhere, threshold_of
from sewir.text.doc import Doc
from sewir.text.spans import Mention, SpanSet
from sewir.values import PERSON

CONFIDENT = 0.7
"""From this score on, a finding is not in doubt."""
NAME_FLAGS = DOUBTFUL_NAME, POSSIBLE_NAME = "hidden, but perhaps no name", "kept, but perhaps a name"

_POSSIBLE = 0.1


def doubtful_persons(doc: Doc) -> dict[int, Mention]:
    """Return the first mention of each person whom only the networks found, and nowhere with confidence."""
    doubtful, sure = dict[int, Mention](), set[int]()
    for mention, entity, _ in doc.links:
        if mention.type == PERSON and mention.source != REPEATED:
            if mention.source == "tagger" and mention.score < CONFIDENT:
                doubtful.setdefault(entity, mention)
            else:
                sure.add(entity)
    return {entity: mention for entity, mention in doubtful.items() if entity not in sure}


def name_flags(policy: Policy, doc: Doc) -> Iterator[Mention]:
    """Yield each doubtful person who is hidden, and each word that stays and was nearly a name, once."""
    if doubtful := doubtful_persons(doc):
        for entity in doubtful.keys() & {decision.entity for decision in doc.decisions}:
            yield doubtful[entity]._replace(source=DOUBTFUL_NAME)
    probabilities = np.asarray(doc.person_probabilities)
    most = max(threshold_of(policy, PERSON), CONFIDENT)
    near = np.flatnonzero((probabilities >= _POSSIBLE) & (probabilities < most)).tolist()
    if near and hides_everywhere(policy, PERSON) and not doc.has_only:
        persons = (mention[:2] for mention, _, _ in doc.links if mention.type == PERSON)
        settled = SpanSet([*persons, *(decision[:2] for decision in doc.decisions), *doc.kept, *doc.kept_columns])
        first: dict[str, Mention] = {}
        for index in near:
            span = doc.span(range(index, index + 1))
            if may_be_name(doc, index) and not (settled.touches(*span) or doc.placeholders.touches(*span)):
                first.setdefault(doc.forms[index], Mention(*span, PERSON, probabilities.item(index), POSSIBLE_NAME))
        yield from first.values()


def may_be_name(doc: Doc, index: int) -> bool:
    """Tell whether a token is a word that is no title, and none that its pack rules out as a name."""
    pack, form = doc.owners[index], doc.forms[index]
    if pack is None or len(form) < 2 or form in pack.lexicon.clitics:
        return False
    lexicon = pack.lexicon
    return form not in lexicon.never_names and (form in lexicon.names or form not in lexicon.titles_and_ranks)
