"""Finds the names that the detectors found in one place and missed in another."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import compress, pairwise
from operator import not_
from typing import NamedTuple

from sewir.detect.names import HINT
from sewir.link.given import GivenValues
from sewir.link.names import Name, NameKeys
from sewir.link.values import SOURCE
from sewir.packs.lexicon import AffixSplit
from sewir.packs.pack import Pack
from sewir.text.doc import Doc
from sewir.text.layers import Section
from sewir.text.spans import Mention, SpanSet
from sewir.values import DATE_TIME, PERSON

_SCORE = 0.8
_TOPIC = 3
_ROW = 50  # tokens in two lines of a table of contents
_TRACE = 0.01
_COMMON, _RARE = 300, 6000  # places in the vocabulary, by frequency
_CLITIC_RANKS = 5  # how many times further down a word's form with a clitic is expected


class _Hit(NamedTuple):
    """Tokens that spell a part of a name."""

    first: int
    last: int
    split: AffixSplit
    key: str
    is_slip: bool = False
    """Whether they spell it only nearly."""


def spread_names(
    doc: Doc, keys: NameKeys, persons: list[Mention], names: list[Name], given: GivenValues
) -> list[Mention]:
    """Return the further mentions of the `persons` that were found, with their `names`, and of the caller's names."""
    pairs = {pair for name in names for pair in pairwise(name.parts)}
    closed = SpanSet(
        [
            *doc.placeholders,
            *(mention for mention in doc.mentions if mention.type != PERSON and mention.source != "tagger"),
        ]
    )
    found = SpanSet(mention for mention in doc.mentions if mention.type == PERSON)
    hits = _outside(closed, doc, list(_hits(doc, keys)))
    slips = _outside(closed, doc, list(_slips(doc, keys, hits)))
    neighbours = [(hit, other) for hit, other in pairwise(sorted(hits + slips)) if hit.last + 1 == other.first]
    are_found = found.contains_each([_span(doc, hit, other) for hit, other in neighbours])
    both = [
        (hit, other)
        for hit, other in compress(neighbours, map(not_, are_found))
        if _adjoin(doc, hit, other)
        and ((hit.key, other.key) in pairs or (hit.key, other.key) in given.pairs)
        and not (hit.is_slip and other.is_slip)
    ]
    # A lone word that was taken for a name is too often none, and its neighbours in spelling are words.
    sure = {part for name in names if len(name.parts) > 1 or name.gender for part in name.parts}
    broken = set[_Hit]()
    if doc.is_volume:
        volume = _VolumeNames(doc, sorted(hits + slips), pairs, sure, given)
        for person, name in zip(persons, names, strict=True):
            volume.add(person.start, name.parts)
        both = [pair for pair in both if all(len(hit.key) > 1 for hit in pair) or all(map(volume.fits, pair))]
        for hit, other in both:
            volume.add(doc.tokens.starts[hit.first], (hit.key, other.key))
        hits, slips = list(filter(volume.fits, hits)), list(filter(volume.fits, slips))
        broken = volume.broken
    spans = [_span(doc, *pair) for pair in both]
    named = SpanSet(spans) | found
    dates = SpanSet(mention for mention in doc.mentions if mention.type == DATE_TIME)
    probabilities = doc.person_probabilities
    # A word that the document uses over and over, with no sign of a name, is its topic and not a person.
    excess, lone = Counter[str](), _outside(named, doc, hits)
    lone_keys = {hit.key for hit in lone}
    for hit in (hit for hit in hits if hit.key in lone_keys):
        excess[hit.key] += 1 if probabilities[hit.first] < HINT else -_TOPIC
    for hit in lone:
        span = _span(doc, hit, hit)
        if len(hit.split.stem) < 2 or _is_grammar(doc, hit):
            continue
        if _is_variant_by_accident(doc, hit, keys, probabilities[hit.first]):
            continue
        least = HINT if excess[hit.key] > 0 else _least_probability(doc, hit)
        is_backed = probabilities[hit.first] >= least or doc.title_before(hit.first) is not None
        if is_backed or not (_is_everyday(doc, hit) or (dates.touches(*span) and _is_month(doc, hit))):
            spans.append(span)
    misspelt = [hit for hit in slips if (hit.key in sure or hit.key in given.by_part) and _is_misspelt_name(doc, hit)]
    for hit in (*misspelt, *_misheard(doc, hits, slips)):
        if not named.touches(*(span := _span(doc, hit, hit))):
            spans.append(span)
    spans += [_span(doc, hit, hit) for hit in _outside(named, doc, sorted(broken)) if not _is_grammar(doc, hit)]
    return [Mention(*span, PERSON, _SCORE, SOURCE) for span in spans]


