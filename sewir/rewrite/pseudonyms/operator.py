"""Which kind of value gets which kind of pseudonym."""

from collections.abc import Callable

from sewir.policy.styles import Style
from sewir.rewrite.atlas import atlas_of
from sewir.rewrite.context import Draft, RewriteContext
from sewir.rewrite.grammar import without_article
from sewir.rewrite.pseudonyms.dates import Dates
from sewir.rewrite.pseudonyms.internet import Internet
from sewir.rewrite.pseudonyms.names import Names
from sewir.rewrite.pseudonyms.numbers import Numbers
from sewir.rewrite.pseudonyms.places import Places
from sewir.text.layers import Decision
from sewir.values import AGE, DATE_OF_BIRTH, DATE_TIME, LOCATION, NRP, ORGANIZATION, PERSON, UNKNOWN_SCRIPT


class Pseudonyms:
    def __init__(self, context: RewriteContext) -> None:
        self._context, self._names = context, Names(context)
        dates, numbers, places, internet = (
            Dates(context),
            Numbers(context),
            Places(context),
            Internet(context, self._names),
        )
        self._code = numbers.code
        self._inventors: dict[str, Callable[[Decision], str | None]] = {
            LOCATION: places.place,
            ORGANIZATION: places.organization,
            "STREET_ADDRESS": places.address,
            DATE_TIME: dates.shifted,
            DATE_OF_BIRTH: dates.shifted,
            AGE: numbers.age,
            "QUANTITY": numbers.amount,
            "PHONE_NUMBER": numbers.phone,
            "EMAIL_ADDRESS": internet.email,
            "USERNAME": internet.username,
            "URL": internet.url,
            "IP_ADDRESS": internet.ip_address,
            **dict.fromkeys((NRP, "DEMOGRAPHIC", UNKNOWN_SCRIPT), lambda decision: None),
        }

    def __call__(self, decision: Decision, style: Style) -> Draft | None:
        if decision.type == PERSON:
            return self._names.pseudonym(decision)
        if not (text := self._inventors.get(decision.type, self._code)(decision)):
            return None
        context = self._context
        context.remember(text, context.original(decision.start, decision.end))
        draft = Draft(decision.start, decision.end, text, is_prose=True)
        is_bare_name = decision.type == LOCATION and bool(atlas_of(tuple(context.router.packs)).called(text.split()))
        return without_article(context, draft, context.pack_of(decision)) if is_bare_name else draft
