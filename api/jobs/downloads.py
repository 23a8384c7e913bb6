"""Results and reports, as files that a browser saves and never shows."""

import json
import re
from typing import Literal
from urllib.parse import quote

from fastapi import HTTPException, Response

from sewir.documents.release.release import as_utf8
from sewir.documents.release.report_page import as_page

from .bodies import Summary
from .documents import REPORT, RESULT, SUMMARY
from .jobs import Job, Jobs

FILE = "application/octet-stream"
ReportFormat = Literal["json", "html"]


def attachment(data: bytes, name: str, media_type: str = FILE) -> Response:
    plain = re.sub(r"[^A-Za-z0-9._-]+", "_", name)
    disposition = f"attachment; filename=\"{plain}\"; filename*=UTF-8''{quote(name, safe='', errors='replace')}"
    return Response(data, 200, {"Content-Disposition": disposition, "X-Content-Type-Options": "nosniff"}, media_type)


def summary_of(jobs: Jobs, job: Job) -> Summary | None:
    return Summary.model_validate_json(blob.data) if (blob := jobs.read(job, SUMMARY)) else None


def result_of(jobs: Jobs, job: Job) -> Response:
    return attachment(_ready(jobs, job, RESULT), Summary.model_validate_json(_ready(jobs, job, SUMMARY)).name)


def report_of(jobs: Jobs, job: Job, form: ReportFormat) -> Response:
    report = _ready(jobs, job, REPORT)
    if form == "json":
        return attachment(report, "report.json", "application/json")
    return attachment(as_utf8(as_page(json.loads(report))), "report.html", "text/html")


def _ready(jobs: Jobs, job: Job, name: str) -> bytes:
    if blob := jobs.read(job, name):
        return blob.data
    raise HTTPException(409, f"the job failed: {job.task.cause}" if job.task.cause else "there is no result yet")
