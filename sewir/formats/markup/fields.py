"""JSON: its strings, numbers and keys, each where it stands."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial

from sewir.errors import InputError
from sewir.formats.markup import links, values
from sewir.formats.markup.draft import Draft
from sewir.formats.markup.excerpt import Excerpt, Splice, spliced
from sewir.formats.source import Change, Changes, Column, Segment, changed

DEEPEST = 200
DECODER = json.JSONDecoder(parse_int=str, parse_float=str, strict=False)
"""Only checks: Python refuses to convert a very long number."""

_TOKEN = re.compile(r'"(?P<string>(?:[^"\\]++|\\.)*+)"(?P<colon>\s*+:)?|(?P<number>-?[0-9][0-9.eE+-]*+)|[][{}]')
_ESCAPE = re.compile(r"\\u[dD][89abAB]\w\w\\u[dD][c-fC-F]\w\w|\\u\w{4}|\\.")
_KEYWORD = re.compile(r"[@$](?:context|type|id|graph|value|language|vocab|timestamp|schema|ref|defs|oid|date|comment)")
"""Of JSON-LD, JSON Schema and databases, and nobody's user name."""


@dataclass(slots=True, eq=False)
class _Field:
    """All the values at one path. Positions in lists are no part of a path."""

    path: tuple[str, ...] = field(repr=False)
    column: Column | None
    is_chosen: bool
    children: dict[str, "_Field"] = field(default_factory=dict, repr=False)


def is_json(text: str) -> bool:
    try:
        DECODER.decode(text)
    except (ValueError, RecursionError):
        return False
    return True


class Fields:
    """Reads valid JSON. `chosen` are keys or dotted paths; with any, nothing outside them is read."""

    def __init__(self, draft: Draft, chosen: Sequence[str] = (), *, is_shown: bool = False) -> None:
        self._draft, self._chosen, self._is_shown = draft, frozenset(chosen), is_shown
        self.missing = set(chosen)
        self._root = _Field((), None, not chosen)
        self._keys: dict[str, tuple[Excerpt, int, list[Excerpt]]] = {}
        self._escape = partial(_escaped, ascii_only=draft.whole.text.isascii())
        draft.add_rule(self._renamed_keys)

    def add(self, source: Excerpt) -> None:
        current, around = self._root, list[_Field]()
        for token in _TOKEN.finditer(source.text):
            if token["colon"]:
                key = self._string(source, token)
                current = self._child(around[-1], key.text)
                if around[-1].is_chosen:
                    self._add_key(key)
            elif token[0] in ("[", "{"):
                around.append(current)
                if len(around) > DEEPEST:
                    raise too_deep(self._draft, source, token.start())
            elif token[0] in ("]", "}"):
                current = around.pop()
            elif current.is_chosen and token["number"]:
                number = source.part(*token.span())
                writer = partial(self._quoted, number)
                self._draft.add_text(number, column=current.column, is_shown=self._is_shown, writer=writer)
            elif current.is_chosen:
                values.add_value(self._draft, self._string(source, token), current.column, is_shown=self._is_shown)

    def _string(self, source: Excerpt, token: re.Match[str]) -> Excerpt:
        string = source.part(*token.span("string"), self._escape)
        return string.decoded(_ESCAPE, _unescaped) if "\\" in string.text else string

    def _child(self, parent: _Field, key: str) -> _Field:
        if key not in parent.children:
            path = (*parent.path, key) if self._chosen else ()
            names = self._chosen & {key, ".".join(path)}
            self.missing -= names
            parent.children[key] = _Field(path, Column(key), parent.is_chosen or bool(names))
        return parent.children[key]

    def _add_key(self, key: Excerpt) -> None:
        if key.text not in self._keys:
            if not key.text.strip() or _KEYWORD.fullmatch(key.text) or links.is_vocabulary(key.text):
                return
            words = links.spaced(Excerpt(key.text))
            index = self._draft.contents.offer(Segment(words.text, self._draft.place(key), is_shown=False))
            self._keys[key.text] = words, index, []
        self._keys[key.text][2].append(key)

    def _renamed_keys(self, changes: Changes) -> Iterator[Splice]:
        """Keys that differed still do, or a parser would keep only the last one's value."""
        taken = {key for key, (_, index, _) in self._keys.items() if not changes[index]}
        counts = Counter[str]()
        for key, (words, index, uses) in self._keys.items():
            if changes[index]:
                name = first = spliced(key, (s for change in changes[index] for s in words.splices(*change[:3])))
                while name in taken:
                    counts[first] += 1
                    name = f"{first} {counts[first] + 1}"
                taken.add(name)
                yield from (splice for use in uses for splice in use.replaced(name))

    def _quoted(self, number: Excerpt, changes: Sequence[Change]) -> Iterable[Splice]:
        return number.replaced(f'"{self._escape(changed(number.text, changes))}"')


def too_deep(draft: Draft, source: Excerpt, offset: int) -> InputError:
    name, place = draft.contents.reading.name, draft.place(source, offset)
    return InputError(f"{name}, {place}: the JSON is nested more than {DEEPEST} deep: flatten it")


def _unescaped(escape: str) -> str:
    text: str = json.loads(f'"{escape}"')
    return text.encode(errors="replace").decode()


def _escaped(text: str, *, ascii_only: bool) -> str:
    return json.dumps(text, ensure_ascii=ascii_only)[1:-1]
