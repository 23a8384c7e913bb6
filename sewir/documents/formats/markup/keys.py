"""The keys of JSON and the names in XML's tags. Each is read once, and renamed alike wherever it is used."""

from collections import Counter
from collections.abc import Callable, Iterator

from sewir.documents.formats.markup import links
from sewir.documents.formats.markup.draft import Draft
from sewir.documents.formats.markup.excerpt import Excerpt, Splice, spliced
from sewir.structure.changes import Change, Changes
from sewir.structure.layout import Column, Segment


class Keys:
    """The keys of one draft. `word_for` gives what a change puts into a key, and `gap` stands before a count."""

    def __init__(self, draft: Draft, word_for: Callable[[Change], str], gap: str) -> None:
        self._draft, self._word_for, self._gap = draft, word_for, gap
        self._keys: dict[str, tuple[Excerpt, int, list[Excerpt]]] = {}
        draft.add_rule(self._renamed)

    def add(self, key: Excerpt, column: Column | None = None) -> None:
        """Add one use of a key. With a `column`, the key is a value itself, such as a row's ID."""
        if key.text not in self._keys:
            is_code = column is not None and any(map(str.isdigit, key.text))
            words = Excerpt(key.text) if is_code else links.spaced(Excerpt(key.text))
            segment = Segment(words.text, self._draft.place(key), column=column, is_shown=False, is_key=not column)
            self._keys[key.text] = words, self._draft.contents.offer(segment), []
        self._keys[key.text][2].append(key)

    def _renamed(self, changes: Changes) -> Iterator[Splice]:
        """Keys that differed still do, or a parser would keep only the last one's value."""
        taken = {key for key, (_, index, _) in self._keys.items() if not changes[index]}
        counts = Counter[str]()
        for key, (words, index, uses) in self._keys.items():
            if changes[index]:
                splices = (s for one in changes[index] for s in words.splices(one.start, one.end, self._word_for(one)))
                name = first = spliced(key, splices)
                while name in taken:
                    counts[first] += 1
                    name = f"{first}{self._gap}{counts[first] + 1}"
                taken.add(name)
                yield from (splice for use in uses for splice in use.replaced(name))
