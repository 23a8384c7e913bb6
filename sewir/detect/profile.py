"""What describes a person: the identifier network's mentions and marks, and the packs' confidential terms."""

from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sewir.detect.clitics import without_clitics
from sewir.detect.detector import Detection
from sewir.detect.evidence import gather
from sewir.detect.mention import Cover, Mention, cut_around, overlay, unite
from sewir.detect.names import NameFinder
from sewir.detect.phrases import Phrases, phrase_key
from sewir.detect.readings import Readings
from sewir.detect.tagger import other_mentions, tagged_runs
from sewir.detect.windows import readers_of, windows_of
from sewir.errors import ConfigurationError
from sewir.networks.identifiers import CONFIDENTIAL, MARKS
from sewir.packs.pack import Pack
from sewir.route.document import Document
from sewir.tokenize.tokens import Tokenizer
from sewir.values import DEMOGRAPHIC, PERSON

_CONFIDENTIAL_FROM = 0.2


class Term(NamedTuple):
    start: int
    end: int
    category: str


@dataclass(frozen=True, slots=True)
class Profile:
    mentions: list[Mention]
    """The entity model's, sorted and disjoint."""
    marks: NDArray[np.float32]
    """A row of `MARKS` for each token."""
    confidential: list[Mention]
    """Those of the mentions that the network takes to be confidential."""
    terms: list[Term]


def has_identifier_models(document: Document) -> bool:
    return all(pack.networks.manifest.entity_types for pack in readers_of(document))


def profile_of(
    document: Document, detection: Detection, subject: Collection[str], threshold: Callable[[str], float]
) -> Profile:
    readings, marks = read_identifiers(document, detection, subject)
    runs, finder = tagged_runs(document, readings, threshold), NameFinder(document, detection.readings, Cover([]))
    names = without_clitics(document, detection.readings, finder.cleaned(run for run in runs if run.type == PERSON))
    others = other_mentions(document, [run for run in runs if run.type != PERSON])
    mentions = unite(cut_around([*names, *others], detection.placeholders, document.text))
    confidential = [
        one
        for one in mentions
        if one.type != PERSON
        and marks[document.tokens.touching(one.start, one.end), CONFIDENTIAL].mean() >= _CONFIDENTIAL_FROM
    ]
    terms = [Term(one.start, one.end, one.value) for one in _terms(tuple(document.packs)).find(document)]
    return Profile(
        mentions, marks, confidential, [one for one in terms if not detection.placeholders.touches(*one[:2])]
    )


def read_identifiers(
    document: Document, detection: Detection, subject: Collection[str]
) -> tuple[Readings, NDArray[np.float32]]:
    """The readings with the entity model's types in place of the tagger's, and the marks."""
    packs = readers_of(document)
    if lacking := [pack.code for pack in packs if not pack.networks.manifest.entity_types]:
        raise ConfigurationError(
            f"this policy needs an identifier model, and the pack {lacking[0]} has none: "
            "train its part `identifiers`, or choose another policy"
        )
    types = list(dict.fromkeys(kind for pack in packs for kind in pack.networks.manifest.entity_types))
    belongs, begins, marks = (
        np.zeros((len(document.forms), len(columns)), dtype=np.float32) for columns in (types, types, MARKS)
    )
    readings = replace(detection.readings, types=types, belongs=belongs, begins=begins)
    if packs:
        evidence = gather(document, detection, subject)
        for pack in packs:
            network = pack.networks.identifiers
            for windows in windows_of(document, pack):
                marking = network.mark(evidence.lines(windows), evidence.columns[windows.tokens])
                readings.add_tags(windows, network.types, marking.tags)
                np.maximum.at(marks, windows.tokens[windows.counted], marking.marks[windows.counted])
    return readings, marks


def with_descriptions(
    document: Document, detection: Detection, found: Iterable[Mention], terms: Iterable[Term]
) -> Detection:
    """Names and patterns' values keep their ends. The tagger's looser spans give way, and terms fill what is left."""
    mentions = [one for one in detection.mentions if one.source != "tagger" or one.type == PERSON]
    names = Cover(one for one in mentions if one.type == PERSON)
    for layer in (
        [one for one in found if one.type != PERSON or not names.touches(one.start, one.end)],
        [one for one in detection.mentions if one.source == "tagger" and one.type != PERSON],
        [Mention(term.start, term.end, DEMOGRAPHIC, 1, "list") for term in terms],
    ):
        mentions = overlay(mentions, layer, document.text)
    return replace(detection, mentions=mentions)


@lru_cache(maxsize=32)
def _terms(packs: tuple[Pack, ...]) -> Phrases[str]:
    words = Tokenizer([pack.script for pack in packs]).words
    lists = (item for pack in packs for item in pack.confidential_words.root.items())
    return Phrases({phrase_key(words(term)): category for category, terms in lists for term in terms})
