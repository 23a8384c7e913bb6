"""Fits a replacement into its sentence: articles, possessives, suffixes and agreement."""

from collections.abc import Iterator

import regex

from sewir.packs.pack import Pack
from sewir.rewrite.context import Replacement, RewriteContext, in_case_of
from sewir.rewrite.languages import owner_of
from sewir.rewrite.persons import titles_before
from sewir.text.doc import Doc
from sewir.text.layers import Decision

_PLURAL = "plural"
_QUOTE_REACH = 200  # characters
_OPENING_QUOTE = regex.compile(r"(?<![\p{L}.,])'\p{L}")


def fit_into_sentence(context: RewriteContext, draft: Replacement, decision: Decision) -> Replacement:
    """Return a replacement that takes in the words around it which have to change with it."""
    if draft.is_prose and draft.text:
        pack = context.pack_of(decision)
        draft = _with_possessive(context, _with_article(context, _with_fused_suffix(context, draft), pack), pack)
    return _with_note(context, draft) if draft.note else draft


def agreeing_substitute(context: RewriteContext, decision: Decision) -> Replacement | None:
    """Return the pack's word for a man, a woman or several persons, in place of a name and its titles."""
    pack, person = context.pack_of(decision), context.persons.get(decision.entity)
    markers, start = pack.lexicon.fold(pack.grammar.plural_markers), decision.start
    titles = list(_free_titles(context, start))
    start, is_plural = start_of_titles(context, start), any(title in markers for _, title in titles)
    if marker := _marker_before(context, start, markers, pack):
        start, is_plural = start - marker, True
    if not (word := pack.grammar.persons.get(_PLURAL if is_plural else (person and person.gender) or "")):
        return None
    if article := word_before(context, start, {pack.grammar.definite_article}):
        start = article[0]
    word = in_case_of(context.original(start, decision.end), capitalized_at(context, start, word))
    # The word has its article already, so one that followed the name is dropped.
    suffix = suffix_after(context.doc, decision.end)
    has_article = suffix[:1] in pack.grammar.fused_suffixes and context.is_free(decision.end, decision.end + 1)
    return Replacement(start, decision.end + has_article, word, is_prose=True)


def start_of_titles(context: RewriteContext, offset: int) -> int:
    """Return where the titles before a name begin, less their prefix, as far as no other edit has them."""
    return min((start for start, _ in _free_titles(context, offset)), default=offset)


def _free_titles(context: RewriteContext, offset: int) -> Iterator[tuple[int, str]]:
    doc = context.doc
    for index in titles_before(doc, offset):
        owner, first = doc.owners[index] or doc.packs[0], doc.tokens.starts[index]
        stems = [split for split in doc.splits(index) if not split.suffix]
        title = next((split for split in reversed(stems) if split.stem in owner.lexicon.genders), None)
        if not title or not context.is_free(first + title.prefix, offset):
            return
        yield (offset := first + title.prefix), title.stem


def without_article(context: RewriteContext, draft: Replacement, pack: Pack) -> Replacement:
    """Take in the article before a place that needs none: that of "in the UK", but not of "the UK government"."""
    doc = context.doc
    index = doc.tokens.touching(draft.end - 1, draft.end).stop
    following = "".join(doc.forms[index : index + 1])
    if following[:1].isalpha() and following not in pack.lexicon.common_words:
        return draft
    article = word_before(context, draft.start, {pack.grammar.definite_article})
    return draft._replace(start=article[0]) if article else draft


def word_before(context: RewriteContext, offset: int, words: set[str]) -> tuple[int, int] | None:
    """Return the span of the word before an offset, if it is one of the `words` and no other edit has it."""
    tokens = context.doc.tokens
    index = tokens.touching(offset, offset + 1).start - 1
    if index >= 0 and tokens.starts[index + 1] == offset and context.doc.forms[index] in words:
        return (tokens.starts[index], tokens.ends[index]) if context.is_free(tokens.starts[index], offset) else None
    return None


def suffix_after(doc: Doc, offset: int) -> str:
    """Return the rest of the word in which an offset lies."""
    return doc.text[offset : doc.tokens.ends[doc.tokens.touching(offset - 1, offset).stop - 1]]


