"""Finds the user names that are made from the name of a person in the document: noor.bakes, kpark2, tmarlowe."""

import re
from collections.abc import Iterable, Iterator, Sequence

from sewir.text.doc import Doc
from sewir.text.spans import Mention, Span, SpanSet

_TYPE, _SCORE, _SOURCE = "USERNAME", 0.7, "pattern"
_WORD = re.compile(r"(?<![\w./\\@-])[A-Za-z](?:[A-Za-z0-9_]|\.(?=[a-z0-9]))*+(?![\w/\\@(=]|[.-]\w)")
_MARKS = frozenset("_.0123456789")
_LIKE_AN_ACCOUNT = re.compile(
    r"(?!.*\.(?:pdf|docx?|xlsx?|pptx?|od[tsp]|txt|md|csv|json|xml|html?|eml|jpe?g|png|tiff?|mp[34]|zip|exe|py)\b)"
    r"(?:[a-z0-9]+(?:[._][a-z0-9]+){0,2}|[A-Za-z]+_?[0-9]{2,4}|[A-Za-z]+_[A-Za-z]*[0-9]+)"
)
_IN_BRACKETS = re.compile(r" \(([a-z]{1,20}(?:[._][a-z]{3,20}){1,2}[0-9]{0,4}|[a-z]{5,20}[0-9]{2,4})\)")
_FULL_NAME = re.compile(r"[A-Z][A-Za-z'-]+(?:,? [A-Z][A-Za-z'-]+)+")
_SHORTEST_NAME, _SHORTEST, _LONGEST = 4, 5, 32  # characters


def handles_of(doc: Doc, persons: Sequence[Mention]) -> list[Mention]:
    """Return the user names that are made of a person's name or of its initial and rest, or follow one in brackets.

    The tagger also takes pieces of a program's identifiers for persons. So a name counts only if it is part of a full
    name in the document, or is on a pack's lists.
    """
    text = doc.text
    if not (persons := [person for person in persons if text[person.start].isascii()]):
        return []
    names = filter(_FULL_NAME.fullmatch, {text[person.start : person.end] for person in persons})
    full_names = [name.lower().replace(",", "").split() for name in names]
    parts = {part for name in full_names for part in name}
    places = list(_shortened_names(doc, full_names))
    for start, end, *_ in persons:
        place = (start, end) if _is_glued(text, start, end) else _aside(text, end)
        if place and any(doc.forms[i] in parts or _is_listed(doc, i) for i in doc.tokens.touching(start, end)):
            places.append(place)
    handles = {text[slice(*word)].lower() for place in places if (word := _word_at(text, *place))}
    words = [word.span() for word in _WORD.finditer(text) if word[0].lower() in handles] if handles else []
    covered = SpanSet(persons if words else ())
    return [
        Mention(start, end, _TYPE, _SCORE, _SOURCE)
        for start, end in words
        if any(text[slice(*rest)].strip("._") for rest in covered.outside(start, end))
        and not doc.placeholders.touches(start, end)
    ]


def _is_glued(text: str, start: int, end: int) -> bool:
    return text[start - 1 : start] in _MARKS or (text[end : end + 1] in _MARKS and text[end : end + 2] != ". ")


def _aside(text: str, offset: int) -> Span | None:
    return match.span(1) if (match := _IN_BRACKETS.match(text, offset)) else None


def _is_listed(doc: Doc, index: int) -> bool:
    form, pack = doc.forms[index], doc.owners[index]
    return (
        len(form) >= _SHORTEST_NAME and pack is not None and pack.lexicon.is_name(form) and not doc.is_everyday(index)
    )


def _shortened_names(doc: Doc, names: Iterable[Sequence[str]]) -> Iterator[Span]:
    """Yield the words that spell one part of a name with the initial of another."""
    forms: set[str] = set()
    for first, *others in names:
        last = others[-1]
        forms.update((first[0] + last, first[0] + others[0], first + last[0], last[0] + first))
    present = {form for form in forms.intersection(doc.forms if forms else ()) if len(form) >= _SHORTEST}
    for index, form in enumerate(doc.forms) if present else ():
        if form in present and not doc.is_everyday(index):
            yield doc.span(range(index, index + 1))


def _word_at(text: str, start: int, end: int) -> Span | None:
    """Return the word around a span, if an account may be so named."""
    for word in _WORD.finditer(text, max(start - _LONGEST, 0), end + _LONGEST):
        if word.start() <= start and end <= word.end() < end + _LONGEST and _LIKE_AN_ACCOUNT.fullmatch(word[0]):
            return word.span()
    return None
