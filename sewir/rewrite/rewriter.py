"""Applies decisions to the original text."""

from collections.abc import Callable, Iterable
from functools import cache, partial

from sewir.errors import ConfigurationError
from sewir.keys import Key, required
from sewir.policy.policy import Policy, own_types, style_of, substitute_of
from sewir.policy.styles import STYLES
from sewir.rewrite.context import RewriteContext, StyleOperator
from sewir.rewrite.grammar import fitted
from sewir.rewrite.ledger import Ledger
from sewir.rewrite.pseudonyms.identifiers import NumberPseudonyms
from sewir.rewrite.pseudonyms.pseudonymizer import Pseudonymizer
from sewir.rewrite.styles.generalize import Generalizer
from sewir.rewrite.styles.placeholders import OwnWords, PlaceholderWriter, encrypted, hashed
from sewir.rewrite.styles.shapes import masked, randomized, redacted
from sewir.text.doc import Doc
from sewir.text.keys import phrase_key
from sewir.text.router import Router
from sewir.values import DESCRIPTIONS, LOCATION, PERSON, TYPES, Edit, Result

_OPERATORS: dict[str, Callable[[RewriteContext], StyleOperator]] = {
    "pseudonym": Pseudonymizer,
    "generalize": Generalizer,
    "random": lambda context: partial(randomized, context, NumberPseudonyms(context).phone),
    "mask": lambda context: partial(masked, context),
    "redact": lambda context: redacted,
    "hash": lambda context: partial(hashed, context),
    "encrypt": lambda context: partial(encrypted, context),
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

    def rewrite(self, doc: Doc, ledger: Ledger | None, may_widen: Callable[[str, Iterable[str]], bool]) -> Result:
        """Replace the spans that were decided on. A vault's `ledger` has the replacements of earlier documents."""
        text, decisions = doc.layout.text, doc.decisions
        context = RewriteContext(
            doc, self._policy, self._router, self._key, ledger or Ledger(), ledger is not None, may_widen
        )
        words = PlaceholderWriter(context, self._words)
        operator = cache(lambda name: _OPERATORS[name](context) if name in _OPERATORS else words)
        pieces, edits, position, shift = [], [], 0, 0
        for decision in decisions:
            style = self._styles.get(decision.type, self._fallback)
            draft = operator(style.style)(decision, style) or words(decision, self._fallback)
            draft = fitted(context, draft, context.pack_of(decision))
            start, end = doc.view.original_span(draft.start, draft.end)
            output = start + shift, start + shift + len(draft.text)
            edits.append(Edit(start, end, draft.text, decision.type, decision.entity, decision.reason, *output))
            pieces += [text[position:start], draft.text]
            position, shift, context.free_from = end, output[1] - end, draft.end
        if context.is_recorded:
            note_what_stands(context)
        return Result("".join(pieces) + text[position:], doc.packs[0].code, tuple(edits))


def note_what_stands(context: RewriteContext) -> None:
    """A later pseudonym avoids it, and an earlier one that equals it is no longer restored on sight."""
    doc, ledger = context.doc, context.ledger
    for mention, _, _ in context.doc.links:
        if mention.type in (PERSON, LOCATION) and not context.hidden.touches(mention.start, mention.end):
            words = doc.words(mention.start, mention.end)
            ledger.standing.update(dict.fromkeys((phrase_key(words), *(phrase_key([word]) for word in words)), True))
    for found in ledger.invented.find(doc):
        if not context.hidden.touches(found.start, found.end):
            ledger.standing[found.value] = True
    for one in context.calendars.within(0, len(doc.text)) if ledger.days else ():
        if all(one.date) and not context.hidden.touches(*one.span):
            ledger.dates[str(one.ordinal())] = False
