"""Tells whether a file is a release of an original. Only then may the names in it be taken for pseudonyms."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import pairwise

import regex

from sewir.documents.verify.survivors import is_everyday_word
from sewir.rewrite.persons import name_list_of
from sewir.rewrite.pseudonyms.identifiers import is_assigned_phone, reserved_values
from sewir.text.gazetteer import gazetteer_of
from sewir.text.keys import word_key
from sewir.text.router import Router
from sewir.text.spans import Span, SpanSet
from sewir.values import CONTACT_TYPES, PERSON, PHONE_NUMBER

_OTHER_TEXT = "they have too little text in common"
_OTHER_WORDS = "they differ in words that the policy does not hide"
_OTHER_VALUES = "a name or a contact detail is neither the original's nor one that a style invents"

_RESERVED_TYPES = (PHONE_NUMBER, "EMAIL_ADDRESS")  # their invented values can be told from real ones
_MOST_JOINED = 3  # names, when a list has run out
_SHORTEST_KNOWN = 3  # letters; a shorter random word is often a real one
_LETTERS = re.compile(r"[^\W\d_]+")
_CHARACTER = re.compile(r"\w")
_FEW_PAIRS = 10  # with fewer pairs of neighbouring words, single words are compared
_FEW_WORDS = 3  # as many as a wider value may have
_NUMBER = regex.compile(r"(?<![0-9a-f])[0-9]{6,20}(?![0-9a-f])")
_HASH = regex.compile("[0-9a-f]{64,}")
# What the tagger may take for a name: an invented acronym, or the clitics of a redacted word.
_NO_NAME = regex.compile(r"\b(?:[A-Z]{2,4}|\p{Lo}{1,2})\b(?!/)")
_GAP = ""
"""Stands among a text's words for each word of a hidden value or a placeholder."""


class ReleasePair:
    """An original and a text that is said to be its release. `removed` has the spans that a release may lack."""

    def __init__(
        self, original: str, removed: Iterable[Span], release: str, placeholder: regex.Pattern[str], router: Router
    ) -> None:
        self._router, view = router, router.tokenizer.normalizer.view(original)
        hidden = [(view.offset(start), view.offset(end)) for start, end in removed]
        self._inventions = InventedValues({view.text[start:end] for start, end in hidden}, router)
        self._original, self._kept = self._words(view.text, SpanSet(())), self._words(view.text, SpanSet(hidden))
        folded = router.tokenizer.normalizer.view(release).text
        replacements = SpanSet(match.span() for pattern in (placeholder, _HASH) for match in pattern.finditer(folded))
        self._release = self._words(folded, replacements)
        self._added = set(self._release) - {_GAP, *self._original}

    def mismatch(self, new: Collection[tuple[str, str]], *, is_scanned: bool) -> str | None:
        """Say why the two don't belong together, or return None if they do.

        `new` has the type and the text of each value that is to be taken for invented. Two letters on one template
        share most of their text, so such values need more proof. OCR misreads some words of a scan.
        """
        if not self._shares_text():
            return _OTHER_TEXT
        if not new:
            return None
        names = self._added_words_of(_NO_NAME.sub(" ", value) for kind, value in new if kind == PERSON)
        enough = _most if is_scanned else any
        unlisted = {word for word in names if not self._inventions.is_listed(word)}
        if enough([word in unlisted for word in names]) and not self._are_random(unlisted):
            return _OTHER_VALUES
        has_numbers = any(map(str.isnumeric, "".join(self._original)))
        if not has_numbers and enough([bool(_NUMBER.search(value)) for kind, value in new if kind in CONTACT_TYPES]):
            return _OTHER_VALUES
        # Digits in a hash may look like a phone number.
        contacts = [(kind, value) for kind, value in new if kind in _RESERVED_TYPES and self._has_added_word(value)]
        if enough([self._inventions.is_real(*contact) for contact in contacts]):
            return _OTHER_VALUES
        return _OTHER_WORDS if not is_scanned and self._has_other_words(names) else None

    def _shares_text(self) -> bool:
        """Tell whether the release has most of what the policy leaves or, like an excerpt, has little else."""
        kept, released = _pairs(self._kept), _pairs(self._release)
        if len(kept) >= _FEW_PAIRS:
            return _is_mostly_in(kept, released) or _is_mostly_in(released, _pairs(self._original))
        if not (words := self._content_words(self._kept)):
            prose = [word for word in self._added if is_everyday_word(word, self._router.packs)]
            return sum(not self._inventions.is_listed(word) for word in prose) <= _FEW_WORDS
        own = self._content_words(self._release)
        return _is_mostly_in(words, own) or _is_mostly_in(own, set(self._original))

    def _has_added_word(self, value: str) -> bool:
        return not self._added.isdisjoint(map(str.lower, self._router.tokenizer.words(value)))

    def _added_words_of(self, names: Iterable[str]) -> set[str]:
        """Return the release's words, clitics included, that are in these names and not in the original."""
        words = {word.lower() for name in names for word in self._router.tokenizer.words(name)}
        words -= {stem for word in set(self._original) for stem in _stems_of(word, self._router)}
        return {word for word in self._added if not words.isdisjoint(_stems_of(word, self._router))}

    def _are_random(self, names: set[str]) -> bool:
        """Tell whether most of these words are unknown ones, and have the lengths of what stood at their places."""
        before = {lengths for lengths, word in zip(_lengths(self._original), self._kept, strict=True) if not word}
        # Beside a placeholder, the neighbour's length is not known.
        before |= {variant for left, own, right in before for variant in ((0, own, right), (left, own, 0), (0, own, 0))}
        after = [lengths for lengths, word in zip(_lengths(self._release), self._release, strict=True) if word in names]
        unknown = [not self._inventions.is_known(word) for word in names]
        return _most(unknown) and _most([lengths in before for lengths in after])

    def _has_other_words(self, names: set[str]) -> bool:
        """Tell whether another word stands where the policy leaves one. A reviewer may have hidden more `names`."""
        missing = self._content_words(self._kept) - set(self._release)
        return not set(_contexts(self._kept, missing)).isdisjoint(_contexts(self._release, self._added - names))

    def _content_words(self, words: Iterable[str]) -> set[str]:
        """Return the words less those that a style may change beside a value: an article, a preposition, "town"."""
        lexicons = [pack.lexicon for pack in self._router.packs]
        return set(words).difference([_GAP], *(lexicon.common_words | lexicon.designators for lexicon in lexicons))

    def _words(self, folded: str, gaps: SpanSet) -> list[str]:
        tokens = self._router.tokenizer.tokens(folded)
        spans = zip(tokens.words, tokens.starts, tokens.ends, strict=True)
        return [_GAP if gaps.touches(start, end) else word.lower() for word, start, end in spans if word[0].isalnum()]


