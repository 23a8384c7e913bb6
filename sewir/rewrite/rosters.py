"""A pack's list of people's names, ready for look-up."""

from functools import cached_property, lru_cache

from sewir.packs.pack import Pack
from sewir.packs.rewriting import FAMILY, ListedName, read_people
from sewir.tokenize.normalizer import Normalizer


class Roster:
    def __init__(self, pack: Pack) -> None:
        self._pack, self._fold = pack, Normalizer([pack.script]).letters
        self._names = read_people(pack.folder / "lists" / "people.tsv")
        self.pseudonyms: dict[str, list[ListedName]] = {}
        """By gender, or `family`."""
        for name in self._names:
            if name.is_pseudonym:
                self.pseudonyms.setdefault(name.gender, []).append(name)
        self.has_surnames = FAMILY in self.pseudonyms

    def key(self, name: str) -> str:
        return self._pack.speller.key(self._fold(name).lower())

    @cached_property
    def genders(self) -> dict[str, str]:
        """By a name's key."""
        return {self.key(one.name): one.gender for one in reversed(self._names)}

    @cached_property
    def genders_by_sound(self) -> dict[str, str | None]:
        """For names in another script. None where names of both genders sound alike."""
        genders: dict[str, str | None] = {}
        for key, gender in self.genders.items():
            sound = sound_of(key, self._pack)
            genders[sound] = gender if genders.get(sound, gender) == gender else None
        return genders


@lru_cache(maxsize=16)
def roster_of(pack: Pack) -> Roster:
    return Roster(pack)


def sound_of(key: str, pack: Pack) -> str:
    """The speller's sound drops vowels, and a last vowel tells names apart: Berhanu and Berhane."""
    last = pack.speller.romanize(key)[-1:]
    return pack.speller.sound(key) + last * (last in "aou")
