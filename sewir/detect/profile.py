"""What describes a person: the identifier network's mentions and marks, and the packs' confidential terms."""

from collections.abc import Callable, Collection, Iterable
from dataclasses import replace
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from sewir.detect.clitics import without_clitics
from sewir.detect.entities import other_mentions, tagged_runs
from sewir.detect.evidence import gather
from sewir.detect.names import NameFinder
from sewir.detect.tagging import add_tags
from sewir.detect.windows import readers_of, windows_of
from sewir.errors import ConfigurationError
from sewir.models.networks import CONFIDENTIAL, MARKS
from sewir.packs.pack import Pack
from sewir.text.doc import Doc
from sewir.text.layers import Profile, Term, TokenScores
from sewir.text.phrases import PhraseMatcher, phrase_key
from sewir.text.spans import Mention, SpanSet, cut_around, overlay, unite
from sewir.tokenize.tokenizer import Tokenizer
from sewir.values import DEMOGRAPHIC, PERSON

_CONFIDENTIAL_FROM = 0.2


def has_identifier_models(doc: Doc) -> bool:
    return all(pack.networks.manifest.entity_types for pack in readers_of(doc))


def profile_of(doc: Doc, subject: Collection[str], threshold: Callable[[str], float]) -> Profile:
    readings, marks = read_identifiers(doc, subject)
    runs, finder = tagged_runs(doc, readings, threshold), NameFinder(doc, doc.scores, SpanSet([]))
    names = without_clitics(doc, doc.scores, finder.cleaned(run for run in runs if run.type == PERSON))
    others = other_mentions(doc, [run for run in runs if run.type != PERSON])
    mentions = unite(cut_around([*names, *others], doc.placeholders, doc.text))
    confidential = [
        one
        for one in mentions
        if one.type != PERSON
        and marks[doc.tokens.touching(one.start, one.end), CONFIDENTIAL].mean() >= _CONFIDENTIAL_FROM
    ]
    terms = [Term(one.start, one.end, one.value) for one in _terms(tuple(doc.packs)).find(doc)]
    return Profile(mentions, marks, confidential, [one for one in terms if not doc.placeholders.touches(*one[:2])])


def read_identifiers(doc: Doc, subject: Collection[str]) -> tuple[TokenScores, NDArray[np.float32]]:
    """The readings with the entity model's types in place of the tagger's, and the marks."""
    packs = readers_of(doc)
    if lacking := [pack.code for pack in packs if not pack.networks.manifest.entity_types]:
        raise ConfigurationError(
            f"this policy needs an identifier model, and the pack {lacking[0]} has none: "
            "train its part `identifiers`, or choose another policy"
        )
    types = list(dict.fromkeys(kind for pack in packs for kind in pack.networks.manifest.entity_types))
    belongs, begins, marks = (
        np.zeros((len(doc.forms), len(columns)), dtype=np.float32) for columns in (types, types, MARKS)
    )
    readings = replace(doc.scores, types=types, belongs=belongs, begins=begins)
    if packs:
        evidence = gather(doc, subject)
        for pack in packs:
            network = pack.networks.identifiers
            for windows in windows_of(doc, pack):
                marking = network.mark(evidence.lines(windows), evidence.columns[windows.tokens])
                add_tags(readings, windows, network.types, marking.tags)
                np.maximum.at(marks, windows.tokens[windows.counted], marking.marks[windows.counted])
    return readings, marks


def add_descriptions(doc: Doc, found: Iterable[Mention], terms: Iterable[Term]) -> None:
    """Names and patterns' values keep their ends. The tagger's looser spans give way, and terms fill what is left."""
    mentions = [one for one in doc.mentions if one.source != "tagger" or one.type == PERSON]
    names = SpanSet(one for one in mentions if one.type == PERSON)
    for layer in (
        [one for one in found if one.type != PERSON or not names.touches(one.start, one.end)],
        [one for one in doc.mentions if one.source == "tagger" and one.type != PERSON],
        [Mention(term.start, term.end, DEMOGRAPHIC, 1, "list") for term in terms],
    ):
        mentions = overlay(mentions, layer, doc.text)
    doc.mentions = mentions


@lru_cache(maxsize=32)
def _terms(packs: tuple[Pack, ...]) -> PhraseMatcher[str]:
    words = Tokenizer([pack.script for pack in packs]).words
    lists = (item for pack in packs for item in pack.confidential_words.root.items())
    return PhraseMatcher({phrase_key(words(term)): category for category, terms in lists for term in terms})
