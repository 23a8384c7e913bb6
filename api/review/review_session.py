"""Loads, changes and stores one review on behalf of its routes."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import Annotated, Any

from fastapi import Depends, HTTPException
from pydantic import BaseModel, ConfigDict, Field
from starlette.concurrency import run_in_threadpool

from sewir.api.anonymizers import AnonymizerRegistry
from sewir.api.authentication import CallerDep
from sewir.api.errors import try_later
from sewir.api.jobs.manager import Job, JobManager
from sewir.api.jobs.queue import TaskState
from sewir.api.jobs.runner import JobsDep
from sewir.api.review.tasks import CHANGED, DRAFT, HISTORY, OPTIONS, RELEASED, picture_name
from sewir.api.schemas import FileOptions
from sewir.api.service import ServiceDep
from sewir.api.store.job_store import Blob
from sewir.config import Settings
from sewir.review.corrections import Correction, History
from sewir.review.draft import ReviewDraft
from sewir.review.preview import Preview, preview_of
from sewir.review.review import Review

DIGEST = "^[0-9a-f]{32}$"
KIND = "review"
_WAIT_SECONDS = 25  # seconds, which proxies allow


class RevisionRequest(Settings):
    """A request that applies only to the revision that the reviewer saw."""

    model_config = ConfigDict(defer_build=False)  # FastAPI silences a warning of pydantic's only while it adds a route

    revision: Annotated[int, Field(description="That of the preview which the reviewer saw.")]


class CorrectionRequest(RevisionRequest):
    """A correction to apply."""

    correction: Correction


class ReleaseRequest(RevisionRequest):
    """A request to release exactly what a preview showed."""

    digest: Annotated[str, Field(pattern=DIGEST, description="That of the same preview.")]


@dataclass(frozen=True, slots=True)
class PreviewReply:
    """A review's preview, with the revision that the next request must name."""

    revision: int
    preview: Preview


class ReviewStatus(BaseModel):
    """The state of reading a review's file."""

    id: str
    name: str = Field(repr=False, description="The file's name, as it came.")
    state: TaskState
    created: datetime
    expires: datetime
    cause: str | None = Field(description="Why the file could not be read.")


class ReviewList(BaseModel):
    """A key's reviews, the newest first."""

    reviews: list[ReviewStatus]


class ReviewChoices(BaseModel):
    """The policies, styles and indexes that a review can be started with."""

    policies: list[str]
    styles: list[str]
    indexes: list[str]


@dataclass(frozen=True, repr=False)
class ReviewSession:
    """One stored review, opened for the key that owns it. Every method but `run_task` blocks."""

    jobs: JobManager
    job: Job
    registry: AnonymizerRegistry

    def state(self) -> ReviewStatus:
        """Return the review's status."""
        job, name = self.job, self._options().name
        facts = {"id": job.id, "name": name, "created": job.created, "expires": job.expires}
        return ReviewStatus.model_validate(facts | {"state": job.task.state, "cause": job.task.cause})

    def load(self) -> tuple[Review, int]:
        """Return the review with its corrections, and its revision."""
        options, history = self._options(), self._blob(HISTORY)
        anonymizer = self.registry.for_request(options, options.style)
        draft = ReviewDraft.load(self._blob(DRAFT).data)
        return Review(anonymizer, draft, History.load(history.data)), history.version

    def show(self) -> PreviewReply:
        """Return the present preview."""
        review, revision = self.load()
        return PreviewReply(revision, preview_of(review))

    def change(self, seen: int, change: Callable[[Review], Review]) -> PreviewReply:
        """Apply a change to the revision `seen`. It is stored only after its preview has been made without error."""
        review, revision = self.load()
        if revision != seen:
            raise HTTPException(409, CHANGED)
        preview = preview_of(review := change(review))
        return PreviewReply(self.jobs.write(self.job, HISTORY, review.history.dump(), replaces=seen), preview)

    def revision(self) -> int:
        """Return the review's revision, which is the version of its stored history."""
        return self._blob(HISTORY).version

    def released_digest(self) -> str | None:
        """Return the digest of the released file, unless the review has changed since."""
        revision, _, digest = (self._read(RELEASED) or b"").decode().partition(" ")
        return digest if revision == str(self.revision()) else None

    def picture(self, page: int, digest: str) -> bytes | None:
        """Return a page's stored picture, if it was drawn for this digest."""
        self.revision()
        shown, _, picture = (self._read(picture_name(page, digest)) or b"").partition(b" ")
        return picture if picture and shown.decode() == digest else None

    async def run_task(self, name: str, arguments: Mapping[str, Any]) -> None:
        """Queue a task and wait for it. Raise an HTTP error if it fails or takes longer than a proxy allows."""
        task = await run_in_threadpool(self.jobs.add_task, self.job, name, arguments)
        task = await self.jobs.wait(self.job, task, _WAIT_SECONDS)
        if task.state == "failed":
            raise HTTPException(409 if task.cause == CHANGED else 422, task.cause)
        if task.state != "done":
            raise try_later(503, "the work goes on: send the same request again", 1)

    def _options(self) -> FileOptions:
        return FileOptions.model_validate_json(self._blob(OPTIONS).data)

    def _read(self, name: str) -> bytes | None:
        return blob.data if (blob := self.jobs.read(self.job, name)) else None

    def _blob(self, name: str) -> Blob:
        if blob := self.jobs.read(self.job, name):
            return blob
        cause = self.job.task.cause
        raise HTTPException(409, f"the file could not be read: {cause}" if cause else "the file is still being read")


def _own(review_id: str, caller: CallerDep, jobs: JobsDep, service: ServiceDep) -> ReviewSession:
    return ReviewSession(jobs, jobs.get(caller, KIND, review_id), service.registry)


SessionDep = Annotated[ReviewSession, Depends(_own)]
