"""The routes of document jobs."""

import json
import re
from dataclasses import replace
from typing import Annotated, Any, Literal
from urllib.parse import quote

from fastapi import APIRouter, Depends, HTTPException, Query, Request, Response
from starlette.concurrency import run_in_threadpool

from sewir.api.authentication import CallerDep
from sewir.api.errors import PROBLEMS, described
from sewir.api.jobs.manager import Job, JobManager
from sewir.api.jobs.runner import JobsDep, lifespan
from sewir.api.jobs.tasks import INPUT, RELEASE, REPORT, RESULT, SUMMARY
from sewir.api.jobs.uploads import BYTES_SCHEMA, describe_upload, read_upload
from sewir.api.limits import UPLOAD
from sewir.api.schemas import JobList, JobOptions, JobState, ReleaseSummary
from sewir.api.service import ServiceDep
from sewir.documents.release.releaser import as_utf8
from sewir.documents.release.report import as_page

KIND = "job"
_ONE: dict[int | str, dict[str, Any]] = {404: described("The key has no such job, or it has expired.")}
_DONE = _ONE | {409: described("The job is unfinished, or has failed.")}

router = APIRouter(prefix="/v1/jobs", tags=["jobs"], responses=PROBLEMS, lifespan=lifespan)
FILE = "application/octet-stream"
ReportFormat = Literal["json", "html"]


def _own(job_id: str, caller: CallerDep, jobs: JobsDep) -> Job:
    return jobs.get(caller, KIND, job_id)


_Own = Annotated[Job, Depends(_own)]


@router.post("", status_code=202, dependencies=[UPLOAD], openapi_extra=describe_upload(JobOptions))
async def add_job(
    request: Request, response: Response, service: ServiceDep, caller: CallerDep, jobs: JobsDep
) -> JobState:
    """Stores a file, to be anonymized in its own format."""
    upload = await read_upload(request, JobOptions, service)
    arguments = upload.options.model_dump(exclude_defaults=True)
    job = await run_in_threadpool(jobs.create, caller, KIND, {INPUT: upload.data}, RELEASE, arguments)
    response.headers["Location"] = f"{request.url.path}/{job.id}"
    return _state(jobs, job)


@router.get("")
def list_jobs(
    caller: CallerDep,
    jobs: JobsDep,
    limit: Annotated[int, Query(ge=1, le=1000)] = 100,
    offset: Annotated[int, Query(ge=0, le=1_000_000_000)] = 0,
) -> JobList:
    """The key's jobs, the newest first."""
    return JobList(jobs=[_state(jobs, job) for job in jobs.all(caller, KIND, limit, offset)])


@router.get("/{job_id}", responses=_ONE)
async def get_job(
    job: _Own,
    jobs: JobsDep,
    wait: Annotated[float, Query(ge=0, le=25, description="Seconds to wait for the job's end.")] = 0,
) -> JobState:
    return await run_in_threadpool(_state, jobs, replace(job, task=await jobs.wait(job, job.task, wait)))


@router.get(
    "/{job_id}/result", response_class=Response, responses=_DONE | {200: {"content": {FILE: {"schema": BYTES_SCHEMA}}}}
)
def get_result(job: _Own, jobs: JobsDep) -> Response:
    """The anonymized file, which has been read back and checked."""
    result = result_of(jobs, job)
    jobs.audit(job, "job.downloaded")
    return result


@router.get("/{job_id}/report", responses=_DONE | {200: {"content": {"text/html": {}}}})
def get_report(job: _Own, jobs: JobsDep, format: ReportFormat = "json") -> Response:
    """What was hidden, and where a person should look. It holds no personal data."""
    return report_of(jobs, job, format)


@router.delete("/{job_id}", status_code=204, responses=_ONE)
def delete_job(job: _Own, jobs: JobsDep) -> None:
    """Stops the job if it runs, and destroys its key."""
    jobs.delete(job)


def _state(jobs: JobManager, job: Job) -> JobState:
    task = job.task
    return JobState(
        id=job.id,
        state=task.state,
        progress=task.progress,
        created=job.created,
        finished=task.finished,
        expires=job.expires,
        cause=task.cause,
        result=summary_of(jobs, job) if task.state == "done" else None,
    )


def attachment(data: bytes, name: str, media_type: str = FILE) -> Response:
    plain = re.sub(r"[^A-Za-z0-9._-]+", "_", name)
    disposition = f"attachment; filename=\"{plain}\"; filename*=UTF-8''{quote(name, safe='', errors='replace')}"
    return Response(data, 200, {"Content-Disposition": disposition, "X-Content-Type-Options": "nosniff"}, media_type)


def summary_of(jobs: JobManager, job: Job) -> ReleaseSummary | None:
    return ReleaseSummary.model_validate_json(blob.data) if (blob := jobs.read(job, SUMMARY)) else None


def result_of(jobs: JobManager, job: Job) -> Response:
    return attachment(_ready(jobs, job, RESULT), ReleaseSummary.model_validate_json(_ready(jobs, job, SUMMARY)).name)


def report_of(jobs: JobManager, job: Job, form: ReportFormat) -> Response:
    report = _ready(jobs, job, REPORT)
    if form == "json":
        return attachment(report, "report.json", "application/json")
    return attachment(as_utf8(as_page(json.loads(report))), "report.html", "text/html")


def _ready(jobs: JobManager, job: Job, name: str) -> bytes:
    if blob := jobs.read(job, name):
        return blob.data
    raise HTTPException(409, f"the job failed: {job.task.cause}" if job.task.cause else "there is no result yet")
