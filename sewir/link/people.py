"""Groups names into persons."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from sewir.link.names import Name, Parts


@dataclass(eq=False, slots=True)
class Person:
    gender: str | None
    names: list[Name] = field(default_factory=list, repr=False)


class People:
    def __init__(self, names: Iterable[Name]) -> None:
        by_form: dict[Parts, list[Person]] = defaultdict(list)
        self._by_form = by_form
        self._by_part: dict[str, set[Person]] = defaultdict(set)
        self._candidates: dict[Name, list[Person]] = {}
        self._latest: dict[Name, Person] = {}
        # Full names come first, so that a short form finds everyone whom it may mean.
        for name in sorted(dict.fromkeys(names), key=lambda name: (-len(name.parts), name.gender is None)):
            fitting = [
                one for one in by_form[name.parts] if None in (one.gender, name.gender) or one.gender == name.gender
            ]
            if not fitting:
                fitting = [Person(name.gender)]
                for form in dict.fromkeys(name.forms()):
                    by_form[form] += fitting
                for part in name.parts:
                    self._by_part[part].update(fitting)
            if len(fitting) == 1:
                fitting[0].gender = fitting[0].gender or name.gender
            for person in fitting:
                person.names.append(name)
            self._candidates[name] = fitting

    def candidates(self, name: Name) -> list[Person]:
        return self._candidates[name]

    def meant_by(self, name: Name) -> Person:
        """Call it for each mention in turn: a short form that fits several means the one last named."""
        person = self._latest.get(name) or self._candidates[name][0]
        self._latest.update(dict.fromkeys(person.names, person))
        return person

    def rivals(self, name: Name) -> Iterable[Person]:
        """Everyone whom the name may give away. A name that stands only alone points to all who bear it."""
        first = self._candidates[name][0]
        return self.bearers(name.parts[0]) if len(first.names[0].parts) == 1 else self._candidates[name]

    def called(self, parts: Parts) -> list[Person]:
        return self._by_form.get(parts, [])

    def bearers(self, part: str) -> set[Person]:
        return self._by_part.get(part, set())
