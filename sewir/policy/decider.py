"""The policy stage of the pipeline: it adds verdicts, decisions and flags to a batch of linked documents."""

from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from functools import partial

from sewir.detect.entities import full_end
from sewir.detect.profile import has_identifier_models, profiles_of
from sewir.link.given import KEEP
from sewir.models.networks import IDENTIFIES
from sewir.policy.assessment import Assessment
from sewir.policy.decisions import ELSEWHERE, decisions_of, within_segments
from sewir.policy.doubtful import DOUBTFUL_NAME, name_flags
from sewir.policy.legal import titles_of_works
from sewir.policy.only import narrowed_verdicts
from sewir.policy.policy import Policy, threshold_of
from sewir.policy.verdicts import JUDGE, VerdictRules
from sewir.text.doc import Doc
from sewir.text.layers import Verdict
from sewir.text.spans import Mention, SpanSet, cut_around, unite
from sewir.values import DEMOGRAPHIC, LOCATION, ORGANIZATION, OTHER, PERSON, UNKNOWN_SCRIPT, Analysis, Finding, Flag

UNREAD = "unread"
"""How the reason of a flag on a sentence in another language begins."""

_DESCRIBING_TYPES = (DEMOGRAPHIC, LOCATION, ORGANIZATION, OTHER)
_FLAG_FROM = 0.15  # a flag costs less than an edit


class Decider:
    """The policy stage, set up for one policy."""

    def __init__(self, policy: Policy) -> None:
        self._policy, self._rules = policy, VerdictRules(policy)

    def decide(
        self, docs: Sequence[Doc], *, mask: Callable[[Doc], None] | None = None, hidden_from: int | None = None
    ) -> None:
        """Set the `verdicts`, `decisions` and `flags` of each document.

        `mask` may add to a document's decisions before its flags are set. A part of a huge file ends with the
        values that its other parts hide, and `hidden_from` is where those begin.
        """
        policy, rules = self._policy, self._rules
        assessments = [Assessment(doc, policy.sensitive_from) for doc in docs]
        # All documents ask for their sentences first, so that the sensitivity network runs once.
        pending = {assessment: rules.first_verdicts(assessment) for assessment in assessments if assessment.doc.links}
        for assessment in assessments:
            doc = assessment.doc
            if doc.links:
                doc.verdicts = rules.final_verdicts(assessment, pending[assessment])
                if doc.has_only:
                    doc.verdicts = narrowed_verdicts(policy, doc)
                if hidden_from is not None:
                    doc.verdicts = _hidden_from(doc.view.offset(hidden_from), doc)
                doc.decisions = decisions_of(policy, doc)
            if mask:
                mask(doc)
            if doc.decisions and not doc.layout.is_plain:
                doc.decisions = within_segments(doc)
            doc.flags = _flags_of(policy, assessment)

    def analysis_of(self, doc: Doc) -> Analysis:
        """Return the findings, sentences and flags of a document that has been decided on."""
        sentences = Assessment(doc, self._policy.sensitive_from).sentences
        return Analysis(doc.packs[0].code, _findings_of(doc), tuple(sentences), doc.flags)


def _findings_of(doc: Doc) -> tuple[Finding, ...]:
    """Return each mention with what becomes of it and why, at the offsets of the original text."""
    decisions, findings, next_start = doc.decisions, [], len(doc.text)
    for (mention, entity, _), verdict in zip(reversed(doc.links), reversed(doc.verdicts), strict=True):
        index = bisect_right(decisions, mention.start, key=lambda decision: decision.end)
        if index < len(decisions) and decisions[index].start < mention.end:
            verdict = Verdict(True, decisions[index].reason, decisions[index].detail)
        elif verdict.hide:
            verdict = Verdict(False, "year")
        end = full_end(doc, mention)
        span = doc.view.original_span(mention.start, end if end <= next_start else mention.end)
        score, (hide, reason, detail) = round(mention.score, 4), verdict
        findings.append(Finding(*span, mention.type, score, mention.source, entity, hide, reason, detail))
        next_start = mention.start
    return tuple(reversed(findings))


