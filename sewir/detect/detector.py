"""Runs all detectors on a batch of documents, and settles the overlaps among their mentions."""

from collections.abc import Callable, Iterable, Mapping, Sequence

import regex

from sewir.detect.clitics import without_clitics
from sewir.detect.entities import TaggedRun, other_mentions, tagged_runs
from sewir.detect.name_decision import decide_names
from sewir.detect.names import NameFinder
from sewir.detect.patterns.detector import PatternDetector, PatternMatches
from sewir.detect.patterns.schema import Pattern
from sewir.detect.speakers import add_turns
from sewir.detect.tagging import tag
from sewir.text.doc import Doc
from sewir.text.keys import phrase_key
from sewir.text.phrases import PhraseMatcher
from sewir.text.router import Router
from sewir.text.spans import Mention, SpanSet, cut_around, unite
from sewir.values import DATE_TIME, PERSON, UNKNOWN_SCRIPT


class Detector:
    """Finds mentions with the taggers, the patterns and a policy's lists."""

    def __init__(
        self,
        router: Router,
        patterns: tuple[Pattern, ...],
        lists: Mapping[str, Sequence[str]],
        threshold: Callable[[str], float],
        placeholder: regex.Pattern[str],
        *,
        keeps_times: bool = True,
    ) -> None:
        """With `keeps_times`, the times of a chat's messages are no mentions."""
        self._patterns = PatternDetector(patterns, router.packs)
        self._packs, self._keeps_times = tuple(router.packs), keeps_times
        words = router.tokenizer.words
        self._lists = PhraseMatcher(
            {phrase_key(words(value)): kind for kind, values in lists.items() for value in values}
        )
        self._threshold = threshold
        self._placeholder = placeholder

    def detect(self, docs: Sequence[Doc], tier: str) -> None:
        """Set the `scores`, `mentions`, `turns`, `placeholders` and `protected` of documents routed together."""
        matches = iter(self._patterns.find(docs, self._threshold))
        decide_names(docs, scores := tag(docs, tier))
        for doc, runs in zip(docs, tagged_runs(docs, scores, self._threshold), strict=True):
            self._find_mentions(doc, runs, next(matches))

    def _find_mentions(self, doc: Doc, runs: list[TaggedRun], matches: PatternMatches) -> None:
        text = doc.text
        values, protected = unite(matches.values), matches.protected
        placeholders = self._placeholders(text, SpanSet(values))
        listed = [Mention(match.start, match.end, match.value, 1, "list") for match in self._lists.find(doc)]
        certain = cut_around(unite(values + listed + _unreadable(doc)), placeholders, text)

        taken = SpanSet([*placeholders, *(mention for mention in certain if mention.type != PERSON)])
        names = NameFinder(doc, taken).find([run for run in runs if run.type == PERSON], self._threshold(PERSON))
        others = cut_around(other_mentions(doc, [run for run in runs if run.type != PERSON]), placeholders, text)
        others = [other for other in others if other.type != DATE_TIME or _is_new_date(other, taken, protected, text)]
        doc.mentions = doc.overlay(unite(certain + without_clitics(doc, names)), others)
        doc.placeholders, doc.protected = placeholders, protected
        add_turns(doc, self._packs, keeps_times=self._keeps_times)

    def _placeholders(self, text: str, values: SpanSet) -> SpanSet:
        """Find earlier replacements. Bare letters inside a value are none: AAA in the number AAA123456."""
        matches = self._placeholder.finditer(text)
        return SpanSet(match.span() for match in matches if not (match[0].isalpha() and values.contains(*match.span())))


def _is_new_date(mention: Mention, taken: SpanSet, protected: SpanSet, text: str) -> bool:
    """Tell whether the tagger's date adds digits. Beside a value that a pattern found, it adds stray words."""
    span = mention.start, mention.end
    rest = "".join(text[start:end] for start, end in taken.outside(*span))
    return not protected.touches(*span) and (not taken.touches(*span) or any(map(str.isdigit, rest)))


def _unreadable(doc: Doc) -> list[Mention]:
    """Return text in a script or a language that no pack covers, a line at a time, and the noise of old fonts."""
    runs = [(run, "script") for run in _lines(doc, doc.unreadable)]
    runs += [(run, "language") for sentence in doc.foreign for run in _lines(doc, sentence.tokens)]
    mentions = [Mention(*doc.span(run), UNKNOWN_SCRIPT, 1, source) for run, source in runs]
    return mentions + [Mention(start, end, UNKNOWN_SCRIPT, 1, "legacy font") for start, end in doc.noise]


def _lines(doc: Doc, indexes: Iterable[int]) -> list[range]:
    """Join the tokens that follow each other on one line."""
    runs: list[range] = []
    for index in indexes:
        follows = runs and runs[-1].stop == index and not doc.breaks[index]
        runs.append(range(runs.pop().start if follows else index, index + 1))
    return runs
