"""When words that equal an invented value may be something else, so that to restore them would be a guess."""

import unicodedata
from collections.abc import Sequence

from sewir.packs.pack import Pack
from sewir.rewrite.genders import listed_gender
from sewir.rewrite.persons import is_name_suffix
from sewir.text.doc import Doc
from sewir.text.phrases import PhraseMatch
from sewir.text.spans import SpanSet

_LEAST_LETTERS, _LEAST_DIGITS = 2, 4


class Doubts:
    def __init__(self, doc: Doc, packs: Sequence[Pack], invented: SpanSet) -> None:
        self._doc, self._invented = doc, invented
        self._units = {unit for pack in packs for unit in pack.lexicon.fold(pack.generalizations.units)}

    def is_short(self, found: PhraseMatch[str]) -> bool:
        """Or a shifted year that is an amount here."""
        key, forms = found.value, self._doc.forms
        if not key.isascii() or key.isalpha():
            return len(key) < _LEAST_LETTERS
        if len(key) != _LEAST_DIGITS or not key.isdecimal():
            return len(key) < _LEAST_DIGITS
        beside = {index: forms[index] for index in self._beside(found)}
        following = beside.get(found.tokens.stop)
        return following in self._units or any(unicodedata.category(form[0]) == "Sc" for form in beside.values())

    def is_in_another_name(self, found: PhraseMatch[str]) -> bool:
        """Where Paige Renshaw was invented, Paige Jones is somebody else."""
        return len(found.tokens) == 1 and found.value.isalpha() and any(map(self._is_name, self._beside(found)))

    def _beside(self, found: PhraseMatch[str]) -> list[int]:
        """The tokens before and after it, with no more than a space in between."""
        tokens, text = self._doc.tokens, self._doc.text
        before, after = found.tokens[0] - 1, found.tokens.stop
        gaps = {before: text[tokens.ends[before] : found.start]} if before >= 0 else {}
        if after < len(self._doc.forms):
            gaps[after] = text[found.end : tokens.starts[after]]
        return [index for index, gap in gaps.items() if gap in ("", " ")]

    def _is_name(self, index: int) -> bool:
        doc, tokens = self._doc, self._doc.tokens
        word, form, pack = tokens.words[index], doc.forms[index], doc.owners[index]
        if not pack or len(word) < _LEAST_LETTERS or word.islower() or doc.is_everyday(index):
            return False
        is_no_name = form in pack.lexicon.titles_and_ranks or form in pack.lexicon.never_names
        if is_no_name or is_name_suffix(form, pack) or self._invented.touches(tokens.starts[index], tokens.ends[index]):
            return False
        if word.istitle() and index != doc.sentences[doc.sentence_at(tokens.starts[index])].start:
            return form not in pack.lexicon.designators
        return bool(listed_gender(pack.speller.key(form), pack, [pack]))
