"""In which language a replacement is written. Codes and hidden values say nothing about the words around them."""

from collections import Counter

from sewir.packs.pack import Pack
from sewir.text.doc import Doc
from sewir.text.spans import SpanSet

_LONGEST_CODE = 3  # capitals, as in AA/385051


class LanguageChooser:
    def __init__(self, doc: Doc, hidden: SpanSet) -> None:
        self._doc, self._hidden = doc, hidden
        self._of_sentences: dict[int, Pack] = {}

    def at(self, offset: int) -> Pack:
        """That of the sentence's real words, or the document's if it has none."""
        doc = self._doc
        if len(doc.packs) == 1:
            return doc.packs[0]
        if (number := doc.sentence_at(offset)) not in self._of_sentences:
            counts = Counter(doc.owners[index] for index in doc.sentences[number] if self._is_word(index))
            self._of_sentences[number] = max(doc.packs, key=counts.__getitem__)
        return self._of_sentences[number]

    def of_name(self, start: int, end: int) -> Pack:
        """That of its own script, unless it is a stranger in its sentence and its document, with no title or clitic."""
        doc, around = self._doc, self.at(start)
        tokens = doc.tokens.touching(start, end)
        own = next(filter(None, (doc.owners[index] for index in tokens)), around)
        is_inflected = doc.owners[tokens[0]] is own and doc.tokens.starts[tokens[0]] < start
        is_titled = tokens[0] > 0 and doc.forms[tokens[0] - 1] in own.lexicon.titles_and_ranks
        return own if around is not doc.packs[0] or is_inflected or is_titled else around

    def _is_word(self, index: int) -> bool:
        tokens = self._doc.tokens
        word = tokens.words[index]
        is_code = (word.isupper() and len(word) <= _LONGEST_CODE) or any(map(str.isdecimal, word))
        return not is_code and not self._hidden.touches(tokens.starts[index], tokens.ends[index])
