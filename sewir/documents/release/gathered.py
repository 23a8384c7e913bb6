"""The names and values that are hidden anywhere in a huge file, and the search for them in one of its parts."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

from sewir.documents.release.names import TELLING_DIGITS
from sewir.documents.verify.hidden import is_everyday
from sewir.link.names import Name, NameKeys, Parts
from sewir.text.doc import Doc
from sewir.text.phrases import PhraseMatcher, phrase_key
from sewir.text.router import Router
from sewir.values import AGE, DATE_TIME, PERSON, QUANTITY, UNKNOWN_SCRIPT

_FOUND_ANYWHERE = ("EMAIL_ADDRESS", "URL", "IP_ADDRESS", UNKNOWN_SCRIPT)
_VAGUE = (AGE, DATE_TIME, QUANTITY)
_SHORTEST, _ENDING = 2, 6  # letters


class Value(NamedTuple):
    """Something hidden, as it was written."""

    text: str
    type: str


class Gathered:
    """An index of hidden values. A search takes time by the size of the text, not by that of the index."""

    def __init__(self, router: Router) -> None:
        self._router, self._keys = router, NameKeys(router)
        self._phrases: dict[str, dict[str, Value]] = defaultdict(dict)
        """Under the last letters of each phrase's key, and the short keys under ""."""
        self._bearers: dict[str, Value] = {}
        """For each part of a name, one name that has it: a full one, if there is any."""
        self._fullest: dict[Parts, tuple[int, Value]] = {}
        """For each short form, the size and the text of a name that it may mean."""

    def add(self, values: Iterable[Value]) -> None:
        """Index the values that could stand unnoticed somewhere else."""
        for value in values:
            if value.type in _FOUND_ANYWHERE:
                continue
            words = self._words(value)
            phrases = [words] if self._is_distinctive(value, words) else []
            if value.type == PERSON:
                phrases += [list(pair) for pair in pairwise(words)]
                for part in self._keys.name(words).parts:
                    if part not in self._bearers or len(self._bearers[part].text.split()) == 1 < len(words):
                        self._bearers[part] = value
            for key in map(phrase_key, phrases):
                if len(letters := _letters(key)) >= _SHORTEST:
                    self._phrases[letters[-_ENDING:] if len(letters) >= _ENDING else ""].setdefault(key, value)

    def add_short_forms(self, values: Iterable[Value]) -> None:
        """Note whom each short form means: the longest name, and of equally long ones the last added."""
        for value, name in self._names(values):
            for form in name.forms():
                if len(name.parts) >= self._fullest.get(form, (len(form) + 1,))[0]:
                    self._fullest[form] = len(name.parts), value

    def full_names(self, values: Iterable[Value]) -> list[Value]:
        """Return the longer names that are meant by those short forms that no name among the values explains."""
        names = [name for _, name in self._names(values)]
        explained = {form for name in names for form in name.forms() if form != name.parts}
        return [
            self._fullest[one.parts][1] for one in names if one.parts in self._fullest and one.parts not in explained
        ]

    def found_in(self, text: str) -> list[Value]:
        """Return the values that the text may mention, whole or by a part of a name, which may be misspelt."""
        if not self._phrases and not self._bearers:
            return []
        doc = self._router.route(text, refuse=False)
        letters = _letters(phrase_key(doc.forms))
        endings = {"", *(letters[at : at + _ENDING] for at in range(len(letters)))}
        phrases = {
            key: one for ending in filter(self._phrases.get, endings) for key, one in self._phrases[ending].items()
        }
        whole = [found.value for found in PhraseMatcher(phrases).find(doc)]
        return [*whole, *(self._bearers[part] for part in self._parts_in(doc) if part in self._bearers)]

    def _parts_in(self, doc: Doc) -> Iterator[str | None]:
        for pack in doc.packs:
            forms = dict.fromkeys(form for form, owner in zip(doc.forms, doc.owners, strict=True) if owner is pack)
            for form in forms if doc.view.rivals else self._keys.may_spell(forms, pack):
                yield from (self._keys.find(cut.stem, pack) for cut in doc.splits[form] if len(cut.stem) > 1)
            for form in (form for form in forms if form not in pack.networks.everyday):
                for cut, loose in zip(pack.splits[form], pack.loose_keys[form], strict=True):
                    yield from self._keys.near(loose, cut.stem in pack.lexicon.names)[:1]

    def _names(self, values: Iterable[Value]) -> list[tuple[Value, Name]]:
        return [(value, self._keys.name(self._words(value))) for value in values if value.type == PERSON]

    def _words(self, value: Value) -> list[str]:
        return [word.lower() for word in self._router.tokenizer.words(value.text)]

    def _is_distinctive(self, value: Value, words: list[str]) -> bool:
        if value.type in _VAGUE:
            return sum(map(str.isnumeric, value.text)) >= TELLING_DIGITS
        return len(words) > 1 or not all(is_everyday(word, self._router) for word in words)


def _letters(key: str) -> str:
    return "".join(filter(str.isalnum, key))
