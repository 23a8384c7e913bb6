"""The stages from text to result: route, detect, link, decide and rewrite, for a batch of documents."""

import hashlib
import json
import os
import pickle
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import nullcontext
from functools import lru_cache, partial
from importlib.metadata import version
from itertools import chain
from pathlib import Path

from sewir.config import place_of
from sewir.detect.detector import Detector
from sewir.detect.layout import apply_layout, apply_quotes
from sewir.detect.profile import add_descriptions, profiles_of
from sewir.errors import ConfigurationError, InputError, SewirError
from sewir.files import checksum_of
from sewir.keys import Key
from sewir.knowledge.index import Index
from sewir.knowledge.masking import masker_for
from sewir.link.belongings import link_belongings
from sewir.link.codes import CODE_TYPE, link_codes
from sewir.link.given import KEEP, KNOWN, ONLY, SUBJECT, GivenValues, read_given
from sewir.link.linker import link
from sewir.memory import collector_paused, return_freed_memory
from sewir.models.bases import check_extra
from sewir.packs.pack import BEST, FAST, TIERS, load_packs
from sewir.policy.court_names import add_names, listed_parties, without_states, without_terms
from sewir.policy.decider import Decider
from sewir.policy.page_breaks import page_breaks, read_across_pages, without_page_numbers
from sewir.policy.policy import Policy, built_in_policies, hides_everywhere, own_types, threshold_of
from sewir.policy.verdicts import candidates, needs_profile
from sewir.policy.volume import sections_of, separate_decisions
from sewir.rewrite.ledger import Ledger
from sewir.rewrite.rewriter import Rewriter
from sewir.rewrite.styles.placeholders import placeholder_pattern, with_own_types
from sewir.structure.cells import divided
from sewir.structure.changes import changes_of
from sewir.structure.layout import MOST_CHARACTERS, Layout
from sewir.structure.telegram import as_chat
from sewir.text.doc import Doc
from sewir.text.layers import Decision, Link
from sewir.text.router import Router
from sewir.text.spans import Mention, Span, SpanSet
from sewir.values import DATE_TIME, Analysis, Finding, Result
from sewir.vault.vault import Vault

_BATCH_CHARACTERS, _BATCH_DOCUMENTS = 50_000, 512
_MANY_TOKENS = 100_000
_LONG_LIST = 100  # entries
_PACK_FILES = ("*.yaml", "lists/*", "models/manifest.json")  # the manifest has the models' checksums


