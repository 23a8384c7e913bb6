"""The policy stage of the pipeline: it adds verdicts, decisions and flags to a batch of linked documents."""

from bisect import bisect_right
from collections.abc import Callable, Sequence

from sewir.detect.entities import full_end
from sewir.link.given import KEEP
from sewir.policy.assessment import Assessment
from sewir.policy.decisions import ELSEWHERE, decisions_of, within_segments
from sewir.policy.flags import flags_of
from sewir.policy.policy import Policy
from sewir.policy.verdicts import JUDGE, VerdictRules
from sewir.text.doc import Doc
from sewir.text.layers import Verdict
from sewir.values import Analysis, Finding


class Decider:
    """The policy stage, set up for one policy."""

    def __init__(self, policy: Policy) -> None:
        self._policy, self._rules = policy, VerdictRules(policy)

    def decide(
        self, docs: Sequence[Doc], *, mask: Callable[[Doc], None] | None = None, hidden_from: int | None = None
    ) -> None:
        """Set the `verdicts`, `decisions` and `flags` of each document.

        `mask` may add to a document's decisions before its flags are set. For a part of a huge file, what is
        mentioned from the offset `hidden_from` on is hidden in other parts.
        """
        policy, rules = self._policy, self._rules
        assessments = [Assessment(doc, policy.sensitive_from) for doc in docs]
        pending = [rules.first_verdicts(assessment) for assessment in assessments]
        wanted = [rules.deciding_sentences(doc, verdicts) for doc, verdicts in zip(docs, pending, strict=True)]
        for doc, sentences in zip(docs, wanted, strict=True):
            doc.sensitivity.request(sentences)
        for doc, assessment, verdicts, sentences in zip(docs, assessments, pending, wanted, strict=True):
            doc.verdicts = rules.final_verdicts(assessment, verdicts, sentences)
            if hidden_from is not None:
                doc.verdicts = _hidden_from(doc.view.offset(hidden_from), doc)
            doc.decisions = decisions_of(policy, doc)
            if mask:
                mask(doc)
            if not doc.layout.is_plain:
                doc.decisions = within_segments(doc)
            doc.flags = flags_of(policy, assessment)

    def analysis_of(self, doc: Doc) -> Analysis:
        """Return the findings, sentences and flags of a document that has been decided on."""
        sentences = Assessment(doc, self._policy.sensitive_from).sentences
        return Analysis(doc.packs[0].code, findings_of(doc), tuple(sentences), doc.flags)


def findings_of(doc: Doc) -> tuple[Finding, ...]:
    """Return each mention with what becomes of it and why, at the offsets of the original text."""
    decisions, findings, next_start = doc.decisions, [], len(doc.text)
    for (mention, entity, _), verdict in zip(reversed(doc.links), reversed(doc.verdicts), strict=True):
        index = bisect_right(decisions, mention.start, key=lambda decision: decision.end)
        if index < len(decisions) and decisions[index].start < mention.end:
            verdict = Verdict(True, decisions[index].reason)
        elif verdict.hide:
            verdict = Verdict(False, "year")
        end = full_end(doc, mention)
        span = doc.view.original_span(mention.start, end if end <= next_start else mention.end)
        findings.append(Finding(*span, mention.type, round(mention.score, 4), mention.source, entity, *verdict))
        next_start = mention.start
    return tuple(reversed(findings))


def _hidden_from(offset: int, doc: Doc) -> list[Verdict]:
    """Return the verdicts with every mention from an offset on hidden, except kept values and judges."""
    return [
        Verdict(True, ELSEWHERE) if link.mention.start >= offset and verdict.reason not in (KEEP, JUDGE) else verdict
        for link, verdict in zip(doc.links, doc.verdicts, strict=True)
    ]
