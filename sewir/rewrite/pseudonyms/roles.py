"""What each part of a name is: a woman's, a man's or a family's, and from which pack's list its pseudonym comes."""

from functools import cached_property
from typing import NamedTuple

from sewir.packs.pack import Pack
from sewir.packs.rewriting import FAMILY, GENDERS, MALE
from sewir.rewrite.context import RewriteContext
from sewir.rewrite.genders import listed_gender
from sewir.rewrite.persons import Part, Person
from sewir.rewrite.rosters import roster_of, sound_of

_GRANDFATHER = 2  # from this part on, a woman's name is that of the next person in a list
_LEAST_SOUNDS = 2  # Lee sounds like too many names to be taken for an Ethiopian one


class Role(NamedTuple):
    """All that a part's pseudonym depends on."""

    owner: str
    gender: str
    home: Pack
    """The pack whose list it is drawn from."""


class Roles:
    def __init__(self, context: RewriteContext) -> None:
        self._context = context
        self._roles: dict[int, list[Role]] = {}

    @cached_property
    def by_sound(self) -> dict[str, Role]:
        return {
            sound_of(part.key, part.pack): role
            for entity, person in reversed(self._context.persons.items())
            for part, role in zip(person.name, self._roles_of(entity, person), strict=True)
        }

    def of_part(self, entity: int, person: Person, parts: list[Part], position: int) -> Role:
        """That of the part of the full name that this part repeats, in another script or as an initial too."""
        part, name, roles = parts[position], person.name, self._roles_of(entity, person)
        if len(parts) == len(name) and _repeats(part, name[position]):
            return roles[position]
        repeated = (role for model, role in zip(name, roles, strict=True) if _repeats(part, model))
        return next(repeated, None) or self._new_role(person, parts, position)

    def _roles_of(self, entity: int, person: Person) -> list[Role]:
        if entity not in self._roles:
            self._roles[entity] = [self._new_role(person, person.name, n) for n in range(len(person.name))]
        return self._roles[entity]

    def _new_role(self, person: Person, name: list[Part], position: int) -> Role:
        part, packs = name[position], self._context.router.packs
        home = self._home(part) or self._home_of(person) or part.pack
        listed = listed_gender(part.key, part.pack, packs)
        if roster_of(home).has_surnames:
            is_surname = position == len(name) - 1 and (
                position > 0 or listed not in GENDERS or self._is_titled(person)
            )
            gender = FAMILY if is_surname else person.gender or MALE
        elif position or (listed == MALE and self._is_titled(person) and len(name) == 1 and self._is_foreign(person)):
            gender = listed if position >= _GRANDFATHER and listed in GENDERS else MALE  # a father's name
        else:
            gender = person.gender or MALE
        return Role(f"{home.code} {gender} {self._owner(part, home)}", gender, home)

    def _is_titled(self, person: Person) -> bool:
        return not person.titles.isdisjoint(person.name[0].pack.lexicon.genders)

    def _is_foreign(self, person: Person) -> bool:
        """Mrs Kebede goes by her father's name, and W/ro Sisay by her own."""
        return roster_of(person.name[0].pack).has_surnames and not self._home_by_title(person)

    def _home(self, part: Part) -> Pack | None:
        """If the part itself tells. Whoever is also named in another script needs a name that both can write."""
        if not part.key.isascii() and not roster_of(part.pack).has_surnames:
            return part.pack
        if home := self._other_scripts.get(part.pack.speller.sound(part.key)):
            return home
        if part.key in roster_of(part.pack).genders:
            return part.pack
        if len(sound_of(part.key, part.pack)) < _LEAST_SOUNDS:
            return None
        others = (pack for pack in self._context.router.packs if pack is not part.pack)
        return next(
            (pack for pack in others if sound_of(part.key, part.pack) in roster_of(pack).genders_by_sound), None
        )

    def _home_of(self, person: Person) -> Pack | None:
        return self._home_by_title(person) or next(filter(None, map(self._home, person.name)), None)

    def _home_by_title(self, person: Person) -> Pack | None:
        packs = self._context.router.packs
        return next((pack for pack in packs if person.titles.intersection(pack.inventions.latin_titles)), None)

    def _owner(self, part: Part, home: Pack) -> str:
        """One sound in two scripts is one name. A second spelling in one script is another."""
        if roster_of(home).has_surnames:
            return part.key
        sound = sound_of(part.key, part.pack)
        first = self._context.ledger.spellings.setdefault(sound, {}).setdefault(part.pack.code, part.key)
        return sound if first == part.key else f"{sound} {part.key}"

    @cached_property
    def _other_scripts(self) -> dict[str, Pack]:
        keys = {part.key: part.pack for part in self._context.hidden_parts if not roster_of(part.pack).has_surnames}
        return {pack.speller.sound(key): pack for key, pack in keys.items() if len(key) > 1}


def _repeats(part: Part, model: Part) -> bool:
    if part.pack is model.pack:
        loose = part.pack.speller.loose
        return loose(part.key) == loose(model.key) or (len(part.key) == 1 and model.key.startswith(part.key))
    return part.pack.speller.sound(part.key) == model.pack.speller.sound(model.key)
