"""A person's gender, from titles, verbs, pronouns and the name itself."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

import regex

from sewir.packs.pack import Pack
from sewir.packs.rewriting import GENDERS
from sewir.rewrite.rosters import roster_of, sound_of
from sewir.text.doc import Doc
from sewir.text.spans import Span, SpanSet
from sewir.tokenize.normalizer import Normalizer

# The verb right after a name is surely its own. One further on may be another subject's.
_TITLE, _NEXT_VERB, _LIST, _NOUN, _LATER_WORD, _ENDING = 100, 4, 3, 2, 2, 1
_MOST_TITLES, _REACH = 3, 30  # tokens


class _Cues(NamedTuple):
    titles: dict[str, str]
    nouns: dict[str, str]
    pronouns: dict[str, str]
    verbs: dict[str, regex.Pattern[str]]
    endings: dict[str, regex.Pattern[str]]


@lru_cache(maxsize=16)
def _cues(pack: Pack) -> _Cues:
    grammar, lexicon, folder = pack.grammar, pack.lexicon, Normalizer([pack.script])
    prefixes = ("", *lexicon.bare_prefixes)
    titles = {p + word: str(g) for g, words in grammar.titles.items() for word in lexicon.fold(words) for p in prefixes}
    return _Cues(
        titles | lexicon.genders,
        {word: gender for gender, words in grammar.nouns.items() for word in lexicon.fold(words)},
        {word: gender for gender, words in grammar.pronouns.items() for word in lexicon.fold(words)},
        {gender: regex.compile(folder.expression(source)) for gender, source in grammar.verbs.items()},
        {gender: regex.compile(folder.expression(source)) for gender, source in grammar.name_endings.items()},
    )


class Evidence(NamedTuple):
    doc: Doc
    everyone: SpanSet
    names: Sequence[Span]

    def titles(self) -> Iterator[str]:
        return (self.doc.forms[index] for start, _ in self.names for index in titles_before(self.doc, start))

    def title_genders(self) -> Iterator[str]:
        doc = self.doc
        for start, _ in self.names:
            for index in titles_before(doc, start):
                if pack := doc.owners[index]:
                    yield _cues(pack).titles.get(doc.forms[index], "")

    def agreeing_words(self) -> Iterator[tuple[str, int]]:
        """Of each mention with no clitic: the noun before it, and the first verb or pronoun before the next name."""
        doc, tokens = self.doc, self.doc.tokens
        for start, end in self.names:
            own = tokens.touching(start, end)
            if (start, end) != doc.span(own):
                continue
            sentence = doc.sentences[doc.sentence_at(start)]
            if own.start > sentence.start and (pack := doc.owners[own.start - 1]):
                yield _cues(pack).nouns.get(doc.forms[own.start - 1], ""), _NOUN
            for index in range(own.stop, min(own.stop + _REACH, len(doc.forms))):
                if self.everyone.touches(tokens.starts[index], tokens.ends[index]) or doc.begins_paragraph(index):
                    break
                if gender := _gender_of_word(doc, index, may_be_verb=index in sentence):
                    yield gender, _NEXT_VERB if index == own.stop else _LATER_WORD
                    break


def titles_before(doc: Doc, offset: int) -> Iterator[int]:
    """The tokens of the titles and ranks before a name, from the nearest on."""
    following = doc.tokens.touching(offset, offset + 1).start
    if offset != doc.tokens.starts[following]:
        return
    for _ in range(_MOST_TITLES):
        index = following - (2 if following > 1 and doc.forms[following - 1] == "." else 1)
        if index < 0 or not (pack := doc.owners[index]) or doc.begins_paragraph(following):
            return
        form = doc.forms[index]
        if form not in _cues(pack).titles and form not in pack.lexicon.titles_and_ranks:
            return
        if index < following - 1 and doc.sentence_at(doc.tokens.starts[index]) != doc.sentence_at(offset):
            return
        yield (following := index)


def gender_of(evidence: Evidence, given_name: str, pack: Pack, packs: Sequence[Pack]) -> str | None:
    votes = Counter[str]()
    for gender in evidence.title_genders():
        votes[gender] += _TITLE
    for gender, weight in set(evidence.agreeing_words()):
        votes[gender] += weight
    votes[listed_gender(given_name, pack, packs) or ""] += _LIST
    votes.update({gender: _ENDING for gender, ending in _cues(pack).endings.items() if ending.search(given_name)})
    first, second = sorted(GENDERS, key=votes.__getitem__, reverse=True)
    return first if votes[first] > votes[second] else None


def listed_gender(key: str, pack: Pack, packs: Sequence[Pack]) -> str | None:
    """Or `family`. A name in Latin letters is also looked up, by its sound, in the lists of other scripts."""
    if gender := roster_of(pack).genders.get(key):
        return gender
    others = [other for other in packs if other is not pack] if key.isascii() else []
    return next(filter(None, (roster_of(other).genders_by_sound.get(sound_of(key, pack)) for other in others)), None)


def _gender_of_word(doc: Doc, index: int, *, may_be_verb: bool) -> str | None:
    if not (pack := doc.owners[index]):
        return None
    form, cues = doc.forms[index], _cues(pack)
    verbs = (gender for gender, verb in cues.verbs.items() if may_be_verb and verb.search(form))
    return cues.pronouns.get(form) or next(verbs, None)
