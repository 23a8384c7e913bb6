"""Finds where a person's name ends and its clitics begin."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise

from sewir.detect.entities import TaggedRun
from sewir.packs.lexicon import AffixSplit
from sewir.text.doc import Doc
from sewir.text.spans import Mention

_SURE, _CERTAIN = 0.6, 0.9


def without_clitics(doc: Doc, names: list[TaggedRun]) -> list[Mention]:
    """Make mentions of names, each without its clitics. A clitic inside a run starts a new name.

    An everyday word that is left over is dropped: in ገበሬው ለአበበ, it had its score from the name after it.
    """
    stems, probabilities, mentions = _own_names(doc, names), doc.person_probabilities, []
    for name in names:
        for tokens in _split_at_clitics(doc, name.tokens, stems):
            is_left_over = len(tokens) == 1 < len(name.tokens) and doc.title_before(tokens[0]) is None
            if is_left_over and probabilities[tokens[0]] < _CERTAIN and doc.is_everyday(tokens[0]):
                continue
            start, end = doc.span(tokens)
            first, last = _likeliest(doc, tokens[0], tokens, stems), _likeliest(doc, tokens[-1], tokens, stems)
            mentions.append(Mention(start + first.prefix, end - last.suffix, name.type, name.score, name.source))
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


def _split_at_clitics(doc: Doc, name: range, stems: set[str]) -> Iterator[range]:
    """Divide a run where a second name begins, as in አልማዝ ለአበበ and አልማዝና አበበ."""
    first = name.start
    sure = [_sure_splits(doc, index, stems) for index in name] if len(name) > 1 else []
    for index, (before, own) in enumerate(pairwise(sure), first + 1) if any(sure) else ():
        if any(split.suffix for split in before) or any(split.prefix and split.stem in stems for split in own):
            yield range(first, index)
            first = index
    yield range(first, name.stop)


def _sure_splits(doc: Doc, index: int, stems: set[str]) -> list[AffixSplit]:
    """Return the splits of a word that is no name as a whole, but has one in it."""
    pack, form = doc.owners[index], doc.forms[index]
    if pack is None or form in pack.lexicon.names or pack.lexicon.is_name(form):
        return []
    splits = [split for split in doc.splits(index)[1:] if form[len(form) - split.suffix :] not in pack.lexicon.articles]
    return [
        split for split in splits if len(split.stem) > 2 and (split.stem in stems or pack.lexicon.is_name(split.stem))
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