class Pipeline:
    """The stages, set up for one policy and one set of options. It can be pickled, and threads may share it."""

    def __init__(
        self,
        policy: str | os.PathLike[str] | Policy,
        style: str | None,
        language: str,
        tier: str,
        key: Key | None,
        knowledge: Path | Index | None,
        k: int | None,
        packs: list[Path],
    ) -> None:
        if tier not in TIERS:
            raise ConfigurationError(f"unknown tier; this release has {', '.join(TIERS)}")
        source = policy
        self.policy = policy = source if isinstance(source, Policy) else Policy.load(source)
        by_code = load_packs(packs)
        if strange := policy.words.keys() - by_code.keys():
            place = "the policy" if isinstance(source, Policy) else place_of(Path(source), ("words", min(strange)))
            raise ConfigurationError(f"{place}: words.{min(strange)}: the languages are {', '.join(by_code)}")
        self.router = router = Router(by_code, language)
        if tier == BEST and any(voter.base for pack in by_code.values() for voter in pack.networks.manifest.voters):
            check_extra()
        self.tier, self.style, self.key = tier, style, key
        self.knowledge = knowledge.absolute() if isinstance(knowledge, Path) else knowledge
        named = (
            [knowledge] if isinstance(source, Policy) or source in built_in_policies() else [knowledge, Path(source)]
        )
        self.files = [file.absolute() for file in named if isinstance(file, Path)]
        """The files that the options name. No output may take their place."""
        self._arguments = policy, style, language, tier, key, self.knowledge, k, list(map(Path.absolute, packs))

        self._masker = masker_for(policy, knowledge, k, router)
        words = with_own_types(policy.words, own_types(policy), router.packs)
        self._rewriter = Rewriter(policy, style, words, router, key)
        self.placeholder = placeholder_pattern(router.packs, own_types(policy), words, router.tokenizer.normalizer)
        self._threshold = partial(threshold_of, policy)
        keeps_times = not (hides_everywhere(policy, DATE_TIME) or policy.hide_identifiers)
        self._detector = Detector(
            router, policy.patterns, policy.lists, self._threshold, self.placeholder, keeps_times=keeps_times
        )
        self._decider, self._needs_profile = Decider(policy), needs_profile(policy)
        listed = read_given(KNOWN, policy.known, router) + read_given(KEEP, policy.keep, router)
        self._policy_values = GivenValues(listed, router)
        self._last_given: tuple[dict[str, list[str]], GivenValues] | None = None

    def given(
        self, known: Iterable[str] = (), keep: Iterable[str] = (), subject: str | None = None, only: Iterable[str] = ()
    ) -> GivenValues:
        """Read and index the caller's lists, together with those of the policy.

        The last long lists are kept, since a program often passes the same ones with each of many texts.
        """
        lists = {KNOWN: as_list(known), KEEP: as_list(keep), SUBJECT: as_list(subject), ONLY: as_list(only)}
        if not (size := sum(map(len, lists.values()))):
            return self._policy_values
        if (last := self._last_given) and last[0] == lists:
            return last[1]
        values = list(self._policy_values.values)
        with collector_paused() if size >= _LONG_LIST else nullcontext():
            for role, entries in lists.items():
                if not all(isinstance(entry, str) for entry in entries):
                    raise TypeError(f"`{role}` takes strings")
                values += read_given(role, entries, self.router)
            given = GivenValues(values, self.router)
        if size >= _LONG_LIST:
            self._last_given = lists, given
        return given

    def run_whole(self, layout: Layout, given: GivenValues, label: str = "the text") -> Doc:
        """Run a document that stands by itself, and so must have every name of `only`. Errors call it `label`."""
        [doc] = self.run([layout], given := given.watched_for_only())
        given.require_only(label)
        return doc

    def run_many(self, layouts: Iterable[Layout], given: GivenValues) -> Iterator[Doc]:
        """Run any number of documents lazily, in order and in batches. An error is raised in its document's turn."""
        return map(
            checked, chain.from_iterable(self.run_each(batch, [given] * len(batch)) for batch in _batches(layouts))
        )

    def run_each(self, layouts: Sequence[Layout], given: Sequence[GivenValues]) -> Sequence[Doc | SewirError]:
        """Run a batch. A document that fails gives its error, and the others are not affected."""
        try:
            return self.run(layouts, given)
        except SewirError as error:
            if len(layouts) == 1:
                return [error]
        half = len(layouts) // 2
        return [*self.run_each(layouts[:half], given[:half]), *self.run_each(layouts[half:], given[half:])]

    def run(
        self, layouts: Sequence[Layout], given: GivenValues | Sequence[GivenValues], *, hidden_from: int | None = None
    ) -> list[Doc]:
        """Take documents through every stage but `rewrite`. `given` holds for all of them, or has an item for each.

        A part of a huge file ends with the values that its other parts hide. `hidden_from` is where those begin.
        """
        docs = self.detect(list(map(self._structured, layouts)))
        lists = dict(zip(docs, [given] * len(docs) if isinstance(given, GivenValues) else given, strict=True))
        for doc, layout in zip(docs, layouts, strict=True):
            if not doc.layout.is_plain:
                apply_quotes(doc, layout)
                apply_layout(doc, self.policy.columns)
            if self.policy.find_decisions:
                if hidden_from is not None:
                    doc.sections = sections_of(doc, is_part=True)
                doc.page_breaks = page_breaks(doc)
                read_across_pages(doc, self._detect_excerpts)
                add_names(doc, list(listed_parties(doc)))
        if self._needs_profile:
            profiles = profiles_of(docs, [lists[doc].subject_words for doc in docs], self._threshold)
            for doc, profile in zip(docs, profiles, strict=True):
                doc.profile = profile
                add_descriptions(doc, *candidates(self.policy, profile))
        for doc in docs:
            if doc.page_breaks:
                doc.mentions = without_page_numbers(doc)
            if doc.sections:
                doc.mentions = without_states(doc)
            link(doc, lists[doc], self.router)
            link_codes(doc, self._threshold(CODE_TYPE))
            link_belongings(doc)
            if doc.sections:
                doc.links = without_terms(doc)
            if doc.is_volume:
                separate_decisions(doc)
        self._decider.decide(docs, mask=lambda doc: self._mask(doc, lists[doc]), hidden_from=hidden_from)
        return docs

    def _structured(self, layout: Layout) -> Layout:
        """Return a layout divided into the cells, cues or messages that its content has."""
        layout = divided(_within_limit(layout)) or layout
        return layout if layout.is_plain else as_chat(layout, self.policy.columns) or layout

    def _mask(self, doc: Doc, given: GivenValues) -> None:
        if self._masker:
            doc.decisions, doc.guarantee = self._masker.mask(doc, doc.decisions, given.values)

    def detect(self, layouts: Sequence[Layout]) -> list[Doc]:
        """Route documents, and find their mentions in the text alone."""
        docs = self.router.route_batch(list(map(_within_limit, layouts)))
        for doc in docs if self.policy.find_decisions else ():
            doc.sections = sections_of(doc)
            if doc.is_volume:
                doc.openings = ()  # the labels and names that recur in its headings are no speakers
        self._detector.detect(docs, self.tier)
        _tidy_after(docs)
        return docs

    def _detect_excerpts(self, layouts: Sequence[Layout]) -> list[Doc]:
        """Find the mentions in a few words of a document. Their language is no reason to refuse it."""
        self._detector.detect(docs := self.router.route_batch(layouts, refuse=False), self.tier)
        return docs

    def rewrite(self, doc: Doc, ledger: Ledger | None = None) -> Result:
        """Replace what was decided on. The `ledger` has what other documents or parts were given."""
        guarantee = doc.guarantee
        _tidy_after([doc])
        return self._rewriter.rewrite(doc, ledger, guarantee.may_widen if guarantee else lambda words, members: True)

    def analysis_of(self, doc: Doc) -> Analysis:
        """Return a document's findings and sentences, with what the policy says of them."""
        return self._decider.analysis_of(doc)

    def rewrite_into(self, vault: Vault | None, doc: Doc) -> Result:
        """Rewrite a document, and store in the vault how to restore each of the segments that it came as."""
        layout = doc.layout.undivided
        with vault.writing(self.key) if vault else nullcontext() as contents:
            result = self.rewrite(doc, contents.ledger if contents else None)
            if contents:
                for segment, changes in zip(layout.segments, changes_of(layout, result), strict=True):
                    contents.record([segment.text], [changes])
        return result

    def link_quickly(self, doc: Doc, given: GivenValues) -> None:
        """Detect and link with the fast models, for interactive review."""
        self._detector.detect([doc], FAST)
        link(doc, given, self.router)

    def rewrite_reviewed(
        self, text: str, findings: Sequence[Finding], closed: Iterable[Span], secret: str, *, may_widen: bool
    ) -> Result:
        """Rewrite by a person's decisions, without running a model. No edit takes in words that are `closed`."""
        doc = self.router.route(text, refuse=False)
        at = doc.view.offset
        for finding in findings:
            start, end = at(finding.start), at(finding.end)
            doc.links.append(Link(Mention(start, end, finding.type, finding.score, finding.source), finding.entity, ()))
            if finding.hidden:
                doc.decisions.append(Decision(start, end, finding.type, finding.entity, finding.reason, finding.detail))
        doc.kept = SpanSet((at(start), at(end)) for start, end in closed)
        doc.placeholders = SpanSet(match.span() for match in self.placeholder.finditer(doc.text))
        doc.sections = sections_of(doc) if self.policy.find_decisions else ()
        return self._rewriter.rewrite(doc, Ledger(secret, runs_on=False), lambda words, members: may_widen)

    def fingerprint(self) -> str:
        """Return a digest of all that a result depends on. It is the same on every machine."""
        policy, style, language, tier, key, knowledge, k, _ = self._arguments
        index = knowledge.about.digest if isinstance(knowledge, Index) else knowledge and checksum_of(knowledge)
        files = [file for pack in self.router.packs for some in _PACK_FILES for file in sorted(pack.folder.glob(some))]
        settings = [
            *(version("sewir"), policy.model_dump(mode="json"), style, language, tier, index, k),
            *(key and key.secret("settings").hex(), [checksum_of(file) for file in files if file.is_file()]),
        ]
        return hashlib.sha256(json.dumps(settings, sort_keys=True).encode()).hexdigest()

    def __reduce__(self) -> tuple[Callable[[bytes], "Pipeline"], tuple[bytes]]:
        """Pickle the options, key included. The other process loads the models itself, once."""
        return _rebuilt, (pickle.dumps(self._arguments),)


