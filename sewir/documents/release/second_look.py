"""Placeholders mislead: ግለሰብ makes a sentence read as a police report, and OCR makes names of it."""

import re
from collections.abc import Container, Iterable, Sequence
from dataclasses import replace

import regex

from sewir.documents.release.outcome import Anonymize
from sewir.packs.pack import Pack
from sewir.policy.policy import Policy, own_types
from sewir.rewrite.placeholders import placeholder_pattern
from sewir.structure.layout import Layout
from sewir.text.router import Router
from sewir.values import PERSON, Edit

_WORD = re.compile(r"\w{2,}")
_NEUTRAL = "XXX"  # "[date of birth]" is a label for the number after it
_USUAL_NAME = re.compile(r"[^\W\d]{3,}")


class SecondLook:
    def __init__(self, policy: Policy, router: Router, anonymize: Anonymize) -> None:
        self._router, self._anonymize, self._folder = router, anonymize, router.tokenizer.normalizer
        self._placeholder = placeholder_pattern(router.packs, own_types(policy), policy.words, self._folder)

    def has_placeholders(self, text: str) -> bool:
        """Whether something has been hidden in a text already."""
        return bool(self._placeholder.search(self._folder.view(text).text))

    def has_own_words(self, text: str) -> bool:
        return bool(_WORD.search(self._placeholder.sub("", self._folder.view(text).text)))

    def unconfirmed(self, layout: Layout, edits: Sequence[Edit]) -> set[Edit]:
        """Those that the policy does not make once a name stands again where a person was hidden."""
        if not edits or not self._placeholder.search(text := self._folder.view(layout.text).text):
            return set()
        names = {self._word_for_person(pack): _stand_in(pack, text.lower()) for pack in self._router.packs}

        def named(found: regex.Match[str]) -> str:
            return names.get("".join(regex.findall(r"\p{L}+", found[0].lower())[:1]), _NEUTRAL)

        texts = (self._placeholder.sub(named, self._folder.view(one.text).text) for one in layout.segments)
        again = Layout([replace(one, text=text) for one, text in zip(layout.segments, texts, strict=True)])
        hidden = {word for edit in self._anonymize(again).result.edits for word in self._words(again, edit)}
        return {edit for edit in edits if (words := self._words(layout, edit)) and hidden.isdisjoint(words)}

    def misread(self, layout: Layout, edits: Iterable[Edit], layers: dict[str, str]) -> set[Edit]:
        """Names that are none, which OCR reads on a page whose own text layer has placeholders and not them."""
        layers = {place: self._folder.view(text).text for place, text in layers.items()}
        layers = {place: text.lower() for place, text in layers.items() if self._placeholder.search(text)}
        return {
            edit
            for edit in edits
            if edit.type == PERSON
            and (layer := layers.get(layout.place_at(edit.start).partition(", table")[0]))
            and not self._looks_like_name(self._router.tokenizer.words(layout.text[edit.start : edit.end]), layer)
        }

    def _looks_like_name(self, words: list[str], layer: str) -> bool:
        usual = [word.lower() for word in words if _USUAL_NAME.fullmatch(word) and not word.islower()]
        printed = {word for one in self._placeholder.finditer(layer) for word in _WORD.findall(one[0])}
        usual = [word for word in usual if self._folder.letters(word) not in printed]
        is_listed = any(word in pack.lexicon.names for word in usual for pack in self._router.packs)
        return is_listed or len(usual) > 1 or (bool(usual) and usual[0] in layer)

    def _words(self, layout: Layout, edit: Edit) -> set[tuple[int, str]]:
        text = self._folder.view(layout.text[edit.start : edit.end]).text
        return {(layout.index_at(edit.start), word) for word in _WORD.findall(text)}

    def _word_for_person(self, pack: Pack) -> str:
        word = self._folder.letters(pack.substitutions.words.get(PERSON, "")).lower()
        return "".join(regex.findall(r"\p{L}+", word)[:1])


def _stand_in(pack: Pack, text: Container[str]) -> str:
    """The commonest name that is no word, and that the text lacks."""
    ranks, everyday = pack.networks.encoder.vectors.ranks, pack.networks.everyday
    names = sorted(
        (name for name in pack.lexicon.names if name in ranks and name not in everyday), key=ranks.__getitem__
    )
    return next((name for name in names if name not in text), "").title()
