"""Applies decisions to the original text."""

from collections import Counter
from collections.abc import Iterable

from sewir.decide.decisions import Decision
from sewir.detect.mention import Cover
from sewir.rewrite.styles import Style
from sewir.route.document import Document
from sewir.tokenize.folding import Folder
from sewir.values import Edit, Result


class _Numbers:
    """Counts the entities of each replacement word, past the numbers that the text's placeholders already have."""

    def __init__(self, style: Style, document: Document, placeholders: Cover) -> None:
        self._style, self._packs = style, document.packs
        self._fold = Folder(pack.script for pack in self._packs).letters if any(placeholders) else str
        self._taken = {document.text[start:end] for start, end in placeholders}
        self._counts: Counter[str] = Counter()
        self._numbers: dict[int, int] = {}

    def of(self, entity: int, kind: str) -> int:
        if entity not in self._numbers:
            word = self._style.replacement(kind, 0, self._packs[0])
            self._counts[word] += 1
            while self._is_taken(kind, self._counts[word]):
                self._counts[word] += 1
            self._numbers[entity] = self._counts[word]
        return self._numbers[entity]

    def _is_taken(self, kind: str, number: int) -> bool:
        return any(
            self._fold(word := self._style.replacement(kind, number, pack)) in self._taken
            and word != self._style.replacement(kind, 0, pack)
            for pack in self._packs
        )


def rewrite(text: str, document: Document, decisions: Iterable[Decision], style: Style, placeholders: Cover) -> Result:
    numbers = _Numbers(style, document, placeholders)
    pieces, edits, position, shift = [], [], 0, 0
    for decision in decisions:
        start, end = document.view.original_span(decision.start, decision.end)
        pack = document.sentence_packs[document.sentence_at(decision.start)]
        replacement = style.replacement(decision.type, numbers.of(decision.entity, decision.type), pack)
        output = start + shift, start + shift + len(replacement)
        edits.append(Edit(start, end, replacement, decision.type, decision.entity, decision.reason, *output))
        pieces += [text[position:start], replacement]
        position, shift = end, output[1] - end
    return Result("".join(pieces) + text[position:], document.packs[0].code, tuple(edits))
