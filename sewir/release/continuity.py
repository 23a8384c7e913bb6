"""What goes on from one part of a huge file to the next: numbers and pseudonyms, and in prose the latest names."""

from collections.abc import Callable
from itertools import chain

from sewir.formats.layout import Layout
from sewir.link.given import KNOWN, Given, read_given
from sewir.release.outcome import Outcome
from sewir.rewrite.ledger import Ledger
from sewir.route.router import Router
from sewir.values import PERSON

_MOST_NAMES = 500


class Continuity:
    def __init__(
        self,
        outcome_of_part: Callable[[list[Given], Ledger, Layout], Outcome],
        given: list[Given],
        router: Router,
        *,
        is_prose: bool,
    ) -> None:
        self._outcome_of_part, self._given, self._router, self._is_prose = outcome_of_part, given, router, is_prose
        self._ledger, self._names = Ledger(), dict[str, list[Given]]()

    def outcome(self, layout: Layout) -> Outcome:
        names = self._names
        outcome = self._outcome_of_part([*self._given, *chain.from_iterable(names.values())], self._ledger, layout)
        self._ledger.forget_originals()
        hidden = (layout.text[one.start : one.end] for one in outcome.result.edits if one.type == PERSON)
        for name in (name for name in hidden if self._is_prose and len(name.split()) > 1):
            names[name] = names.pop(name, []) or read_given(KNOWN, [name], self._router)
        for name in list(names)[:-_MOST_NAMES]:
            del names[name]
        return outcome
