"""Replaces the spans that were decided on, each in the style that the policy gives its type."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial

from sewir.errors import ConfigurationError
from sewir.keys import Key, required
from sewir.policy.policy import Policy, own_types, style_of, substitute_of
from sewir.policy.styles import STYLES, Style
from sewir.rewrite.context import RewriteContext, StyleOperator
from sewir.rewrite.grammar import fit_into_sentence
from sewir.rewrite.intervals import IntervalWriter
from sewir.rewrite.languages import LanguageChooser
from sewir.rewrite.ledger import Ledger
from sewir.rewrite.pseudonyms import Pseudonymizer
from sewir.rewrite.pseudonyms.identifiers import NumberPseudonyms
from sewir.rewrite.styles.generalize import Generalizer
from sewir.rewrite.styles.placeholders import NUMBERED, OwnWords, PlaceholderWriter, encrypted, hashed
from sewir.rewrite.styles.roles import RoleWriter
from sewir.rewrite.styles.shapes import masked, randomized, redacted
from sewir.structure.telegram import ChatExport
from sewir.text.doc import Doc
from sewir.text.keys import phrase_key
from sewir.text.router import Router
from sewir.text.spans import SpanSet
from sewir.values import DATE_TIME, DESCRIPTIONS, LOCATION, PERSON, TYPES, Edit, Result

_KEYED = ("hash", "encrypt")
_NUMBERED_STYLE = Style(style="numbered")


class Rewriter:
    """Turns a document's decisions into a result. It keeps nothing of a document, so threads may share it."""

    def __init__(self, policy: Policy, style: str | None, words: OwnWords, router: Router, key: Key | None) -> None:
        if style is not None and style not in STYLES:
            raise ConfigurationError(f"unknown style; choose one of {', '.join(STYLES)}")
        self._policy, self._router, self._key = policy, router, key
        self._styles = {kind: style_of(policy, kind, style) for kind in (*TYPES, *DESCRIPTIONS, *own_types(policy))}
        self._fallback = substitute_of(policy)
        if policy.keep_intervals and self._styles[DATE_TIME].style == "substitute":
            self._styles[DATE_TIME] = _NUMBERED_STYLE  # an interval has to say from which date it counts
        for name in {chosen.style for chosen in self._styles.values()}.intersection(_KEYED):
            required(key, f"the style {name}")
        self._placeholders = PlaceholderWriter(policy, words)
        self._fixed_words = {pack: self._placeholders.fixed_words(self._styles, pack) for pack in router.packs}

    def rewrite(self, doc: Doc, ledger: Ledger | None, may_widen: Callable[[str, Iterable[str]], bool]) -> Result:
        """Replace the spans that were decided on. A vault's `ledger` has the replacements of earlier documents."""
        replacements: Iterable[tuple[int, int, str]] | None = None if ledger else self._fixed_replacements(doc)
        if replacements is None:
            context = RewriteContext(
                doc, self._policy, self._router, self._key, ledger or Ledger(runs_on=False), bool(ledger), may_widen
            )
            replacements = list(self._replacements(context))
            if ledger:
                _record_kept_values(context)
        text, original_span = doc.layout.text, doc.view.original_span
        export = doc.layout if isinstance(doc.layout, ChatExport) else None
        pieces, edits, position, shift = list[str](), [], 0, 0
        for (_, _, kind, entity, reason, detail), (start, end, new) in zip(doc.decisions, replacements, strict=True):
            start, end = original_span(start, end)
            new = export.as_written(start, end, new) if export else new
            edits.append(Edit(start, end, new, kind, entity, reason, start + shift, start + shift + len(new), detail))
            pieces += text[position:start], new
            position, shift = end, shift + len(new) - (end - start)
        anonymity = doc.guarantee.anonymity() if doc.guarantee else None
        return Result("".join(pieces) + text[position:], doc.packs[0].code, tuple(edits), anonymity, doc.flags)

    def _fixed_replacements(self, doc: Doc) -> Iterable[tuple[int, int, str]] | None:
        """Return the replacements if each depends on its type and language alone, as under `default`.

        They need no context, which would cost a short text more than its edits do.
        """
        languages = None
        if doc.decisions and len(doc.packs) > 1:
            languages = LanguageChooser(doc, SpanSet(decision[:2] for decision in doc.decisions))
        words = []
        for decision in doc.decisions:
            pack = languages.of(decision) if languages else doc.packs[0]
            if (word := self._fixed_words[pack].get(decision.type)) is None:
                return None
            words.append(word)
        return ((decision.start, decision.end, word) for decision, word in zip(doc.decisions, words, strict=True))

    def _replacements(self, context: RewriteContext) -> Iterator[tuple[int, int, str]]:
        operators: dict[str, StyleOperator] = {}
        intervals = IntervalWriter(context) if self._policy.keep_intervals else None
        for decision in context.doc.decisions:
            style = self._styles.get(decision.type, self._fallback)
            if style.style not in operators:
                operators[style.style] = self._operator(style.style, context)
            if not (draft := operators[style.style](decision, style)):
                style = _NUMBERED_STYLE if style.style == "role" else self._fallback
                draft = self._placeholders(context, decision, style)
            if intervals and style.style in NUMBERED:
                draft = intervals.with_interval(draft, decision)
            replacement = fit_into_sentence(context, draft, decision)
            context.last_edit_end = replacement.end
            yield replacement[:3]

    def _operator(self, style: str, context: RewriteContext) -> StyleOperator:
        match style:
            case "pseudonym":
                return Pseudonymizer(context)
            case "role":
                return RoleWriter(context)
            case "generalize":
                return Generalizer(context)
            case "random":
                return partial(randomized, context, NumberPseudonyms(context).phone)
        functions = {"mask": masked, "redact": redacted, "hash": hashed, "encrypt": encrypted}
        return partial(functions.get(style, self._placeholders), context)


def _record_kept_values(context: RewriteContext) -> None:
    """Note the names, places and days that stay in the text, so that none is mistaken for a replacement."""
    doc, ledger, hidden = context.doc, context.ledger, context.hidden
    for mention, _, _ in doc.links:
        if mention.type in (PERSON, LOCATION) and not hidden.touches(mention.start, mention.end):
            words = doc.words(mention.start, mention.end)
            ledger.standing.update(dict.fromkeys((phrase_key(words), *(phrase_key([word]) for word in words)), True))
    for found in ledger.invented.find(doc):
        if not hidden.touches(found.start, found.end):
            ledger.standing[found.value] = True
    for written in context.dates.within(0, len(doc.text)) if ledger.days else ():
        if all(written.date) and not hidden.touches(*written.span):
            ledger.dates[str(written.ordinal())] = False
