"""Makes a `Doc` of each text: normalizes it, tokenizes it, and gives every word to the pack of its language."""

import unicodedata
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import accumulate, chain, pairwise
from operator import itemgetter

import numpy as np
import regex

from sewir.errors import ConfigurationError, UnsupportedLanguageError
from sewir.models.batch import Indexes, numbered
from sewir.packs.pack import Pack
from sewir.region import REGION
from sewir.structure.cells import Divided
from sewir.structure.layout import Layout
from sewir.structure.openings import Opening, OpeningKind, openings_in
from sewir.structure.telegram import ChatExport
from sewir.text.doc import Doc
from sewir.text.font_noise import NoiseFinder
from sewir.text.languages import LanguageFinder, share_sentences
from sewir.text.spans import NO_SPANS, Span, SpanSet
from sewir.text.vocabulary import Vocabulary
from sewir.tokenize.normalizer import View
from sewir.tokenize.tokenizer import Tokenizer, Tokens

AUTO = "auto"

_SHORT_TEXT = 15  # words; a shorter text is never refused
_LETTERS_PER_WORD = 6  # for scripts that have no spaces
# Single letters of the `symbol_script` are symbols, and modifier letters belong to no script.
_UNCOVERED_WORD = regex.compile(rf"(?!\p{{{REGION.symbol_script}}}$)[^\P{{L}}\p{{Common}}]")


class Router:
    """Routes by sentence and by run of script, so that an English name in an Amharic letter is read as English."""

    def __init__(self, packs: Mapping[str, Pack], language: str) -> None:
        """`language` is `AUTO`, or the code of a pack that is to read all text in its script."""
        if language != AUTO and language not in packs:
            raise ConfigurationError(f"unknown language; choose one of {', '.join([AUTO, *packs])}")
        self._forced = packs.get(language)
        by_script: dict[str, list[Pack]] = {}
        for pack in packs.values():
            by_script.setdefault(pack.script.name, []).append(pack)
        if self._forced:
            by_script[self._forced.script.name] = [self._forced]
        self._fallback = self._forced or packs.get(REGION.default_language) or next(iter(packs.values()))
        self.packs = [pack for group in by_script.values() for pack in group]
        self._shared_scripts = [group for group in by_script.values() if len(group) > 1]
        self.tokenizer = Tokenizer([pack.script for pack in self.packs])
        """Reads any mix of the packs' languages, with all of their letter folds."""
        self._noise = NoiseFinder(self.packs)
        self._packs_of_letter = lru_cache(maxsize=4096)(self._packs_with)

    def route(self, text: str | Layout, *, refuse: bool = True) -> Doc:
        """Route one text, as `route_batch` does."""
        return self.route_batch([Layout.of([text]) if isinstance(text, str) else text], refuse=refuse)[0]

    def route_batch(self, layouts: Sequence[Layout], *, refuse: bool = True) -> list[Doc]:
        """Return a `Doc` for each layout. They share one vocabulary.

        A document of which most can't be read raises an error. Without `refuse`, as for a search in a text, nothing
        is refused or set apart as foreign.
        """
        docs = list(map(self._tokenized, layouts))
        words, ids = numbered(list(chain.from_iterable(doc.tokens.words for doc in docs)))
        letters = list(map(itemgetter(0), words))
        owners = {letter: self.owner(letter) for letter in set(letters)}
        _set_vocabulary(docs, Vocabulary(words, list(map(owners.__getitem__, letters))), ids)
        if any(doc.noise for doc in docs):
            _follow_owners(docs)
        if docs and not self._forced and (refuse or self._shared_scripts):
            finder = LanguageFinder(docs[0].vocabulary)
            for doc in docs:
                doc.foreign = finder.foreign_text(doc)
        if self._shared_scripts:
            for doc in docs:
                share_sentences(doc, self.packs, self._shared_scripts)
                _tokenize_by_pack(doc, self._fallback)
            _follow_owners(docs)
        uncovered = _uncovered_words(docs[0].vocabulary) if docs else []
        for doc in docs:
            self._complete(doc, uncovered, refuse=refuse)
        return docs

    def packs_of(self, word: str) -> list[Pack]:
        """Return the packs in whose script a word is. Within a `Doc`, `owners` has the one that its sentence is in."""
        return self._packs_of_letter(word[:1])

    def owner(self, word: str, preferred: Pack | None = None) -> Pack | None:
        """Return the `preferred` pack if a word is in its script, or else the first pack of the word's script."""
        packs = self._packs_of_letter(word[:1])
        return preferred if preferred in packs else packs[0] if packs else None

    def _packs_with(self, letter: str) -> list[Pack]:
        return [pack for pack in self.packs if pack.letter.match(letter)]

    def _tokenized(self, layout: Layout) -> Doc:
        view = self.tokenizer.normalizer.view(layout.text, layout.gaps if isinstance(layout, Divided) else ())
        tokens = self.tokenizer.tokens(view.text)
        openings = [] if isinstance(layout, ChatExport) else openings_in(layout.text)
        openings = [_in_view(opening, view) for opening in openings] if view.dropped or view.added else openings
        joints = SpanSet(_joints(layout, view)) if isinstance(layout, Divided) and layout.joints else NO_SPANS
        bounds = _turn_bounds(openings, view.text) if openings and not joints else ()
        sentences, noise = self.tokenizer.sentences(view.text, tokens, bounds), self._noise.find(view.text)
        return Doc(layout, view, tokens, sentences, noise=noise, openings=openings, joints=joints)

    def _complete(self, doc: Doc, uncovered: list[int], *, refuse: bool) -> None:
        packs = list(filter(None, dict.fromkeys(doc.owners)))
        main = self._forced or (
            packs[0] if len(packs) == 1 else max(packs, key=doc.owners.count, default=self._fallback)
        )
        doc.packs = list(dict.fromkeys([main, *packs]))
        doc.unreadable = [index for index, _ in doc.tokens_of(uncovered) if not _is_noise(doc, index)]
        if doc.view.common != doc.text:
            doc.common_forms = list(_forms_in(doc.view.common, doc.tokens))
        _add_respellings(doc)
        if not refuse:
            doc.foreign = ()
        elif not self._forced:
            _refuse_font_noise(doc)
            _refuse_other_languages(doc)


