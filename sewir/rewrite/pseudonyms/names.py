"""Names are invented part by part, so that short forms and relatives' names still fit together."""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from sewir.decide.decisions import Decision
from sewir.packs.pack import Pack
from sewir.packs.rewriting import FAMILY, GENDERS, MALE
from sewir.rewrite.genders import listed_gender
from sewir.rewrite.persons import Part, Person, parts_of
from sewir.rewrite.rosters import roster_of, sound_of
from sewir.rewrite.scene import Draft, Scene, in_case_of
from sewir.values import PERSON

_TRIES = 100  # before two names are joined into one
_GRANDFATHER = 2  # from this part on, a woman's name is that of the next person in a list
_SPELLINGS = "|"


class _Role(NamedTuple):
    """All that a part's pseudonym depends on."""

    owner: str
    gender: str
    home: Pack
    """The pack whose list it is drawn from."""


class Names:
    def __init__(self, scene: Scene) -> None:
        self._scene = scene
        self._marked: set[int] = set()
        self._roles: dict[int, list[_Role]] = {}
        self._spellings: dict[_Role, list[str]] = {}

    def pseudonym(self, decision: Decision) -> Draft | None:
        scene = self._scene
        if not (person := scene.persons.get(decision.entity)) or not (parts := person.mentions[decision]):
            return None
        pieces = []
        for position, part in enumerate(parts):
            role = self._role(decision.entity, person, parts, position)
            if not (name := self._spelled(role, part.pack)):
                return None
            original = scene.original(part.start, part.end)
            name = in_case_of(original, name if _is_spelled_out(part) else _initials(original, name))
            if _is_spelled_out(part):
                self._remember(role, name, original)
            pieces += [self._between(parts[position - 1], part) if position else "", name]
        text = "".join(pieces)
        if len(parts) > 1:
            original = scene.original(parts[0].start, parts[-1].end)
            scene.remember(text, original, " ".join(part.key for part in parts))
        return Draft(decision.start, decision.end, text, is_prose=True, aside=self._mark(decision, person))

    def for_word(self, word: str, pack: Pack) -> str | None:
        """The pseudonym that a word in an e-mail address has as a part of a name, if it is one."""
        sound = sound_of(pack.speller.key(word), pack)
        return self._spelled(self._by_sound[sound], pack) if sound in self._by_sound else None

    @cached_property
    def _by_sound(self) -> dict[str, _Role]:
        return {
            sound_of(part.key, part.pack): role
            for entity, person in reversed(self._scene.persons.items())
            for part, role in zip(person.name, self._roles_of(entity, person), strict=True)
        }

    def _role(self, entity: int, person: Person, parts: list[Part], position: int) -> _Role:
        """That of the part of the full name that this part repeats, in another script or as an initial too."""
        part, name, roles = parts[position], person.name, self._roles_of(entity, person)
        if len(parts) == len(name) and _repeats(part, name[position]):
            return roles[position]
        repeated = (role for model, role in zip(name, roles, strict=True) if _repeats(part, model))
        return next(repeated, None) or self._new_role(person, parts, position)

    def _roles_of(self, entity: int, person: Person) -> list[_Role]:
        if entity not in self._roles:
            self._roles[entity] = [self._new_role(person, person.name, n) for n in range(len(person.name))]
        return self._roles[entity]

    def _new_role(self, person: Person, name: list[Part], position: int) -> _Role:
        part, packs = name[position], self._scene.router.packs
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
        return _Role(f"{home.code} {gender} {self._owner(part, home)}", gender, home)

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
        others = (pack for pack in self._scene.router.packs if pack is not part.pack)
        return next(
            (pack for pack in others if sound_of(part.key, part.pack) in roster_of(pack).genders_by_sound), None
        )

    def _home_of(self, person: Person) -> Pack | None:
        return self._home_by_title(person) or next(filter(None, map(self._home, person.name)), None)

    def _home_by_title(self, person: Person) -> Pack | None:
        packs = self._scene.router.packs
        return next((pack for pack in packs if person.titles.intersection(pack.inventions.latin_titles)), None)

    def _owner(self, part: Part, home: Pack) -> str:
        """One sound in two scripts is one name. A second spelling in one script is another."""
        if roster_of(home).has_surnames:
            return part.key
        sound = sound_of(part.key, part.pack)
        first = self._scene.ledger.spellings.setdefault(sound, {}).setdefault(part.pack.code, part.key)
        return sound if first == part.key else f"{sound} {part.key}"

    def _spelled(self, role: _Role, pack: Pack) -> str | None:
        if role not in self._spellings:
            name = self._scene.ledger.assign(role.owner, self._candidates(role), lambda name: self._fits(name, role))
            self._spellings[role] = name.split(_SPELLINGS) if name else []
        return next(filter(pack.letter.match, self._spellings[role]), None)

    def _candidates(self, role: _Role) -> Iterator[str]:
        names, draws = roster_of(role.home).pseudonyms.get(role.gender), self._scene.draws("name", role.owner)
        for attempt in range(3 * _TRIES if names else 0):
            drawn = [draws.choice(names or ()) for _ in range(1 + attempt // _TRIES)]
            spellings = [one.name for one in drawn], [one.latin for one in drawn if one.latin]
            yield _SPELLINGS.join(("-" if each[0].isascii() else "").join(each) for each in spellings if each)

    def _fits(self, name: str, role: _Role) -> bool:
        """Neither a word of the document, nor another spelling of a name in it, nor a word that holds a hidden one."""
        scene, spellings = self._scene, name.split(_SPELLINGS)
        if sound_of(roster_of(role.home).key(spellings[0]), role.home) in self._real_sounds:
            return False
        for key in map(scene.key_of, spellings):
            inner = {key[start:end] for start in range(len(key)) for end in range(start + 2, len(key) + 1)}
            if key in scene.real or key in scene.ledger.standing or not inner.isdisjoint(self._hidden_words):
                return False
        return True

    @cached_property
    def _real_sounds(self) -> set[str]:
        scene = self._scene
        mentions = {scene.document.text[m.start : m.end]: m for m, _, _ in scene.linking.links if m.type == PERSON}
        parts = (part for m in mentions.values() for part in parts_of(scene.document, m.start, m.end, scene.router))
        return {sound_of(part.key, part.pack) for part in parts}

    @cached_property
    def _hidden_parts(self) -> list[Part]:
        return [part for one in self._scene.persons.values() for parts in one.mentions.values() for part in parts]

    @cached_property
    def _hidden_words(self) -> set[str]:
        words = {word for part in self._hidden_parts for word in self._scene.document.words(part.start, part.end)}
        return {word for word in words if len(word) > 2 or not word.isascii()}

    @cached_property
    def _other_scripts(self) -> dict[str, Pack]:
        keys = {part.key: part.pack for part in self._hidden_parts if not roster_of(part.pack).has_surnames}
        return {pack.speller.sound(key): pack for key, pack in keys.items() if len(key) > 1}

    def _between(self, before: Part, after: Part) -> str:
        """Spaces and marks stay. Particles and numbers go."""
        gap = self._scene.original(before.end, after.start)
        return " " if any(map(str.isalnum, gap)) or not gap else gap

    def _remember(self, role: _Role, name: str, original: str) -> None:
        """The other script's spelling too, since an answer may be a translation."""
        scene = self._scene
        if scene.is_recorded:
            clue = scene.ledger.values.get(scene.key_of(name), {}).get(role.owner)
            if clue and clue[1].isascii() != original.isascii():
                clue[:] = name, original
            for spelling in (name, *self._spellings[role]):
                scene.remember(spelling, original, role.owner)

    def _mark(self, decision: Decision, person: Person) -> str:
        if not self._scene.policy.mark_pseudonyms or decision.entity in self._marked:
            return ""
        self._marked.add(decision.entity)
        marks = self._scene.pack_of(decision).grammar.changed
        return marks.get(person.gender or "any", "")


def _is_spelled_out(part: Part) -> bool:
    """Neither J nor J.R."""
    return max(map(len, part.key.replace(".", "/").split("/"))) > 1


def _initials(original: str, name: str) -> str:
    letters = iter(name.upper() * len(original))
    return "".join(next(letters) if character.isalpha() else character for character in original)


def _repeats(part: Part, model: Part) -> bool:
    if part.pack is model.pack:
        return part.key == model.key or (len(part.key) == 1 and model.key.startswith(part.key))
    return part.pack.speller.sound(part.key) == model.pack.speller.sound(model.key)
