"""Compares labels with the tagger's own best sequence of tags: no patterns, no name rules and no lenience."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice, pairwise

from sewir.corpora.labels import Entry
from sewir.corpora.sentences import tokenized_sentences
from sewir.corpora.tags import OUTSIDE, labels_of, touched
from sewir.evaluation.comparison import Comparison, Run
from sewir.models.features import Line
from sewir.packs.pack import Pack
from sewir.text.router import Router
from sewir.tokenize.normalizer import View

_LINES_AT_ONCE = 256


def compare_tagger(
    router: Router, tier: str, entries: Iterable[Entry], type_of: Mapping[str, str]
) -> Iterator[Comparison]:
    sentences = [sentence for entry in entries for sentence in tokenized_sentences(entry, router.tokenizer)]
    for first in range(0, len(sentences), _LINES_AT_ONCE):
        batch = sentences[first : first + _LINES_AT_ONCE]
        documents = [router.route(sentence.text, refuse=False) for sentence in batch]
        tags: dict[int, list[str]] = {}
        for pack in dict.fromkeys(document.packs[0] for document in documents):
            own = [n for n, document in enumerate(documents) if document.packs[0] is pack]
            words = {n: _words(batch[n], documents[n].view) for n in own}
            of_words = _tag(pack, tier, [_line(batch[n], words[n]) for n in own])
            tags |= {n: _of_tokens(one, words[n]) for n, one in zip(own, of_words, strict=True)}
        for n, sentence in enumerate(batch):
            tokens = sentence.tokens
            labelled = [Run(touched(tokens, start, end), type_of[tag]) for start, end, tag, _ in sentence.labels]
            found = [Run(touched(tokens, start, end), tag) for start, end, tag, _ in labels_of(tokens, tags[n])]
            yield Comparison(sentence, documents[n].packs[0].code, tokens, labelled, dict.fromkeys(found))


def _tag(pack: Pack, tier: str, lines: Sequence[Line]) -> list[list[str]]:
    networks = pack.networks_for(tier)
    names = [OUTSIDE, *(f"{prefix}-{kind}" for kind in networks.manifest.types for prefix in "BI")]
    return [[names[tag] for tag in tags] for tags in networks.tag_sequences(lines)]


def _words(sentence: Entry, view: View) -> list[list[str]]:
    """Each token's: New York may be one token. One that folds to nothing, such as ፡, stays as it is written."""
    return [
        view.text[view.offset(start) : view.offset(end)].split() or sentence.text[start:end].split()
        for start, end in sentence.tokens
    ]


def _line(sentence: Entry, words: Sequence[Sequence[str]]) -> Line:
    gaps = ["", *(sentence.text[end:start] for (_, end), (start, _) in pairwise(sentence.tokens))]
    breaks = [
        n == 0 and ("\n" in gap or "\t" in gap) for gap, own in zip(gaps, words, strict=True) for n in range(len(own))
    ]
    return Line(list(chain.from_iterable(words)), breaks)


def _of_tokens(tags: Iterable[str], words: Sequence[Sequence[str]]) -> list[str]:
    """A token takes the first entity among its words."""
    remaining = iter(tags)
    shares = [list(islice(remaining, len(own))) for own in words]
    return [next((tag for tag in share if tag != OUTSIDE), OUTSIDE) for share in shares]
