"""Who sat as a judge, by the cues around the names. In doubt, a person is no judge."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import regex

from sewir.policy.cues import cue_spans, has_cue
from sewir.text.doc import Doc
from sewir.text.layers import Link
from sewir.text.spans import Mention, SpanSet
from sewir.values import PERSON

_BENCH, _SCATTERED_BENCH = 9, 5  # judges
_LONGEST_GAP = 120  # characters
_ONLY = r"\A(?:{})*+\Z"
# A sentence's end, or a list that counts from 1 again.
_NEW_START = regex.compile(r"\A[^\S\n]?[.።]|(?<![0-9፩-፼])[1፩](?![0-9፩-፼])")
_NUMBER = regex.compile(r"[0-9፩-፼]")
_NO_COLUMN = regex.compile(r"\n[^\S\n]*\n|[:፦][\s–-]*\Z|[:፦][ –-]*\r?\n")


class _Name(NamedTuple):
    mention: Mention
    before: str
    after: str
    """Both are the text as far as the next name."""
    is_near: bool
    """Whether `before` reaches back to a name."""


def judges(doc: Doc, links: Sequence[Link]) -> set[int]:
    """Whom a cue calls a judge. Without a cue, only the whole name is that judge: any other mention makes both go."""
    persons = [link for link in links if link.mention.type == PERSON]
    names = list(_in_context(doc.text, [link.mention for link in persons]))
    cues = {kind: SpanSet(cue_spans(doc, kind)) for kind in ("before_judge", "after_judge", "before_bench")}
    parties = set(_parties(doc, names))
    cued = set(_cued(doc, names, cues, parties))
    titles = SpanSet(span for cover in cues.values() for span in cover)
    sizes: dict[bool, dict[int, set[int]]] = {True: defaultdict(set), False: defaultdict(set)}
    for mention, entity, _ in persons:
        size = sum(len(doc.tokens.touching(*span)) for span in titles.outside(mention.start, mention.end))
        sizes[mention in cued][entity].add(0 if mention in parties else size)
    return {entity for entity, own in sizes[True].items() if sizes[False][entity] <= {max(*own, 2)} & own}


def _in_context(text: str, persons: Sequence[Mention]) -> Iterator[_Name]:
    ends, starts = [0, *(one.end for one in persons)], [*(one.start for one in persons[1:]), len(text)]
    for end_before, person, start_after in zip(ends, persons, starts, strict=False):
        before = text[max(end_before, person.start - _LONGEST_GAP) : person.start]
        after = text[person.end : min(start_after, person.end + _LONGEST_GAP)]
        yield _Name(person, before, after, bool(end_before) and person.start - end_before <= _LONGEST_GAP)


def _parties(doc: Doc, names: Sequence[_Name]) -> Iterator[Mention]:
    """Those with a party's label, and those after them in a numbered list."""
    is_party = False
    for name in names:
        goes_on = is_party and _is_next(doc, name) and _NUMBER.search(name.before) is not None
        is_party = goes_on or has_cue(doc, "before_party", name.before, r"(?:{})\Z")
        if is_party or has_cue(doc, "after_party", name.after, r"\A(?:{})"):
            yield name.mention


def _cued(doc: Doc, names: Sequence[_Name], cues: dict[str, SpanSet], parties: set[Mention]) -> Iterator[Mention]:
    """A cue for a bench holds for a list of names, and any other for one. The tagger may take a cue into a name."""
    bench: list[Mention] = []
    is_announced = False
    for name in names:
        person, (start, end) = name.mention, name.mention[:2]
        if person in parties:
            bench, is_announced = [], False
            continue
        is_scattered = is_announced and len(bench) < _SCATTERED_BENCH and _follows_other_column(doc, name)
        if not (is_scattered or (0 < len(bench) < _BENCH and _is_next(doc, name))):
            bench, is_announced = [], False
        is_announced |= cues["before_bench"].touches(start - 1, end)
        bench.append(person)
        if is_announced or cues["before_judge"].touches(start - 1, end) or cues["after_judge"].touches(start, end + 1):
            yield person
        if has_cue(doc, "after_bench", name.after, r"\A(?:{})"):
            yield from bench


def _is_next(doc: Doc, name: _Name) -> bool:
    is_list = name.is_near and has_cue(doc, "between_names", name.before, _ONLY)
    return is_list and not _NEW_START.search(name.before)


def _follows_other_column(doc: Doc, name: _Name) -> bool:
    """A name on a line of its own, after whole lines with no label: a PDF's two columns, read as one."""
    lines, _, last = name.before.rpartition("\n")
    if not (doc.packs[0].word_lists.legal.parties and name.is_near and lines) or _NO_COLUMN.search(f"{lines}\n"):
        return False
    is_alone = has_cue(doc, "between_names", last, _ONLY) and not name.after.partition("\n")[0].strip()
    return is_alone and not has_cue(doc, "parties", lines) and not _NEW_START.search(last)
