"""Shares a document's sentences among packs that have the same script."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from sewir.models.languages import Language, language_identifier
from sewir.packs.pack import Pack
from sewir.text.languages import Foreign

_TELLING_SHARE = 0.02


def choose_pack(rivals: Sequence[Pack], forms: Sequence[str]) -> Pack:
    """Picks the pack with most of its `common_words` among the forms; of equals, the first."""
    return rivals[0] if len(rivals) == 1 else max(rivals, key=lambda pack: _hits(pack, forms))


def by_common_words(
    rivals: Sequence[Pack], sentences: Iterable[range], forms: Sequence[str]
) -> Iterator[tuple[range, Pack]]:
    """Gives each sentence a pack. One that has no common words goes with the whole document."""
    rivals = [choose_pack(rivals, forms), *rivals]
    return ((sentence, choose_pack(rivals, forms[sentence.start : sentence.stop])) for sentence in sentences)


def by_language(packs: Sequence[Pack], foreign: Sequence[Foreign], forms: Sequence[str]) -> dict[Foreign, Pack]:
    """Gives foreign sentences to the pack for their language, where there is one.

    A pack whose language the identifier lacks gets those with its common words, and those that the identifier takes
    for the same language as these.
    """
    codes = {language.code for language in language_identifier().languages}
    by_code, unidentified = {pack.code: pack for pack in packs}, [pack for pack in packs if pack.code not in codes]

    def claimant(words: Sequence[str]) -> Pack | None:
        pack = choose_pack(packs, words)
        return pack if pack in unidentified and _hits(pack, words) > _TELLING_SHARE * len(words) else None

    words: dict[Language, list[str]] = defaultdict(list)
    for tokens, language in foreign:
        words[language] += forms[tokens.start : tokens.stop]
    usual = {language: claimant(words[language]) or by_code.get(language.code) for language in words}
    chosen = {one: claimant(forms[one.tokens.start : one.tokens.stop]) or usual[one.language] for one in foreign}
    return {sentence: pack for sentence, pack in chosen.items() if pack}


def _hits(pack: Pack, forms: Iterable[str]) -> int:
    return sum(map(pack.lexicon.common_words.__contains__, forms))