def _in_view(opening: Opening, view: View) -> Opening:
    at, (start, end, label, kind, stamp) = view.offset, opening
    return Opening(at(start), at(end), (at(label[0]), at(label[1])), kind, stamp and (at(stamp[0]), at(stamp[1])))


def _joints(layout: Divided, view: View) -> Iterator[Span]:
    """Yield where a sentence runs from one segment into the next. Inside a word, that is a letter on each side."""
    for index, reading in layout.joints.items():
        start = view.offset(layout.starts[index])
        yield start - 1, start + (not reading)


def _turn_bounds(openings: Sequence[Opening], text: str) -> Iterator[int]:
    """Yield the offsets at which a turn ends the sentence before it. A message's time is a sentence of its own."""
    counts = Counter(text[slice(*opening.label)] for opening in openings)
    for opening in openings:
        if opening.stamp:
            yield from (opening.start, opening.label[0] if opening.stamp < opening.label else opening.end)
        elif opening.kind is OpeningKind.LABEL and counts[text[slice(*opening.label)]] > 1:
            yield opening.start


def _set_vocabulary(docs: list[Doc], vocabulary: Vocabulary, ids: Indexes) -> None:
    forms, owners = (np.fromiter(column, object, len(column))[ids] for column in (vocabulary.forms, vocabulary.packs))
    bounds = pairwise(accumulate((len(doc.tokens.words) for doc in docs), initial=0))
    for doc, (first, stop) in zip(docs, bounds, strict=True):
        doc.vocabulary, doc.ids, doc.owners = vocabulary, ids[first:stop], owners[first:stop].tolist()
        doc.forms = doc.common_forms = forms[first:stop].tolist()


def _follow_owners(docs: list[Doc]) -> None:
    """Make the vocabulary anew, with an id for each word and pack. No pack owns the noise of an old font."""
    for doc in docs:
        for index in (index for span in doc.noise for index in doc.tokens.touching(*span)):
            doc.owners[index] = None
    entries, ids = numbered([entry for doc in docs for entry in zip(doc.tokens.words, doc.owners, strict=True)])
    _set_vocabulary(docs, Vocabulary([word for word, _ in entries], [pack for _, pack in entries]), ids)


