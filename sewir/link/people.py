"""Groups the names of a document by the person whom they mean."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field

from sewir.link.names import Name, Parts


@dataclass(eq=False, slots=True)
class Individual:
    """One person, with the names that may mean them. The fullest is first."""

    gender: str | None
    names: list[Name] = field(default_factory=list, repr=False)


class People:
    """The persons that some names stand for."""

    def __init__(self, names: Iterable[Name]) -> None:
        by_form: dict[Parts, list[Individual]] = defaultdict(list)
        self._by_form = by_form
        self._by_part: dict[str, set[Individual]] = defaultdict(set)
        self._candidates: dict[Name, list[Individual]] = {}
        self._latest: dict[Name, Individual] = {}
        # Full names come first, so that a short form finds everyone whom it may mean.
        for name in sorted(dict.fromkeys(names), key=_fullest_first):
            fitting = [
                person
                for person in by_form[name.parts]
                if None in (person.gender, name.gender) or person.gender == name.gender
            ]
            if not fitting:
                fitting = [Individual(name.gender)]
                for form in dict.fromkeys(name.forms()):
                    by_form[form] += fitting
                for part in name.parts:
                    self._by_part[part].update(fitting)
            if len(fitting) == 1:
                fitting[0].gender = fitting[0].gender or name.gender
            titled = [person for person in fitting if name.gender and person.gender]
            for person in titled or fitting:
                person.names.append(name)
            if titled:
                self._latest[name] = titled[0]
            self._candidates[name] = fitting

    def candidates(self, name: Name) -> list[Individual]:
        """Return the persons whom a name may mean."""
        return self._candidates[name]

    def meant_by(self, name: Name) -> Individual:
        """Return the person whom a mention means. Call it for each mention in turn.

        An ambiguous short form is linked to the last person named. With a title, it means one who has had that title.
        """
        person = self._latest.get(name) or self._candidates[name][0]
        self._latest.update(dict.fromkeys(person.names, person))
        return person

    def rivals(self, name: Name) -> Collection[Individual]:
        """Return everyone whom a name may give away. A name that stands only alone points to all who bear it."""
        first = self._candidates[name][0]
        return self.bearers(name.parts[0]) if len(first.names[0].parts) == 1 else self._candidates[name]

    def called(self, parts: Parts) -> list[Individual]:
        """Return the persons for whom some parts are a name or a short form."""
        return self._by_form.get(parts, [])

    def bearers(self, part: str) -> set[Individual]:
        """Return the persons who have a part in their name."""
        return self._by_part.get(part, set())


def _fullest_first(name: Name) -> tuple[int, int, bool]:
    return -len(name.parts), sum(len(part) == 1 for part in name.parts), name.gender is None
