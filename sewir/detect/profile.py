"""Finds what describes a person: the identifier network's mentions and marks, and the packs' confidential terms."""

from collections.abc import Callable, Collection, Iterable, Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from sewir.detect.clitics import without_clitics
from sewir.detect.entities import TaggedRun, other_mentions, tagged_runs
from sewir.detect.evidence import DocEvidence, gather_evidence
from sewir.detect.names import NameFinder
from sewir.detect.tagging import add_tags, empty_scores, in_fixed_order, readers_of, token_slices, windows_of
from sewir.errors import ConfigurationError
from sewir.models.networks import CONFIDENTIAL, MARKS
from sewir.packs.pack import Pack
from sewir.text.doc import Doc
from sewir.text.keys import phrase_key
from sewir.text.layers import Profile, Term, TokenScores
from sewir.text.phrases import PhraseMatcher
from sewir.text.spans import NO_SPANS, Mention, SpanSet, cut_around, unite
from sewir.tokenize.tokenizer import Tokenizer
from sewir.values import DEMOGRAPHIC, PERSON, TYPES

_CONFIDENTIAL_FROM = 0.2


def has_identifier_models(doc: Doc) -> bool:
    """Tell whether every pack that reads a document has an identifier network."""
    return all(pack.networks.manifest.entity_types for pack in readers_of([doc]))


def profiles_of(
    docs: Sequence[Doc], subjects: Sequence[Collection[str]], threshold: Callable[[str], float]
) -> list[Profile]:
    """Return the profile of each document. Its subject is the words of the protected person's name, if known."""
    scores, marks = score_identifiers(docs, subjects)
    parts = zip(docs, tagged_runs(docs, scores, threshold), token_slices(docs), strict=True)
    return [_profile(doc, runs, marks[tokens]) for doc, runs, tokens in parts]


def score_identifiers(
    docs: Sequence[Doc], subjects: Sequence[Collection[str]]
) -> tuple[TokenScores, NDArray[np.float32]]:
    """Run the identifier networks. Return their scores and their `MARKS` for the tokens of all documents."""
    packs = readers_of(docs)
    if lacking := [pack.code for pack in packs if not pack.networks.manifest.entity_types]:
        raise ConfigurationError(
            f"this policy needs an identifier model, and the pack {lacking[0]} has none: "
            "train its part `identifiers`, or choose another policy"
        )
    scores = empty_scores(docs, in_fixed_order((pack.networks.manifest.entity_types for pack in packs), TYPES))
    marks = np.zeros((len(scores.belongs), len(MARKS)), dtype=np.float32)
    if packs:
        for doc in docs:
            doc.sensitivity.request(range(len(doc.sentences)))
        parts = [gather_evidence(doc, subject) for doc, subject in zip(docs, subjects, strict=True) if doc.sentences]
        evidence = DocEvidence(*map(np.concatenate, zip(*parts, strict=True)))
        for pack in packs:
            for windows in windows_of(docs, pack):
                tags, own_marks = pack.networks.find_identifiers(evidence.batch(windows))
                tokens = windows.tokens[windows.is_counted]
                add_tags(scores, tokens, pack.networks.manifest.entity_types, tags[windows.is_counted])
                np.maximum.at(marks, tokens, own_marks[windows.is_counted])
    return scores, marks


def add_descriptions(doc: Doc, found: Iterable[Mention], terms: Iterable[Term]) -> None:
    """Add parts of a profile to a document's mentions.

    Names and the values that patterns found keep their ends. The tagger's looser spans give way to the new mentions,
    and the terms fill what is left.
    """
    mentions = [mention for mention in doc.mentions if mention.source != "tagger" or mention.type == PERSON]
    names = SpanSet(mention for mention in mentions if mention.type == PERSON)
    for layer in (
        [mention for mention in found if mention.type != PERSON or not names.touches(mention.start, mention.end)],
        [mention for mention in doc.mentions if mention.source == "tagger" and mention.type != PERSON],
        [Mention(term.start, term.end, DEMOGRAPHIC, 1, "list") for term in terms],
    ):
        mentions = doc.overlay(mentions, layer)
    doc.mentions = mentions


def _profile(doc: Doc, runs: list[TaggedRun], marks: NDArray[np.float32]) -> Profile:
    names = without_clitics(doc, NameFinder(doc, NO_SPANS).cleaned(run for run in runs if run.type == PERSON))
    others = other_mentions(doc, [run for run in runs if run.type != PERSON])
    mentions = unite(cut_around([*names, *others], doc.placeholders, doc.text))
    confidential = [
        mention
        for mention in mentions
        if mention.type != PERSON
        and marks[doc.tokens.touching(mention.start, mention.end), CONFIDENTIAL].mean() >= _CONFIDENTIAL_FROM
    ]
    terms = [Term(match.start, match.end, match.value) for match in _terms(tuple(doc.packs)).find(doc)]
    return Profile(mentions, marks, confidential, [term for term in terms if not doc.placeholders.touches(*term[:2])])


@lru_cache(maxsize=32)
def _terms(packs: tuple[Pack, ...]) -> PhraseMatcher[str]:
    lists = (item for pack in packs for item in pack.confidential_words.root.items())
    words = Tokenizer([pack.script for pack in packs]).words
    return PhraseMatcher({phrase_key(words(term)): category for category, terms in lists for term in terms})
