"""Gives each mention a verdict: whether the policy hides it, and why. The first rule that applies counts."""

from bisect import bisect_left, bisect_right
from functools import cache, partial
from typing import NamedTuple

from sewir.link.given import HIDING_ROLES, KEEP, ONLY, SUBJECT
from sewir.policy.assessment import Assessment
from sewir.policy.legal import is_court, is_minors_age
from sewir.policy.policy import (
    Policy,
    always_hides,
    hides_everywhere,
    hides_if_sensitive,
    identifier_threshold_of,
    own_types,
)
from sewir.policy.protection import NOT_SENSITIVE, SENSITIVE, Protection
from sewir.text.doc import Doc
from sewir.text.layers import Link, Profile, Term, Verdict
from sewir.text.spans import Mention
from sewir.values import (
    ADDRESSES_WITH_NAMES,
    AGE,
    CASE_NUMBER,
    CODE,
    CONTACT_TYPES,
    DATE_OF_BIRTH,
    DATE_TIME,
    DEMOGRAPHIC,
    DESCRIPTIONS,
    LOCATION,
    ORGANIZATION,
    OTHER,
    PERSON,
    QUANTITY,
    TYPES,
)

BY_TYPE, DIRECT, JUDGE = "type", "direct identifier", "judge"

_DIRECT_TYPES = (PERSON, CASE_NUMBER, DATE_OF_BIRTH, *CONTACT_TYPES, *ADDRESSES_WITH_NAMES, "IP_ADDRESS")
_IN_CITATIONS = (OTHER, CODE, QUANTITY, DATE_TIME, ORGANIZATION, LOCATION)
_SENSITIVE, _NOT_SENSITIVE = Verdict(True, SENSITIVE), Verdict(False, NOT_SENSITIVE)
_UNNAMED = "unnamed"
_PROTECTING = (_UNNAMED, SUBJECT, ONLY)


class _TypeRule(NamedTuple):
    """What a policy says of all mentions of one type."""

    has_legal_exceptions: bool
    everywhere: Verdict | None
    """The verdict, if the type is hidden wherever it stands."""
    otherwise: Verdict | None
    """The verdict if no other rule applies, or `None` if the sentence's sensitivity then decides."""


class PendingVerdicts(NamedTuple):
    """The verdicts on a document's links before any sentence has been scored."""

    verdicts: list[Verdict | None]
    """A link has `None` if the sensitivity of its sentences decides."""
    sentences: dict[int, range]
    """Those sentences, by the link's index."""
    wanted: list[int]
    """All of those sentences, in order."""


class VerdictRules:
    """The rules of one policy. Verdicts take two steps, so that only the sentences that matter are scored."""

    def __init__(self, policy: Policy) -> None:
        self._policy, self._categories = policy, frozenset(policy.categories)
        self._rule_for = cache(partial(_type_rule, policy))

    def first_verdicts(self, assessment: Assessment) -> PendingVerdicts:
        """Give the verdicts that need no sentence's sensitivity, and request the scores that the others need."""
        doc, by_policy = assessment.doc, self._policy_verdict
        if doc.roles or doc.kept or doc.hidden_columns or doc.kept_columns:
            verdicts = [_callers_verdict(doc, link) or by_policy(link, assessment) for link in doc.links]
        else:
            verdicts = [by_policy(link, assessment) for link in doc.links]
        if all(verdicts):
            return PendingVerdicts(verdicts, {}, [])
        starts = doc.sentence_starts
        sentences = {
            index: range(bisect_right(starts, link.mention.start) - 1, bisect_left(starts, link.mention.end))
            for index, link in enumerate(doc.links)
            if not verdicts[index]
        }
        wanted = sorted(set().union(*sentences.values()))
        doc.sensitivity.request(range(len(doc.sentences)) if self._policy.follow_persons else wanted)
        return PendingVerdicts(verdicts, sentences, wanted)

    def final_verdicts(self, assessment: Assessment, pending: PendingVerdicts) -> list[Verdict]:
        """Return a verdict for each link, with the open ones settled by their persons or their sentences."""
        verdicts, links = pending.verdicts, assessment.doc.links
        if self._policy.follow_persons and pending.wanted:
            pairs = list(zip(links, verdicts, strict=True))
            demanded = (link.entity for link, verdict in pairs if verdict and verdict.reason in _PROTECTING)
            protection = Protection(self._policy, assessment, demanded)
            verdicts = [verdict or protection.verdict(link) for link, verdict in pairs]
        sensitive = assessment.sensitive_among(pending.wanted, self._categories)
        return [
            verdict or (_NOT_SENSITIVE if sensitive.isdisjoint(pending.sentences[index]) else _SENSITIVE)
            for index, verdict in enumerate(verdicts)
        ]

    def _policy_verdict(self, link: Link, assessment: Assessment) -> Verdict | None:
        policy, (mention, entity, _) = self._policy, link
        rule = self._rule_for(mention.type)
        may_be_unnamed = mention.type == PERSON and policy.hide_unnamed
        reason = _legal_exception(link, policy, assessment) if rule.has_legal_exceptions else None
        if reason and not (may_be_unnamed and entity in assessment.unnamed):
            return Verdict(False, reason)
        if rule.everywhere:
            return rule.everywhere
        if may_be_unnamed and entity in assessment.unnamed:
            return Verdict(True, _UNNAMED)
        if policy.hide_minors_ages and mention.type == AGE and is_minors_age(assessment.doc, mention):
            return Verdict(True, "a minor's age")
        if policy.keep_courts and mention.type == ORGANIZATION and is_court(assessment.doc, mention):
            return Verdict(False, "court")
        if policy.confidential == "hide" and (reason := _confidential_reason(mention, assessment)):
            return Verdict(True, reason)
        if policy.hide_identifiers:
            rating = assessment.ratings[entity]
            if rating.identifies >= identifier_threshold_of(policy, mention.type):
                return Verdict(True, DIRECT if rating.is_direct else "quasi-identifier")
        if not rule.otherwise and policy.exact_dates_only and mention.type == DATE_TIME and mention.source == "tagger":
            return Verdict(False, "no exact date")
        return rule.otherwise


