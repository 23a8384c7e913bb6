"""Finds the names that the detectors found in one place and missed in another."""

from collections import Counter
from collections.abc import Iterator
from itertools import compress, count, pairwise, repeat
from operator import is_
from typing import NamedTuple

from sewir.detect.detector import Detection
from sewir.detect.mention import Cover, Mention
from sewir.detect.names import HINT
from sewir.link.names import Name, NameKeys
from sewir.packs.lexicon import Cut
from sewir.packs.pack import Pack
from sewir.route.document import Document
from sewir.values import DATE_TIME, PERSON

SOURCE = "link"
_SCORE = 0.8
_TOPIC = 3
_TRACE = 0.01
_COMMON, _RARE = 300, 6000  # places in the vocabulary, by frequency
_CLITIC_RANKS = 5  # how many times further down a word's form with a clitic is expected


class _Hit(NamedTuple):
    """Tokens that spell a part of a name."""

    first: int
    last: int
    cut: Cut
    key: str
    is_slip: bool = False
    """Whether they spell it only nearly."""


def spread_names(
    document: Document, detection: Detection, keys: NameKeys, found_names: list[Name], given_names: list[Name]
) -> list[Mention]:
    """Gives the further mentions of the names that were found or given."""
    pairs = {pair for name in (*found_names, *given_names) for pair in pairwise(name.parts)}
    closed = Cover(
        [*detection.placeholders, *(m for m in detection.mentions if m.type != PERSON and m.source != "tagger")]
    )
    hits = [hit for hit in _hits(document, keys) if not closed.touches(*_span(document, hit, hit))]
    slips = [hit for hit in _slips(document, keys, hits) if not closed.touches(*_span(document, hit, hit))]
    spans = [
        _span(document, one, other)
        for one, other in pairwise(sorted(hits + slips))
        if _is_pair(one, other, pairs, document) and not (one.is_slip and other.is_slip)
    ]

    found = Cover(mention for mention in detection.mentions if mention.type == PERSON)
    spans = [span for span in spans if not found.contains(*span)]
    named = Cover([*spans, *found])
    dates = Cover(mention for mention in detection.mentions if mention.type == DATE_TIME)
    chances = detection.readings.person_chances
    # A word that the document uses over and over, with no sign of a name, is its topic: ይርጋ in a case on limitation.
    excess = Counter[str]()
    for hit in hits:
        excess[hit.key] += 1 if chances[hit.first] < HINT else -_TOPIC
    for hit in hits:
        span = _span(document, hit, hit)
        if named.touches(*span) or len(hit.cut.stem) < 2 or _is_grammar(document, hit):
            continue
        if _is_chance_variant(document, hit, keys, chances[hit.first]):
            continue
        least = HINT if excess[hit.key] > 0 else _least_chance(document, hit)
        is_backed = chances[hit.first] >= least or document.title_before(hit.first) is not None
        if is_backed or not (_is_everyday(document, hit) or (dates.touches(*span) and _is_month(document, hit))):
            spans.append(span)
    # A lone word that was taken for a name is too often none, and its neighbours in spelling are words.
    sure_names = [*given_names, *(name for name in found_names if len(name.parts) > 1 or name.gender)]
    sure = {part for name in sure_names for part in name.parts}
    for hit in (hit for hit in slips if hit.key in sure and _is_misspelt_name(document, detection, hit)):
        if not named.touches(*(span := _span(document, hit, hit))):
            spans.append(span)
    return [Mention(*span, PERSON, _SCORE, SOURCE) for span in spans]


def _hits(document: Document, keys: NameKeys) -> Iterator[_Hit]:
    spelled: dict[str, tuple[Cut, str]] = {}
    heads: dict[str, Cut] = {}
    for pack in document.packs:
        forms, lexicon = set(compress(document.forms, map(is_, document.owners, repeat(pack)))), pack.lexicon
        # Damaged text has other spellings, which the pack's memory of a word lacks.
        for form in forms if document.view.rivals else keys.may_spell(forms, pack):
            for cut in reversed(document.cuts[form]):
                if key := keys.find(cut.stem, pack):
                    spelled[form] = cut, key
        for form in forms if document.view.rivals else lexicon.prefixed_heads.intersection(forms):
            for cut in reversed(document.cuts[form]):
                if not cut.suffix and cut.stem in lexicon.compound_heads:
                    heads[form] = cut
    stop, wanted = 0, spelled.keys() | heads.keys()
    for index in compress(count(), map(wanted.__contains__, document.forms)):
        form = document.forms[index]
        if form in heads and (compound := _compound(document, index, heads[form], keys)):
            stop = index + 2
            yield compound
        elif form in spelled and index >= stop:
            yield _Hit(index, index, *spelled[form])


