"""Routes by run of text, so that an English name in an Amharic letter is read as English."""

from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import groupby

import regex

from sewir.errors import ConfigurationError
from sewir.packs.lexicon import Cut
from sewir.packs.pack import Pack
from sewir.route.document import Document, Passage
from sewir.route.languages import choose_pack, refuse_font_noise, refuse_other_languages, refuse_other_scripts
from sewir.route.noise import NoiseFinder
from sewir.tokenize.folding import View
from sewir.tokenize.tokens import Tokenizer, Tokens

AUTO = "auto"

_NAME_SIZES = range(2, 4)

# Single Greek letters are symbols, and modifier letters belong to no script.
_FOREIGN_WORD = regex.compile(r"(?!\p{Greek}$)[^\P{L}\p{Common}]")


class Router:
    def __init__(self, packs: Mapping[str, Pack], language: str) -> None:
        if language != AUTO and language not in packs:
            raise ConfigurationError(f"unknown language; choose one of {', '.join([AUTO, *packs])}")
        self._forced = packs.get(language)
        self._by_script: dict[str, list[Pack]] = {}
        for pack in packs.values():
            self._by_script.setdefault(pack.script.name, []).append(pack)
        if self._forced:
            self._by_script[self._forced.script.name] = [self._forced]
        self._fallback = self._forced or packs.get("en") or next(iter(packs.values()))
        self.packs = [pack for rivals in self._by_script.values() for pack in rivals]
        self.tokenizer = Tokenizer([pack.script for pack in self.packs])
        self._noise = NoiseFinder(self.packs)

    def route(self, text: str, *, refuse: bool = True) -> Document:
        view = self.tokenizer.folder.view(text)
        tokens = self.tokenizer.tokens(view.text)
        forms = [word.lower() for word in tokens.words]
        counts = Counter(forms)
        owner_of = self._owners(counts)
        owners = list(map(owner_of.get, forms))
        noise = self._noise.find(view.text)
        for index in (index for span in noise for index in tokens.touching(*span)):
            owners[index] = None
        cuts = {f: owner_of[f].cuts[f] if f in owner_of else [Cut(0, f, 0)] for f in counts}
        foreign = {form for form in counts if form not in owner_of and _FOREIGN_WORD.match(form)}
        sizes = Counter(filter(None, owners))
        main = self._forced or max(sizes, key=sizes.__getitem__, default=self._fallback)
        sentences = self.tokenizer.sentences(view.text, tokens)
        packs = list(dict.fromkeys([main, *sizes]))
        sentence_packs = [_main_pack(owners[s.start : s.stop], packs) for s in sentences]
        document = Document(
            view=view,
            tokens=tokens,
            forms=forms,
            breaks=tokens.breaks(),
            owners=owners,
            cuts=cuts | _respelled(cuts, view, tokens, forms) if view.rivals else cuts,
            unreadable=[index for index, form in enumerate(forms) if form in foreign] if foreign else [],
            noise=noise,
            sentences=sentences,
            sentence_starts=[tokens.starts[sentence.start] for sentence in sentences],
            sentence_packs=sentence_packs,
            passages=list(_passages(sentences, sentence_packs, owners)),
            packs=packs,
        )
        if refuse and not self._forced:
            refuse_font_noise(document)
            refuse_other_scripts(document)
            refuse_other_languages(document)
        return document

    def owner(self, word: str) -> Pack | None:
        return next((pack for pack in self.packs if pack.letter.match(word)), None)

    def _owners(self, counts: Counter[str]) -> dict[str, Pack]:
        owners: dict[str, Pack] = {}
        initials = {form[0] for form in counts}
        for rivals in self._by_script.values():
            if letters := set(filter(rivals[0].letter.match, initials)):
                pack = choose_pack(rivals, counts)
                owners |= {form: pack for form in counts if form[0] in letters}
        return owners


def _respelled(cuts: Mapping[str, list[Cut]], view: View, tokens: Tokens, forms: list[str]) -> dict[str, list[Cut]]:
    """So that a value is found though it was copied from the damaged text, or its line was misjudged."""
    spellings = dict.fromkeys(
        (form, rival[start:end].lower())
        for rival in view.rivals
        for form, start, end in zip(forms, tokens.starts, tokens.ends, strict=True)
    )
    respelled: dict[str, list[Cut]] = {}
    for form, spelling in spellings:
        if spelling != form:
            others = [cut._replace(stem=spelling[cut.prefix : len(form) - cut.suffix]) for cut in cuts[form]]
            respelled[form] = respelled.get(form, cuts[form]) + others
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
