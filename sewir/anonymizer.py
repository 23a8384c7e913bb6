"""The pipeline, from a text to its result."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from sewir.assess.assessment import Assessment
from sewir.config import place_of
from sewir.decide.decisions import Decision, decide
from sewir.decide.extents import adjusted, within_segments
from sewir.decide.findings import findings_of
from sewir.decide.flags import flags_of
from sewir.decide.policy import Policy, own_types, threshold_of
from sewir.decide.verdicts import Verdict, candidates, needs_profile, verdict_on
from sewir.detect.detector import Detection, Detector
from sewir.detect.layout import with_layout
from sewir.detect.mention import Span
from sewir.detect.profile import profile_of, with_descriptions
from sewir.detect.readings import read
from sewir.errors import ConfigurationError, InputError
from sewir.formats.layout import Layout
from sewir.formats.text import MOST_CHARACTERS
from sewir.knowledge.index import Index
from sewir.knowledge.masking import masker_for
from sewir.link.given import KEEP, KNOWN, SUBJECT, Given, read_given
from sewir.link.linker import Linker
from sewir.networks.bases import check_extra
from sewir.packs.pack import BEST, TIERS
from sewir.packs.registry import load_packs
from sewir.release.outcome import Outcome
from sewir.release.paths import release_path
from sewir.release.release import Releaser
from sewir.release.report import Report
from sewir.rewrite.edits import rewrite
from sewir.rewrite.placeholders import placeholder_pattern
from sewir.rewrite.styles import make_style, with_own_types
from sewir.route.document import Document
from sewir.route.router import Router
from sewir.values import Analysis, Anonymity, Flag, Result

_Path = str | os.PathLike[str]


class _Ruling(NamedTuple):
    case: Assessment
    verdicts: list[Verdict]
    decisions: list[Decision]
    anonymity: Anonymity | None
    flags: tuple[Flag, ...]


class Anonymizer:
    """Finds personal information and rewrites it. It keeps nothing of a text, and threads may share one.

    `policy` is a built-in name, a YAML file or a `Policy`; `style=None` takes the policy's. `language` is "auto" or
    a pack's code, which also turns off the refusal of other languages. `tier="best"` adds slower taggers to the fast
    one. `knowledge` is an index that `sewir knowledge build` wrote, and `k` the fewest of its persons that the terms
    left may fit; `k=None` takes the policy's. `packs` are folders with further packs.
    """

    def __init__(
        self,
        policy: _Path | Policy = "default",
        style: str | None = None,
        language: str = "auto",
        tier: str = "fast",
        *,
        knowledge: _Path | Index | None = None,
        k: int | None = None,
        packs: Iterable[_Path] = (),
    ) -> None:
        if tier not in TIERS:
            raise ConfigurationError(f"unknown tier; this release has {', '.join(TIERS)}")
        if not isinstance(policy, Policy | str | os.PathLike):
            raise TypeError(f"`policy` takes a name, a path or a Policy, not {type(policy).__name__}")
        source = policy
        self._policy = policy = source if isinstance(source, Policy) else Policy.load(source)
        by_code = load_packs([packs] if isinstance(packs, str | os.PathLike) else packs)
        if strange := policy.words.keys() - by_code.keys():
            place = "the policy" if isinstance(source, Policy) else place_of(Path(source), ("words", min(strange)))
            raise ConfigurationError(f"{place}: words.{min(strange)}: the languages are {', '.join(by_code)}")
        self._router = router = Router(by_code, language)
        if tier == BEST and any(voter.base for pack in by_code.values() for voter in pack.networks.manifest.voters):
            check_extra()
        self._tier = tier
        words = with_own_types(policy.words, own_types(policy), by_code.values())
        self._style = make_style(policy.style if style is None else style, words)
        placeholder = placeholder_pattern(router.packs, own_types(policy), words, router.tokenizer.folder)
        self._detector = Detector(router, policy.patterns, policy.lists, partial(threshold_of, policy), placeholder)
        self._standing = read_given(KNOWN, policy.known, router) + read_given(KEEP, policy.keep, router)
        self._masker = masker_for(policy, knowledge, k, router)
        self._releaser = Releaser(policy, router)
        self._index_files = [Path(knowledge).absolute()] if isinstance(knowledge, str | os.PathLike) else []

    def analyze(
        self, text: str, known: Iterable[str] = (), keep: Iterable[str] = (), subject: str | None = None
    ) -> Analysis:
        """Every entity and sentence, whether the policy hides it or not, and why."""
        case, verdicts, decisions, _, flags = self._rule(text, self._given(known, keep, subject))
        return Analysis(
            case.document.packs[0].code, findings_of(case, verdicts, decisions), tuple(case.sentences), flags
        )

    def analyze_many(self, texts: Iterable[str]) -> Iterator[Analysis]:
        return map(self.analyze, _several(texts))

    def anonymize(
        self, text: str, known: Iterable[str] = (), keep: Iterable[str] = (), subject: str | None = None
    ) -> Result:
        """`known` values and the `subject` go and `keep` values stay, under every policy and in all their forms."""
        return self._rewrite(text, self._rule(text, self._given(known, keep, subject)))

    def anonymize_many(
        self, texts: Iterable[str], known: Iterable[str] = (), keep: Iterable[str] = (), subject: str | None = None
    ) -> Iterator[Result]:
        """Lazily, in order, and each text as a document of its own."""
        given = self._given(known, keep, subject)
        return (self._rewrite(text, self._rule(text, given)) for text in _several(texts))

    def anonymize_file(
        self,
        source: _Path,
        target: _Path,
        known: Iterable[str] = (),
        keep: Iterable[str] = (),
        subject: str | None = None,
        *,
        to: str | None = None,
        report: _Path | None = None,
        report_values: bool = False,
    ) -> Result:
        """Writes a file anew in its format, or with `to="txt"` as text. `target` appears only once it has been read
        back and checked; in a folder, it gets the source's name, anonymized. `report` names an .html or .json file.
        """
        anonymize = partial(self._outcome, self._given(known, keep, subject))
        record = Report(Path(report), self._releaser, self._tier, with_values=report_values) if report else None
        return release_path(self._releaser, [Path(source), *self._index_files], target, anonymize, to, record).result

    def _outcome(self, given: list[Given], layout: Layout) -> Outcome:
        ruling = self._rule(layout.text, given, layout)
        result = self._rewrite(layout.text, ruling)
        return Outcome(result, _left_on_purpose(ruling.case, result), lambda: None)

    def _given(self, known: Iterable[str], keep: Iterable[str], subject: str | None) -> list[Given]:
        given = list(self._standing)
        for role, values in ((KNOWN, known), (KEEP, keep), (SUBJECT, subject)):
            listed = [values] if isinstance(values, str) else list(values or ())
            if not all(isinstance(value, str) for value in listed):
                raise TypeError(f"`{role}` takes strings")
            given += read_given(role, listed, self._router)
        return given

    def _detect(self, text: str) -> tuple[Document, Detection]:
        if not isinstance(text, str):
            raise TypeError(f"the text must be a str, not {type(text).__name__}")
        if len(text) > MOST_CHARACTERS:
            raise InputError(f"the text is longer than {MOST_CHARACTERS:,} characters: split it")
        document = self._router.route(text)
        return document, self._detector.detect(document, read(document, self._tier))

    def _assess(self, text: str, given: list[Given], layout: Layout | None = None) -> Assessment:
        policy, profile = self._policy, None
        document, detection = self._detect(text)
        if layout:
            detection = with_layout(document, detection, layout, policy.columns)
        if needs_profile(policy):
            subject = {word for one in given if one.role == SUBJECT for word in one.words}
            profile = profile_of(document, detection, subject, partial(threshold_of, policy))
            detection = with_descriptions(document, detection, *candidates(policy, profile))
        linking = Linker(document, detection, given, self._router).link()
        return Assessment(document, detection, profile, linking, policy.sensitive_from)

    def _rule(self, text: str, given: list[Given], layout: Layout | None = None) -> _Ruling:
        policy, case, anonymity = self._policy, self._assess(text, given, layout), None
        document, linking = case.document, case.linking
        verdicts = [verdict_on(link, policy, case) for link in linking.links]
        decisions = adjusted(policy, document, linking, decide(document, linking, verdicts))
        if self._masker:
            decisions, anonymity = self._masker.mask(document, case.detection, linking, decisions, given)
        if layout:
            decisions = within_segments(document, layout, decisions)
        return _Ruling(case, verdicts, decisions, anonymity, flags_of(policy, case, decisions))

    def _rewrite(self, text: str, ruling: _Ruling) -> Result:
        case = ruling.case
        result = rewrite(text, case.document, ruling.decisions, self._style, case.detection.placeholders)
        return replace(result, anonymity=ruling.anonymity, flags=ruling.flags)


def _several(texts: Iterable[str]) -> Iterable[str]:
    if isinstance(texts, str):
        raise TypeError("expected several texts, not one str")
    return texts


def _left_on_purpose(case: Assessment, result: Result) -> list[Span]:
    hidden = {edit.entity for edit in result.edits}
    spans = [(one.start, one.end) for one, entity, _ in case.linking.links if entity not in hidden]
    spans += [*case.linking.kept, *case.detection.stays, *case.detection.placeholders]
    return [case.document.view.original_span(*span) for span in spans]
