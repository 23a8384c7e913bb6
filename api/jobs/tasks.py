"""What a task function is given. It runs in a child process, which sees neither the database nor its keys."""

import io
import json
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from sewir import Anonymizer, InputError
from sewir.api.anonymizers import AnonymizerRegistry
from sewir.api.schemas import FileOptions, JobOptions, ReleaseSummary, RequestOptions
from sewir.api.store.audit import policy_label
from sewir.documents.release.outcome import Outcome, outcome_of
from sewir.documents.release.releaser import Release, Releaser, as_utf8
from sewir.documents.release.report import Report
from sewir.documents.release.targets import MemoryTarget
from sewir.structure.layout import Layout

RELEASE = "job.release"
INPUT, RESULT, REPORT, SUMMARY = "input", "result", "report", "summary"
_IN_ERRORS = "the file"


@dataclass(slots=True, repr=False)
class TaskResult:
    """What a task leaves behind. All of it is stored in one transaction."""

    cause: str | None = None
    """Why it failed."""
    blobs: dict[str, bytes | None] = field(default_factory=dict)
    audits: list[tuple[str, dict[str, Any]]] = field(default_factory=list)


class TaskContext:
    def __init__(
        self, arguments: Mapping[str, Any], engines: Callable[[], AnonymizerRegistry], ask: Callable[[str, Any], Any]
    ) -> None:
        self.arguments, self.ending = arguments, TaskResult()
        self._engines, self._ask = engines, ask

    @property
    def engines(self) -> AnonymizerRegistry:
        return self._engines()

    def anonymizer(self, options: RequestOptions, style: str | None = None) -> Anonymizer:
        return self.engines.anonymizer_for(options, style)

    def read(self, name: str) -> bytes | None:
        data: bytes | None = self._ask("read", name)
        return data

    def progress(self, share: float) -> None:
        self._ask("progress", share)

    def write(self, name: str, data: bytes | None) -> None:
        """Takes effect only if the task succeeds. None removes the blob."""
        self.ending.blobs[name] = data

    def audit(self, action: str, **details: Any) -> None:
        self.ending.audits.append((action, details))


TaskFunction = Callable[[TaskContext], None]
FUNCTIONS: dict[str, TaskFunction] = {}


def task(name: str) -> Callable[[TaskFunction], TaskFunction]:
    """The name is stored with each task, so it must stay when the function moves. A task may be started anew."""

    def register(function: TaskFunction) -> TaskFunction:
        FUNCTIONS[name] = function
        return function

    return register


@task(RELEASE)
def release_document(work: TaskContext) -> None:
    options, memory = JobOptions.model_validate(work.arguments), MemoryTarget()
    anonymizer = work.anonymizer(options, options.style)
    pipeline, releaser = anonymizer.pipeline, Releaser(anonymizer.pipeline)
    given = pipeline.given(options.known or (), options.keep or (), options.subject)
    if (data := work.read(INPUT)) is None:
        raise InputError("the stored file is gone: send it again")
    work.progress(0.1)
    opened = releaser.open(io.BytesIO(data), options.name, _IN_ERRORS, memory, options.to)
    work.progress(0.4)

    def anonymize(layout: Layout) -> Outcome:
        outcome = outcome_of(pipeline, given, None, layout)
        if len(layout.segments) >= len(opened.source.segments):
            work.progress(0.7)
        return outcome

    keep_release(work, anonymizer, releaser.release(opened, memory, anonymize, options.to), memory, options)
    work.write(INPUT, None)


def keep_release(
    work: TaskContext,
    anonymizer: Anonymizer,
    release: Release,
    memory: MemoryTarget,
    options: FileOptions,
    action: str = "job.released",
    *,
    is_pasted: bool = False,
) -> None:
    """Stores the file, its report and its summary, and puts the release into the audit log."""
    report = Report(Path("report.json"), Releaser(anonymizer.pipeline), anonymizer.pipeline.tier, options.style)
    report.add(_IN_ERRORS, release)
    contents = report.contents()
    summary = ReleaseSummary(
        name=release.public_name if "." in release.public_name else f"{release.public_name}.txt",
        size=len(memory.data),
        sha256=release.output_digest,
        language=release.result.language,
        hidden=Counter(edit.type for edit in release.result.edits),
        look_at=len(contents["files"][0]["look_at"]),
    )
    work.write(RESULT, memory.data)
    work.write(REPORT, as_utf8(json.dumps(contents, ensure_ascii=False, indent=2) + "\n"))
    work.write(SUMMARY, summary.model_dump_json().encode())
    work.audit(
        action,
        policy=policy_label(options.policy),
        input_sha256=None if is_pasted else release.input_digest,  # a short text could be guessed from it
        output_sha256=release.output_digest,
        counts=summary.hidden,
    )