@lru_cache(maxsize=4)
def _rebuilt(arguments: bytes) -> Pipeline:
    return Pipeline(*pickle.loads(arguments))


def as_list(entries: Iterable[str] | None) -> list[str]:
    """Return the entries of a caller's list, which may also be one string or None."""
    return [] if entries is None else [entries] if isinstance(entries, str) else list(entries)


def _batches(layouts: Iterable[Layout]) -> Iterator[list[Layout]]:
    """Group layouts into batches. The first ones are small, so that a slow source gets its first results soon."""
    batch, size, most = list[Layout](), 0, 1
    try:
        for layout in layouts:
            batch.append(layout)
            if (size := size + len(layout.text)) >= _BATCH_CHARACTERS or len(batch) >= most:
                yield batch
                batch, size, most = [], 0, min(8 * most, _BATCH_DOCUMENTS)
    except Exception:
        yield batch  # the source's error comes in its turn too
        raise
    yield batch


def checked(doc: Doc | SewirError) -> Doc:
    """Return a document of a batch, or raise the error that it gave."""
    if isinstance(doc, SewirError):
        raise doc
    return doc


def _tidy_after(docs: Sequence[Doc]) -> None:
    if sum(len(doc.ids) for doc in docs) > _MANY_TOKENS:
        return_freed_memory()


def _within_limit(layout: Layout) -> Layout:
    if len(layout.text) > MOST_CHARACTERS:
        raise InputError(f"the text is longer than {MOST_CHARACTERS:,} characters: split it")
    return layout
