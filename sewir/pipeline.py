"""The stages, from a text to its result."""

from collections.abc import Iterable, Sequence
from contextlib import nullcontext
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from sewir.assess.assessment import Assessment
from sewir.decide.decisions import ELSEWHERE, Decision, decide
from sewir.decide.extents import adjusted, within_segments
from sewir.decide.findings import findings_of
from sewir.decide.flags import flags_of
from sewir.decide.policy import Policy, own_types, threshold_of
from sewir.decide.verdicts import Verdict, candidates, needs_profile, verdicts_on
from sewir.detect.detector import Detection, Detector
from sewir.detect.layout import with_layout, with_quotes
from sewir.detect.mention import Cover, Mention, Span
from sewir.detect.profile import profile_of, with_descriptions
from sewir.detect.readings import read
from sewir.errors import InputError
from sewir.formats.layout import Layout
from sewir.formats.source import Source
from sewir.formats.structure import Divided, divided
from sewir.formats.text import MOST_CHARACTERS, TextFile
from sewir.keys import Key
from sewir.knowledge.claim import Claim
from sewir.knowledge.masking import Masker
from sewir.link.codes import CODE_TYPE, with_codes
from sewir.link.given import KEEP, KNOWN, SUBJECT, Given, read_given
from sewir.link.linker import Link, Linker, Linking
from sewir.link.matches import note_matches
from sewir.packs.pack import FAST
from sewir.release.outcome import Outcome, PartOutcome, apart, changes_of
from sewir.rewrite.edits import Rewriter
from sewir.rewrite.ledger import Ledger
from sewir.rewrite.placeholders import placeholder_pattern
from sewir.rewrite.styles.words import with_own_types
from sewir.route.document import Document
from sewir.route.router import Router
from sewir.values import Analysis, Finding, Flag, Result
from sewir.vault.contents import Contents
from sewir.vault.vault import Vault


class Ruling(NamedTuple):
    case: Assessment
    verdicts: list[Verdict]
    decisions: list[Decision]
    claim: Claim | None
    flags: tuple[Flag, ...]


