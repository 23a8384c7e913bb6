"""Runs all detectors on a document and settles what they found."""

from bisect import bisect_right
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass

import regex

from sewir.detect.clitics import without_clitics
from sewir.detect.mention import Cover, Mention, cut_around, overlay, unite
from sewir.detect.names import NameFinder
from sewir.detect.pattern_files import Pattern
from sewir.detect.patterns import PatternDetector
from sewir.detect.phrases import Phrases, phrase_key
from sewir.detect.readings import Readings
from sewir.detect.tagger import other_mentions, tagged_runs
from sewir.route.document import Document
from sewir.route.router import Router
from sewir.values import DATE_TIME, PERSON, UNKNOWN_SCRIPT

_NOWHERE = Cover(())


@dataclass(frozen=True, slots=True)
class Detection:
    mentions: list[Mention]
    """Sorted and disjoint."""
    readings: Readings
    placeholders: Cover
    stays: Cover
    hidden_columns: Cover = _NOWHERE
    kept_columns: Cover = _NOWHERE
    """The cells under the headers that the policy names."""

    def at(self, offset: int) -> Mention | None:
        index = bisect_right(self.mentions, offset, key=lambda mention: mention.end)
        return self.mentions[index] if index < len(self.mentions) and self.mentions[index].start <= offset else None


class Detector:
    def __init__(
        self,
        router: Router,
        patterns: tuple[Pattern, ...],
        lists: Mapping[str, Sequence[str]],
        threshold: Callable[[str], float],
        placeholder: regex.Pattern[str],
    ) -> None:
        self._patterns = PatternDetector(patterns, router.packs, router.tokenizer.folder)
        words = router.tokenizer.words
        self._lists = Phrases({phrase_key(words(value)): kind for kind, values in lists.items() for value in values})
        self._threshold = threshold
        self._placeholder = placeholder

    def detect(self, document: Document, readings: Readings) -> Detection:
        text = document.text
        values, stays = self._patterns.find(document, self._threshold)
        placeholders = self._placeholders(text, Cover(values))
        listed = [Mention(one.start, one.end, one.value, 1, "list") for one in self._lists.find(document)]
        certain = cut_around(unite(values + listed + _unreadable(document)), placeholders, text)

        runs = tagged_runs(document, readings, self._threshold)
        taken = Cover([*placeholders, *(mention for mention in certain if mention.type != PERSON)])
        names = NameFinder(document, readings, taken).find([run for run in runs if run.type == PERSON])
        names = [name for name in names if name.score >= self._threshold(PERSON) or name.source == "tagger"]
        others = cut_around(other_mentions(document, [run for run in runs if run.type != PERSON]), placeholders, text)
        others = [one for one in others if one.type != DATE_TIME or _is_new_date(one, taken, stays, text)]
        mentions = overlay(unite(certain + without_clitics(document, readings, names)), others, text)
        return Detection(mentions, readings, placeholders, stays)

    def _placeholders(self, text: str, values: Cover) -> Cover:
        """Bare letters inside a value are none: AAA in the passport number AAA123456."""
        matches = self._placeholder.finditer(text)
        return Cover(match.span() for match in matches if not (match[0].isalpha() and values.contains(*match.span())))


def _is_new_date(mention: Mention, taken: Cover, stays: Cover, text: str) -> bool:
    """Beside a value that a pattern found, the tagger's idea of a date adds only stray words."""
    span = mention.start, mention.end
    rest = "".join(text[start:end] for start, end in taken.outside(*span))
    return not stays.touches(*span) and (not taken.touches(*span) or any(map(str.isdigit, rest)))


def _unreadable(document: Document) -> list[Mention]:
    """Text in a script or a language that no pack covers, a line at a time, and the noise of old fonts."""
    runs = [(run, "script") for run in _lines(document, document.unreadable)]
    runs += [(run, "language") for sentence in document.foreign for run in _lines(document, sentence.tokens)]
    mentions = [Mention(*document.span(run), UNKNOWN_SCRIPT, 1, source) for run, source in runs]
    return mentions + [Mention(start, end, UNKNOWN_SCRIPT, 1, "legacy font") for start, end in document.noise]


def _lines(document: Document, indexes: Iterable[int]) -> list[range]:
    """Joins the tokens that follow each other on one line."""
    runs: list[range] = []
    for index in indexes:
        follows = runs and runs[-1].stop == index and not document.breaks[index]
        runs.append(range(runs.pop().start if follows else index, index + 1))
    return runs
