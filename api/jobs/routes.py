"""The routes of document jobs, and the downloads that reviews share with them."""

import json
import re
from dataclasses import replace
from typing import Annotated, Any, Literal
from urllib.parse import quote

from fastapi import APIRouter, Depends, HTTPException, Query, Request, Response
from starlette.concurrency import run_in_threadpool

from sewir.api.authentication import CallerDep
from sewir.api.errors import PROBLEMS, describe_problem
from sewir.api.jobs.manager import Job, JobManager
from sewir.api.jobs.runner import JobsDep, lifespan
from sewir.api.jobs.tasks import INPUT, RELEASE, REPORT, RESULT, SUMMARY
from sewir.api.jobs.uploads import BYTES_SCHEMA, describe_upload, read_upload
from sewir.api.limits import UPLOAD
from sewir.api.schemas import JobList, JobOptions, JobState, ReleaseSummary
from sewir.api.service import ServiceDep
from sewir.documents.release.plain_text import as_utf8
from sewir.documents.release.report import as_page

KIND = "job"
_NOT_FOUND: dict[int | str, dict[str, Any]] = {404: describe_problem("The key has no such job, or it has expired.")}
_NOT_DONE = _NOT_FOUND | {409: describe_problem("The job is unfinished, or has failed.")}

router = APIRouter(prefix="/v1/jobs", tags=["jobs"], responses=PROBLEMS, lifespan=lifespan)
BINARY = "application/octet-stream"
ReportFormat = Literal["json", "html"]


def _own(job_id: str, caller: CallerDep, jobs: JobsDep) -> Job:
    return jobs.get(caller, KIND, job_id)


_OwnJob = Annotated[Job, Depends(_own)]


@router.post("", status_code=202, dependencies=[UPLOAD], openapi_extra=describe_upload(JobOptions))
async def add_job(
    request: Request, response: Response, service: ServiceDep, caller: CallerDep, jobs: JobsDep
) -> JobState:
    """Store a file, to be anonymized in its own format."""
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
    """List the key's jobs, the newest first."""
    return JobList(jobs=[_state(jobs, job) for job in jobs.all(caller, KIND, limit, offset)])


@router.get("/{job_id}", responses=_NOT_FOUND)
async def get_job(
    job: _OwnJob,
    jobs: JobsDep,
    wait: Annotated[float, Query(ge=0, le=25, description="Seconds to wait for the job's end.")] = 0,
) -> JobState:
    """Return a job's state."""
    return await run_in_threadpool(_state, jobs, replace(job, task=await jobs.wait(job, job.task, wait)))


@router.get(
    "/{job_id}/result",
    response_class=Response,
    responses=_NOT_DONE | {200: {"content": {BINARY: {"schema": BYTES_SCHEMA}}}},
)
def get_result(job: _OwnJob, jobs: JobsDep) -> Response:
    """Download the anonymized file, which has been read back and checked."""
    result = result_of(jobs, job)
    jobs.audit(job, "job.downloaded")
    return result


@router.get("/{job_id}/report", responses=_NOT_DONE | {200: {"content": {"text/html": {}}}})
def get_report(job: _OwnJob, jobs: JobsDep, format: ReportFormat = "json") -> Response:
    """Download the report of what was hidden and where a person should look. It holds no personal data."""
    return report_of(jobs, job, format)


@router.delete("/{job_id}", status_code=204, responses=_NOT_FOUND)
def delete_job(job: _OwnJob, jobs: JobsDep) -> None:
    """Delete a job: stop it if it runs, and destroy its key."""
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


def attachment(data: bytes, name: str, media_type: str = BINARY) -> Response:
    """Return a file that a browser saves and never shows."""
    plain = re.sub(r"[^A-Za-z0-9._-]+", "_", name)
    disposition = f"attachment; filename=\"{plain}\"; filename*=UTF-8''{quote(name, safe='', errors='replace')}"
    return Response(data, 200, {"Content-Disposition": disposition, "X-Content-Type-Options": "nosniff"}, media_type)


def summary_of(jobs: JobManager, job: Job) -> ReleaseSummary | None:
    """Return the summary of a job's released file, if there is one."""
    return ReleaseSummary.model_validate_json(blob.data) if (blob := jobs.read(job, SUMMARY)) else None


def result_of(jobs: JobManager, job: Job) -> Response:
    """Return a job's released file as a download."""
    return attachment(
        _finished_blob(jobs, job, RESULT), ReleaseSummary.model_validate_json(_finished_blob(jobs, job, SUMMARY)).name
    )


def report_of(jobs: JobManager, job: Job, form: ReportFormat) -> Response:
    """Return a job's report as a download."""
    report = _finished_blob(jobs, job, REPORT)
    if form == "json":
        return attachment(report, "report.json", "application/json")
    return attachment(as_utf8(as_page(json.loads(report))), "report.html", "text/html")


def _finished_blob(jobs: JobManager, job: Job, name: str) -> bytes:
    if blob := jobs.read(job, name):
        return blob.data
    raise HTTPException(409, f"the job failed: {job.task.cause}" if job.task.cause else "there is no result yet")
