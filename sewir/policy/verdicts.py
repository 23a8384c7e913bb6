"""What a policy says of one mention, and why. The first rule that applies counts."""

from bisect import bisect_right

from sewir.link.given import KEEP, KNOWN, SUBJECT
from sewir.policy.assessment import Assessment
from sewir.policy.legal import is_court
from sewir.policy.policy import (
    Policy,
    always_hides,
    hides_everywhere,
    hides_if_sensitive,
    identifier_threshold_of,
    own_types,
)
from sewir.text.layers import Link, Profile, Term, Verdict
from sewir.text.spans import Mention
from sewir.values import (
    ADDRESSES_WITH_NAMES,
    CASE_NUMBER,
    CODE,
    CONTACT_TYPES,
    DATE_OF_BIRTH,
    DATE_TIME,
    DESCRIPTIONS,
    LOCATION,
    ORGANIZATION,
    OTHER,
    PERSON,
    QUANTITY,
    TYPES,
)

BY_TYPE, DIRECT = "type", "direct identifier"
_DIRECT_TYPES = (PERSON, CASE_NUMBER, DATE_OF_BIRTH, *CONTACT_TYPES, *ADDRESSES_WITH_NAMES, "IP_ADDRESS")
_IN_CITATIONS = (OTHER, CODE, QUANTITY, DATE_TIME, ORGANIZATION, LOCATION)


_SENSITIVE, _NOT_SENSITIVE = Verdict(True, "sensitive sentence"), Verdict(False, "no sensitive sentence")


def needs_profile(policy: Policy) -> bool:
    return policy.hide_identifiers or policy.confidential != "keep" or bool(_named_descriptions(policy))


def candidates(policy: Policy, profile: Profile) -> tuple[list[Mention], list[Term]]:
    """What the policy may hide of a profile, and so needs as mentions."""
    hides, named, own = policy.confidential == "hide", _named_descriptions(policy), own_types(policy) - {*TYPES}
    confidential = set(profile.confidential * hides)
    mentions = (one for one in profile.mentions if policy.hide_identifiers or one.type in named or one in confidential)
    return [one._replace(type=OTHER) if one.type in own else one for one in mentions], profile.terms * hides


def _named_descriptions(policy: Policy) -> set[str]:
    named = {*policy.hide, *policy.also_hide, *policy.hide_in_sensitive_sentences}
    return named.intersection(DESCRIPTIONS) - own_types(policy)


def verdicts_on(policy: Policy, assessment: Assessment) -> list[Verdict]:
    """One for each link. The detector reads only the sentences on which a verdict hangs."""
    links, doc = assessment.doc.links, assessment.doc
    verdicts = [_verdict_on(link, policy, assessment) for link in links]
    undecided = {
        index: range(doc.sentence_at(start), doc.sentence_at(end - 1) + 1)
        for index, (start, end, *_) in enumerate(link.mention for link in links)
        if verdicts[index] is None
    }
    numbers = sorted({number for sentences in undecided.values() for number in sentences})
    read = zip(numbers, assessment.some_sentences(numbers) if numbers else (), strict=True)
    sensitive = {number for number, sentence in read if not {*sentence.categories}.isdisjoint(policy.categories)}
    return [
        verdict or (_NOT_SENSITIVE if sensitive.isdisjoint(undecided[index]) else _SENSITIVE)
        for index, verdict in enumerate(verdicts)
    ]


def _verdict_on(link: Link, policy: Policy, assessment: Assessment) -> Verdict | None:
    """None if it hangs on the sentence."""
    mention, entity, _ = link
    roles = assessment.doc.roles.get(entity, ())
    if demand := next((role for role in (SUBJECT, KNOWN) if role in roles), None):
        return Verdict(True, demand)
    if KEEP in roles or assessment.doc.kept.contains(mention.start, mention.end):
        return Verdict(False, KEEP)
    if assessment.doc.hidden_columns.touches(mention.start, mention.end):
        return Verdict(True, "column")
    if assessment.doc.kept_columns.contains(mention.start, mention.end):
        return Verdict(False, "kept column")
    may_be_unnamed = mention.type == PERSON and policy.hide_unnamed
    reason = None if always_hides(policy, mention.type) else _of_the_law(link, policy, assessment)
    if reason and not (may_be_unnamed and entity in assessment.unnamed):
        return Verdict(False, reason)
    if hides_everywhere(policy, mention.type):
        return Verdict(True, DIRECT if policy.hide_identifiers and mention.type in _DIRECT_TYPES else BY_TYPE)
    if may_be_unnamed and entity in assessment.unnamed:
        return Verdict(True, "unnamed")
    if policy.keep_courts and mention.type == ORGANIZATION and is_court(assessment.doc, mention):
        return Verdict(False, "court")
    if policy.confidential == "hide" and (reason := _confidential(mention, assessment)):
        return Verdict(True, reason)
    if policy.hide_identifiers and (rating := assessment.ratings[entity]).identifies >= identifier_threshold_of(
        policy, mention.type
    ):
        return Verdict(True, DIRECT if rating.is_direct else "quasi-identifier")
    if hides_if_sensitive(policy, mention.type):
        is_vague = policy.exact_dates_only and mention.type == DATE_TIME and mention.source == "tagger"
        return Verdict(False, "no exact date") if is_vague else None
    return Verdict(False, "no identifier" if policy.hide_identifiers else "type not hidden")


def _of_the_law(link: Link, policy: Policy, assessment: Assessment) -> str | None:
    mention, entity, _ = link
    if policy.keep_judges and entity in assessment.judges:
        return "judge"
    if policy.keep_own_number and entity == assessment.own_number:
        return "the decision's own number"
    if policy.keep_citations:
        span = mention.start, mention.end
        if mention.type in _IN_CITATIONS and assessment.statutes.touches(*span):
            return "statute"
        if mention.type in (*_IN_CITATIONS, PERSON, CASE_NUMBER) and assessment.precedents.touches(*span):
            return "precedent"
    return None


def _confidential(mention: Mention, assessment: Assessment) -> str | None:
    spans = assessment.confidential
    index = bisect_right(spans, mention.start, key=lambda span: span.end)
    return spans[index].reason if index < len(spans) and spans[index].start < mention.end else None
