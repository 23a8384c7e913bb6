"""Finds where a person's name ends and its clitics begin."""

from collections import defaultdict

from sewir.detect.entities import TaggedRun
from sewir.packs.lexicon import AffixSplit
from sewir.text.doc import Doc
from sewir.text.spans import Mention

_SURE = 0.6


def without_clitics(doc: Doc, names: list[TaggedRun]) -> list[Mention]:
    """Make mentions of names, each without its clitics."""
    stems, mentions = _own_names(doc, names), []
    for tokens, kind, score, source in names:
        start, end = doc.span(tokens)
        first, last = _likeliest(doc, tokens[0], tokens, stems), _likeliest(doc, tokens[-1], tokens, stems)
        mentions.append(Mention(start + first.prefix, end - last.suffix, kind, score, source))
    return mentions


def _own_names(doc: Doc, names: list[TaggedRun]) -> set[str]:
    """Return the words that can have no clitic where they stand, and what ከበላይነህ and የበላይነህ have in common."""
    stems: set[str] = set()
    prefixes: dict[str, set[str]] = defaultdict(set)
    # The splits of a word depend only on whether it opens a name with no title before it, and whether it ends one.
    places: dict[tuple[int, bool, bool], tuple[int, range]] = {}
    for tokens in (name.tokens for name in names):
        for index in tokens:
            is_first = index == tokens.start and doc.title_before(index) is None
            places[doc.ids.item(index), is_first, index + 1 == tokens.stop] = index, tokens
    for index, tokens in places.values():
        form, splits = doc.forms[index], _possible_splits(doc, index, tokens)
        if len(splits) == 1:
            stems.add(form)
        for split in splits:
            prefixes[split.stem].add(form[: split.prefix])
    shared = {
        stem for stem, before in prefixes.items() if len(stem) > 2 and len({prefix[-1:] for prefix in before}) > 1
    }
    return stems | shared


def _possible_splits(doc: Doc, index: int, name: range) -> list[AffixSplit]:
    """Return the splits of a word that its place in the name allows, the whole word first."""
    pack, form, splits = doc.owners[index], doc.forms[index], doc.splits(index)
    if pack is None or len(splits) == 1:
        return splits
    is_first = index == name[0] and doc.title_before(index) is None
    return [
        split
        for split in splits
        if (is_first or not split.prefix)
        and (not split.suffix or (index == name[-1] and form[-split.suffix :] not in pack.lexicon.articles))
    ]


def _likeliest(doc: Doc, index: int, name: range, stems: set[str]) -> AffixSplit:
    """Choose a split: by the document's own spelling of the name, then by the list of names, then by the tagger.

    The spellings ዘርይሁን and ለዘርይሁን show where the name begins, but not that its ን is a suffix.
    """
    pack, splits = doc.owners[index], _possible_splits(doc, index, name)
    if pack is None or len(splits) == 1:
        return splits[0]
    if attested := [split for split in splits if split.stem in stems]:
        if len(attested[-1].stem) <= 2 or not attested[-1].prefix:
            return attested[0]
        rivals = [split for split in attested if split.prefix == attested[-1].prefix]
        return next((split for split in rivals if pack.lexicon.is_name(split.stem)), rivals[0])
    if index and doc.forms[index - 1] in pack.lexicon.titles_and_ranks:
        splits = [split for split in splits if not split.prefix]
    of_prefix, of_suffix = doc.scores.clitics[index].tolist()

    def probability(split: AffixSplit) -> float:
        lengths = ((of_prefix, split.prefix), (of_suffix, split.suffix))
        return min((float(of[min(length, len(of) - 1)]) for of, length in lengths if length), default=1)

    for split in splits:
        if pack.lexicon.is_name(split.stem) and (len(split.stem) > 2 or probability(split) > _SURE):
            return split
    return [split for split in splits if probability(split) > _SURE][-1]