def _slips(document: Document, keys: NameKeys, hits: list[_Hit]) -> Iterator[_Hit]:
    """Words that are one slip away from a part of a name, and are no everyday words."""
    spelled: dict[str, tuple[Cut, str]] = {}
    exact = {document.forms[index] for hit in hits for index in (hit.first, hit.last)}
    for pack in document.packs:
        words = set(compress(document.tokens.words, map(is_, document.owners, repeat(pack))))
        for form in {word.lower() for word in words - pack.networks.everyday} - exact:
            for cut, loose in zip(pack.cuts[form][::-1], pack.loose_keys[form][::-1], strict=True):
                if near := keys.near(loose, cut.stem in pack.lexicon.names):
                    spelled[form] = cut, near[0]
    for index in compress(count(), map(spelled.__contains__, document.forms)) if spelled else ():
        if not document.is_everyday(index):
            yield _Hit(index, index, *spelled[document.forms[index]], is_slip=True)


def _is_misspelt_name(document: Document, detection: Detection, hit: _Hit) -> bool:
    """Alone, it must be long and rare, and have a capital or some backing from the tagger."""
    pack, word = _pack(document, hit), document.tokens.words[hit.first]
    ranks, speller = pack.networks.encoder.vectors.ranks, pack.speller
    if word.lower() in ranks or hit.cut.stem in ranks or not all(map(speller.is_long, (hit.cut.stem, hit.key))):
        return False
    sounds_alike = speller.sound(speller.key(hit.cut.stem)) == speller.sound(hit.key)
    is_backed = detection.readings.person_chances[hit.first] >= (_TRACE if sounds_alike else HINT)
    return (word[0].isupper() or is_backed) and hit.key not in pack.networks.everyday


def _compound(document: Document, index: int, head: Cut, keys: NameKeys) -> _Hit | None:
    pack = document.owners[index]
    if pack and document.owners[index + 1 : index + 2] == [pack]:
        for tail in document.cuts[document.forms[index + 1]]:
            if not tail.prefix and (key := keys.find(head.stem + tail.stem, pack)):
                return _Hit(index, index + 1, Cut(head.prefix, head.stem + tail.stem, tail.suffix), key)
    return None


def _span(document: Document, first: _Hit, last: _Hit) -> tuple[int, int]:
    return document.tokens.starts[first.first] + first.cut.prefix, document.tokens.ends[last.last] - last.cut.suffix


def _is_pair(one: _Hit, other: _Hit, pairs: set[tuple[str, str]], document: Document) -> bool:
    adjoin = one.last + 1 == other.first and not one.cut.suffix and not other.cut.prefix
    return adjoin and (one.key, other.key) in pairs and not document.begins_paragraph(other.first)


def _pack(document: Document, hit: _Hit) -> Pack:
    return document.owners[hit.first] or document.packs[0]


def _least_chance(document: Document, hit: _Hit) -> float:
    """Beside a woman called ጽጌረዳ, a rose is unlikely. Beside one called ሰላም, peace is not."""
    if document.tokens.words[hit.first].islower() or _is_month(document, hit):
        return HINT
    ranks = _pack(document, hit).networks.encoder.vectors.ranks
    rank = min(ranks.get(document.forms[hit.first], _RARE), _CLITIC_RANKS * ranks.get(hit.cut.stem, _RARE))
    return HINT * _COMMON / max(rank, _COMMON) if rank < _RARE else 0


def _is_chance_variant(document: Document, hit: _Hit, keys: NameKeys, chance: float) -> bool:
    """Beside a man called ከፍያለው, ከፍያለሁ before a full stop is still "I have paid"."""
    if not keys.is_variant(hit.cut.stem, _pack(document, hit)):
        return False
    ends_sentence = document.sentences[document.sentence_at(document.tokens.starts[hit.last])][-1] == hit.last + 1
    may_be_verb = ends_sentence and not hit.cut.prefix and not document.tokens.words[hit.first][0].isupper()
    return chance < HINT and (may_be_verb or _is_everyday(document, hit))


def _is_grammar(document: Document, hit: _Hit) -> bool:
    lexicon, form = _pack(document, hit).lexicon, document.forms[hit.first]
    return form in lexicon.never_names or form in lexicon.genders or form in lexicon.particles


def _is_month(document: Document, hit: _Hit) -> bool:
    return hit.cut.stem in _pack(document, hit).lexicon.months


def _is_everyday(document: Document, hit: _Hit) -> bool:
    word, everyday = document.tokens.words[hit.first], _pack(document, hit).networks.everyday
    if word.istitle() and hit.first and document.tokens.words[hit.first - 1].islower():
        return False  # a capital in the middle of a sentence
    if word.isupper():
        return word.lower() in everyday and word.title() in everyday
    return hit.first == hit.last and (word in everyday or (word == word.lower() and hit.cut.stem in everyday))
