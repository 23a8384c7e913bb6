"""Tells from what the packs know whether a word in a file's name, which has no sentence around it, is no person."""

from collections.abc import Sequence
from functools import cache
from itertools import chain

from sewir.packs.pack import Pack
from sewir.text.router import Router

_LONGEST_ACRONYM = 4  # letters
_PROPER = 0.9  # the share of a word's uses that have a capital


def is_impersonal(parts: Sequence[str], router: Router) -> bool:
    """Tell whether the packs have another explanation for a word than a person's name. A listed name has none.

    The word comes in the parts that its capitals make: Cam, Scanner. Drinkwater looks as much like a common noun as
    Checklist does, and ገበያነሽ as ፍርድቤት, so a rare word that is written as a name would be is not judged by its look.
    """
    if not (pack := router.owner(word := "".join(parts))):
        return False
    (form,), forms, vectors = pack.lexicon.fold([word]), pack.lexicon.fold(parts), pack.networks.encoder.vectors
    if any(pack.lexicon.is_name(cut.stem) for one in {form, *forms} for cut in pack.splits[one]):
        return False
    if form in pack.lexicon.places or form in _months_and_languages(pack, tuple(router.packs)):
        return True
    if word.istitle() or any(one in vectors.ranks and vectors.capitals[vectors.ranks[one]] > _PROPER for one in forms):
        return False
    has_case = word.lower() != word.upper()
    if form in pack.networks.everyday:
        return has_case
    is_acronym = word.isupper() and len(word) <= _LONGEST_ACRONYM
    is_coined = is_acronym or len(parts) > 1 or (has_case and _is_compound(form, pack))
    return (is_coined or form in vectors.ranks) and pack.networks.is_like_everyday_words(form)


@cache
def _months_and_languages(pack: Pack, packs: tuple[Pack, ...]) -> frozenset[str]:
    months = chain.from_iterable(chain.from_iterable(one.months for one in pack.term_words.calendars.values()))
    return pack.lexicon.fold([*pack.lexicon.months, *months, *(one.declaration.name for one in packs)])


def _is_compound(form: str, pack: Pack) -> bool:
    """Tell whether it is two known words, at least one of them an everyday one: "readme"."""
    known, everyday = pack.networks.encoder.vectors.ranks, pack.networks.everyday
    halves = ((form[:at], form[at:]) for at in range(2, len(form) - 1))
    return any(all(half in known for half in pair) and not everyday.isdisjoint(pair) for pair in halves)
