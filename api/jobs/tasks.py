"""Task functions, and the task that releases a document. They run in a child process, away from database and keys."""

import io
import json
import pickle
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import lru_cache, partial
from pathlib import Path
from traceback import format_tb
from typing import Any

from sewir import Anonymizer, InputError, SewirError
from sewir.api.anonymizers import AnonymizerRegistry
from sewir.api.schemas import FileOptions, JobOptions, ReleaseSummary
from sewir.api.store.audit import policy_label
from sewir.documents.release.outcome import InputFile, Release
from sewir.documents.release.plain_text import as_utf8
from sewir.documents.release.releaser import Releaser
from sewir.documents.release.report import Report
from sewir.documents.release.targets import MemoryTarget
from sewir.failures import is_out_of_memory

RELEASE = "job.release"
INPUT, RESULT, REPORT, SUMMARY = "input", "result", "report", "summary"
_IN_ERRORS = "the file"


@dataclass(slots=True, repr=False)
class TaskResult:
    """The outcome of a task. It is stored in one transaction."""

    cause: str | None = None
    """Why it failed."""
    blobs: dict[str, bytes | None] = field(default_factory=dict)
    audits: list[tuple[str, dict[str, Any]]] = field(default_factory=list)
    traceback: str | None = None
    """Where an unexpected error was raised. It goes to the server's log, and is not stored."""


@dataclass(repr=False)
class TaskContext:
    """What a task function is given: its arguments, the job's blobs, and a result to fill in."""

    arguments: Mapping[str, Any]
    registry: Callable[[], AnonymizerRegistry]
    read_blob: Callable[[str], bytes | None]
    progress: Callable[[float], None]
    """Reports the share of the work that is done, from 0 to 1."""
    result: TaskResult = field(default_factory=TaskResult)

    def anonymizer(self, options: FileOptions) -> Anonymizer:
        """Return the anonymizer for a file's options."""
        return self.registry().for_request(options, options.style)

    def read(self, name: str) -> bytes:
        """Return one of the job's blobs."""
        if (data := self.read_blob(name)) is None:
            raise InputError("the stored file is gone: send it again")
        return data

    def write(self, name: str, data: bytes | None) -> None:
        """Store a blob, or with None remove it, once the task has succeeded."""
        self.result.blobs[name] = data

    def audit(self, action: str, **details: Any) -> None:
        """Add an entry to the audit log, once the task has succeeded."""
        self.result.audits.append((action, details))


TaskFunction = Callable[[TaskContext], None]
TASK_FUNCTIONS: dict[str, TaskFunction] = {}


def task(name: str) -> Callable[[TaskFunction], TaskFunction]:
    """Register a task function. It must be safe to start again. The name is stored, so it must never change."""

    def register(function: TaskFunction) -> TaskFunction:
        TASK_FUNCTIONS[name] = function
        return function

    return register


def run_task(
    function: TaskFunction,
    arguments: Mapping[str, Any],
    pickled_registry_arguments: bytes,
    memory_mb: int,
    *,
    read_blob: Callable[[str], bytes | None],
    progress: Callable[[float], None],
) -> TaskResult:
    """Run a task function in the child process, and turn any error into a failed result."""
    context = TaskContext(arguments, partial(_registry, pickled_registry_arguments), read_blob, progress)
    try:
        function(context)
    except Exception as error:
        is_expected = isinstance(error, SewirError)
        # An unexpected error's message may quote the document, so only its type and its place are passed on.
        trace = None if is_expected else f"{type(error).__name__} in\n{''.join(format_tb(error.__traceback__))}"
        if is_out_of_memory(error):
            cause = f"the file needs more than {memory_mb:,} MB of memory: split it"
        elif is_expected:
            cause = str(error)
        else:
            cause = f"the job failed with {type(error).__name__}; the server's log has the place"
        return TaskResult(cause, traceback=trace)
    return context.result


@lru_cache(maxsize=1)
def _registry(pickled_arguments: bytes) -> AnonymizerRegistry:
    return AnonymizerRegistry(*pickle.loads(pickled_arguments))


@task(RELEASE)
def release_document(context: TaskContext) -> None:
    """Anonymize a job's file, store the result, and drop the original."""
    options, memory = JobOptions.model_validate(context.arguments), MemoryTarget()
    anonymizer = context.anonymizer(options)
    releaser = Releaser(anonymizer.pipeline, options.given_values(anonymizer.pipeline), to=options.to)
    data = context.read(INPUT)
    context.progress(0.1)
    opened = releaser.read(InputFile(io.BytesIO(data), options.name, _IN_ERRORS), memory)
    context.progress(0.4)
    outcome = releaser.anonymize(opened, memory)
    context.progress(0.7)
    store_release(context, anonymizer, releaser.write(opened, outcome, memory), memory, options)
    context.write(INPUT, None)


def store_release(
    context: TaskContext,
    anonymizer: Anonymizer,
    release: Release,
    memory: MemoryTarget,
    options: FileOptions,
    action: str = "job.released",
    *,
    is_pasted: bool = False,
) -> None:
    """Store a released file with its report and summary, and add the release to the audit log."""
    report = Report(Path("report.json"), anonymizer.pipeline)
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
    context.write(RESULT, memory.data)
    context.write(REPORT, as_utf8(json.dumps(contents, ensure_ascii=False, indent=2) + "\n"))
    context.write(SUMMARY, summary.model_dump_json().encode())
    context.audit(
        action,
        policy=policy_label(options.policy),
        input_sha256=None if is_pasted else release.input_digest,  # a short text could be guessed from it
        output_sha256=release.output_digest,
        counts=summary.hidden,
    )