def _hidden_from(offset: int, doc: Doc) -> list[Verdict]:
    """Return the verdicts with every mention from an offset on hidden, except kept values and judges.

    With `only`, every part knows whom to protect, and a short form from another part must not hide a namesake.
    """
    return [
        verdict
        if link.mention.start < offset
        or verdict.reason in (KEEP, JUDGE)
        or (doc.has_only and link.mention.type == PERSON)
        else Verdict(True, ELSEWHERE)
        for link, verdict in zip(doc.links, doc.verdicts, strict=True)
    ]


def _flags_of(policy: Policy, assessment: Assessment) -> tuple[Flag, ...]:
    """Return a document's flags, sorted and disjoint, at the offsets of the original text."""
    doc, names = assessment.doc, list(name_flags(policy, assessment.doc))
    if policy.confidential == "keep" and not (policy.flag_descriptions or policy.flag_titles or doc.foreign or names):
        return ()
    settled = [*(decision[:2] for decision in doc.decisions), *doc.kept]
    flagged = []
    if policy.confidential != "keep":
        flagged = [Mention(span.start, span.end, OTHER, 1, span.reason) for span in assessment.confidential]
        flagged = cut_around(flagged, SpanSet(settled), doc.text)
    if policy.flag_descriptions:
        flagged += cut_around(_descriptions(policy, doc), SpanSet([*settled, *flagged]), doc.text)
    if policy.flag_titles:
        flagged += [Mention(*span, OTHER, 2, "title of a work") for span in titles_of_works(doc)]
    for sentence in doc.foreign:
        flagged.append(Mention(*doc.span(sentence.tokens), UNKNOWN_SCRIPT, 1, f"{UNREAD}: {sentence.language.name}"))
    flagged += cut_around(names, SpanSet(flagged), doc.text)
    return tuple(
        Flag(*doc.view.original_span(span.start, span.end), span.source, is_on_hidden_text(span.source))
        for span in filter(None, (_on_words(doc, span) for span in unite(flagged)))
    )


def _on_words(doc: Doc, flag: Mention) -> Mention | None:
    """Return a flag less the clitics and marks at its ends, or nothing if it is left with a letter or small words.

    Those are what remains where a flagged phrase was partly hidden.
    """
    if flag.type == UNKNOWN_SCRIPT:
        return flag
    words, is_telling = [], False
    for index in doc.tokens.touching(flag.start, flag.end):
        start, end = max(doc.tokens.starts[index], flag.start), min(doc.tokens.ends[index], flag.end)
        word, lexicon = doc.text[start:end], pack.lexicon if (pack := doc.owners[index]) else None
        if any(map(str.isalnum, word)) and not (lexicon and word in lexicon.clitics):
            words.append((start, end))
            is_telling |= not lexicon or word not in lexicon.common_words or word in lexicon.names
    if not is_telling or words[-1][1] - words[0][0] < 2:
        return None
    return flag._replace(start=words[0][0], end=words[-1][1])


def is_on_hidden_text(reason: str) -> bool:
    """Tell whether a flag with this reason marks words that were replaced."""
    return reason.startswith((UNREAD, DOUBTFUL_NAME))


def _descriptions(policy: Policy, doc: Doc) -> Iterator[Mention]:
    """Yield the identifiers in a sentence with a hidden person, and in the next sentence if that names nobody."""
    persons = [decision for decision in doc.decisions if decision.type == PERSON]
    if not persons or not has_identifier_models(doc):
        return
    named = {doc.sentence_at(mention.start) for mention, _, _ in doc.links if mention.type == PERSON}
    about = {doc.sentence_at(person.start) for person in persons}
    about |= {number + 1 for number in about} - named
    subject = {word for person in persons for word in doc.words(person.start, person.end)}
    profile = doc.profile or profiles_of([doc], [subject], partial(threshold_of, policy))[0]
    for mention in profile.mentions:
        is_about = mention.type in _DESCRIBING_TYPES and doc.sentence_at(mention.start) in about
        if is_about and profile.marks[doc.tokens.touching(mention.start, mention.end), IDENTIFIES].mean() >= _FLAG_FROM:
            yield mention._replace(source="describes a hidden person")
