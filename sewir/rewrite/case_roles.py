"""Reads what each hidden person is in a case, from the labels of its heading and the words beside each name.

A wrong role would falsify a decision, so a person whose role is in doubt has none.
"""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import takewhile
from typing import NamedTuple

import regex

from sewir.packs.pack import Pack
from sewir.policy.cues import ONLY, SENTENCE_END, cue_pattern, has_cue, line_around
from sewir.region import REGION
from sewir.rewrite.grammar import suffix_after
from sewir.rewrite.persons import titles_before
from sewir.text.doc import Doc
from sewir.text.layers import Decision, Section
from sewir.values import PERSON

_REACH, _LONGEST_LIST = 100, 10_000  # characters
_ORDINAL = rf"[0-9]{{1,2}} ?(?:[{REGION.ordinal_marks}]|st|nd|rd|th)"
_ITEM = regex.compile(rf"(?r)(?<![\w/.])(?P<number>[0-9]{{1,3}})(?: ?[{REGION.ordinal_marks}][./)]?|[./)-])(?![0-9])")


class Role(NamedTuple):
    """What a person is in a case."""

    key: str
    number: int
    """The number that the decision gives the person, or 0."""


class RoleWords(NamedTuple):
    """Where a text names a role."""

    start: int
    end: int
    role: Role


def roles_of(doc: Doc) -> tuple[dict[tuple[Section, int], Role], dict[int, RoleWords]]:
    """Return each entity's role in each section, and the words for a role that stand right before a name or title."""
    names = [decision for decision in doc.decisions if decision.type == PERSON]
    labels = list(_labels(doc))
    roles, own_words = dict(_labelled(doc, names, labels)), dict[int, RoleWords]()
    announced = {(doc.section_at(label.start), label.role.key) for label in labels}
    parties = {key for pack in doc.packs for key, word in pack.substitutions.roles.words.items() if word.alone}
    beside: dict[tuple[Section, int], Role] = {}
    for name in names:
        section = doc.section_at(name.start)
        for words, own in _beside(doc, name):
            if own:
                own_words[own.end] = own
            # A heading has named that party, perhaps a company. In "the applicant sued X", X is someone else.
            is_other_party = words.role.key in parties and (section, words.role.key) in announced
            if not is_other_party and (section, name.entity) not in roles:
                known = beside.setdefault((section, name.entity), words.role)
                if known == Role(words.role.key, 0):
                    beside[section, name.entity] = words.role
    roles |= beside
    holders = Counter((section, role) for (section, _), role in roles.items())
    return {
        (section, entity): role if holders[section, role] == 1 else Role(role.key, 0)
        for (section, entity), role in roles.items()
        if holders[section, role] == 1 or role.key not in parties
    }, own_words


def _labels(doc: Doc) -> Iterator[RoleWords]:
    """Yield the labels that begin a line, and those that a PDF has joined to the line of the label before them."""
    text, last = doc.text, None
    for label in sorted(words for pack in doc.packs for words in _cues(pack).labels_in(text)):
        if not line_around(text, label.start, label.end)[0].strip() or (last and _is_in_list(text, last, label.start)):
            yield (last := label)


def _is_in_list(text: str, label: RoleWords, offset: int) -> bool:
    return offset - label.end <= _LONGEST_LIST and not SENTENCE_END.search(text, label.end, offset)


def _labelled(
    doc: Doc, names: Sequence[Decision], labels: Sequence[RoleWords]
) -> Iterator[tuple[tuple[Section, int], Role]]:
    """Yield the persons whom a label announces: the first name after it, and each further item of its list."""
    lists: dict[RoleWords, list[tuple[Decision, int]]] = defaultdict(list)
    for name in names:
        if not (index := bisect_right(labels, name.start, key=lambda label: label.end)):
            continue
        label = labels[index - 1]
        if not _is_in_list(doc.text, label, name.start):
            continue
        listed = lists[label]
        start = listed[-1][0].end if listed else label.end
        item = _ITEM.search(doc.text, start, name.start)
        # Without a number, only a comma, a conjunction or a new line begins another party: a dash may lead to a lawyer.
        is_numbered = _ITEM.search(doc.text, label.end, listed[0][0].start) if listed else None
        is_next = item or not listed or (not is_numbered and _has_next_item(doc, start, name.start))
        if is_next and _is_separator(doc, item.end() if item else start, name.start):
            listed.append((name, int(item["number"]) if item else listed[-1][1] + 1 if listed else 1))
    for label, listed in reversed(lists.items()):
        is_list = len(listed) > 1 or any(_ITEM.search(doc.text, label.end, name.start) for name, _ in listed)
        for name, number in listed:
            role = Role(label.role.key, label.role.number or number * is_list)
            yield (doc.section_at(name.start), name.entity), role


