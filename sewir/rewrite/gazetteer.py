"""The packs' places, and the areas that they lie in."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

from sewir.packs.pack import Pack
from sewir.packs.rewriting import Area, read_areas
from sewir.region import REGION
from sewir.text.keys import phrase_key
from sewir.tokenize.normalizer import Normalizer

COMMAS = (",", *REGION.commas)


class ListedPlace(NamedTuple):
    area: Area
    home: Pack
    """The pack that lists it."""

    def name_in(self, pack: Pack) -> str | None:
        return next((name for name in (*self.area.names, *self.area.latin) if pack.letter.match(name)), None)

    def spellings(self) -> tuple[str, ...]:
        return *self.area.names, *self.area.latin


class Gazetteer:
    def __init__(self, packs: Sequence[Pack]) -> None:
        self._fold = Normalizer(pack.script for pack in packs).letters
        self._packs = packs
        self._designators = {word for pack in packs for word in pack.lexicon.designators}
        self.places = [
            ListedPlace(area, pack) for pack in packs for area in read_areas(pack.folder / "lists" / "areas.tsv")
        ]
        self._by_key: dict[str, list[ListedPlace]] = defaultdict(list)
        for place in self.places:
            for key in {self.key(name.split()) for name in place.spellings()}:
                self._by_key[key].append(place)
        self._zones = {(_first(one), one.area.region): one for one in self.places if one.area.kind == "zone"}
        self._regions = {_first(one): one for one in self.places if one.area.kind in ("region", "city", "country")}

    def key(self, words: Iterable[str]) -> str:
        """The same for a place's spellings in one script, with or without "town" or "zone"."""
        words = [self._fold(word).lower() for word in words]
        key = phrase_key([word for word in words if word not in self._designators] or words)
        return next((pack.speller.key(key) for pack in self._packs if pack.letter.match(key)), key)

    def called(self, words: Iterable[str]) -> list[ListedPlace]:
        return self._by_key.get(self.key(words), [])

    def names_in(self, words: Sequence[str]) -> list[range]:
        """Which of the words are each place's: አማራ ክልል ደቡብ ወሎ ዞን names two."""
        runs = groupby(range(len(words)), lambda index: words[index] in self._designators or words[index] in COMMAS)
        names = [list(run) for is_between, run in runs if not is_between]
        if names and self.called(words):
            return [range(names[0][0], names[-1][-1] + 1)]
        return [range(name[0], name[-1] + 1) for name in names]

    def around(self, place: ListedPlace) -> Iterator[ListedPlace]:
        """From the zone to the country."""
        if zone := self._zones.get((place.area.zone, place.area.region)):
            yield zone
        if region := self._regions.get(place.area.region):
            yield region
            yield from self.around(region)

    def names_within(self, wider: ListedPlace) -> Iterator[str]:
        for place in self.places:
            if place == wider or wider in self.around(place):
                yield from place.spellings()


@lru_cache(maxsize=8)
def gazetteer_of(packs: tuple[Pack, ...]) -> Gazetteer:
    return Gazetteer(packs)


def _first(place: ListedPlace) -> str:
    return (place.area.latin or place.area.names)[0]