class _VolumeNames:
    """Tells where in a volume a word may be a part of a name.

    Among a volume's thousand names, many a common word is somebody's. A part of another decision's name therefore
    needs a sign of being one here. In a table of contents, whose columns break names, the rest nearby is a sign.
    """

    def __init__(
        self, doc: Doc, hits: list[_Hit], pairs: set[tuple[str, str]], sure: set[str], given: GivenValues
    ) -> None:
        self._doc, self._sure, self._given = doc, sure, given
        self._own: set[tuple[Section, str]] = set()
        listed = [hit for hit in hits if len(hit.key) > 1 and not doc.section_at(doc.tokens.starts[hit.first]).heading]
        self.broken = {
            one
            for index, hit in enumerate(listed)
            for other in listed[index + 1 : index + _ROW]
            if other.first - hit.last < _ROW and (hit.key, other.key) in pairs and not (hit.is_slip and other.is_slip)
            for one in (hit, other)
        }
        """Outside the decisions, the words that follow each other in a name, and here nearly do."""

    def add(self, offset: int, parts: Iterable[str]) -> None:
        """Note the parts of a name that stands at an offset."""
        self._own.update((self._doc.section_at(offset), part) for part in parts)

    def fits(self, hit: _Hit) -> bool:
        """Tell whether a word may be a name where it stands."""
        doc, pack = self._doc, _pack(self._doc, hit)
        section = doc.section_at(doc.tokens.starts[hit.first])
        if hit.key in self._given.by_part or doc.title_before(hit.first) is not None:
            return True
        is_backed = doc.tokens.words[hit.first][0].isupper() or doc.person_probabilities[hit.first] >= HINT
        if section.heading:
            return (section, hit.key) in self._own or (hit.key in self._sure and is_backed)
        is_rare = pack.networks.encoder.vectors.ranks.get(hit.split.stem, _RARE) >= _RARE
        is_name = hit.key in self._sure or (section, hit.key) in self._own
        return is_name and (is_backed or (is_rare and not _is_everyday(doc, hit)))


def _outside(cover: SpanSet, doc: Doc, hits: list[_Hit]) -> list[_Hit]:
    if not cover:
        return hits
    return list(compress(hits, map(not_, cover.touches_each([_span(doc, hit, hit) for hit in hits]))))


def _hits(doc: Doc, keys: NameKeys) -> Iterator[_Hit]:
    """Yield the tokens that spell a part of a name, alone or as the two words of a compound one."""
    spelled, heads = keys.spelled_in(doc), _compound_heads(doc)
    stop = 0
    for index, word in doc.tokens_of(spelled.keys() | heads.keys()):
        if word in heads and (compound := _compound(doc, index, heads[word], keys)):
            stop = index + 2
            yield compound
        elif word in spelled and index >= stop:
            yield _Hit(index, index, *spelled[word][0])


def _compound_heads(doc: Doc) -> dict[int, AffixSplit]:
    """Return the words that may begin a compound name, as ገብረ does, each with its split."""
    forms, heads = doc.vocabulary.forms, {}
    for lexicon in (pack.lexicon for pack in doc.packs):
        for word in (*(word for word in doc.word_ids if forms[word] in lexicon.prefixed_heads), *doc.respellings):
            for split in reversed(doc.word_splits(word)):
                if not split.suffix and split.stem in lexicon.compound_heads:
                    heads[word] = split
    return heads


def _slips(doc: Doc, keys: NameKeys, hits: list[_Hit]) -> Iterator[_Hit]:
    """Yield the tokens that are one slip away from a part of a name, and spell none exactly."""
    misspelt, exact = keys.misspelt_in(doc), {doc.forms[index] for hit in hits for index in (hit.first, hit.last)}
    for index, word in doc.tokens_of(misspelt):
        if doc.forms[index] not in exact:
            yield _Hit(index, index, *misspelt[word][0], is_slip=True)


