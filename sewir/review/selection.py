"""From the words that a reviewer selected to all their mentions."""

from collections.abc import Iterator

import regex

from sewir.anonymizer import Anonymizer
from sewir.errors import InputError
from sewir.pipeline import Pipeline
from sewir.review.corrections import Hide, HideStep, ReviewState
from sewir.structure.layout import Layout
from sewir.text.doc import Doc
from sewir.text.phrases import PhraseMatcher, phrase_key
from sewir.text.spans import Span, SpanSet
from sewir.values import PERSON

_WORDS = regex.compile(r"\+?[\p{L}\p{N}](?:.*[\p{L}\p{N}])?\p{M}*", regex.DOTALL)
_LONGEST_PHRASE = 200  # characters; more is a passage, which stands once


def hiding_of(selected: Hide, layout: Layout, state: ReviewState, anonymizer: Anonymizer) -> HideStep:
    text = layout.text
    if selected.end > len(text):
        raise InputError(f"the text ends at {len(text)}: count offsets in code points")
    if not (words := _WORDS.search(text, selected.start, selected.end)):
        raise InputError("the selection has no letter or digit")
    doc = anonymizer.pipeline.router.route(text, refuse=False)
    original = doc.view.original_span
    own = _less_clitics(doc, *map(doc.view.offset, words.span()))
    is_phrase = own[1] - own[0] <= _LONGEST_PHRASE
    further = set(_repeats(doc, *own)) if is_phrase else set()
    forms = set(_other_forms(doc, own, anonymizer.pipeline)) if is_phrase and selected.type == PERSON else set()

    first, last = original(*own)
    alike = {original(*span) for span in further | forms}
    entity = next(_entities(state, (first, last), alike, selected.type), None)
    # The same letters inside the name of someone who stays are no mention.
    others = [one for one in state.findings if one.type == PERSON and not one.hidden]
    names, whole_names = SpanSet((one.start, one.end) for one in others), {(one.start, one.end) for one in others}
    repeats = {original(*span) for span in further}
    spans = [
        span
        for span in alike
        if not state.hidden.contains(*span) and (not names.contains(*span) or span in whole_names & repeats)
    ]
    pieces = [piece for span in SpanSet([(first, last), *spans]) for piece in layout.pieces(*span)]
    return HideStep(spans=[span for span in pieces if text[slice(*span)].strip()], type=selected.type, entity=entity)


def _entities(state: ReviewState, own: Span, alike: set[Span], kind: str) -> Iterator[int]:
    """Those that the selection may be a mention of, the likeliest first."""
    start, end = own
    touched = [one for one in state.findings if one.start < end and start < one.end]
    yield from (one.entity for one in touched if (one.start, one.end) == own)
    yield from (one.entity for one in touched if one.type == kind and one.hidden)
    yield from (
        one.entity for one in state.findings if one.hidden and one.type == kind and (one.start, one.end) in alike
    )


def _less_clitics(doc: Doc, start: int, end: int) -> Span:
    """A double click takes ለአበበ whole. Its ለ stays only if the lists know the rest, and not the whole."""
    tokens = doc.tokens
    if not (touched := tokens.touching(start, end)):
        raise InputError("the selection has no word")

    def clitics(index: int) -> tuple[int, int]:
        lexicon = pack.lexicon if (pack := doc.owners[index]) else None
        cuts = doc.splits[doc.forms[index]]
        listed = (cut for cut in cuts if lexicon and (lexicon.is_name(cut.stem) or cut.stem in lexicon.places))
        return next(((cut.prefix, cut.suffix) for cut in listed if len(cut.stem) > 2), (0, 0))

    first, last = touched[0], touched[-1]
    inner = max(start, tokens.starts[first] + clitics(first)[0]), min(end, tokens.ends[last] - clitics(last)[1])
    return inner if inner[0] < inner[1] else (start, end)


def _repeats(doc: Doc, start: int, end: int) -> Iterator[Span]:
    """With any clitics. Where the document also has the first word without its prefix, that form counts too."""
    words = doc.words(start, end)
    bare = [cut.stem for cut in doc.splits.get(words[0], ()) if cut.prefix and not cut.suffix and len(cut.stem) > 2]
    keys = [phrase_key([word, *words[1:]]) for word in (words[0], *filter(doc.splits.__contains__, bare))]
    return ((one.start, one.end) for one in PhraseMatcher(dict.fromkeys(keys)).find(doc))


def _other_forms(doc: Doc, own: Span, pipeline: Pipeline) -> Iterator[Span]:
    """Short forms and other spellings, as for a `known` name."""
    pipeline.link_quickly(doc, pipeline.given(known=[doc.text[slice(*own)]]))
    links = doc.links
    persons = [link for link in links if link.mention.type == PERSON]
    meant = {entity for one, entity, _ in persons if one.start < own[1] and own[0] < one.end}
    return ((one.start, one.end) for one, entity, _ in persons if entity in meant)
