"""Invents the names of persons, part by part, so that short forms and shared family names still fit."""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import regex

from sewir.packs.pack import Pack
from sewir.packs.rewriting import FAMILY, GENDERS, MALE, ListedName
from sewir.rewrite.context import Replacement, RewriteContext, in_case_of
from sewir.rewrite.persons import (
    HiddenPerson,
    NamePart,
    is_name_suffix,
    listed_gender,
    name_list_of,
    parts_of,
    sound_of,
)
from sewir.rewrite.styles.shapes import scrambled
from sewir.text.layers import Decision
from sewir.values import PERSON

_GRANDFATHER = 2  # from this part on, a woman's name is that of the next person in a list
_LEAST_SOUNDS = 2  # Lee sounds like too many names to be taken for another pack's


class NameRole(NamedTuple):
    """Everything that the pseudonym of a part of a name depends on. `owner` is its key in the ledger."""

    owner: str
    gender: str
    home: Pack
    """The pack whose list it is drawn from."""


class NameRoles:
    """Tells for each part of a hidden name whether it is a woman's, a man's or a family's, and in which pack."""

    def __init__(self, context: RewriteContext) -> None:
        self._context = context
        self._roles: dict[int, list[NameRole]] = {}

    @cached_property
    def by_sound(self) -> dict[str, NameRole]:
        """The role of each part of the persons' full names, by its sound."""
        return {
            sound_of(part.key, part.pack): role
            for entity, person in reversed(self._context.persons.items())
            for part, role in zip(person.name, self._roles_of(entity, person), strict=True)
        }

    def of_part(self, entity: int, person: HiddenPerson, parts: list[NamePart], position: int) -> NameRole:
        """Return a part's role. A part that repeats one of the full name, even as an initial, shares its role."""
        part, name, roles = parts[position], person.name, self._roles_of(entity, person)
        if len(parts) == len(name) and _repeats(part, name[position]):
            return roles[position]
        repeated = (role for model, role in zip(name, roles, strict=True) if _repeats(part, model))
        return next(repeated, None) or self._new_role(person, parts, position)

    def _roles_of(self, entity: int, person: HiddenPerson) -> list[NameRole]:
        if entity not in self._roles:
            self._roles[entity] = [self._new_role(person, person.name, n) for n in range(len(person.name))]
        return self._roles[entity]

    def _new_role(self, person: HiddenPerson, name: list[NamePart], position: int) -> NameRole:
        part, packs = name[position], self._context.router.packs
        home = self._home(part) or self._home_of(person) or part.pack
        listed = listed_gender(part.key, part.pack, packs)
        if name_list_of(home).has_surnames:
            is_surname = position == len(name) - 1 and (
                position > 0 or listed not in GENDERS or self._is_titled(person)
            )
            gender = FAMILY if is_surname else person.gender or MALE
        elif position or (
            listed == MALE and self._is_titled(person) and len(name) == 1 and self._is_called_by_surname(person)
        ):
            gender = listed if position >= _GRANDFATHER and listed in GENDERS else MALE  # a father's name
        else:
            gender = person.gender or MALE
        return NameRole(f"{home.code} {gender} {self._owner(part, home)}", gender, home)

    def _is_titled(self, person: HiddenPerson) -> bool:
        return not person.titles.isdisjoint(person.name[0].pack.lexicon.genders)

    def _is_called_by_surname(self, person: HiddenPerson) -> bool:
        """Tell whether a title goes with the last name: Mrs Kebede has her father's name, and W/ro Sisay her own."""
        return name_list_of(person.name[0].pack).has_surnames and not self._home_by_title(person)

    def _home(self, part: NamePart) -> Pack | None:
        """Return the pack that a part points to. A name that also occurs in another script needs that script's."""
        if not part.key.isascii() and not name_list_of(part.pack).has_surnames:
            return part.pack
        if home := self._other_scripts.get(part.pack.speller.sound(part.key)):
            return home
        if part.key in name_list_of(part.pack).genders:
            return part.pack
        if len(sound_of(part.key, part.pack)) < _LEAST_SOUNDS:
            return None
        others = (pack for pack in self._context.router.packs if pack is not part.pack)
        return next(
            (pack for pack in others if sound_of(part.key, part.pack) in name_list_of(pack).genders_by_sound), None
        )

    def _home_of(self, person: HiddenPerson) -> Pack | None:
        return self._home_by_title(person) or next(filter(None, map(self._home, person.name)), None)

    def _home_by_title(self, person: HiddenPerson) -> Pack | None:
        packs = self._context.router.packs
        return next((pack for pack in packs if person.titles.intersection(pack.inventions.latin_titles)), None)

    def _owner(self, part: NamePart, home: Pack) -> str:
        """Return a part's key in the ledger. One sound in two scripts is one name, but two spellings are two."""
        if name_list_of(home).has_surnames:
            return part.key
        sound = sound_of(part.key, part.pack)
        first = self._context.ledger.spellings.setdefault(sound, {}).setdefault(part.pack.code, part.key)
        return sound if first == part.key else f"{sound} {part.key}"

    @cached_property
    def _other_scripts(self) -> dict[str, Pack]:
        keys = {part.key: part.pack for part in self._context.hidden_parts if not name_list_of(part.pack).has_surnames}
        return {pack.speller.sound(key): pack for key, pack in keys.items() if len(key) > 1}


