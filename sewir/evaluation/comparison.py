"""One text's labels beside its findings, as runs of whole tokens."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from sewir.corpora.labels import Entry, Span
from sewir.evaluation.report import MISSED, SPURIOUS, WRONG_ENDS, WRONG_TYPE, Mistake

_CONTEXT = 60  # characters on either side


class Run(NamedTuple):
    tokens: range
    type: str


@dataclass(frozen=True, slots=True)
class Comparison:
    entry: Entry
    language: str
    tokens: Sequence[Span]
    labelled: Collection[Run]
    found: dict[Run, float | None]
    """With their scores, if they have any."""

    def is_word(self, token: int) -> bool:
        return any(map(str.isalnum, self.entry.text[slice(*self.tokens[token])]))

    def mistakes(self, counted: Collection[str]) -> list[Mistake]:
        """A label and a finding that overlap make one mistake, not two."""
        labelled, found = set(self.labelled), self.found.keys()
        labels_at, findings_at = by_token(self.labelled), by_token(found)
        pairs: list[tuple[Run | None, Run | None]] = [
            (label, _nearest(label, findings_at))
            for label in self.labelled
            if label.type in counted and label not in found
        ]
        explained = labelled | {finding for _, finding in pairs}
        pairs += [(_nearest(one, labels_at), one) for one in found if one.type in counted and one not in explained]
        pairs.sort(key=lambda pair: min(run.tokens.start for run in pair if run))
        return [self._mistake(label, finding) for label, finding in pairs]

    def _mistake(self, label: Run | None, finding: Run | None) -> Mistake:
        if label and finding:
            kind = WRONG_ENDS if label.type == finding.type else WRONG_TYPE
        else:
            kind = MISSED if label else SPURIOUS
        return Mistake(
            place=self.entry.place,
            kind=kind,
            labelled=self._quote([label]),
            labelled_type=label.type if label else "",
            found=self._quote([finding]),
            found_type=finding.type if finding else "",
            score=self.found[finding] if finding else None,
            context=self._quote([label, finding], margin=_CONTEXT),
        )

    def _quote(self, runs: Iterable[Run | None], margin: int = 0) -> str:
        ends = [offset for run in runs if run for n in (0, -1) for offset in self.tokens[run.tokens[n]]]
        return self.entry.text[max(min(ends) - margin, 0) : max(ends) + margin] if ends else ""


def by_token(runs: Iterable[Run]) -> dict[int, list[Run]]:
    index: dict[int, list[Run]] = defaultdict(list)
    for run in runs:
        for token in run.tokens:
            index[token].append(run)
    return dict(index)


def _nearest(run: Run, others_at: dict[int, list[Run]]) -> Run | None:
    others: Iterator[Run] = (other for token in run.tokens for other in others_at.get(token, ()))
    return max(others, key=lambda other: (other.tokens == run.tokens, other.type == run.type), default=None)
