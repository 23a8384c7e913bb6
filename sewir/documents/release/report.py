"""Writes the report of what was done to each file, as JSON or as a page. It holds personal data only on request."""

import hashlib
import json
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict
from functools import cache
from html import escape
from importlib.metadata import version
from pathlib import Path
from typing import Any

from sewir.documents.release.outcome import Release
from sewir.documents.release.plain_text import as_utf8
from sewir.documents.release.targets import refuse_among_outputs
from sewir.errors import ConfigurationError, SewirError
from sewir.files import checksum_of, refuse_overwriting, write_whole
from sewir.models.manifest import MANIFEST_FILE
from sewir.packs.pack import MODELS, Pack
from sewir.pipeline import Pipeline
from sewir.policy.policy import Policy, built_in_policies

FORMAT = 1
_PAGES = (".html", ".htm")
_COUNTED = ("known", "keep", "lists", "patterns", "columns", "json_fields")  # these may hold names


class Report:
    """The report on some files that one pipeline has released. `with_values` lists the names and the hidden values."""

    def __init__(self, path: Path, pipeline: Pipeline, *, with_values: bool = False) -> None:
        if path.suffix.lower() not in (*_PAGES, ".json"):
            raise ConfigurationError(f"{path} can't be a report: end its name in .html or .json")
        self.path, self._pipeline, self.with_values = path, pipeline, with_values
        self._files: list[dict[str, Any]] = []
        self._outputs: list[Path] = []

    def keep_apart_from(self, inputs: Iterable[Path | int], outputs: Iterable[Path]) -> None:
        """Raise if the report would overwrite an input or an output."""
        refuse_overwriting(inputs, [self.path])
        if any(output.resolve() == self.path.resolve() for output in outputs):
            raise ConfigurationError(f"{self.path} is named for both an output and the report: name another report")

    def keep_out_of(self, folder: Path) -> None:
        """Raise if the report names the inputs and their values, and would lie in the output folder."""
        if self.with_values:
            refuse_among_outputs(self.path, folder)

    def add(self, source_name: str, release: Release) -> None:
        """Add a file that was released."""
        self.add_entry(source_name, entry_of(release, with_values=self.with_values))
        self._outputs += filter(None, [release.path])

    def add_entry(self, source_name: str, entry: dict[str, Any]) -> None:
        """Add a file by the entry that `entry_of` made, perhaps in another process."""
        self._files.append(entry | {"input": self._input(source_name) | entry["input"]})

    def add_refusal(self, source_name: str, error: SewirError, *paths: object) -> None:
        """Add a file that was refused. Its name and the other `paths` are taken out of the error's message."""
        cause = str(error)
        for path in sorted(map(str, (source_name, *filter(None, paths))), key=len, reverse=True):
            cause = cause if self.with_values else re.sub(rf"(?<!\w){re.escape(path)}(?!\w)", "the file", cause)
        self._files.append({"status": "refused", "input": self._input(source_name), "cause": cause})

    def contents(self) -> dict[str, Any]:
        """Return the report as a JSON object."""
        pipeline = self._pipeline
        return {
            "format": FORMAT,
            "sewir": version("sewir"),
            "holds_personal_data": self.with_values,
            "policy": _described(pipeline.policy),
            "options": {"tier": pipeline.tier} | ({"style": pipeline.style} if pipeline.style else {}),
            "models": [_models(pack) for pack in pipeline.router.packs],
            "files": self._files,
        }

    def write(self) -> None:
        """Write the report in the format that its name asks for."""
        self.keep_apart_from((), self._outputs)
        report = self.contents()
        is_page = self.path.suffix.lower() in _PAGES
        text = as_page(report) if is_page else json.dumps(report, ensure_ascii=False, indent=2) + "\n"
        data = as_utf8(text)
        write_whole(self.path, lambda stream: stream.write(data), mode=0o600 if self.with_values else 0o666)

    def _input(self, source_name: str) -> dict[str, Any]:
        return {"number": len(self._files) + 1} | ({"name": source_name} if self.with_values else {})


