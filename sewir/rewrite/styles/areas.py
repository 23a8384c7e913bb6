"""Places under the style generalize: a town becomes its region, and a kebele is dropped."""

from collections.abc import Container
from functools import cached_property

from sewir.policy.styles import Style
from sewir.rewrite.atlas import Place, atlas_of
from sewir.rewrite.context import Draft, RewriteContext, in_case_of
from sewir.rewrite.grammar import suffix_after
from sewir.text.layers import Decision
from sewir.values import LOCATION, OTHER

_MOST_DESIGNATORS = 2  # ክፍለ ከተማ
_BETWEEN_PLACES = " ,፣\n"


class Areas:
    def __init__(self, context: RewriteContext) -> None:
        self._context, self._atlas = context, atlas_of(tuple(context.router.packs))
        self._last = Draft(0, 0, "")

    def widened(self, decision: Decision, style: Style) -> Draft | None:
        context, pack = self._context, self._context.pack_of(decision)
        start, end = decision.start, self._past(decision.end, pack.lexicon.designators)
        around = (place for name in self._names(decision) for place in self._around(name))
        wider = next((place for place in around if self._may_stand(place, style)), None)
        if not wider or not (name := wider.name_in(pack)):
            return None
        text = pack.generalizations.areas.get(wider.area.kind, "{}").format(name)
        last, self._last = self._last, Draft(start, end, text)
        # Of "Kutaber, South Wollo", the region is left once.
        if last.text == text and self._adjoins(last.end, start) and context.is_free(last.end, start):
            return Draft(last.end, end, "")
        original = context.original(start, end)
        return Draft(start, end, text if original.islower() else in_case_of(original, text), is_prose=True)

    def dropped(self, decision: Decision, style: Style) -> Draft | None:
        context, doc, pack = self._context, self._context.doc, self._context.pack_of(decision)
        words = pack.lexicon.fold(pack.generalizations.smallest_areas)
        start, end = self._before(decision.start, words), self._past(decision.end, words)
        if start < decision.start:
            end = decision.end
        if words.isdisjoint(doc.words(start, end)):
            return None
        first = doc.tokens.touching(start, end).start
        before = doc.forms[first - 1] if first else ""
        is_in_a_list = before in (",", "፣") or before in pack.lexicon.designators or 0 < context.free_from >= start - 1
        if doc.tokens.starts[first] < start or suffix_after(context, end) or not is_in_a_list:
            return Draft(start, end, pack.generalizations.some_area)
        gap = doc.tokens.ends[first - 1] - (before in (",", "፣"))
        return Draft(gap if context.is_free(gap, start) else start, end, "")

    def _names(self, decision: Decision) -> list[list[str]]:
        """The place with the most areas around it comes first."""
        words = self._context.doc.words(*decision[:2])
        names = [words[name.start : name.stop] for name in self._atlas.names_in(words)]
        return sorted(names, key=lambda name: -len(self._around(name)))

    def _around(self, name: list[str]) -> list[Place]:
        """The areas that hold every place of this name."""
        places = self._atlas.called(name)
        # A woreda may be named after a far better known place.
        places = [place for place in places if place.area.kind != "woreda"] or places
        chains = [list(self._atlas.around(place)) for place in places]
        return [wider for wider in chains[0] if all(wider in chain for chain in chains)] if chains else []

    def _may_stand(self, place: Place, style: Style) -> bool:
        """Not if it has the name of a hidden place: Gondar lies in Central Gondar."""
        if place.area.kind == "zone" and style.places_to != "zone":
            return False
        names = [name.split() for name in place.spellings()]
        if any(self._atlas.key(part) in self._hidden for name in names for part in (name, *([word] for word in name))):
            return False
        return self._context.may_widen(place.spellings()[-1], self._atlas.names_within(place))

    @cached_property
    def _hidden(self) -> set[str]:
        places = (one for one in self._context.doc.decisions if one.type in (LOCATION, OTHER))
        return {self._atlas.key(name) for one in places for name in self._names(one)}

    def _adjoins(self, end: int, start: int) -> bool:
        return start - end <= len(_BETWEEN_PLACES) and not self._context.doc.text[end:start].strip(_BETWEEN_PLACES)

    def _past(self, end: int, words: Container[str]) -> int:
        """The end of the words that follow, if they are some of these; their suffixes stay."""
        context, doc = self._context, self._context.doc
        for position in range(_MOST_DESIGNATORS):
            index = doc.tokens.touching(end - 1, end).stop
            if position and any(form[0].isnumeric() for form in doc.forms[index + 1 : index + 2]):
                break  # the ቀበሌ of ጅማ ከተማ ቀበሌ 03
            if suffix_after(context, end) or index == len(doc.forms) or doc.forms[index] in self._small:
                break
            cuts = (cut for cut in doc.splits[doc.forms[index]] if not cut.prefix and cut.stem in words)
            if not (cut := next(cuts, None)) or not context.is_free(end, doc.tokens.ends[index]):
                break
            end = doc.tokens.ends[index] - cut.suffix
        return end

    def _before(self, start: int, words: Container[str]) -> int:
        """Where the word before a number begins, less its prefix, if it is one of these."""
        doc = self._context.doc
        index = doc.tokens.touching(start, start + 1).start - 1
        if index >= 0 and not doc.text[start].isalpha():
            for cut in doc.splits[doc.forms[index]]:
                first = doc.tokens.starts[index] + cut.prefix
                if not cut.suffix and cut.stem in words and self._context.is_free(first, start):
                    return first
        return start

    @cached_property
    def _small(self) -> set[str]:
        return {word for pack in self._context.doc.packs for word in pack.lexicon.common_words}
