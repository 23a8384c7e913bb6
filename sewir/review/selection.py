"""Finds all mentions of the words that a reviewer selected."""

from collections.abc import Iterator

import regex

from sewir.anonymizer import Anonymizer
from sewir.errors import InputError
from sewir.pipeline import Pipeline
from sewir.review.corrections import Hide, HideStep, ReviewState
from sewir.structure.layout import Layout
from sewir.text.doc import Doc
from sewir.text.keys import phrase_key
from sewir.text.phrases import PhraseMatcher
from sewir.text.spans import Span, SpanSet
from sewir.values import PERSON

_WORDS = regex.compile(r"\+?[\p{L}\p{N}](?:.*[\p{L}\p{N}])?\p{M}*", regex.DOTALL)
_LONGEST_PHRASE = 200  # characters; a longer selection is hidden only where it stands


def resolve_selection(selected: Hide, layout: Layout, state: ReviewState, anonymizer: Anonymizer) -> HideStep:
    """Return the step that hides a selection with its repeats and, for a person, short forms and other spellings."""
    text = layout.text
    if selected.end > len(text):
        raise InputError(f"the text ends at {len(text)}: count offsets in code points")
    if not (words := _WORDS.search(text, selected.start, selected.end)):
        raise InputError("the selection has no letter or digit")
    doc = anonymizer.pipeline.router.route(text, refuse=False)
    original = doc.view.original_span
    own = _without_clitics(doc, *map(doc.view.offset, words.span()))
    is_phrase = own[1] - own[0] <= _LONGEST_PHRASE
    further = set(_repeats(doc, *own)) if is_phrase else set()
    forms = set(_other_forms(doc, own, anonymizer.pipeline)) if is_phrase and selected.type == PERSON else set()

    first, last = original(*own)
    alike = {original(*span) for span in further | forms}
    entity = next(_entities(state, (first, last), alike, selected.type), None)
    # The same letters inside the name of someone who is kept are no mention.
    whole_names = {(name.start, name.end) for name in state.findings if name.type == PERSON and not name.hidden}
    names = SpanSet(whole_names)
    repeats = {original(*span) for span in further}
    spans = [
        span
        for span in alike
        if not state.hidden.contains(*span) and (not names.contains(*span) or span in whole_names & repeats)
    ]
    pieces = [piece for span in SpanSet([(first, last), *spans]) for piece in layout.pieces(*span)]
    return HideStep(spans=[span for span in pieces if text[slice(*span)].strip()], type=selected.type, entity=entity)


def _entities(state: ReviewState, own: Span, alike: set[Span], kind: str) -> Iterator[int]:
    """Yield the entities that the selection may be a mention of, the likeliest first."""
    start, end = own
    touched = [finding for finding in state.findings if finding.start < end and start < finding.end]
    yield from (finding.entity for finding in touched if (finding.start, finding.end) == own)
    yield from (finding.entity for finding in touched if finding.type == kind and finding.hidden)
    yield from (
        finding.entity
        for finding in state.findings
        if finding.hidden and finding.type == kind and (finding.start, finding.end) in alike
    )


def _without_clitics(doc: Doc, start: int, end: int) -> Span:
    """Trim the clitics off a selection.

    A double click selects ለአበበ whole. Its ለ is left out only if the lists know the rest as a name or a place.
    """
    tokens = doc.tokens
    if not (touched := tokens.touching(start, end)):
        raise InputError("the selection has no word")

    def clitics(index: int) -> tuple[int, int]:
        lexicon = pack.lexicon if (pack := doc.owners[index]) else None
        splits = doc.splits(index)
        listed = (
            split for split in splits if lexicon and (lexicon.is_name(split.stem) or split.stem in lexicon.places)
        )
        return next(((split.prefix, split.suffix) for split in listed if len(split.stem) > 2), (0, 0))

    first, last = touched[0], touched[-1]
    inner = max(start, tokens.starts[first] + clitics(first)[0]), min(end, tokens.ends[last] - clitics(last)[1])
    return inner if inner[0] < inner[1] else (start, end)


def _repeats(doc: Doc, start: int, end: int) -> Iterator[Span]:
    """Find the selected words again, with any clitics, or without the first word's prefix if the text has that too."""
    words = doc.words(start, end)
    first = doc.tokens.touching(start, end).start
    splits = doc.splits(first) if words[0] == doc.common_forms[first] else []
    bare = [stem for prefix, stem, suffix in splits if prefix and not suffix and len(stem) > 2 and stem in doc.forms]
    keys = [phrase_key([word, *words[1:]]) for word in (words[0], *bare)]
    return ((match.start, match.end) for match in PhraseMatcher(dict.fromkeys(keys)).find(doc))


def _other_forms(doc: Doc, own: Span, pipeline: Pipeline) -> Iterator[Span]:
    """Find a person's short forms and other spellings, as for a `known` name."""
    pipeline.link_quickly(doc, pipeline.given(known=[doc.text[slice(*own)]]))
    links = doc.links
    persons = [link for link in links if link.mention.type == PERSON]
    meant = {entity for mention, entity, _ in persons if mention.start < own[1] and own[0] < mention.end}
    return ((mention.start, mention.end) for mention, entity, _ in persons if entity in meant)
