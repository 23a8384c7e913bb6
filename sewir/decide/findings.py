"""Each mention with what becomes of it, for those who want to see why."""

from bisect import bisect_right
from collections.abc import Sequence

from sewir.assess.assessment import Assessment
from sewir.decide.decisions import Decision
from sewir.decide.verdicts import Verdict
from sewir.detect.tagger import full_end
from sewir.values import Finding


def findings_of(case: Assessment, verdicts: Sequence[Verdict], decisions: Sequence[Decision]) -> tuple[Finding, ...]:
    document = case.document
    findings, following = [], len(document.text)
    for (one, entity, _), verdict in zip(reversed(case.linking.links), reversed(verdicts), strict=True):
        index = bisect_right(decisions, one.start, key=lambda decision: decision.end)
        if index < len(decisions) and decisions[index].start < one.end:
            verdict = Verdict(True, decisions[index].reason)
        elif verdict.goes:
            verdict = Verdict(False, "year")
        end = full_end(document, case.detection.readings, one)
        span = document.view.original_span(one.start, end if end <= following else one.end)
        findings.append(Finding(*span, one.type, round(one.score, 4), one.source, entity, *verdict))
        following = one.start
    return tuple(reversed(findings))
