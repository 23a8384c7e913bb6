"""Names are invented part by part, so that short forms and relatives' names still fit together."""

from collections.abc import Iterator
from functools import cached_property

import regex

from sewir.packs.pack import Pack
from sewir.packs.rewriting import ListedName
from sewir.rewrite.context import Draft, RewriteContext, in_case_of
from sewir.rewrite.persons import Part, Person, is_name_suffix, parts_of
from sewir.rewrite.pseudonyms.roles import Role, Roles
from sewir.rewrite.rosters import roster_of, sound_of
from sewir.rewrite.styles.shapes import scrambled
from sewir.text.layers import Decision
from sewir.values import PERSON

_TRIES = 100  # before two names are joined into one
_SPELLINGS = "|"
_TWO_LETTERS = regex.compile(r"\p{L}[\p{M}\p{Cf}]*\p{L}")


class Names:
    def __init__(self, context: RewriteContext) -> None:
        self._context = context
        self._marked: set[int] = set()
        self._roles = Roles(context)
        self._spellings: dict[Role, list[str]] = {}
        self._verdicts: dict[str, bool] = {}
        self._fitting: dict[tuple[str, str], list[ListedName]] = {}

    def pseudonym(self, decision: Decision) -> Draft | None:
        context = self._context
        if not (person := context.persons.get(decision.entity)) or not (parts := person.mentions[decision]):
            return None
        pieces = []
        for position, part in enumerate(parts):
            if not (name := self._for_part(decision.entity, person, parts, position)):
                return None
            pieces += [self._between(parts[position - 1], part) if position else "", name]
        text = "".join(pieces)
        if len(parts) > 1:
            original = context.original(parts[0].start, parts[-1].end)
            context.remember(text, original, " ".join(part.key for part in parts))
        text += self._tail(parts[-1], decision.end)
        return Draft(decision.start, decision.end, text, is_prose=True, aside=self._mark(decision, person))

    def for_word(self, word: str, pack: Pack) -> str | None:
        """The pseudonym that a word in an e-mail address has as a part of a name, if it is one."""
        sound = sound_of(pack.speller.key(word), pack)
        return self._spelled(self._roles.by_sound[sound], pack) if sound in self._roles.by_sound else None

    def _for_part(self, entity: int, person: Person, parts: list[Part], position: int) -> str | None:
        part, role = parts[position], self._roles.of_part(entity, person, parts, position)
        original = self._context.decoded(part.start, part.end)
        if not _is_spelled_out(original) and role not in self._spelled_out:
            return self._other_initials(original)
        if not (name := self._spelled(role, part.pack)):
            return None
        if not _is_spelled_out(original):
            return in_case_of(original, _initials(original, name))
        self._remember(role, name := in_case_of(original, name), original)
        return name

    def _other_initials(self, original: str) -> str | None:
        """For a name that the document never spells out. Letters are few, so a crowd has to share them."""
        context, letters = self._context, "".join(filter(str.isalpha, original)).upper()
        draws = context.draws("initials", letters)
        drawn = (scrambled(letters, draws, context.router.packs) for _ in range(_TRIES))
        others = [one for one in drawn if all(map(str.__ne__, one, letters))]
        own = context.ledger.assign(
            f"initials {letters}", others, lambda one: context.key_of(one) not in self._initials
        )
        other = own or next(iter(others), None)
        return other and in_case_of(original, _initials(original, other))

    @cached_property
    def _initials(self) -> set[str]:
        written = (self._context.decoded(part.start, part.end) for part in self._context.hidden_parts)
        return {self._context.key_of(original) for original in written if not _is_spelled_out(original)}

    @cached_property
    def _spelled_out(self) -> set[Role]:
        return {
            self._roles.of_part(entity, person, person.name, position)
            for entity, person in self._context.persons.items()
            for position, part in enumerate(person.name)
            if _is_spelled_out(self._context.decoded(part.start, part.end))
        }

    def _tail(self, last: Part, end: int) -> str:
        """Jr. stays, and so does the full stop of a last initial."""
        words = (word for word in self._context.doc.words(last.end, end) if word[0].isalnum()) if end > last.end else ()
        return self._context.original(last.end, end) if all(is_name_suffix(word, last.pack) for word in words) else ""

    def _spelled(self, role: Role, pack: Pack) -> str | None:
        if role not in self._spellings:
            name = self._context.ledger.assign(
                role.owner, self._candidates(role), lambda name: self._fits(name, role.home)
            )
            self._spellings[role] = name.split(_SPELLINGS) if name else []
        return next(filter(pack.letter.match, self._spellings[role]), None)

    def _candidates(self, role: Role) -> Iterator[str]:
        """When the list runs out, two of its names are joined, and then three."""
        names, draws = roster_of(role.home).pseudonyms.get(role.gender, ()), self._context.draws("name", role.owner)
        for _ in range(_TRIES if names else 0):
            yield _joined([draws.choice(names)])
        if (kind := (role.home.code, role.gender)) not in self._fitting:
            self._fitting[kind] = [one for one in names if self._fits(_joined([one]), role.home)]
        for attempt in range(2 * _TRIES if self._fitting[kind] else 0):
            yield _joined([draws.choice(self._fitting[kind]) for _ in range(2 + attempt // _TRIES)])

    def _fits(self, name: str, home: Pack) -> bool:
        if name not in self._verdicts:
            self._verdicts[name] = self._is_unreal(name.split(_SPELLINGS), home)
        return self._verdicts[name]

    def _is_unreal(self, spellings: list[str], home: Pack) -> bool:
        """Neither a word of the document, nor another spelling of a name in it, nor a word that holds a hidden one."""
        context = self._context
        if sound_of(roster_of(home).key(spellings[0]), home) in self._real_sounds:
            return False
        for key in map(context.key_of, spellings):
            inner = {key[start:end] for start in range(len(key)) for end in range(start + 2, len(key) + 1)}
            if key in context.real or key in context.ledger.standing or not inner.isdisjoint(self._hidden_words):
                return False
        return True

    @cached_property
    def _real_sounds(self) -> set[str]:
        context = self._context
        mentions = {context.doc.text[m.start : m.end]: m for m, _, _ in context.doc.links if m.type == PERSON}
        parts = (part for m in mentions.values() for part in parts_of(context.doc, m.start, m.end, context.router))
        return {sound_of(part.key, part.pack) for part in parts}

    @cached_property
    def _hidden_words(self) -> set[str]:
        words = {word for part in self._context.hidden_parts for word in self._context.doc.words(part.start, part.end)}
        return {word for word in words if len(word) > 2 or not word.isascii()}

    def _between(self, before: Part, after: Part) -> str:
        """Spaces and marks stay. Particles and numbers go."""
        gap = self._context.decoded(before.end, after.start)
        return " " if any(map(str.isalnum, gap)) or not gap else self._context.original(before.end, after.start)

    def _remember(self, role: Role, name: str, original: str) -> None:
        """The other script's spelling too, since an answer may be a translation."""
        context = self._context
        if context.is_recorded:
            clue = context.ledger.values.get(context.key_of(name), {}).get(role.owner)
            if clue and clue[1].isascii() != original.isascii():
                clue[:] = name, original
            for spelling in (name, *self._spellings[role]):
                context.remember(spelling, original, role.owner)

    def _mark(self, decision: Decision, person: Person) -> str:
        if not self._context.policy.mark_pseudonyms or decision.entity in self._marked:
            return ""
        self._marked.add(decision.entity)
        marks = self._context.pack_of(decision).grammar.changed
        return marks.get(person.gender or "any", "")


def _joined(names: list[ListedName]) -> str:
    spellings = [one.name for one in names], [one.latin for one in names if one.latin]
    return _SPELLINGS.join(("-" if each[0].isascii() else "").join(each) for each in spellings if each)


def _is_spelled_out(written: str) -> bool:
    """Neither J nor J.R."""
    return bool(_TWO_LETTERS.search(written))


def _initials(original: str, name: str) -> str:
    letters = iter(name.upper() * len(original))
    return "".join(next(letters) if character.isalpha() else character for character in original)
