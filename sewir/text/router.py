"""Routes by run of text, so that an English name in an Amharic letter is read as English."""

import unicodedata
from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from itertools import groupby

import regex

from sewir.errors import ConfigurationError, UnsupportedLanguageError
from sewir.models.language_id import language_identifier
from sewir.packs.lexicon import AffixSplit
from sewir.packs.pack import Pack
from sewir.structure.cells import Divided
from sewir.structure.layout import Layout
from sewir.text.doc import Doc, Passage
from sewir.text.font_noise import NoiseFinder
from sewir.text.languages import ForeignFinder, ForeignText, by_common_words, by_language
from sewir.tokenize.normalizer import View
from sewir.tokenize.tokenizer import Tokenizer, Tokens

AUTO = "auto"

_NAME_SIZES = range(2, 4)

# Single Greek letters are symbols, and modifier letters belong to no script.
_FOREIGN_WORD = regex.compile(r"(?!\p{Greek}$)[^\P{L}\p{Common}]")


class Router:
    def __init__(self, packs: Mapping[str, Pack], language: str) -> None:
        if language != AUTO and language not in packs:
            raise ConfigurationError(f"unknown language; choose one of {', '.join([AUTO, *packs])}")
        self._forced = packs.get(language)
        by_script: dict[str, list[Pack]] = {}
        for pack in packs.values():
            by_script.setdefault(pack.script.name, []).append(pack)
        if self._forced:
            by_script[self._forced.script.name] = [self._forced]
        self._fallback = self._forced or packs.get("en") or next(iter(packs.values()))
        self.packs = [pack for rivals in by_script.values() for pack in rivals]
        self._rivals = [rivals for rivals in by_script.values() if len(rivals) > 1]
        self.tokenizer = Tokenizer([pack.script for pack in self.packs])
        self._noise = NoiseFinder(self.packs)

    def route(self, text: str | Layout, *, refuse: bool = True) -> Doc:
        """Folds and tokenizes a text, and gives each word its pack.

        Without `refuse`, for a search in a text, nothing is refused or set apart as foreign.
        """
        layout = Layout.of([text]) if isinstance(text, str) else text
        view = self.tokenizer.normalizer.view(layout.text, layout.gaps if isinstance(layout, Divided) else ())
        tokens = self.tokenizer.tokens(view.text)
        sentences = self.tokenizer.sentences(view.text, tokens)
        forms = [word.lower() for word in tokens.words]
        owner_of = self._owners(dict.fromkeys(forms))
        owners = list(map(owner_of.__getitem__, forms))
        noise = self._noise.find(view.text)
        for index in (index for span in noise for index in tokens.touching(*span)):
            owners[index] = None
        foreign = self._foreign(tokens, sentences, owners) if not self._forced and (refuse or self._rivals) else []
        if self._rivals:
            foreign = self._share(sentences, foreign, forms, owners)
            owner_of |= {form: pack for form, pack in zip(forms, owners, strict=True) if pack}
        splits = {form: pack.splits[form] if pack else [AffixSplit(0, form, 0)] for form, pack in owner_of.items()}
        unowned = {form for form, pack in owner_of.items() if not pack and _FOREIGN_WORD.match(form)}
        sizes = Counter(filter(None, owners))
        main = self._forced or max(sizes, key=sizes.__getitem__, default=self._fallback)
        packs = list(dict.fromkeys([main, *sizes]))
        sentence_packs = [_main_pack(owners[s.start : s.stop], packs) for s in sentences]
        doc = Doc(
            layout=layout,
            view=view,
            tokens=tokens,
            forms=forms,
            breaks=tokens.breaks(),
            owners=owners,
            splits=splits | _respelled(splits, view, tokens, forms) if view.rivals else splits,
            unreadable=[index for index, form in enumerate(forms) if form in unowned] if unowned else [],
            foreign=foreign if refuse else [],
            noise=noise,
            sentences=sentences,
            sentence_starts=[tokens.starts[sentence.start] for sentence in sentences],
            sentence_packs=sentence_packs,
            passages=list(_passages(sentences, sentence_packs, owners)),
            packs=packs,
        )
        if refuse and not self._forced:
            refuse_font_noise(doc)
            refuse_other_languages(doc)
        return doc

    def packs_of(self, word: str) -> list[Pack]:
        """Return the packs in whose script a word is. Within a `Doc`, `owners` has the one that its sentence is in."""
        return [pack for pack in self.packs if pack.letter.match(word)]

    def owner(self, word: str) -> Pack | None:
        return next((pack for pack in self.packs if pack.letter.match(word)), None)

    def _owners(self, forms: Collection[str]) -> dict[str, Pack | None]:
        """The first pack for each form's script."""
        of_letters = {letter: self.owner(letter) for letter in {form[0] for form in forms}}
        return {form: of_letters[form[0]] for form in forms}

    def _foreign(self, tokens: Tokens, sentences: list[range], owners: list[Pack | None]) -> list[ForeignText]:
        """A script that only a user's pack brings is unknown to the identifier."""
        codes = {language.code for language in language_identifier().languages}
        if not all(pack.code in codes for pack in self.packs):
            owners = [pack if pack and pack.code in codes else None for pack in owners]
        return list(ForeignFinder(tokens, sentences, owners).find())

    def _share(
        self, sentences: list[range], foreign: list[ForeignText], forms: list[str], owners: list[Pack | None]
    ) -> list[ForeignText]:
        """Changes the owners where packs have the same script, and gives the foreign sentences that none took."""
        claims = by_language(self.packs, foreign, forms)
        shares = [share for rivals in self._rivals for share in by_common_words(rivals, sentences, forms)]
        for tokens, pack in (*shares, *((sentence.tokens, pack) for sentence, pack in claims.items())):
            for index in tokens:
                if (owner := owners[index]) and owner.script.name == pack.script.name:
                    owners[index] = pack
        return [sentence for sentence in foreign if sentence not in claims]


