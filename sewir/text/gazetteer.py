"""Looks up the places that the packs list, and the areas in which they lie."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import groupby
from typing import NamedTuple

from sewir.packs.pack import Pack
from sewir.packs.rewriting import ListedArea, read_areas
from sewir.region import REGION
from sewir.text.keys import phrase_key
from sewir.tokenize.normalizer import Normalizer

COMMAS = (",", *REGION.commas)


class ListedPlace(NamedTuple):
    """A row of a pack's list of areas."""

    area: ListedArea
    home: Pack
    """The pack that lists it."""

    def name_in(self, pack: Pack) -> str | None:
        """Return the place's name in a pack's script, if it has one."""
        return next((name for name in (*self.area.names, *self.area.romanized) if pack.letter.match(name)), None)

    def spellings(self) -> tuple[str, ...]:
        """Return all of the place's names, the romanized ones last."""
        return *self.area.names, *self.area.romanized


class Gazetteer:
    """The places of some packs, by name."""

    def __init__(self, packs: Sequence[Pack]) -> None:
        self._fold = Normalizer(pack.script for pack in packs).letters
        self._packs = packs
        self._designators = {self._fold(word) for pack in packs for word in pack.lexicon.designators}
        self.places = [
            ListedPlace(area, pack) for pack in packs for area in read_areas(pack.folder / "lists" / "areas.tsv")
        ]
        self._by_key: dict[str, list[ListedPlace]] = defaultdict(list)
        self._zones: dict[tuple[str, str], ListedPlace] = {}
        self._regions: dict[str, ListedPlace] = {}
        for place in self.places:
            for key in {self.key(name.split()) for name in place.spellings()}:
                self._by_key[key].append(place)
            if place.area.kind == "zone":
                self._zones[_usual_name(place), place.area.region] = place
            elif place.area.kind in ("region", "city", "country"):
                self._regions[_usual_name(place)] = place

    def key(self, words: Iterable[str]) -> str:
        """Return the key that a place's spellings in one script share, with or without "town" or "zone"."""
        words = [self._fold(word).lower() for word in words]
        key = phrase_key([word for word in words if word not in self._designators] or words)
        return next((pack.speller.key(key) for pack in self._packs if pack.letter.match(key)), key)

    def find(self, words: Iterable[str]) -> list[ListedPlace]:
        """Return the places that have a name."""
        return self._by_key.get(self.key(words), [])

    def is_well_known(self, words: Iterable[str]) -> bool:
        """Tell whether a name is that of a country, a region, a large city, an outlet or a large organisation."""
        return self.key(words) in self._well_known

    @cached_property
    def _well_known(self) -> set[str]:
        names = (pack.tokenizer.words(name) for pack in self._packs for name in pack.lexicon.well_known)
        return set(map(self.key, names))

    def in_list_of(self, pack: Pack, place: ListedPlace) -> ListedPlace:
        """Return a pack's own entry for a place that another pack of its script lists, or else the place itself."""
        is_rival = place.home is not pack and place.home.script.name == pack.script.name
        same = self.find(_usual_name(place).split()) if is_rival else ()
        return next((other for other in same if other.home is pack and other.area.kind == place.area.kind), place)

    def names_in(self, words: Sequence[str]) -> list[range]:
        """Return the range of words of each place that a phrase names: አማራ ክልል ደቡብ ወሎ ዞን names two."""
        runs = groupby(range(len(words)), lambda index: words[index] in self._designators or words[index] in COMMAS)
        names = [list(run) for is_between, run in runs if not is_between]
        if names and self.find(words):
            return [range(names[0][0], names[-1][-1] + 1)]
        return [range(name[0], name[-1] + 1) for name in names]

    def around(self, place: ListedPlace) -> Iterator[ListedPlace]:
        """Yield the areas that contain a place, from its zone to its country."""
        if zone := self._zones.get((place.area.zone, place.area.region)):
            yield zone
        if region := self._regions.get(place.area.region):
            yield region
            yield from self.around(region)

    def names_within(self, wider: ListedPlace) -> Iterator[str]:
        """Yield the names of an area and of all places in it."""
        for place in self.places:
            if place == wider or wider in self.around(place):
                yield from place.spellings()


@lru_cache(maxsize=8)
def gazetteer_of(packs: tuple[Pack, ...]) -> Gazetteer:
    """Return the gazetteer of some packs, which is built once."""
    return Gazetteer(packs)


def _usual_name(place: ListedPlace) -> str:
    return (place.area.romanized or place.area.names)[0]
