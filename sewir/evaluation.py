"""Scores an anonymizer on labelled data, through its public surface."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Set
from pathlib import Path
from typing import Any

from sewir.anonymizer import Anonymizer
from sewir.corpora import read_benchmark, read_entities, read_sentences
from sewir.errors import InputError
from sewir.packs.registry import load_packs
from sewir.values import DATE_TIME, LOCATION, ORGANIZATION, PERSON

Scores = dict[str, float]

_TYPES = {"PER": PERSON, "LOC": LOCATION, "ORG": ORGANIZATION, "DATE": DATE_TIME}
_WORD = re.compile(r"\w+")
_TOKEN = re.compile(r"\S+")


def evaluate(anonymizer: Anonymizer, path: Path) -> Scores:
    """The file's ending tells the task."""
    tasks: dict[str, Callable[[Anonymizer, Path], Scores]] = {
        ".conll": _entities,
        ".jsonl": _sensitivity,
        ".json": _masking,
    }
    if path.suffix not in tasks:
        raise InputError(
            f"{path}: expected entities (.conll), sensitive sentences (.jsonl) or masked documents (.json)"
        )
    return {name: round(score, 3) for name, score in tasks[path.suffix](anonymizer, path).items()}


def _entities(anonymizer: Anonymizer, path: Path) -> Scores:
    """Exact spans of whole tokens, for the types that the file has."""
    prefixes = {prefix for pack in load_packs().values() for prefix in pack.lexicon.bare_prefixes}
    wanted: set[tuple[int, range, str]] = set()
    found: set[tuple[int, range, str]] = set()
    for number, (text, labels) in enumerate(read_entities(path)):
        token_at = {offset: n for n, token in enumerate(_TOKEN.finditer(text)) for offset in range(*token.span())}
        gold = [(label.start, label.end, _TYPES.get(label.tag, label.tag)) for label in labels]
        findings = [(one.start, one.end, one.type) for one in anonymizer.analyze(text).findings]
        for spans, into in ((gold, wanted), (findings, found)):
            for start, end, kind in spans:
                # Some corpora label a detached prefix with its word, as in "በ 1990". Findings leave it outside.
                first, space, _ = text[start:end].partition(" ")
                lead = bool(space) and first in prefixes
                into.add((number, range(token_at[start] + lead, token_at[end - 1] + 1), kind))
    types = {kind for *_, kind in wanted}
    names = [
        {(n, token) for n, tokens, kind in spans if kind == PERSON for token in tokens} for spans in (found, wanted)
    ]
    return _compare({span for span in found if span[2] in types}, wanted) | {
        "person_recall": _compare(*names)["recall"]
    }


def _sensitivity(anonymizer: Anonymizer, path: Path) -> Scores:
    rows = list(enumerate(read_sentences(path)))
    found = {n for n, row in rows if any(sentence.sensitive for sentence in anonymizer.analyze(row.text).sentences)}
    return _compare(found, {n for n, row in rows if row.sensitive})


def _masking(anonymizer: Anonymizer, path: Path) -> Scores:
    """Precision and recall by word, and the share of direct identifiers of which at most a title is left anywhere."""
    titles = {title for pack in load_packs().values() for title in pack.lexicon.genders}
    counts: Counter[str] = Counter()
    for text, annotations in read_benchmark(path, _masked_document):
        hidden = {offset for edit in anonymizer.anonymize(text).edits for offset in range(edit.start, edit.end)}
        masked = [
            word.span() for word in _WORD.finditer("".join(c if n in hidden else " " for n, c in enumerate(text)))
        ]
        for mentions in annotations:
            wanted = {offset for start, end, *_ in mentions for offset in range(start, end)}
            counts.update(masked=len(masked), rightly=sum(not wanted.isdisjoint(range(*span)) for span in masked))
            gone: dict[object, list[bool]] = defaultdict(list)
            for start, end, _, entity in mentions:
                words = (word for word in _WORD.finditer(text, start, end) if word[0].lower() not in titles)
                gone[entity] += [hidden.issuperset(range(*word.span())) for word in words]
            direct = {entity for _, _, kind, entity in mentions if kind == "DIRECT"}
            counts.update(words=sum(map(len, gone.values())), gone=sum(map(sum, gone.values())))
            counts.update(direct=len(direct), direct_gone=sum(all(gone[entity]) for entity in direct))
    scores = _with_f1(_share(counts["rightly"], counts["masked"]), _share(counts["gone"], counts["words"]))
    return scores | {"direct": _share(counts["direct_gone"], counts["direct"])}


def _masked_document(document: Any) -> tuple[str, list[list[tuple[int, int, str, object]]]]:
    def to_mask(mentions: Iterable[dict[str, Any]]) -> list[tuple[int, int, str, object]]:
        rows = [
            (m["start_offset"], m["end_offset"], m["identifier_type"], m.get("entity_id") or id(m)) for m in mentions
        ]
        return [row for row in rows if row[2] != "NO_MASK"]

    return document["text"], [to_mask(one["entity_mentions"]) for one in document["annotations"].values()]


def _compare(found: Set[object], wanted: Set[object]) -> Scores:
    return _with_f1(_share(len(found & wanted), len(found)), _share(len(found & wanted), len(wanted)))


def _with_f1(precision: float, recall: float) -> Scores:
    return {"precision": precision, "recall": recall, "f1": _share(2 * precision * recall, precision + recall)}


def _share(part: float, whole: float) -> float:
    return part / whole if whole else 0.0