def _tokenize_by_pack(doc: Doc, fallback: Pack) -> None:
    """Fold and tokenize each run of a pack's words by that pack's rules alone. Folding moves no offset."""
    old, runs = doc.tokens, list[tuple[int, Pack]]()
    for index, pack in enumerate(doc.owners):
        if pack and (not runs or runs[-1][1] is not pack):
            runs.append((old.ends[index - 1] if runs else 0, pack))
    texts, tokens, doc.owners = [], Tokens([], [], [], []), []
    runs = runs or [(0, fallback)]
    for (start, pack), end in zip(runs, [*(start for start, _ in runs[1:]), None], strict=True):
        texts.append(text := pack.tokenizer.normalizer.letters(doc.view.unfolded[start:end]))
        tokens.extend(own := pack.tokenizer.tokens(text), start)
        doc.owners += [pack if pack.letter.match(word) else None for word in own.words]

    def renumbered(index: int) -> int:
        return bisect_left(tokens.starts, old.starts[index]) if index < len(old.starts) else len(tokens.starts)

    cuts = dict.fromkeys([0, *(renumbered(sentence.stop) for sentence in doc.sentences)])
    doc.sentences = [range(first, stop) for first, stop in pairwise(cuts)]
    doc.foreign = [foreign._replace(tokens=tokens.touching(*doc.span(foreign.tokens))) for foreign in doc.foreign]
    doc.view, doc.tokens = replace(doc.view, text="".join(texts)), tokens


def _add_respellings(doc: Doc) -> None:
    """Give words their other spellings, so that a value is found in damaged text, or under another pack's folds."""
    for text in dict.fromkeys([doc.view.common, *doc.view.rivals]):
        spellings = zip(doc.ids.tolist(), _forms_in(text, doc.tokens), strict=True) if text != doc.text else ()
        for word, spelling in dict.fromkeys(spellings):
            if spelling != doc.vocabulary.forms[word]:
                doc.respellings.setdefault(word, []).extend(
                    split._replace(stem=spelling[split.prefix : len(spelling) - split.suffix])
                    for split in doc.vocabulary.splits(word)
                )


def _forms_in(text: str, tokens: Tokens) -> Iterator[str]:
    return (text[start:end].lower() for start, end in zip(tokens.starts, tokens.ends, strict=True))


def _uncovered_words(vocabulary: Vocabulary) -> list[int]:
    unowned = np.flatnonzero(vocabulary.pack_numbers == 0).tolist()
    return [word for word in unowned if (form := vocabulary.forms[word])[0].isalpha() and _UNCOVERED_WORD.match(form)]


def _is_noise(doc: Doc, index: int) -> bool:
    place = bisect_left(doc.noise, doc.tokens.ends[index], key=itemgetter(0)) - 1
    return place >= 0 and doc.tokens.starts[index] < doc.noise[place][1]


def _refuse_font_noise(doc: Doc) -> None:
    noisy = sum(len(word) for start, end in doc.noise for word in doc.text[start:end].split())
    if noisy and len(words := doc.text.split()) >= _SHORT_TEXT and 2 * noisy > sum(map(len, words)):
        raise UnsupportedLanguageError(
            "most of the document seems to be in a font older than Unicode, or in the wrong encoding, and can't be "
            "read: convert it to Unicode"
        )


def _refuse_other_languages(doc: Doc) -> None:
    if not (doc.foreign or doc.unreadable):
        return
    sizes = Counter[str]()
    for tokens, language in doc.foreign:
        sizes[language.name] += sum(map(bool, doc.owners[tokens.start : tokens.stop]))
    readable = len(doc.owners) - doc.owners.count(None) - sizes.total()
    if words := [doc.forms[index] for index in doc.unreadable]:
        script = Counter(unicodedata.name(word[0], "unknown").split()[0] for word in words).most_common(1)[0][0]
        sizes[f"{script.title()} letters"] = max(len(words), sum(map(len, words)) // _LETTERS_PER_WORD)
    if sizes.total() >= _SHORT_TEXT and sizes.total() > readable:
        pack = doc.packs[0]
        raise UnsupportedLanguageError(
            f"the document seems to be in {sizes.most_common(1)[0][0]}, which no pack covers, so names would be "
            f"missed. To read it as {pack.declaration.name} all the same, force the language: --lang {pack.code}, "
            f'or language="{pack.code}"'
        )
