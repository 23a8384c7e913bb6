"""Reads the hidden persons of a document: the parts of their names, their titles and their gender."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property, lru_cache
from typing import NamedTuple

import regex

from sewir.link.given import is_title
from sewir.packs.pack import Pack
from sewir.packs.rewriting import FAMILY, GENDERS, ListedName, read_people
from sewir.rewrite.languages import own_words
from sewir.text.doc import Doc
from sewir.text.layers import Decision
from sewir.text.router import Router
from sewir.text.spans import Span, SpanSet
from sewir.tokenize.normalizer import Normalizer
from sewir.values import PERSON


class NameList:
    """A pack's list of personal names, with their genders."""

    def __init__(self, pack: Pack) -> None:
        self._pack, self._fold = pack, Normalizer([pack.script]).letters
        self._names = read_people(pack.folder / "lists" / "people.tsv")
        self.pseudonyms: dict[str, list[ListedName]] = {}
        """The names that may serve as pseudonyms, under their gender or under `family`."""
        for name in self._names:
            if name.is_pseudonym:
                self.pseudonyms.setdefault(name.gender, []).append(name)
        self.has_surnames = FAMILY in self.pseudonyms

    def key(self, name: str) -> str:
        """Return the key under which a name is listed."""
        return self._pack.speller.key(self._fold(name).lower())

    @cached_property
    def genders(self) -> dict[str, str]:
        """The gender of each listed name, by its key."""
        return {self.key(listed.name): listed.gender for listed in reversed(self._names)}

    @cached_property
    def genders_by_sound(self) -> dict[str, str | None]:
        """The gender of each sound, for names in another script. It is None where both genders sound alike."""
        genders: dict[str, str | None] = {}
        for key, gender in self.genders.items():
            sound = sound_of(key, self._pack)
            genders[sound] = gender if genders.get(sound, gender) == gender else None
        return genders


@lru_cache(maxsize=16)
def name_list_of(pack: Pack) -> NameList:
    """Return a pack's list of names, which is read once."""
    return NameList(pack)


def sound_of(key: str, pack: Pack) -> str:
    """Return the speller's sound of a name, with its last vowel, which tells Berhanu from Berhane."""
    last = pack.speller.romanize(key)[-1:]
    return pack.speller.sound(key) + last * (last in "aou")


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
    grammar, lexicon, normalizer = pack.grammar, pack.lexicon, Normalizer([pack.script])
    prefixes = ("", *lexicon.bare_prefixes)
    titles = {word: str(gender) for gender, words in grammar.titles.items() for word in lexicon.fold(words)}
    return _Cues(
        {prefix + word: gender for word, gender in titles.items() for prefix in prefixes} | lexicon.genders,
        {word: gender for gender, words in grammar.nouns.items() for word in lexicon.fold(words)},
        {word: gender for gender, words in grammar.pronouns.items() for word in lexicon.fold(words)},
        {gender: regex.compile(normalizer.expression(source)) for gender, source in grammar.verbs.items()},
        {gender: regex.compile(normalizer.expression(source)) for gender, source in grammar.name_endings.items()},
    )


class GenderEvidence(NamedTuple):
    """The words around one person's `names` that may tell a gender. `everyone` has the mentions of all persons."""

    doc: Doc
    everyone: SpanSet
    names: Sequence[Span]

    def titles(self) -> Iterator[str]:
        """Yield the titles and ranks before the names."""
        return (self.doc.forms[index] for start, _ in self.names for index in titles_before(self.doc, start))

    def title_genders(self) -> Iterator[str]:
        """Yield the gender of each title, or an empty string for one that tells none."""
        doc = self.doc
        for start, _ in self.names:
            for index in titles_before(doc, start):
                if pack := doc.owners[index]:
                    yield _cues(pack).titles.get(doc.forms[index], "")

    def agreeing_words(self) -> Iterator[tuple[str, int]]:
        """Yield a gender and a weight for the noun before a name, and for the first verb or pronoun after it."""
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
    """Yield the tokens of the titles and ranks before a name, the nearest first."""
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