def _has_next_item(doc: Doc, start: int, end: int) -> bool:
    between = doc.text[start:end]
    conjunctions = {word for pack in doc.packs for word in pack.lexicon.fold(pack.word_lists.conjunctions)}
    return any(mark in between for mark in f"\n,;{REGION.commas}") or not conjunctions.isdisjoint(between.split())


def _is_separator(doc: Doc, start: int, name: int) -> bool:
    """Tell whether only marks, conjunctions and titles stand between an offset and a name."""
    between = doc.text[start:name].lower()
    if (titles := list(titles_before(doc, name))) and not any(_is_role(doc, index) for index in titles):
        between = doc.text[start : doc.tokens.starts[titles[-1]]].lower()
    markers = {marker for pack in doc.packs for marker in pack.lexicon.fold(pack.grammar.plural_markers)}
    return has_cue(doc, "between_names", " ".join(word for word in between.split() if word not in markers), ONLY)


def _is_role(doc: Doc, index: int) -> bool:
    pack = doc.owners[index]
    return pack is not None and any(_cues(pack).names_role(split.stem) for split in doc.splits(index))


def _beside(doc: Doc, name: Decision) -> Iterator[tuple[RoleWords, RoleWords | None]]:
    """Yield the words beside a name that tell its role, each with the part of them that may be replaced with it."""
    # Not across a word of kinship: the wife of the deceased is not the deceased.
    titles = takewhile(lambda index: _is_title_or_rank(doc, index), titles_before(doc, name.start))
    text, starts = doc.text, [name.start, *(doc.tokens.starts[index] for index in titles)]
    for cues in map(_cues, doc.packs):
        for title_count, start in enumerate(starts):
            if found := cues.before.search(text, max(start - _REACH, 0), start):
                words = cues.words_of(found)
                first, last = found.span("own") if "own" in found.re.groupindex else (-1, -1)
                is_bare = first >= 0 and not text[last:start].strip() and text.count("\n", first, start) < 2
                # With a prefix, the word may own the rank after it: "the child's teacher, Mr Ashby".
                may_own_rank = title_count > 1 and found.start() < first
                # With an ending, the name is more likely the object of what that party does.
                if not (may_own_rank or (cues.is_party(words.role) and suffix_after(doc, name.end))):
                    yield words, RoleWords(first, start, words.role) if is_bare else None
        if found := cues.after.match(text, name.end, name.end + 2 * _REACH):
            yield cues.words_of(found), None


def _is_title_or_rank(doc: Doc, index: int) -> bool:
    pack = doc.owners[index]
    return pack is not None and doc.forms[index] in pack.lexicon.titles_and_ranks


class _Cues:
    """One pack's expressions for roles, compiled."""

    def __init__(self, pack: Pack) -> None:
        self._roles = roles = pack.substitutions.roles
        self._keys = list(roles.words)
        self._ordinals = {word: n for n, words in enumerate(roles.ordinals, 1) for word in pack.lexicon.fold(words)}
        role = "|".join(f"(?P<role{index}>{word.cue})" for index, word in enumerate(roles.words.values())) or "(?!)"
        number = "|".join((_ORDINAL, *map(regex.escape, self._ordinals)))

        def compiled(sources: Sequence[str], template: str = "{}") -> regex.Pattern[str]:
            filled = (one.replace("NUMBER", f"(?P<number>{number})").replace("ROLE", f"(?:{role})") for one in sources)
            return cue_pattern(pack, tuple(filled), template)

        self._labels, self._any = compiled(roles.labels), compiled(["ROLE"])
        self.before, self.after = compiled(roles.before, r"(?:{})\Z"), compiled(roles.after)

    def labels_in(self, text: str) -> Iterator[RoleWords]:
        """Yield the labels of a text."""
        return map(self.words_of, self._labels.finditer(text))

    def words_of(self, found: regex.Match[str]) -> RoleWords:
        """Return the role that a match of any of the expressions names."""
        groups = found.groupdict()
        key = next(key for index, key in enumerate(self._keys) if groups[f"role{index}"])
        written = (groups.get("number") or "").lower()
        number = self._ordinals.get(written) or int("".join(filter(str.isdecimal, written)) or 0)
        return RoleWords(*found.span(), Role(key, number))

    def is_party(self, role: Role) -> bool:
        """Tell whether a role is a party's."""
        return self._roles.words[role.key].alone is not None

    def names_role(self, word: str) -> bool:
        """Tell whether a word names a role, as the rank "lawyer" does."""
        return self._any.fullmatch(word) is not None


@lru_cache(maxsize=16)
def _cues(pack: Pack) -> _Cues:
    return _Cues(pack)
