"""Applies decisions to the original text."""

from collections.abc import Callable, Iterable, Sequence
from functools import cache, partial

from sewir.decide.decisions import Decision
from sewir.decide.policy import Policy, own_types, style_of, substitute_of
from sewir.decide.styles import STYLES
from sewir.detect.mention import Cover
from sewir.errors import ConfigurationError
from sewir.keys import Key, required
from sewir.link.linker import Linking
from sewir.rewrite.grammar import fitted
from sewir.rewrite.ledger import Ledger
from sewir.rewrite.pseudonyms.numbers import Numbers
from sewir.rewrite.pseudonyms.operator import Pseudonyms
from sewir.rewrite.scene import Operator, Scene
from sewir.rewrite.standing import note_what_stands
from sewir.rewrite.styles.ciphers import encrypted, hashed
from sewir.rewrite.styles.shapes import masked, randomized, redacted
from sewir.rewrite.styles.wider import Generalizer
from sewir.rewrite.styles.words import OwnWords, Words
from sewir.route.document import Document
from sewir.route.router import Router
from sewir.values import DESCRIPTIONS, TYPES, Edit, Result

_OPERATORS: dict[str, Callable[[Scene], Operator]] = {
    "pseudonym": Pseudonyms,
    "generalize": Generalizer,
    "random": lambda scene: partial(randomized, scene, Numbers(scene).phone),
    "mask": lambda scene: partial(masked, scene),
    "redact": lambda scene: redacted,
    "hash": lambda scene: partial(hashed, scene),
    "encrypt": lambda scene: partial(encrypted, scene),
}
_KEYED = ("hash", "encrypt")


class Rewriter:
    def __init__(self, policy: Policy, style: str | None, words: OwnWords, router: Router, key: Key | None) -> None:
        if style is not None and style not in STYLES:
            raise ConfigurationError(f"unknown style; choose one of {', '.join(STYLES)}")
        self._policy, self._words, self._router, self._key = policy, words, router, key
        self._styles = {kind: style_of(policy, kind, style) for kind in (*TYPES, *DESCRIPTIONS, *own_types(policy))}
        self._fallback = substitute_of(policy)
        for name in {one.style for one in self._styles.values()}.intersection(_KEYED):
            required(key, f"the style {name}")

    def rewrite(
        self,
        text: str,
        document: Document,
        decisions: Sequence[Decision],
        linking: Linking,
        placeholders: Cover,
        ledger: Ledger | None,
        may_widen: Callable[[str, Iterable[str]], bool],
    ) -> Result:
        """`ledger` is a vault's."""
        setting = self._policy, self._router, self._key, ledger or Ledger(), ledger is not None, may_widen
        scene = Scene(text, document, decisions, linking, placeholders, *setting)
        words = Words(scene, self._words)
        operator = cache(lambda name: _OPERATORS[name](scene) if name in _OPERATORS else words)
        pieces, edits, position, shift = [], [], 0, 0
        for decision in decisions:
            style = self._styles.get(decision.type, self._fallback)
            draft = operator(style.style)(decision, style) or words(decision, self._fallback)
            draft = fitted(scene, draft, scene.pack_of(decision))
            start, end = document.view.original_span(draft.start, draft.end)
            output = start + shift, start + shift + len(draft.text)
            edits.append(Edit(start, end, draft.text, decision.type, decision.entity, decision.reason, *output))
            pieces += [text[position:start], draft.text]
            position, shift, scene.free_from = end, output[1] - end, draft.end
        if scene.is_recorded:
            note_what_stands(scene)
        return Result("".join(pieces) + text[position:], document.packs[0].code, tuple(edits))