def gender_of(evidence: GenderEvidence, given_name: str, pack: Pack, packs: Sequence[Pack]) -> str | None:
    """Return the gender for which the evidence, the lists and the name's ending weigh most, or None on a tie."""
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
    """Return a name's listed gender, or `family`. A romanized name is also looked up by sound in other packs."""
    if gender := name_list_of(pack).genders.get(key):
        return gender
    others = [other for other in packs if other is not pack] if key.isascii() else []
    return next(filter(None, (name_list_of(other).genders_by_sound.get(sound_of(key, pack)) for other in others)), None)


def _gender_of_word(doc: Doc, index: int, *, may_be_verb: bool) -> str | None:
    if not (pack := doc.owners[index]):
        return None
    form, cues = doc.forms[index], _cues(pack)
    verbs = (gender for gender, verb in cues.verbs.items() if may_be_verb and verb.search(form))
    return cues.pronouns.get(form) or next(verbs, None)


class NamePart(NamedTuple):
    """One part of a name, with its key and the pack that reads it."""

    start: int
    end: int
    key: str
    pack: Pack


class HiddenPerson(NamedTuple):
    """A person whose name is hidden, with the parts of each mention."""

    name: list[NamePart]
    """The fullest form of the name, with the given name first."""
    mentions: dict[Decision, list[NamePart]]
    gender: str | None
    titles: set[str]


def persons_of(doc: Doc, mentions: Mapping[int, Sequence[Decision]], router: Router) -> dict[int, HiddenPerson]:
    """Return the person behind each entity's mentions, unless they hold no part of a name."""
    everyone = SpanSet(link.mention for link in doc.links if link.mention.type == PERSON)
    persons = {}
    for entity, decisions in mentions.items():
        parts = {decision: parts_of(doc, decision.start, decision.end, router) for decision in decisions}
        divided = {doc.pieces[decision[:2]] for decision in decisions if decision[:2] in doc.pieces}
        wholes = [[part for piece in pieces for part in parts_of(doc, *piece, router)] for pieces in sorted(divided)]
        if names := [name for name in (*parts.values(), *wholes) if name]:
            name = max(names, key=lambda name: (len(name), sum(len(part.key) > 1 for part in name)))
            if len(name) > 1 and doc.text[name[0].end : name[1].start].strip() == ",":
                name = [*name[1:], name[0]]
            evidence = GenderEvidence(doc, everyone, [(name[0].start, name[-1].end) for name in names])
            gender = gender_of(evidence, name[0].key, name[0].pack, router.packs)
            persons[entity] = HiddenPerson(name, parts, gender, set(evidence.titles()))
    return persons


def parts_of(doc: Doc, start: int, end: int, router: Router) -> list[NamePart]:
    """Return a name's parts, without titles, particles and Jr. A compound such as ገብረ ማርያም is one part."""
    words: list[NamePart] = []
    for index, word in zip(doc.tokens.touching(start, end), own_words(doc, start, end), strict=True):
        if not (pack := doc.owners[index]) or not word[0].isalpha():
            continue
        first, last = max(start, doc.tokens.starts[index]), min(end, doc.tokens.ends[index])
        between = doc.text[words[-1].end : first].strip() if words else None
        if between == "/" or (between == "" and pack.speller.is_compound(words[-1].key, word)):
            head = words.pop()
            first, word = head.start, f"{head.key}{between}{word}"
        words.append(NamePart(first, last, word, pack))
    while len(words) > 1 and _is_any_title(words[0], router):
        del words[0]
    while len(words) > 1 and is_name_suffix(words[-1].key, words[-1].pack):
        del words[-1]
    named = [word for word in words if word.key not in word.pack.lexicon.particles] or words
    return [word._replace(key=word.pack.speller.key(word.key) or word.key) for word in named]


def is_name_suffix(word: str, pack: Pack) -> bool:
    """Tell whether a word is a suffix of a name, such as Jr."""
    return word.rstrip(".") in pack.inventions.name_suffixes


def _is_any_title(word: NamePart, router: Router) -> bool:
    return word.key in word.pack.lexicon.telling_titles or is_title(word.key, router)
