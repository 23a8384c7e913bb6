"""The release report as one page that loads nothing and runs nothing."""

from collections.abc import Iterable, Mapping, Sequence
from html import escape
from typing import Any

_HEAD = """<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>Release report</title>
<style>
body { font: 15px/1.45 system-ui, "Noto Sans Ethiopic", Nyala, sans-serif; max-width: 56rem; margin: 2rem auto;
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
    setup |= {f"{one['name']} models (manifest's SHA-256)": one["manifest_sha256"] for one in report["models"]}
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
        _table("Pictures, objects and other parts", ("Place", "What", "Action"), notes),
        _records("Hidden values", file.get("edits", ())),
        _records("Flagged words", file.get("flags", ())),
    ]
    return "\n".join(filter(None, parts))


def _warning(text: str) -> str:
    return f'<p class="warning">{escape(text)}</p>'


def _records(title: str, records: Sequence[Mapping[str, object]]) -> str:
    return _table(title, [key.title() for key in records[0]], (one.values() for one in records)) if records else ""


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
