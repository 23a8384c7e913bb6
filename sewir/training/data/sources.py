"""Loading of a recipe's files as normalized sentences."""

import hashlib
import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from itertools import accumulate, groupby
from pathlib import Path
from zlib import crc32

from sewir.corpora import (
    Label,
    LabelledSentence,
    LabelledText,
    find_files,
    read_entities,
    read_lines,
    read_raw,
    read_sentences,
)
from sewir.corpora.identifiers import MarkedText, read_marked
from sewir.corpora.json_formats import read_jsonl_texts
from sewir.corpora.stories import named_entities, read_stories
from sewir.errors import InputError
from sewir.models.batch import Line
from sewir.packs.lexicon import UNKNOWN
from sewir.packs.pack import Pack
from sewir.tokenize.tokenizer import Tokenizer, Tokens
from sewir.training.recipe import EntityCorpus, Recipe, SensitivityRecipe, StandOff, StoryRecipe

PACK_PREFIX = "pack:"
_LONGEST_SENTENCE = 120
_BLOCK = 20  # lines
_SPAN = re.compile(r"(\d+)-(\d+):(\S+)")


class CorpusLoader:
    """Finds and reads the files that a recipe names, with the tokenizer of its pack."""

    def __init__(self, pack: Pack, corpora: Path) -> None:
        self.pack = pack
        self.tokenizer = Tokenizer([pack.script])
        self._corpora = corpora

    def path(self, name: str) -> Path:
        """Return the path of a file in the corpus folder, or in the pack if the name begins with `pack:`."""
        folder = self.pack.folder if name.startswith(PACK_PREFIX) else self._corpora
        return find_files(folder, [name.removeprefix(PACK_PREFIX)])[0]

    def check(self, recipe: Recipe, raw_texts: Iterable[str]) -> None:
        """Raise an InputError for a missing file now, and not after an hour of training."""
        tagger, sensitivity, calibration = recipe.tagger, recipe.sensitivity, recipe.calibration
        augment = (*tagger.augment.names, *tagger.augment.places, *tagger.augment.things)
        parts = (*tagger.corpora, tagger.templates, *augment, sensitivity.stand_off, *calibration.entities)
        names = (*sensitivity.corpora, sensitivity.templates, *calibration.sentences, *recipe.dev)
        names += recipe.dictionary.words
        for name in filter(None, (*(part.file for part in parts if part), *names)):
            self.path(name)
        labelled = (text for part in (*tagger.corpora, sensitivity.stand_off) if part for text in part.texts)
        find_files(self._corpora, (*raw_texts, *labelled))

    def raw_texts(self, patterns: Iterable[str]) -> Iterator[str]:
        """Yield the lines of the files that match the patterns."""
        for path in find_files(self._corpora, patterns):
            yield from read_raw(path)

    def lines(self, text: str) -> list[Line]:
        """Normalize a text and split it into tokenized sentences."""
        view = self.tokenizer.normalizer.view(text).text
        tokens = self.tokenizer.tokens(view)
        parts, breaks = (
            (slice(sentence.start, sentence.stop) for sentence in self.tokenizer.sentences(view, tokens)),
            tokens.breaks(),
        )
        return [Line(tokens.words[part], breaks[part]) for part in parts]

    def tokenize(self, text: str) -> tuple[Tokens, Line]:
        """Tokenize a normalized text as a single line."""
        tokens = self.tokenizer.tokens(text)
        return tokens, Line(tokens.words, tokens.breaks())

    def entity_sentences(self, corpus: EntityCorpus) -> list[LabelledText]:
        """Read a corpus of entities as prepared sentences, less its held-out share."""
        texts = (text for text in self._labelled(corpus) if not _is_held_out(text, corpus))
        are_documents = ".json" in corpus.file or corpus.kind in ("marked", "stories")
        return self.prepare(texts, corpus, are_documents=are_documents)[: corpus.sentences]

    def held_out_texts(self, corpus: EntityCorpus) -> list[LabelledText]:
        """Read the texts of a corpus that `entity_sentences` leaves out, whole and as they are written."""
        return [text for text in self._labelled(corpus) if _is_held_out(text, corpus)] if corpus.held_out else []

    def _labelled(self, corpus: EntityCorpus) -> list[LabelledText]:
        if corpus.texts:
            texts = self._stand_off(StandOff(file=corpus.file, texts=corpus.texts, partly=corpus.partly))
            return [LabelledText(text, _labels(spans, exact=not corpus.whole_words)) for text, spans in texts]
        path = self.path(corpus.file)
        if corpus.kind == "stories":
            return list(map(named_entities, read_stories(path)))
        if corpus.kind == "marked":
            return [LabelledText(text.text, text.labels) for text in read_marked(path)]
        return [LabelledText(line, []) for line in read_raw(path)] if corpus.kind == "plain" else read_entities(path)

    def marked_texts(self, corpus: EntityCorpus) -> list[MarkedText]:
        """Read a corpus for the identifier network.

        Stand-off labels refer to whole JSON Lines records here, since a document runs over several paragraphs.
        """
        if not corpus.texts:
            return read_marked(self.path(corpus.file))[: corpus.sentences]
        records = (text for path in find_files(self._corpora, corpus.texts) for text in read_jsonl_texts(path))
        rows = self._stand_off(StandOff(file=corpus.file, texts=corpus.texts), records)
        return [MarkedText.from_labels(text, _labels(spans, exact=True)) for text, spans in rows]

    def stories(self, settings: StoryRecipe, *, held_out: bool = False) -> list[LabelledText]:
        """Read the labelled stories, less their held-out share, or else only that share.

        Stand-off labels refer to blocks of lines, since raw text does not show where a story ends.
        """
        stories = [story for name in settings.corpora for story in read_stories(self.path(name))]
        if stand_off := settings.stand_off:
            files = (list(read_raw(path)) for path in find_files(self._corpora, stand_off.texts))
            blocks = ("\n".join(lines[at : at + _BLOCK]) for lines in files for at in range(0, len(lines), _BLOCK))
            rows = self._stand_off(stand_off, blocks)
            stories += [LabelledText(text, _labels(spans, exact=True)) for text, spans in rows]
        return [story for story in stories if _is_held_out(story, settings) == held_out]

    def prepare(
        self, texts: Iterable[LabelledText], corpus: EntityCorpus, *, are_documents: bool
    ) -> list[LabelledText]:
        """Normalize texts, split documents into sentences, and narrow the labels unless the recipe keeps them."""
        folded: Iterable[LabelledText] = map(self.fold, texts)
        if are_documents:
            folded = (sentence for text in folded for sentence in self._split(text))
        return [text if corpus.as_labelled else self.narrow(text, corpus) for text in folded if text.text.strip()]

    def fold(self, labelled: LabelledText) -> LabelledText:
        """Normalize a text, and move its labels along."""
        view = self.tokenizer.normalizer.view(labelled.text)
        labels = [
            label._replace(start=view.offset(label.start), end=view.offset(label.end)) for label in labelled.labels
        ]
        return LabelledText(view.text, labels)

    def sensitivity_sentences(self, settings: SensitivityRecipe) -> list[LabelledSentence]:
        """Read all the labelled sentences of the sensitivity detector's recipe."""
        sentences = [sentence for name in settings.corpora for sentence in read_sentences(self.path(name))]
        sentences = [sentence for sentence in sentences if sentence.source not in settings.without_sources]
        if settings.stand_off:
            sentences += [LabelledSentence.from_codes(*row) for row in self._stand_off(settings.stand_off)]
        return sentences

    def _stand_off(self, stand_off: StandOff, among: Iterable[str] | None = None) -> list[tuple[str, str]]:
        """Return the passage that each row of a stand-off file points to, with the row's labels."""
        path = self.path(stand_off.file)
        rows = [line.split("\t") for line in read_lines(path) if line and not line.startswith("#")]
        among = self.raw_texts(stand_off.texts) if among is None else among
        texts = {hashlib.sha256(text.encode()).hexdigest()[:16]: text for text in among}
        if (missing := sum(row[0] not in texts for row in rows)) and not stand_off.partly:
            raise InputError(f"{path}: the texts of {missing} labels are not in {', '.join(stand_off.texts)}")
        return [(texts[key][int(start) : int(end)], labels) for key, start, end, labels in rows if key in texts]

    def _split(self, document: LabelledText) -> Iterator[LabelledText]:
        tokens, ordered = self.tokenizer.tokens(document.text), sorted(document.labels)
        starts, reach = [label.start for label in ordered], list(accumulate((label.end for label in ordered), max))
        for sentence in self.tokenizer.sentences(document.text, tokens):
            for passage in self._own_passages(sentence, tokens.words):
                for first in passage[::_LONGEST_SENTENCE]:
                    start, end = tokens.starts[first], tokens.ends[min(first + _LONGEST_SENTENCE, passage.stop) - 1]
                    near = ordered[bisect_right(reach, start) : bisect_left(starts, end)]
                    yield LabelledText(document.text, near).part(start, end)

    def _own_passages(self, sentence: range, words: list[str]) -> list[range]:
        """Return what the pack reads of a sentence: all of it, or its own runs if most is in another script."""
        is_own = {index: bool(self.pack.letter.match(words[index])) for index in sentence if words[index][0].isalpha()}
        if 2 * sum(is_own.values()) >= len(is_own):
            return [sentence]
        runs = (list(run) for own, run in groupby(is_own, is_own.__getitem__) if own)
        return [range(run[0], run[-1] + 1) for run in runs]

    def narrow(self, sentence: LabelledText, corpus: EntityCorpus) -> LabelledText:
        """Move titles out of persons' labels, and clitics out of names and places where the lists can tell them."""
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


def _labels(spans: str, *, exact: bool) -> list[Label]:
    return sorted(Label(int(start), int(end), tag, exact) for start, end, tag in _SPAN.findall(spans))


def _is_held_out(text: LabelledText, corpus: EntityCorpus | StoryRecipe) -> bool:
    """Choose by the text alone, so that packs which share a corpus hold out the same texts."""
    return crc32(text.text.encode()) < corpus.held_out * 2**32
