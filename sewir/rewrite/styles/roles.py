"""The style role, which writes what a person is in a case: "Applicant", "Witness 1"."""

from collections import defaultdict
from functools import cached_property

import regex

from sewir.packs.schema import CaseRole
from sewir.policy.styles import Style
from sewir.rewrite.case_roles import Role, roles_of
from sewir.rewrite.context import Replacement, RewriteContext
from sewir.rewrite.grammar import start_of_titles
from sewir.text.layers import Decision, Section
from sewir.values import PERSON

_NUMBER = "{number}"


class RoleWriter:
    """Writes the roles of one document's persons."""

    def __init__(self, context: RewriteContext) -> None:
        self._context = context
        self._roles, self._own_words = roles_of(context.doc)

    def __call__(self, decision: Decision, style: Style) -> Replacement | None:
        """Return a person's role in place of the name and its titles, or None if the text gives none."""
        context = self._context
        section, pack = context.doc.section_at(decision.start), context.pack_of(decision)
        role = self._roles.get((section, decision.entity)) if decision.type == PERSON else None
        if not role or not (wording := pack.substitutions.roles.words.get(role.key)):
            return None
        number = role.number
        if not wording.alone and (not number or context.ledger.runs_on):
            taken = self._taken[section, role.key]
            number = context.number_of(decision, f"role {role.key}", taken.__contains__)[0]
        word = wording.numbered.format(number=number) if number or not wording.alone else wording.alone
        start = start_of_titles(context, decision.start)
        # "The witness Tom Ashby" becomes "Witness 1", and not "The witness Witness 1".
        if (own := self._own_words.get(start)) and own.role in (Role(role.key, 0), Role(role.key, number)):
            start = own.start if context.is_free(own.start, start) else start
        context.record_invention(word, context.longest_mentions[decision.entity], context.identities[decision.entity])
        return Replacement(start, decision.end, word, is_prose=True)

    @cached_property
    def _taken(self) -> dict[tuple[Section, str], set[int]]:
        """For each section and role, the numbers that the text itself gives to someone."""
        doc, taken = self._context.doc, defaultdict[tuple[Section, str], set[int]](set)
        for (section, _), role in self._roles.items():
            if not self._context.ledger.runs_on:
                taken[section, role.key].add(role.number)
        for key, wording in (item for pack in doc.packs for item in pack.substitutions.roles.words.items()):
            for found in self._written(wording).finditer(doc.view.common):
                taken[doc.section_at(found.start()), key].add(int(found[1]))
        return taken

    def _written(self, wording: CaseRole) -> regex.Pattern[str]:
        parts = self._context.router.tokenizer.normalizer.letters(wording.numbered).split(_NUMBER)
        return regex.compile("([0-9]{1,4})(?![0-9])".join(map(regex.escape, parts)), regex.IGNORECASE)