def entry_of(release: Release, *, with_values: bool) -> dict[str, Any]:
    """Return a released file's entry in the report."""
    result, layout, counts = release.result, release.layout, release.counts
    look_at = [(note.place, f"{note.what}: {note.action}") for note in result.notes if note.check]
    look_at += [(layout.place_at(flag.start), flag.reason) for flag in result.flags]
    input_format = release.kind.suffixes[0][1:] if release.kind.filter else release.kind.module
    entry = {
        "status": "released",
        "input": {"format": input_format, "sha256": release.input_digest},
        "output": {
            "name": release.public_name or None,
            "format": release.kind.module if release.text is None else "text",
            "sha256": release.output_digest,
        },
        "language": result.language,
        "hidden": counts.mentions.total(),
        "by_type": {
            kind: {"mentions": number, "entities": counts.entities[kind]}
            for kind, number in counts.mentions.most_common()
        },
        "by_reason": dict(counts.reasons.most_common()),
        "by_detail": dict(counts.details.most_common()),
        "look_at": [{"place": place, "why": why} for place, why in dict.fromkeys(look_at)],
        "notes": [asdict(note) for note in result.notes],
        "anonymity": result.anonymity and asdict(result.anonymity),
    }
    return entry | (_values(release) if with_values else {})


def without_values(entry: dict[str, Any]) -> dict[str, Any]:
    """Return an entry without its hidden and flagged values."""
    return {key: value for key, value in entry.items() if key not in ("edits", "flags")}


def _values(release: Release) -> dict[str, Any]:
    text, place = release.layout.text, release.layout.place_at
    return {
        "edits": [
            {"place": place(edit.start), "type": edit.type, "reason": edit.reason, "detail": edit.detail}
            | {"value": text[edit.start : edit.end], "replacement": edit.replacement}
            for edit in release.result.edits
        ],
        "flags": [
            {"place": place(flag.start), "reason": flag.reason, "value": text[flag.start : flag.end]}
            for flag in release.result.flags
        ],
    }


def _described(policy: Policy) -> dict[str, Any]:
    name = next((name for name in built_in_policies() if _built_in(name) == policy), None)
    settings = policy.model_dump(mode="json", exclude=set(_COUNTED), warnings=False)
    sizes = {key: len(getattr(policy, key)) for key in _COUNTED}
    digest = hashlib.sha256(json.dumps([settings, sizes], sort_keys=True).encode()).hexdigest()
    return {"name": name or f"extends {policy.extends}", "sha256": digest, "settings": settings, "entries": sizes}


@cache
def _built_in(name: str) -> Policy:
    return Policy.load(name)


def _models(pack: Pack) -> dict[str, str]:
    """Describe a pack's models. The manifest has their checksums, so its own tells one build from another."""
    manifest = checksum_of(pack.folder / MODELS / MANIFEST_FILE)
    return {"language": pack.code, "name": pack.declaration.name, "manifest_sha256": manifest}


_HEAD = """<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>Release report</title>
<style>
body { font: 15px/1.45 system-ui, sans-serif; max-width: 56rem; margin: 2rem auto;
  padding: 0 1rem; color: #1c1c1c; background: #fff }
h2 { margin-top: 2.5rem; padding-top: 1rem; border-top: 2px solid #1c1c1c }
h3 { margin-bottom: .3rem }
table { border-collapse: collapse; width: 100% }
th, td { padding: .25rem .8rem .25rem 0; border-bottom: 1px solid #ddd; text-align: left; vertical-align: top }
td { overflow-wrap: anywhere }
td:first-child { width: 30% }
.warning { padding: .6rem 1rem; border-left: 4px solid #b3261e; background: #fdeceb }
</style>
<h1>Release report</h1>"""