def _type_rule(policy: Policy, kind: str) -> _TypeRule:
    keeps_law = policy.keep_judges or policy.keep_own_number or policy.keep_citations
    hidden = Verdict(True, DIRECT if policy.hide_identifiers and kind in _DIRECT_TYPES else BY_TYPE)
    kept = Verdict(False, "no identifier" if policy.hide_identifiers else "type not hidden")
    return _TypeRule(
        has_legal_exceptions=keeps_law and not always_hides(policy, kind),
        everywhere=hidden if hides_everywhere(policy, kind) else None,
        otherwise=None if hides_if_sensitive(policy, kind) else kept,
    )


def _callers_verdict(doc: Doc, link: Link) -> Verdict | None:
    """Return the verdict that the `subject`, `only`, `known`, `keep` or `columns` settings demand, if they do."""
    start, end, roles = link.mention.start, link.mention.end, doc.roles.get(link.entity, ())
    if roles and (role := next(filter(roles.__contains__, HIDING_ROLES), None)):
        return Verdict(True, role)
    if KEEP in roles or doc.kept.contains(start, end):
        return Verdict(False, KEEP)
    if doc.hidden_columns.touches(start, end):
        return Verdict(True, "column")
    return Verdict(False, "kept column") if doc.kept_columns.contains(start, end) else None


def _legal_exception(link: Link, policy: Policy, assessment: Assessment) -> str | None:
    """Return the reason why a published decision keeps a mention, if there is one."""
    mention, entity, _ = link
    if policy.keep_judges and entity in assessment.judges:
        return JUDGE
    if policy.keep_own_number and entity in assessment.own_numbers:
        return "the decision's own number"
    if policy.keep_citations:
        span = mention.start, mention.end
        if mention.type in _IN_CITATIONS and assessment.statutes.touches(*span):
            return "statute"
        if mention.type in (*_IN_CITATIONS, DEMOGRAPHIC) and assessment.age_limits.touches(*span):
            return "statute"
        if mention.type in (*_IN_CITATIONS, PERSON, CASE_NUMBER) and assessment.precedents.touches(*span):
            return "precedent"
    return None


def _confidential_reason(mention: Mention, assessment: Assessment) -> str | None:
    spans = assessment.confidential
    index = bisect_right(spans, mention.start, key=lambda span: span.end)
    return spans[index].reason if index < len(spans) and spans[index].start < mention.end else None


def needs_profile(policy: Policy) -> bool:
    """Tell whether a policy asks for anything that only the identifier network finds."""
    return policy.hide_identifiers or policy.confidential != "keep" or bool(_named_descriptions(policy))


def candidates(policy: Policy, profile: Profile) -> tuple[list[Mention], list[Term]]:
    """Return the mentions and terms of a profile that the policy may hide, and that must therefore be linked."""
    hides, named, own = policy.confidential == "hide", _named_descriptions(policy), own_types(policy) - {*TYPES}
    confidential = set(profile.confidential * hides)
    mentions = [
        mention._replace(type=OTHER) if mention.type in own else mention
        for mention in profile.mentions
        if policy.hide_identifiers or mention.type in named or mention in confidential
    ]
    return mentions, profile.terms * hides


def _named_descriptions(policy: Policy) -> set[str]:
    named = {*policy.hide, *policy.also_hide, *policy.hide_in_sensitive_sentences}
    return named.intersection(DESCRIPTIONS) - own_types(policy)
