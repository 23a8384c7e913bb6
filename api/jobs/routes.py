"""The routes of document jobs."""

from dataclasses import replace
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Query, Request, Response
from starlette.concurrency import run_in_threadpool

from ..access.caller import CallerDep
from ..errors.problems import PROBLEMS, described
from ..limits.body import UPLOAD
from ..service import ServiceDep
from .bodies import JobList, JobOptions, JobState
from .documents import INPUT, RELEASE
from .downloads import FILE, ReportFormat, report_of, result_of, summary_of
from .jobs import Job, Jobs
from .lifespan import JobsDep, lifespan
from .uploads import BYTES, described_upload, upload_from

KIND = "job"
_ONE: dict[int | str, dict[str, Any]] = {404: described("The key has no such job, or it has expired.")}
_DONE = _ONE | {409: described("The job is unfinished, or has failed.")}

router = APIRouter(prefix="/v1/jobs", tags=["jobs"], responses=PROBLEMS, lifespan=lifespan)


def _own(job_id: str, caller: CallerDep, jobs: JobsDep) -> Job:
    return jobs.get(caller, KIND, job_id)


_Own = Annotated[Job, Depends(_own)]


@router.post("", status_code=202, dependencies=[UPLOAD], openapi_extra=described_upload(JobOptions))
async def add_job(
    request: Request, response: Response, service: ServiceDep, caller: CallerDep, jobs: JobsDep
) -> JobState:
    """Stores a file, to be anonymized in its own format."""
    upload = await upload_from(request, JobOptions)
    options = upload.options
    await service.work(service.engines.anonymizer_for, options, options.style)  # a wrong option is told at once
    arguments = options.model_dump(exclude_defaults=True)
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
    "/{job_id}/result", response_class=Response, responses=_DONE | {200: {"content": {FILE: {"schema": BYTES}}}}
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


def _state(jobs: Jobs, job: Job) -> JobState:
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