def capitalized_at(context: RewriteContext, offset: int, text: str) -> str:
    """Return a text with a capital if it is to begin a sentence at the offset."""
    doc = context.doc
    before = doc.text[doc.tokens.starts[doc.sentences[doc.sentence_at(offset)].start] : offset]
    return text if any(map(str.isalnum, before)) else text[:1].upper() + text[1:]


def fuse_suffix(word: str, suffix: str, pack: Pack) -> str | None:
    """Return a word with a suffix's first letter as the vowel of its last, or None if the pack does not fuse them."""
    naming, vowel = pack.declaration.names, pack.grammar.fused_suffixes.get(suffix[:1])
    if not word or vowel not in naming.vowels or "" not in naming.vowels:
        return None
    row = chr(ord(word[-1]) - naming.vowels.index("")) if word[-1].isalpha() else ""
    is_consonant = any(first[0] in pack.lexicon.fold([row]) for first in naming.consonants)
    return word[:-1] + chr(ord(row) + naming.vowels.index(vowel)) if is_consonant else None


def _marker_before(context: RewriteContext, start: int, markers: frozenset[str], pack: Pack) -> int:
    """Return how far back a plural marker begins, as a prefix or as a word of its own, or else 0."""
    doc = context.doc
    index = doc.tokens.touching(start, start + 1).start
    index -= doc.tokens.starts[index] == start
    before = doc.text[doc.tokens.starts[index] : start].lower() if index >= 0 else ""
    for marker in markers:
        prefix = before.rstrip().removesuffix(marker)
        if prefix != before.rstrip() and (not prefix or prefix in pack.lexicon.bare_prefixes):
            size = len(before) - len(prefix)
            return size if context.is_free(start - size, start) else 0
    return 0


def _with_fused_suffix(context: RewriteContext, draft: Replacement) -> Replacement:
    suffix = suffix_after(context.doc, draft.end)
    pack = context.router.owner(draft.text[-1], owner_of(context.doc, draft.end, draft.end + 1))
    if not (pack and context.is_free(draft.end, draft.end + 1) and (text := fuse_suffix(draft.text, suffix, pack))):
        return draft
    if context.key_of(draft.text) in context.ledger.values:
        context.record_invention(text, context.original(draft.start, draft.end + 1))
    return draft._replace(end=draft.end + 1, text=text)


def _with_article(context: RewriteContext, draft: Replacement, pack: Pack) -> Replacement:
    articles = pack.grammar.indefinite_article
    if not articles or not draft.text[0].isalnum() or not (span := word_before(context, draft.start, set(articles))):
        return draft
    written = context.original(*span)
    wanted = articles[bool(regex.match(pack.grammar.vowel_sound, draft.text.lower()))]
    # The A of "Annex A" is no article.
    is_label = written.isupper() and not draft.text.isupper() and capitalized_at(context, span[0], wanted) == wanted
    if written.lower() == wanted or is_label:
        return draft
    wanted = wanted.upper() if draft.text.isupper() else wanted.capitalize() if written[0].isupper() else wanted
    return draft._replace(start=span[0], text=wanted + context.original(span[1], draft.start) + draft.text)


def _with_possessive(context: RewriteContext, draft: Replacement, pack: Pack) -> Replacement:
    """Complete a possessive that was a bare apostrophe, which may follow only an s."""
    text, possessive, end = context.doc.text, pack.grammar.possessive, draft.end
    if not possessive or text[end - 1 : end + 1].lower() != possessive[::-1] or text[end + 1 : end + 2].isalnum():
        return draft
    if draft.text[-1].lower() == possessive[-1] or not draft.text[-1].isalpha() or not context.is_free(end, end + 1):
        return draft
    if _OPENING_QUOTE.search(text, max(0, draft.start - _QUOTE_REACH), end):
        return draft
    letter = possessive[1:].upper() if draft.text.isupper() else possessive[1:]
    return draft._replace(end=end + 1, text=draft.text + context.original(end, end + 1) + letter)


def _with_note(context: RewriteContext, draft: Replacement) -> Replacement:
    end = draft.end + len(suffix_after(context.doc, draft.end))
    index = context.doc.tokens.touching(end, end + 1).start
    if context.doc.text.startswith("'", end) and len(context.doc.forms[index]) > 1:
        end = context.doc.tokens.ends[index]
    end = end if context.is_free(draft.end, end) else draft.end
    return draft._replace(end=end, text=f"{draft.text}{context.original(draft.end, end)} {draft.note}")
