"""Chooses the language in which a replacement is written."""

from collections import Counter

from sewir.packs.pack import Pack
from sewir.text.doc import Doc
from sewir.text.layers import Decision
from sewir.text.spans import SpanSet
from sewir.values import PERSON

_LONGEST_CODE = 3  # capitals, as in AA/385051


class LanguageChooser:
    """Tells the language at each place in a document. Codes and hidden values do not count as words of a language."""

    def __init__(self, doc: Doc, hidden: SpanSet) -> None:
        self._doc, self._hidden = doc, hidden
        self._of_sentences: dict[int, Pack] = {}
        self._mixed = SpanSet(doc.span(tokens) for _, tokens in doc.other_sentences)

    def at(self, offset: int) -> Pack:
        """Return the pack that has most words of an offset's sentence, or the document's if there are none."""
        doc, main = self._doc, self._doc.packs[0]
        if len(doc.packs) == 1:
            return main
        if (number := doc.sentence_at(offset)) not in self._of_sentences:
            sentence, owners = doc.sentences[number], doc.owners
            others = [owners[index] for index in sentence if owners[index] not in (main, None) and self._is_word(index)]
            if others:
                others += [main for index in sentence if owners[index] is main and self._is_word(index)]
            self._of_sentences[number] = max(doc.packs, key=Counter(others).__getitem__) if others else main
        return self._of_sentences[number]

    def of(self, decision: Decision) -> Pack:
        """Return the pack that writes a decision's replacement.

        A name keeps its own pack, unless it has no title or clitic and its sentence is in the document's language.
        """
        if not self._mixed.touches(decision.start, decision.end):
            return self._doc.packs[0]
        doc, start, around = self._doc, decision.start, self.at(decision.start)
        if decision.type != PERSON or len(doc.packs) == 1 or (own := owner_of(doc, *decision[:2])) in (around, None):
            return around
        first = doc.tokens.touching(start, decision.end).start
        is_inflected = doc.owners[first] is own and doc.tokens.starts[first] < start
        is_titled = first > 0 and doc.forms[first - 1] in own.lexicon.titles_and_ranks
        return own if around is not doc.packs[0] or is_inflected or is_titled else around

    def _is_word(self, index: int) -> bool:
        tokens = self._doc.tokens
        word = tokens.words[index]
        is_code = (word.isupper() and len(word) <= _LONGEST_CODE) or any(map(str.isdecimal, word))
        return not is_code and not self._hidden.touches(tokens.starts[index], tokens.ends[index])


def owner_of(doc: Doc, start: int, end: int) -> Pack | None:
    """Return the pack that reads the first word of a span, if the span has a word."""
    tokens = doc.tokens.touching(start, end)
    return next(filter(None, doc.owners[tokens.start : tokens.stop]), None)


def own_words(doc: Doc, start: int, end: int) -> list[str]:
    """Return a span's words as their packs' lists spell them. `Doc.words` applies the letter folds of all packs."""
    if doc.common_forms is doc.forms:
        return doc.words(start, end)
    starts, ends = doc.tokens.starts, doc.tokens.ends
    return [doc.text[max(start, starts[n]) : min(end, ends[n])].lower() for n in doc.tokens.touching(start, end)]
