"""Fits a replacement into its sentence."""

import regex

from sewir.decide.decisions import Decision
from sewir.packs.pack import Pack
from sewir.rewrite.genders import titles_before
from sewir.rewrite.scene import Draft, Scene, in_case_of

_PLURAL = "plural"
_QUOTE_REACH = 200  # characters
_OPENING_QUOTE = regex.compile(r"(?<![\p{L}.,])'\p{L}")


def fitted(scene: Scene, draft: Draft, pack: Pack) -> Draft:
    if draft.is_prose and draft.text:
        draft = _with_possessive(scene, _with_article(scene, _with_fused_suffix(scene, draft), pack), pack)
    return _with_aside(scene, draft) if draft.aside else draft


def agreeing(scene: Scene, decision: Decision) -> Draft | None:
    """The pack's word for a man, a woman or several, in place of a name and its titles."""
    document, pack, person = scene.document, scene.pack_of(decision), scene.persons.get(decision.entity)
    markers, start = pack.lexicon.fold(pack.grammar.plural_markers), decision.start
    is_plural = False
    for index in titles_before(document, start):
        owner, first = document.owners[index] or pack, document.tokens.starts[index]
        stems = [cut for cut in document.cuts[document.forms[index]] if not cut.suffix]
        title = next((cut for cut in reversed(stems) if cut.stem in owner.lexicon.genders), None)
        if not title or not scene.is_free(first + title.prefix, start):
            break
        start, is_plural = first + title.prefix, is_plural or title.stem in markers
    if marker := _marker_before(scene, start, markers, pack):
        start, is_plural = start - marker, True
    if not (word := pack.grammar.persons.get(_PLURAL if is_plural else (person and person.gender) or "")):
        return None
    if article := word_before(scene, start, {pack.grammar.definite_article}):
        start = article[0]
    word = in_case_of(scene.original(start, decision.end), as_opening(scene, start, word))
    # The word has its article already.
    suffix = suffix_after(scene, decision.end)
    has_article = suffix[:1] in pack.grammar.fused_suffixes and scene.is_free(decision.end, decision.end + 1)
    return Draft(start, decision.end + has_article, word, is_prose=True)


def without_article(scene: Scene, draft: Draft, pack: Pack) -> Draft:
    """For a place that takes none where the original did: "in the UK", but still "the UK government"."""
    document = scene.document
    index = document.tokens.touching(draft.end - 1, draft.end).stop
    following = "".join(document.forms[index : index + 1])
    if following[:1].isalpha() and following not in pack.lexicon.common_words:
        return draft
    article = word_before(scene, draft.start, {pack.grammar.definite_article})
    return draft._replace(start=article[0]) if article else draft


def word_before(scene: Scene, offset: int, words: set[str]) -> tuple[int, int] | None:
    """The span of the word before an offset, if it is one of these and no other edit has it."""
    tokens = scene.document.tokens
    index = tokens.touching(offset, offset + 1).start - 1
    if index >= 0 and tokens.starts[index + 1] == offset and scene.document.forms[index] in words:
        return (tokens.starts[index], tokens.ends[index]) if scene.is_free(tokens.starts[index], offset) else None
    return None


def suffix_after(scene: Scene, offset: int) -> str:
    tokens = scene.document.tokens
    return scene.document.text[offset : tokens.ends[tokens.touching(offset - 1, offset).stop - 1]]


def as_opening(scene: Scene, offset: int, text: str) -> str:
    """With a capital, if it begins a sentence."""
    document = scene.document
    before = document.text[document.tokens.starts[document.sentences[document.sentence_at(offset)].start] : offset]
    return text if any(map(str.isalnum, before)) else text[:1].upper() + text[1:]


def fused(word: str, suffix: str, pack: Pack) -> str | None:
    """The word with a suffix's first letter as the vowel of its last, where the script writes it so."""
    naming, vowel = pack.declaration.names, pack.grammar.fused_suffixes.get(suffix[:1])
    if not word or vowel not in naming.vowels or "" not in naming.vowels:
        return None
    row = chr(ord(word[-1]) - naming.vowels.index("")) if word[-1].isalpha() else ""
    is_consonant = any(first[0] in pack.lexicon.fold([row]) for first in naming.consonants)
    return word[:-1] + chr(ord(row) + naming.vowels.index(vowel)) if is_consonant else None


def _marker_before(scene: Scene, start: int, markers: frozenset[str], pack: Pack) -> int:
    """How far back a plural marker begins, as a prefix or as a word of its own."""
    document = scene.document
    index = document.tokens.touching(start, start + 1).start
    index -= document.tokens.starts[index] == start
    before = document.text[document.tokens.starts[index] : start].lower() if index >= 0 else ""
    for marker in markers:
        prefix = before.rstrip().removesuffix(marker)
        if prefix != before.rstrip() and (not prefix or prefix in pack.lexicon.bare_prefixes):
            size = len(before) - len(prefix)
            return size if scene.is_free(start - size, start) else 0
    return 0


def _with_fused_suffix(scene: Scene, draft: Draft) -> Draft:
    suffix, pack = suffix_after(scene, draft.end), scene.router.owner(draft.text[-1])
    if not (pack and scene.is_free(draft.end, draft.end + 1) and (text := fused(draft.text, suffix, pack))):
        return draft
    if scene.key_of(draft.text) in scene.ledger.values:
        scene.remember(text, scene.original(draft.start, draft.end + 1))
    return draft._replace(end=draft.end + 1, text=text)


def _with_article(scene: Scene, draft: Draft, pack: Pack) -> Draft:
    articles = pack.grammar.indefinite_article
    if not articles or not draft.text[0].isalnum() or not (span := word_before(scene, draft.start, set(articles))):
        return draft
    written = scene.original(*span)
    wanted = articles[bool(regex.match(pack.grammar.vowel_sound, draft.text.lower()))]
    is_label = (
        written.isupper() and not draft.text.isupper() and as_opening(scene, span[0], wanted) == wanted
    )  # Annex A
    if written.lower() == wanted or is_label:
        return draft
    wanted = wanted.upper() if draft.text.isupper() else wanted.capitalize() if written[0].isupper() else wanted
    return draft._replace(start=span[0], text=wanted + scene.original(span[1], draft.start) + draft.text)


def _with_possessive(scene: Scene, draft: Draft, pack: Pack) -> Draft:
    """An apostrophe alone follows only an s."""
    text, possessive, end = scene.document.text, pack.grammar.possessive, draft.end
    if not possessive or text[end - 1 : end + 1].lower() != possessive[::-1] or text[end + 1 : end + 2].isalnum():
        return draft
    if draft.text[-1].lower() == possessive[-1] or not draft.text[-1].isalpha() or not scene.is_free(end, end + 1):
        return draft
    if _OPENING_QUOTE.search(text, max(0, draft.start - _QUOTE_REACH), end):
        return draft
    letter = possessive[1:].upper() if draft.text.isupper() else possessive[1:]
    return draft._replace(end=end + 1, text=draft.text + scene.original(end, end + 1) + letter)


def _with_aside(scene: Scene, draft: Draft) -> Draft:
    end = draft.end + len(suffix_after(scene, draft.end))
    index = scene.document.tokens.touching(end, end + 1).start
    if scene.document.text.startswith("'", end) and len(scene.document.forms[index]) > 1:
        end = scene.document.tokens.ends[index]
    end = end if scene.is_free(draft.end, end) else draft.end
    return draft._replace(end=end, text=f"{draft.text}{scene.original(draft.end, end)} {draft.aside}")
