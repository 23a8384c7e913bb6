"""Each mention with what becomes of it, for those who want to see why."""

from bisect import bisect_right

from sewir.detect.entities import full_end
from sewir.text.doc import Doc
from sewir.text.layers import Verdict
from sewir.values import Finding


def findings_of(doc: Doc) -> tuple[Finding, ...]:
    verdicts, decisions = doc.verdicts, doc.decisions
    findings, following = [], len(doc.text)
    for (one, entity, _), verdict in zip(reversed(doc.links), reversed(verdicts), strict=True):
        index = bisect_right(decisions, one.start, key=lambda decision: decision.end)
        if index < len(decisions) and decisions[index].start < one.end:
            verdict = Verdict(True, decisions[index].reason)
        elif verdict.hide:
            verdict = Verdict(False, "year")
        end = full_end(doc, doc.scores, one)
        span = doc.view.original_span(one.start, end if end <= following else one.end)
        findings.append(Finding(*span, one.type, round(one.score, 4), one.source, entity, *verdict))
        following = one.start
    return tuple(reversed(findings))
