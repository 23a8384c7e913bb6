"""One stored review, for the key that owns it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Annotated, Any

from fastapi import Depends, HTTPException
from starlette.concurrency import run_in_threadpool

from sewir.review.corrections import History
from sewir.review.draft import Draft
from sewir.review.preview import preview_of
from sewir.review.review import Review

from ..access.caller import CallerDep
from ..engines import Engines
from ..errors.problems import try_later
from ..jobs.bodies import FileOptions
from ..jobs.jobs import Job, Jobs
from ..jobs.lifespan import JobsDep
from ..service import ServiceDep
from ..store.shelf import Blob
from .bodies import ReviewState, Shown
from .tasks import CHANGED, DRAFT, HISTORY, OPTIONS, RELEASED, picture_name

KIND = "review"
_PATIENCE = 25  # seconds, which proxies allow


@dataclass(frozen=True, repr=False)
class Desk:
    """All methods but `have_done` block. A review's revision is the version of its stored history."""

    jobs: Jobs
    job: Job
    engines: Engines

    def state(self) -> ReviewState:
        job, name = self.job, self._options().name
        facts = {"id": job.id, "name": name, "created": job.created, "expires": job.expires}
        return ReviewState.model_validate(facts | {"state": job.task.state, "cause": job.task.cause})

    def load(self) -> tuple[Review, int]:
        options, history = self._options(), self._blob(HISTORY)
        anonymizer = self.engines.anonymizer_for(options, options.style)
        draft = Draft.load(self._blob(DRAFT).data)
        return Review(anonymizer, draft, History.load(history.data)), history.version

    def show(self) -> Shown:
        review, revision = self.load()
        return Shown(revision, preview_of(review))

    def change(self, seen: int, change: Callable[[Review], Review]) -> Shown:
        """It is stored only once it has given a result."""
        review, revision = self.load()
        if revision != seen:
            raise HTTPException(409, CHANGED)
        preview = preview_of(review := change(review))
        return Shown(self.jobs.write(self.job, HISTORY, review.history.dump(), replaces=seen), preview)

    def revision(self) -> int:
        return self._blob(HISTORY).version

    def released_digest(self) -> str | None:
        """That of the stored file, unless the review has changed since."""
        revision, _, digest = (self._read(RELEASED) or b"").decode().partition(" ")
        return digest if revision == str(self.revision()) else None

    def picture(self, page: int, digest: str) -> bytes | None:
        self.revision()
        shown, _, picture = (self._read(picture_name(page, digest)) or b"").partition(b" ")
        return picture if picture and shown.decode() == digest else None

    async def have_done(self, name: str, arguments: Mapping[str, Any]) -> None:
        task = await run_in_threadpool(self.jobs.queue, self.job, name, arguments)
        task = await self.jobs.wait(self.job, task, _PATIENCE)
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


def _own(review_id: str, caller: CallerDep, jobs: JobsDep, service: ServiceDep) -> Desk:
    return Desk(jobs, jobs.get(caller, KIND, review_id), service.engines)


DeskDep = Annotated[Desk, Depends(_own)]