def _repeats(part: NamePart, model: NamePart) -> bool:
    if part.pack is model.pack:
        loose = part.pack.speller.loose
        return loose(part.key) == loose(model.key) or (len(part.key) == 1 and model.key.startswith(part.key))
    return part.pack.speller.sound(part.key) == model.pack.speller.sound(model.key)


_TRIES = 100  # before two names are joined into one
_SPELLINGS = "|"
_WORD_OR_SYMBOL = regex.compile(r"[\p{L}\p{N}\p{So}]")
_TWO_LETTERS = regex.compile(r"\p{L}[\p{M}\p{Cf}]*\p{L}")


class NamePseudonyms:
    """Invents the personal names of one document."""

    def __init__(self, context: RewriteContext) -> None:
        self._context = context
        self._marked: set[int] = set()
        self._roles = NameRoles(context)
        self._spellings: dict[NameRole, list[str]] = {}
        self._fit_by_name: dict[str, bool] = {}
        self._fitting: dict[tuple[str, str], list[ListedName]] = {}

    def pseudonym(self, decision: Decision) -> Replacement | None:
        """Return the pseudonym for one mention of a person, or None if the lists have none."""
        context = self._context
        if not (person := context.persons.get(decision.entity)) or not (parts := person.mentions[decision]):
            return None
        if decision[:2] in self._speakers_initials and parts != person.name:
            names = [self._for_part(decision.entity, person, person.name, n) for n in range(len(person.name))]
            return (
                Replacement(*decision[:2], "".join(name[0] for name in names if name).upper()) if all(names) else None
            )
        pieces = []
        for position, part in enumerate(parts):
            if not (name := self._for_part(decision.entity, person, parts, position)):
                return None
            pieces += [self._between(parts[position - 1], part) if position else "", name]
        text = "".join(pieces)
        if len(parts) > 1:
            original = context.original(parts[0].start, parts[-1].end)
            context.record_invention(text, original, " ".join(part.key for part in parts))
        text += self._tail(parts[-1], decision.end)
        return Replacement(decision.start, decision.end, text, is_prose=True, note=self._mark(decision, person))

    def for_word(self, word: str, pack: Pack) -> str | None:
        """Return the pseudonym for a word of an e-mail address, if that is a part of a hidden name."""
        sound = sound_of(pack.speller.key(word), pack)
        return self._spelled(self._roles.by_sound[sound], pack) if sound in self._roles.by_sound else None

    def _for_part(self, entity: int, person: HiddenPerson, parts: list[NamePart], position: int) -> str | None:
        part, role = parts[position], self._roles.of_part(entity, person, parts, position)
        original = self._context.decoded(part.start, part.end)
        if not _is_spelled_out(original) and role not in self._spelled_out:
            return self._other_initials(original, part.pack)
        if not (name := self._spelled(role, part.pack)):
            return None
        if not _is_spelled_out(original):
            return in_case_of(original, _initials(original, name))
        self._record(role, name := in_case_of(original, name), original)
        return name

    def _other_initials(self, original: str, pack: Pack) -> str | None:
        """Return other initials for a name that is never spelled out. When the letters run out, they are shared."""
        context, letters = self._context, "".join(filter(str.isalpha, original)).upper()
        random = context.random("initials", letters)
        drawn = (scrambled(letters, random, (pack, *context.router.packs)) for _ in range(_TRIES))
        others = [other for other in drawn if all(map(str.__ne__, other, letters))]
        own = context.ledger.assign(
            f"initials {letters}", others, lambda other: context.key_of(other) not in self._initials
        )
        other = own or next(iter(others), None)
        return other and in_case_of(original, _initials(original, other))

    @cached_property
    def _speakers_initials(self) -> set[tuple[int, int]]:
        return {span for span, _, kind in self._context.doc.belongings if kind == PERSON}

    @cached_property
    def _initials(self) -> set[str]:
        written = (self._context.decoded(part.start, part.end) for part in self._context.hidden_parts)
        return {self._context.key_of(original) for original in written if not _is_spelled_out(original)}

    @cached_property
    def _spelled_out(self) -> set[NameRole]:
        return {
            self._roles.of_part(entity, person, person.name, position)
            for entity, person in self._context.persons.items()
            for position, part in enumerate(person.name)
            if _is_spelled_out(self._context.decoded(part.start, part.end))
        }

    def _tail(self, last: NamePart, end: int) -> str:
        """Return what stays after a name's last part: Jr., or the full stop of an initial. A nickname's emoji goes."""
        words = filter(_WORD_OR_SYMBOL.match, self._context.doc.words(last.end, end) if end > last.end else ())
        return self._context.original(last.end, end) if all(is_name_suffix(word, last.pack) for word in words) else ""

    def _spelled(self, role: NameRole, pack: Pack) -> str | None:
        if role not in self._spellings:
            name = self._context.ledger.assign(
                role.owner, self._candidates(role), lambda name: self._fits(name, role.home)
            )
            self._spellings[role] = name.split(_SPELLINGS) if name else []
        return next(filter(pack.letter.match, self._spellings[role]), None)

    def _candidates(self, role: NameRole) -> Iterator[str]:
        """Yield names from the list. When that runs out, two of its names are joined, and then three."""
        names, random = (
            name_list_of(role.home).pseudonyms.get(role.gender, ()),
            self._context.random("name", role.owner),
        )
        for _ in range(_TRIES if names else 0):
            yield _joined([random.choice(names)])
        if (kind := (role.home.code, role.gender)) not in self._fitting:
            self._fitting[kind] = [name for name in names if self._fits(_joined([name]), role.home)]
        for attempt in range(2 * _TRIES if self._fitting[kind] else 0):
            yield _joined([random.choice(self._fitting[kind]) for _ in range(2 + attempt // _TRIES)])

    def _fits(self, name: str, home: Pack) -> bool:
        if name not in self._fit_by_name:
            self._fit_by_name[name] = self._is_unlike_real_names(name.split(_SPELLINGS), home)
        return self._fit_by_name[name]

    def _is_unlike_real_names(self, spellings: list[str], home: Pack) -> bool:
        """Tell whether a name is no word of the document, sounds like none of its names, and holds no hidden one."""
        context = self._context
        if sound_of(name_list_of(home).key(spellings[0]), home) in self._real_sounds:
            return False
        for key in map(context.key_of, spellings):
            inner = {key[start:end] for start in range(len(key)) for end in range(start + 2, len(key) + 1)}
            if key in context.real_keys or key in context.ledger.standing or not inner.isdisjoint(self._hidden_words):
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

    def _between(self, before: NamePart, after: NamePart) -> str:
        """Return what stands between two parts. Spaces and marks stay, but particles and numbers become a space."""
        gap = self._context.decoded(before.end, after.start)
        return " " if any(map(str.isalnum, gap)) or not gap else self._context.original(before.end, after.start)

    def _record(self, role: NameRole, name: str, original: str) -> None:
        """Store a part's pseudonym in the vault in each of its scripts, since an answer may be a translation."""
        context = self._context
        if context.is_recorded:
            known = context.ledger.values.get(context.key_of(name), {}).get(role.owner)
            if known and known[1].isascii() != original.isascii():
                known[:] = name, original
            for spelling in (name, *self._spellings[role]):
                context.record_invention(spelling, original, role.owner)

    def _mark(self, decision: Decision, person: HiddenPerson) -> str:
        if not self._context.policy.mark_pseudonyms or decision.entity in self._marked:
            return ""
        self._marked.add(decision.entity)
        marks = self._context.pack_of(decision).grammar.changed
        return marks.get(person.gender or "any", "")


def _joined(names: list[ListedName]) -> str:
    spellings = [name.name for name in names], [name.romanized for name in names if name.romanized]
    return _SPELLINGS.join(("-" if each[0].isascii() else "").join(each) for each in spellings if each)


def _is_spelled_out(written: str) -> bool:
    """Tell whether a part is more than initials, such as J or J.R."""
    return bool(_TWO_LETTERS.search(written))


def _initials(original: str, name: str) -> str:
    letters = iter(name.upper() * len(original))
    return "".join(next(letters) if character.isalpha() else character for character in original)
