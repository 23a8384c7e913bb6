"""Where a person's name ends and its clitics begin."""

from collections import defaultdict
from collections.abc import Iterator

from sewir.detect.mention import Mention
from sewir.detect.readings import Readings
from sewir.detect.tagger import Run
from sewir.packs.lexicon import Cut
from sewir.route.document import Document

_SURE, _CERTAIN = 0.6, 0.9


def without_clitics(document: Document, readings: Readings, names: list[Run]) -> list[Mention]:
    stems, chances, mentions = _own_names(document, names), readings.person_chances, []
    for name in names:
        for tokens in _split_at_clitics(document, name.tokens, stems):
            # In ገበሬው ለአበበ, the first word had its odds from a name that turns out to begin after it.
            is_left_over = len(tokens) == 1 < len(name.tokens) and document.title_before(tokens[0]) is None
            if is_left_over and chances[tokens[0]] < _CERTAIN and document.is_everyday(tokens[0]):
                continue
            start, end = document.span(tokens)
            first, last = (_likeliest(document, readings, n, tokens, stems) for n in (tokens[0], tokens[-1]))
            mentions.append(Mention(start + first.prefix, end - last.suffix, name.type, name.score, name.source))
    return mentions


def _own_names(document: Document, names: list[Run]) -> set[str]:
    """The words that can have no clitic where they stand, and what ከበላይነህ and የበላይነህ have in common."""
    stems: set[str] = set()
    prefixes: dict[str, set[str]] = defaultdict(set)
    for index, tokens in ((index, name.tokens) for name in names for index in name.tokens):
        form, cuts = document.forms[index], _cuts(document, index, tokens)
        if len(cuts) == 1:
            stems.add(form)
        for cut in cuts:
            prefixes[cut.stem].add(form[: cut.prefix])
    shared = {stem for stem, before in prefixes.items() if len(stem) > 2 and len({one[-1:] for one in before}) > 1}
    return stems | shared


def _cuts(document: Document, index: int, name: range) -> list[Cut]:
    """The readings of a word that its place in the name allows, the whole word first."""
    pack, form = document.owners[index], document.forms[index]
    if pack is None:
        return document.cuts[form]
    is_first = index == name[0] and document.title_before(index) is None
    return [
        cut
        for cut in document.cuts[form]
        if (is_first or not cut.prefix)
        and (not cut.suffix or (index == name[-1] and form[-cut.suffix :] not in pack.lexicon.articles))
    ]


def _split_at_clitics(document: Document, name: range, stems: set[str]) -> Iterator[range]:
    """In አልማዝ ለአበበ and in አልማዝና አበበ, a second name begins."""
    first = name.start
    for index in name[1:]:
        ends = any(cut.suffix for cut in _sure_cuts(document, index - 1, stems))
        if ends or any(cut.prefix and cut.stem in stems for cut in _sure_cuts(document, index, stems)):
            yield range(first, index)
            first = index
    yield range(first, name.stop)


def _sure_cuts(document: Document, index: int, stems: set[str]) -> list[Cut]:
    """The readings of a word that is no name as a whole, but has one in it."""
    pack, form = document.owners[index], document.forms[index]
    if pack is None or pack.lexicon.is_name(form):
        return []
    cuts = [cut for cut in document.cuts[form][1:] if form[len(form) - cut.suffix :] not in pack.lexicon.articles]
    return [cut for cut in cuts if len(cut.stem) > 2 and (cut.stem in stems or pack.lexicon.is_name(cut.stem))]


def _likeliest(document: Document, readings: Readings, index: int, name: range, stems: set[str]) -> Cut:
    """The document's own spelling of the name decides, then the list of names, then the tagger."""
    pack, cuts = document.owners[index], _cuts(document, index, name)
    if pack is None or len(cuts) == 1:
        return cuts[0]
    if attested := [cut for cut in cuts if cut.stem in stems]:
        if len(attested[-1].stem) <= 2 or not attested[-1].prefix:
            return attested[0]
        # ዘርይሁን and ለዘርይሁን show where the name begins, but not that its ን is a suffix.
        rivals = [cut for cut in attested if cut.prefix == attested[-1].prefix]
        return next((cut for cut in rivals if pack.lexicon.is_name(cut.stem)), rivals[0])
    if index and document.forms[index - 1] in pack.lexicon.titles_and_ranks:
        cuts = [cut for cut in cuts if not cut.prefix]
    of_prefix, of_suffix = readings.clitics[index].tolist()

    def chance(cut: Cut) -> float:
        lengths = ((of_prefix, cut.prefix), (of_suffix, cut.suffix))
        return min((float(of[min(length, len(of) - 1)]) for of, length in lengths if length), default=1)

    for cut in cuts:
        if pack.lexicon.is_name(cut.stem) and (len(cut.stem) > 2 or chance(cut) > _SURE):
            return cut
    return [cut for cut in cuts if chance(cut) > _SURE][-1]