def _pairs(words: Sequence[str]) -> set[tuple[str, str]]:
    return {pair for pair in pairwise(words) if all(pair)}


def _most(answers: Collection[bool]) -> bool:
    return 2 * sum(answers) > len(answers)


def _is_mostly_in(some: Collection[object], others: Collection[object]) -> bool:
    return 2 * sum(item in others for item in some) >= len(some)


def _lengths(words: Sequence[str]) -> Iterator[tuple[int, int, int]]:
    """Yield each word's length, between those of its neighbours."""
    lengths = [0, *map(len, words), 0]
    return zip(lengths, lengths[1:], lengths[2:], strict=False)


def _contexts(words: Sequence[str], chosen: Collection[str]) -> Iterator[tuple[str, ...]]:
    """Yield the two words before each chosen one, and the two after it."""
    for index, word in enumerate(words):
        if word in chosen:
            sides = ("before", *words[max(index - 2, 0) : index]), ("after", *words[index + 1 : index + 3])
            yield from filter(all, sides)


class InventedValues:
    """Tells the values that a style may have invented from real ones. `hidden` has the original's hidden values."""

    def __init__(self, hidden: Collection[str], router: Router) -> None:
        self._hidden, self._router = hidden, router

    def is_listed(self, word: str) -> bool:
        """Tell whether the word, in lower case, is made of those that pseudonyms are drawn from. None is cut short."""
        stems = map(_LETTERS.findall, _stems_of(word, self._router))
        return "/" not in word and any(all(map(self._is_joined, pieces)) for pieces in stems)

    def is_known(self, word: str) -> bool:
        """Tell whether a pack has the word among its names or in its vocabulary, as it has few random ones."""
        return any(
            split.stem in pack.lexicon.names or split.stem in pack.networks.encoder.vectors.ranks
            for pack in self._router.packs_of(word)
            for split in pack.lexicon.splits(word)
            if len(split.stem) >= _SHORTEST_KNOWN
        )

    def is_real(self, kind: str, value: str) -> bool:
        """Tell whether a phone number or an e-mail address may reach somebody, which an invented one can't."""
        if kind == PHONE_NUMBER:
            return "\n" not in value and is_assigned_phone(value)  # else it may be a code and the next row's number
        return not value.lower().endswith(reserved_values().domains) and _shape(value) not in self._shapes

    def _is_joined(self, letters: str, most: int = _MOST_JOINED) -> bool:
        if len(letters) == 1 or word_key(letters) in self._listed:
            return True
        ends = range(2, min(len(letters) - 1, self._longest + 1)) if most > 1 and not letters.isascii() else ()
        return any(letters[:end] in self._listed and self._is_joined(letters[end:], most - 1) for end in ends)

    @cached_property
    def _shapes(self) -> set[str]:
        return set(map(_shape, self._hidden))

    @cached_property
    def _listed(self) -> set[str]:
        packs = self._router.packs
        phrases = [name for place in gazetteer_of(tuple(packs)).places for name in place.spellings()]
        for pack in packs:
            names = (name for names in name_list_of(pack).pseudonyms.values() for name in names)
            phrases += (spelling for name in names for spelling in (name.name, name.romanized))
            phrases += [*pack.inventions.organizations, pack.inventions.organization]
            phrases += [*pack.grammar.changed.values(), *pack.grammar.persons.values()]
        return set(self._keys(phrases))

    @cached_property
    def _longest(self) -> int:
        return max(map(len, self._listed), default=0)

    def _keys(self, phrases: Iterable[str]) -> Iterable[str]:
        return map(word_key, _LETTERS.findall(self._router.tokenizer.normalizer.letters(" ".join(phrases))))


def _stems_of(word: str, router: Router) -> list[str]:
    """Return a word in lower case, and what is left of it without each choice of clitics, in any pack of its script."""
    return [split.stem for pack in router.packs_of(word) for split in pack.lexicon.splits(word)] or [word]


def _shape(value: str) -> str:
    return _CHARACTER.sub("x", value)
