"""Each sentence's sensitivity, from the detector and from what stands in it."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from sewir.link.codes import BESIDE_PERSON
from sewir.text.doc import Doc
from sewir.text.layers import Link, TokenScores
from sewir.values import CONTACT_TYPES, PERSON, Sentence

_CONTACT = "contact"
_CONTACT_SCORE = 0.9
_CATEGORY_SHARE = 0.5  # of the likeliest category's probability


def assess_sentences(
    doc: Doc, readings: TokenScores, links: Iterable[Link], sensitive_from: float | None, numbers: Sequence[int]
) -> list[Sentence]:
    types: dict[int, set[str]] = defaultdict(set)
    for link in links:
        if link.mention.type in (PERSON, *CONTACT_TYPES) and link.mention.source != BESIDE_PERSON:
            types[doc.sentence_at(link.mention.start)].add(link.mention.type)
    sentences = []
    for number, (score, *chances) in zip(numbers, readings.sensitivity.of(numbers).tolist(), strict=True):
        pack = doc.sentence_packs[number]
        least = pack.networks.manifest.sensitive_from if sensitive_from is None else sensitive_from
        categories = []
        if score >= least:
            categories = [
                n
                for n, p in zip(readings.sensitivity.categories, chances, strict=True)
                if p >= _CATEGORY_SHARE * max(chances)
            ]
        # The detector reads a number as noughts, but a pattern knows a phone when it sees one.
        if PERSON in types[number] and not types[number].isdisjoint(CONTACT_TYPES) and least <= _CONTACT_SCORE:
            score, categories = max(score, _CONTACT_SCORE), [*dict.fromkeys([*categories, _CONTACT])]
        span = doc.view.original_span(*doc.span(doc.sentences[number]))
        sentences.append(Sentence(*span, score >= least, round(score, 4), tuple(categories)))
    return sentences