class Pipeline:
    def __init__(
        self, policy: Policy, style: str | None, router: Router, tier: str, key: Key | None, masker: Masker | None
    ) -> None:
        self._policy, self._router, self._tier, self._key, self._masker = policy, router, tier, key, masker
        words = with_own_types(policy.words, own_types(policy), router.packs)
        self._rewriter = Rewriter(policy, style, words, router, key)
        self.placeholder = placeholder_pattern(router.packs, own_types(policy), words, router.tokenizer.folder)
        self._detector = Detector(
            router, policy.patterns, policy.lists, partial(threshold_of, policy), self.placeholder
        )
        self._standing = read_given(KNOWN, policy.known, router) + read_given(KEEP, policy.keep, router)

    def given(self, known: Iterable[str] = (), keep: Iterable[str] = (), subject: str | None = None) -> list[Given]:
        given = list(self._standing)
        for role, values in ((KNOWN, known), (KEEP, keep), (SUBJECT, subject)):
            listed = [values] if isinstance(values, str) else list(values or ())
            if not all(isinstance(value, str) for value in listed):
                raise TypeError(f"`{role}` takes strings")
            given += read_given(role, listed, self._router)
        return given

    def analyze(self, text: str, given: list[Given], layout: Layout | None = None) -> Analysis:
        case, verdicts, decisions, _, flags = self.rule(text, given, layout)
        findings = findings_of(case, verdicts, decisions)
        return Analysis(case.document.packs[0].code, findings, tuple(case.sentences), flags)

    def anonymize(self, texts: list[str], given: list[Given], vault: Vault | None) -> list[Result]:
        """As one document."""
        layout = Layout.of(map(checked, texts))
        ruling = self.rule(layout.text, given, layout if len(texts) > 1 else None)
        with vault._writing(self._key) if vault else nullcontext() as contents:
            result = self._rewrite(layout.text, ruling, contents)
            if contents:
                for text, changes in zip(texts, changes_of(layout, result), strict=True):
                    contents.record([text], [changes])
        return apart(layout, result) if len(texts) > 1 else [result]

    def outcome(self, given: list[Given], vault: Vault | None, layout: Layout) -> Outcome:
        """For a file. What is given out goes into the vault at once, since another process may be next."""
        ruling = self.rule(layout.text, given, layout)
        with vault._writing(self._key) if vault else nullcontext() as contents:
            result = self._rewrite(layout.text, ruling, contents)

        def commit(source: Source) -> None:
            if vault:
                shown = [
                    pair for pair in zip(layout.segments, changes_of(layout, result), strict=True) if pair[0].is_shown
                ]
                saved_as = (source.encoding, source.mark.hex()) if isinstance(source, TextFile) else None
                with vault._writing(self._key) as contents:
                    contents.record([segment.text for segment, _ in shown], [changes for _, changes in shown], saved_as)

        return Outcome(result, _left_on_purpose(ruling.case, result), commit)

    def outcome_of_part(self, given: list[Given], ledger: Ledger, layout: Layout, end: int) -> PartOutcome:
        """Anonymize a part of a file. The `ledger` has what the other parts were given.

        The part may `end` before the layout does. The segments after it hold values that are hidden in other parts.
        """
        ruling = self.rule(layout.text, given, layout, end)
        result = self._rewrite(layout.text, ruling, Contents(ledger))
        values = [ruling.case.document.view.original_span(one.start, one.end) for one in ruling.decisions]
        return PartOutcome(Outcome(result, _left_on_purpose(ruling.case, result), lambda source: None), values)

    def detect(self, text: str, gaps: Iterable[Span] = ()) -> tuple[Document, Detection]:
        """Route a text and find its mentions. `gaps` are the spans between the cells of the tables in it."""
        document = self._router.route(_within_limit(text), gaps=gaps)
        return document, self._detector.detect(document, read(document, self._tier))

    def assess(self, text: str, given: list[Given], layout: Layout | None = None) -> Assessment:
        """Find, link and assess the mentions of a text, whose segments a `layout` may give."""
        return self._assess(text, given, layout, divided(layout or Layout.of([_within_limit(text)])))

    def _assess(self, text: str, given: list[Given], layout: Layout | None, cells: Divided | None) -> Assessment:
        policy, profile = self._policy, None
        document, detection = self.detect(text, cells.gaps if cells else ())
        if layout:
            detection = with_quotes(document, detection, layout)
        if layout := cells or layout:
            detection = with_layout(document, detection, layout, policy.columns)
        if needs_profile(policy):
            subject = {word for one in given if one.role == SUBJECT for word in one.words}
            profile = profile_of(document, detection, subject, partial(threshold_of, policy))
            detection = with_descriptions(document, detection, *candidates(policy, profile))
        linking = Linker(document, detection, given, self._router).link()
        linking = with_codes(document, detection, linking, layout, threshold_of(policy, CODE_TYPE))
        note_matches(given, document, linking, self._router)
        return Assessment(document, detection, profile, linking, policy.sensitive_from)

    def rule(self, text: str, given: list[Given], layout: Layout | None, end: int | None = None) -> Ruling:
        """Decide what goes. What is mentioned after `end` is hidden in another part of the file."""
        cells = divided(layout or Layout.of([_within_limit(text)]))
        policy, case, claim = self._policy, self._assess(text, given, layout, cells), None
        document, linking = case.document, case.linking
        verdicts = verdicts_on(policy, case)
        if end is not None:
            verdicts = _hidden_after(document.view.offset(end), linking, verdicts)
        decisions = adjusted(policy, document, linking, decide(document, linking, verdicts))
        if self._masker:
            decisions, claim = self._masker.mask(document, case.detection, linking, decisions, given)
        if layout := cells or layout:
            decisions = within_segments(document, layout, decisions)
        return Ruling(case, verdicts, decisions, claim, flags_of(policy, case, decisions))

    def link_quickly(self, document: Document, given: list[Given]) -> Linking:
        """On the fast tier, for someone who is waiting."""
        return Linker(document, self._detector.detect(document, read(document, FAST)), given, self._router).link()

    def rewrite_reviewed(
        self, text: str, findings: Sequence[Finding], closed: Iterable[Span], secret: str, *, may_widen: bool
    ) -> Result:
        """Takes the decisions from a person, so no model runs. No edit takes in words that are `closed`."""
        document = self._router.route(text, refuse=False)
        at, links, decisions = document.view.offset, [], []
        for one in findings:
            links.append(Link(Mention(at(one.start), at(one.end), one.type, one.score, one.source), one.entity, ()))
            if one.hidden:
                decisions.append(Decision(at(one.start), at(one.end), one.type, one.entity, one.reason))
        linking = Linking(links, {}, Cover((at(start), at(end)) for start, end in closed))
        placeholders = Cover(match.span() for match in self.placeholder.finditer(document.text))
        return self._rewriter.rewrite(
            text, document, decisions, linking, placeholders, Ledger(secret), lambda words, members: may_widen
        )

    def _rewrite(self, text: str, ruling: Ruling, contents: Contents | None) -> Result:
        case, _, decisions, claim, flags = ruling
        may_widen = claim.may_widen if claim else lambda words, members: True
        ledger = contents.ledger if contents else None
        result = self._rewriter.rewrite(
            text, case.document, decisions, case.linking, case.detection.placeholders, ledger, may_widen
        )
        return replace(result, anonymity=claim.anonymity() if claim else None, flags=flags)


def checked(text: str) -> str:
    if not isinstance(text, str):
        raise TypeError(f"the text must be a str, not {type(text).__name__}")
    return text


def _within_limit(text: str) -> str:
    if len(checked(text)) > MOST_CHARACTERS:
        raise InputError(f"the text is longer than {MOST_CHARACTERS:,} characters: split it")
    return text


def _hidden_after(end: int, linking: Linking, verdicts: list[Verdict]) -> list[Verdict]:
    return [
        Verdict(True, ELSEWHERE) if link.mention.start >= end and verdict.reason not in (KEEP, "judge") else verdict
        for link, verdict in zip(linking.links, verdicts, strict=True)
    ]


def _left_on_purpose(case: Assessment, result: Result) -> list[Span]:
    hidden = {edit.entity for edit in result.edits}
    spans = [(one.start, one.end) for one, entity, _ in case.linking.links if entity not in hidden]
    spans += [*case.linking.kept, *case.detection.stays, *case.detection.placeholders]
    return [case.document.view.original_span(*span) for span in spans]