def _respelled(
    splits: Mapping[str, list[AffixSplit]], view: View, tokens: Tokens, forms: list[str]
) -> dict[str, list[AffixSplit]]:
    """So that a value is found though it was copied from the damaged text, or its line was misjudged."""
    spellings = dict.fromkeys(
        (form, rival[start:end].lower())
        for rival in view.rivals
        for form, start, end in zip(forms, tokens.starts, tokens.ends, strict=True)
    )
    respelled: dict[str, list[AffixSplit]] = {}
    for form, spelling in spellings:
        if spelling != form:
            others = [split._replace(stem=spelling[split.prefix : len(form) - split.suffix]) for split in splits[form]]
            respelled[form] = respelled.get(form, splits[form]) + others
    return respelled


def _main_pack(owners: list[Pack | None], packs: list[Pack]) -> Pack:
    return packs[0] if len(packs) == 1 else max(packs, key=owners.count)


def _passages(sentences: list[range], sentence_packs: list[Pack], owners: list[Pack | None]) -> Iterator[Passage]:
    for number, (sentence, main) in enumerate(zip(sentences, sentence_packs, strict=True)):
        yield Passage(main, sentence, number)
        if set(owners[sentence.start : sentence.stop]) - {main, None}:
            runs = groupby(filter(owners.__getitem__, sentence), key=owners.__getitem__)
            for place, (pack, run) in enumerate((pack, list(run)) for pack, run in runs):
                # Amid words that it can't read, the main pack does better on a short run alone.
                if pack and (pack is not main or (place and len(run) in _NAME_SIZES)):
                    yield Passage(pack, range(run[0], run[-1] + 1), number)


_SHORT_TEXT = 15  # words
_LETTERS_PER_WORD = 6  # for scripts that have no spaces


def refuse_font_noise(doc: Doc) -> None:
    """Raises if most of the document is the noise of an old font."""
    noisy = sum(len(word) for start, end in doc.noise for word in doc.text[start:end].split())
    if noisy and len(words := doc.text.split()) >= _SHORT_TEXT and 2 * noisy > sum(map(len, words)):
        raise UnsupportedLanguageError(
            "most of the document seems to be in a font older than Unicode, or in the wrong encoding, and can't be "
            "read: convert it to Unicode"
        )


def refuse_other_languages(doc: Doc) -> None:
    """Raises if most of the document's words are in languages or scripts that no pack covers."""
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