def as_page(report: Mapping[str, Any]) -> str:
    """Render a report's contents as an HTML page that needs no other file."""
    files, policy = report["files"], report["policy"]
    released = [file for file in files if file["status"] == "released"]
    totals = {
        "Files released": len(released),
        "Files refused": len(files) - len(released),
        "Mentions hidden": sum(file["hidden"] for file in released),
        "Places to look at": sum(len(file["look_at"]) for file in released),
    }
    setup = {"Sewir": report["sewir"], "Policy": policy["name"], "Policy's SHA-256": policy["sha256"]}
    setup |= {key.title(): value for key, value in report["options"].items()}
    setup |= {f"{pack['name']} models (manifest's SHA-256)": pack["manifest_sha256"] for pack in report["models"]}
    settings = policy["settings"] | {key: f"{size} entries" for key, size in policy["entries"].items() if size}
    parts = [
        _HEAD,
        _warning("This report holds personal data. Do not release it.") if report["holds_personal_data"] else "",
        _table("", (), totals.items()),
        *map(_file, files),
        "<h2>Policy and models</h2>",
        _table("", (), setup.items()),
        _table("Settings", (), ((key, value) for key, value in settings.items() if value not in (None, [], {}))),
    ]
    return "\n".join(filter(None, parts)) + "\n</html>\n"


def _file(file: Mapping[str, Any]) -> str:
    source, output = file["input"], file.get("output", {})
    title = ": ".join(filter(None, (f"File {source['number']}", source.get("name") or output.get("name"))))
    if not output:
        return f"<h2>{escape(title)}</h2>\n{_warning('Not released: ' + file['cause'])}"
    facts = {
        "Input": f"{source['format']}, SHA-256 {source['sha256']}",
        "Output": f"{output['format']}, SHA-256 {output['sha256']}",
        "Language": file["language"],
        "Mentions hidden": file["hidden"],
    } | ({"Anonymity": file["anonymity"]} if file["anonymity"] else {})
    by_type = ((kind, *counts.values()) for kind, counts in file["by_type"].items())
    notes = ((note["place"], note["what"], note["action"]) for note in file["notes"])
    parts = [
        f"<h2>{escape(title)}</h2>",
        _table("", (), facts.items()),
        _records("To look at", file["look_at"]),
        _table("Hidden, by type", ("Type", "Mentions", "Distinct"), by_type),
        _table("Hidden, by reason", ("Reason", "Mentions"), file["by_reason"].items()),
        # An entry from the journal of an earlier release has no details.
        _table("Hidden, in detail", ("Detail", "Mentions"), file.get("by_detail", {}).items()),
        _table("Pictures, objects and other parts", ("Place", "What", "Action"), notes),
        _records("Hidden values", file.get("edits", ())),
        _records("Flagged words", file.get("flags", ())),
    ]
    return "\n".join(filter(None, parts))


def _warning(text: str) -> str:
    return f'<p class="warning">{escape(text)}</p>'


def _records(title: str, records: Sequence[Mapping[str, object]]) -> str:
    return _table(title, [key.title() for key in records[0]], (row.values() for row in records)) if records else ""


def _table(title: str, heads: Sequence[str], rows: Iterable[Iterable[object]]) -> str:
    if not (lines := [_row("td", row) for row in rows]):
        return ""
    heading = [f"<h3>{title}</h3>"] if title else []
    return "\n".join([*heading, "<table>", *([_row("th", heads)] if heads else []), *lines, "</table>"])


def _row(tag: str, cells: Iterable[object]) -> str:
    return "<tr>" + "".join(f"<{tag}>{escape(_shown(cell))}</{tag}>" for cell in cells) + "</tr>"


def _shown(value: object) -> str:
    if isinstance(value, dict):
        return ", ".join(f"{key}: {_shown(inner)}" for key, inner in value.items())
    if isinstance(value, bool):
        return "yes" if value else "no"
    return ", ".join(map(_shown, value)) if isinstance(value, list) else str(value)