def _is_misspelt_name(doc: Doc, hit: _Hit) -> bool:
    """Tell whether a lone misspelling is long and rare, and has a capital or some backing from the tagger."""
    pack, word = _pack(doc, hit), doc.tokens.words[hit.first]
    ranks, speller = pack.networks.encoder.vectors.ranks, pack.speller
    if word.lower() in ranks or hit.split.stem in ranks or not all(map(speller.is_long, (hit.split.stem, hit.key))):
        return False
    sounds_alike = speller.sound(speller.key(hit.split.stem)) == speller.sound(hit.key)
    is_backed = doc.person_probabilities[hit.first] >= (_TRACE if sounds_alike else HINT)
    return (word[0].isupper() or is_backed) and hit.key not in pack.networks.everyday


def _misheard(doc: Doc, hits: list[_Hit], slips: list[_Hit]) -> Iterator[_Hit]:
    """Yield the unknown words with which a speaker nearly repeats a name of the turn before, however short it is."""
    if not (slips and doc.turns):
        return
    starts = [turn.start for turn in doc.turns]
    said = {(bisect_right(starts, doc.tokens.starts[hit.first]), hit.key) for hit in hits}
    for hit in slips:
        ranks, turn = _pack(doc, hit).networks.encoder.vectors.ranks, bisect_right(starts, doc.tokens.starts[hit.first])
        is_unknown = doc.forms[hit.first] not in ranks and hit.split.stem not in ranks
        if is_unknown and (turn - 1, hit.key) in said:
            yield hit


def _compound(doc: Doc, index: int, head: AffixSplit, keys: NameKeys) -> _Hit | None:
    pack = doc.owners[index]
    if pack and doc.owners[index + 1 : index + 2] == [pack]:
        for tail in doc.splits(index + 1):
            if not tail.prefix and (key := keys.find(head.stem + tail.stem, pack)):
                return _Hit(index, index + 1, AffixSplit(head.prefix, head.stem + tail.stem, tail.suffix), key)
    return None


def _span(doc: Doc, first: _Hit, last: _Hit) -> tuple[int, int]:
    return doc.tokens.starts[first.first] + first.split.prefix, doc.tokens.ends[last.last] - last.split.suffix


def _adjoin(doc: Doc, first: _Hit, second: _Hit) -> bool:
    are_neighbours = first.last + 1 == second.first and not first.split.suffix and not second.split.prefix
    return are_neighbours and not doc.begins_paragraph(second.first)


def _pack(doc: Doc, hit: _Hit) -> Pack:
    return doc.owners[hit.first] or doc.packs[0]


def _least_probability(doc: Doc, hit: _Hit) -> float:
    """Return the backing that an everyday word needs from the tagger to count as the name.

    Beside a woman called ጽጌረዳ, a rose is unlikely. Beside one called ሰላም, peace is not.
    """
    if doc.tokens.words[hit.first].islower() or _is_month(doc, hit):
        return HINT
    ranks = _pack(doc, hit).networks.encoder.vectors.ranks
    rank = min(ranks.get(doc.forms[hit.first], _RARE), _CLITIC_RANKS * ranks.get(hit.split.stem, _RARE))
    return HINT * _COMMON / max(rank, _COMMON) if rank < _RARE else 0


def _is_variant_by_accident(doc: Doc, hit: _Hit, keys: NameKeys, probability: float) -> bool:
    """Tell whether a variant is another word: beside a man called ከፍያለው, ከፍያለሁ at the end is "I have paid"."""
    if not keys.is_variant(hit.split.stem, _pack(doc, hit)):
        return False
    ends_sentence = doc.sentences[doc.sentence_at(doc.tokens.starts[hit.last])][-1] == hit.last + 1
    may_be_verb = ends_sentence and not hit.split.prefix and not doc.tokens.words[hit.first][0].isupper()
    return probability < HINT and (may_be_verb or _is_everyday(doc, hit))


def _is_grammar(doc: Doc, hit: _Hit) -> bool:
    lexicon, form = _pack(doc, hit).lexicon, doc.forms[hit.first]
    return form in lexicon.never_names or form in lexicon.genders or form in lexicon.particles


def _is_month(doc: Doc, hit: _Hit) -> bool:
    return hit.split.stem in _pack(doc, hit).lexicon.months


def _is_everyday(doc: Doc, hit: _Hit) -> bool:
    word, everyday = doc.tokens.words[hit.first], _pack(doc, hit).networks.everyday
    if word.istitle() and hit.first and doc.tokens.words[hit.first - 1].islower():
        return False  # a capital in the middle of a sentence
    if word.isupper():
        return word.lower() in everyday and word.title() in everyday
    return hit.first == hit.last and (word in everyday or (word == word.lower() and hit.split.stem in everyday))
