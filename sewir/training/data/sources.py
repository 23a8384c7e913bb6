"""A recipe's files, as sentences in the pack's folded view."""

import hashlib
from collections.abc import Iterable, Iterator
from pathlib import Path

from sewir.corpora import Label, LabelledSentence, LabelledText, find_files, read_entities, read_lines, read_raw
from sewir.errors import InputError
from sewir.networks.features import Line
from sewir.packs.lexicon import UNKNOWN
from sewir.packs.pack import Pack
from sewir.tokenize.tokens import Tokenizer, Tokens
from sewir.training.recipe import EntityCorpus, Recipe, StandOff

_OWN = "pack:"
_LONGEST_SENTENCE = 120


class Sources:
    def __init__(self, pack: Pack, corpora: Path) -> None:
        self.pack = pack
        self.tokenizer = Tokenizer([pack.script])
        self._corpora = corpora

    def path(self, name: str) -> Path:
        """A file of the corpus folder or, after `pack:`, of the pack."""
        folder = self.pack.folder if name.startswith(_OWN) else self._corpora
        return find_files(folder, [name.removeprefix(_OWN)])[0]

    def check(self, recipe: Recipe, *, with_raw_text: bool) -> None:
        """Finds a missing file now, and not after an hour of training."""
        tagger, sensitivity = recipe.tagger, recipe.sensitivity
        parts = (
            *tagger.corpora,
            tagger.templates,
            *tagger.augment.names,
            *tagger.augment.places,
            sensitivity.stand_off,
        )
        names = (*(part.file for part in parts if part), *sensitivity.corpora, sensitivity.templates, *recipe.dev)
        for name in filter(None, names):
            self.path(name)
        find_files(self._corpora, recipe.vectors.texts if with_raw_text else ())

    def raw_texts(self, patterns: Iterable[str]) -> Iterator[str]:
        for path in find_files(self._corpora, patterns):
            yield from read_raw(path)

    def sentences(self, text: str) -> list[list[str]]:
        view = self.tokenizer.folder.view(text).text
        tokens = self.tokenizer.tokens(view)
        return [tokens.words[sentence.start : sentence.stop] for sentence in self.tokenizer.sentences(view, tokens)]

    def tokenize(self, text: str) -> tuple[Tokens, Line]:
        tokens = self.tokenizer.tokens(text)
        return tokens, Line(tokens.words, tokens.breaks())

    def entity_sentences(self, corpus: EntityCorpus) -> list[LabelledText]:
        path = self.path(corpus.file)
        texts = [self.fold(text) for text in read_entities(path)]
        if path.suffix == ".json":
            texts = [sentence for text in texts for sentence in self._split(text)]
        return [self._narrow(text, corpus) for text in texts if text.text.strip()]

    def fold(self, labelled: LabelledText) -> LabelledText:
        view = self.tokenizer.folder.view(labelled.text)
        labels = [
            label._replace(start=view.offset(label.start), end=view.offset(label.end)) for label in labelled.labels
        ]
        return LabelledText(view.text, labels)

    def stand_off_sentences(self, stand_off: StandOff) -> list[LabelledSentence]:
        path = self.path(stand_off.file)
        rows = [line.split("\t") for line in read_lines(path) if line and not line.startswith("#")]
        texts = {hashlib.sha256(text.encode()).hexdigest()[:16]: text for text in self.raw_texts(stand_off.texts)}
        if missing := sum(row[0] not in texts for row in rows):
            raise InputError(f"{path}: the texts of {missing} labels are not in {', '.join(stand_off.texts)}")
        return [LabelledSentence.of(texts[key][int(start) : int(end)], codes) for key, start, end, codes in rows]

    def _split(self, document: LabelledText) -> Iterator[LabelledText]:
        tokens = self.tokenizer.tokens(document.text)
        for sentence in self.tokenizer.sentences(document.text, tokens):
            for first in sentence[::_LONGEST_SENTENCE]:
                start, end = tokens.starts[first], tokens.ends[min(first + _LONGEST_SENTENCE, sentence.stop) - 1]
                labels = [
                    label._replace(start=max(label.start, start) - start, end=min(label.end, end) - start)
                    for label in document.labels
                    if label.start < end and start < label.end
                ]
                yield LabelledText(document.text[start:end], labels)

    def _narrow(self, sentence: LabelledText, corpus: EntityCorpus) -> LabelledText:
        """Leaves titles outside persons' labels, and clitics too where the lists can tell them."""
        lexicon, tokens = self.pack.lexicon, self.tokenizer.tokens(sentence.text)
        words = [word.lower() for word in tokens.words]
        labels: list[Label] = []
        for label in sentence.labels:
            inside, kind = tokens.touching(label.start, label.end), corpus.tags.get(label.tag)
            if not inside or (labels and label.start < labels[-1].end):
                continue
            if kind == ("PERSON",):
                while len(inside) > 1 and (words[inside[0]] in lexicon.titles_and_ranks or words[inside[0]] == "."):
                    inside = inside[1:]
                label = label._replace(start=max(label.start, tokens.starts[inside[0]]))
            if not label.exact and kind in (("PERSON",), ("LOCATION",)):
                stems = lexicon.names if kind == ("PERSON",) else lexicon.places
                titled = inside[0] > 0 and words[inside[0] - 1] in lexicon.genders
                prefix = lexicon.clitic_lengths(words[inside[0]], stems, may_have_prefix=not titled)[0]
                suffix = lexicon.clitic_lengths(words[inside[-1]], stems, may_have_prefix=len(inside) == 1)[1]
                if UNKNOWN not in (prefix, suffix):
                    label = Label(label.start + prefix, label.end - suffix, label.tag)
            labels.append(label)
        return LabelledText(sentence.text, labels)
