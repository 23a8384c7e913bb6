"""In a list of names, an item that the tagger missed in whole or in part is a name too."""

from collections.abc import Callable, Iterator

from sewir.detect.tagger import Run
from sewir.text.doc import Doc
from sewir.values import PERSON

_SIZES = range(2, 4)
_NEIGHBOURS = 4
_SCORE = 0.6


def with_missed_items(
    doc: Doc, names: list[Run], may_be_name: Callable[[int], bool], is_listed: Callable[[int], bool]
) -> list[Run]:
    if len(names) < _NEIGHBOURS:
        return names
    named = {index for name in names for index in name.tokens}
    items = list(_items(doc))
    are_names = [len(item) in _SIZES and named.issuperset(item) for item in items]
    missed = []
    for number, item in enumerate(items):
        if len(item) in _SIZES and not are_names[number] and all(map(may_be_name, item)):
            before, after = are_names[max(number - 3, 0) : number], are_names[number + 1 : number + 4]
            is_amid = any(before[-2:]) and any(after[:2]) and sum(before) + sum(after) >= _NEIGHBOURS
            is_plain = named.isdisjoint(item) and all(map(doc.is_everyday, item))
            # Plain words need a list of nothing but names: a table has names beside every job title.
            if is_amid and (not is_plain or (is_listed(item[0]) and all(before[-2:] + after[:2]))):
                missed.append(Run(item, PERSON, _SCORE, "list"))
    inside = {index for item in missed for index in item.tokens}
    kept = [name for name in names if not inside.issuperset(name.tokens)]
    return sorted(kept + missed, key=lambda name: name.tokens.start)


def _items(doc: Doc) -> Iterator[range]:
    """The runs of words between numbers, marks and line ends, less the titles that open them."""
    first = 0
    for index, (form, pack) in enumerate(zip(doc.forms, doc.owners, strict=True)):
        is_word = pack is not None and form[0].isalpha() and (len(form) > 1 or index > first)
        is_word = is_word and not (pack and (index == first or doc.breaks[index]) and form in pack.lexicon.genders)
        if not is_word or doc.breaks[index]:
            if first < index:
                yield range(first, index)
            first = index + (not is_word)
    if first < len(doc.forms):
        yield range(first, len(doc.forms))
