"""Starts a worker's jobs when it has a database, or else on first use, and stops them with the app."""

import logging
import threading
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Annotated

from fastapi import Depends, FastAPI, HTTPException, Request
from starlette.concurrency import run_in_threadpool

from sewir import ConfigurationError

from ..errors.problems import try_later
from ..service import Service
from ..store.sealing import SealError
from .jobs import Jobs
from .runner import Runner

_RETRY_SECONDS = 10
_starting = threading.Lock()


def jobs_of(app: FastAPI) -> Jobs:
    service: Service = app.state.service
    with _starting:
        if getattr(app.state, "jobs", None) is None:
            try:
                started = Jobs(service.database, service.settings)
            except ConfigurationError as error:
                raise try_later(503, str(error), _RETRY_SECONDS) from None
            app.state.runner = Runner(started, service.settings, service.engines.recipe)
            app.state.jobs = started
        jobs: Jobs = app.state.jobs
    return jobs


@asynccontextmanager
async def lifespan(app: FastAPI) -> AsyncIterator[None]:
    stopping = threading.Event()
    resuming = threading.Thread(target=_resume, args=(app, stopping), name="sewir-jobs", daemon=True)
    resuming.start()
    try:
        yield
    finally:
        stopping.set()
        await run_in_threadpool(resuming.join, app.state.service.settings.stop_seconds)
        if getattr(app.state, "jobs", None):
            app.state.jobs = None
            await run_in_threadpool(app.state.runner.stop)


def _resume(app: FastAPI, stopping: threading.Event) -> None:
    """The database may come up later than the server, or be made by another worker."""
    while not stopping.is_set():
        try:
            if app.state.service.has_database:
                jobs_of(app)
                return
        except HTTPException as error:
            logging.getLogger("sewir").error("jobs can't be done yet: %s", error.detail)
        stopping.wait(_RETRY_SECONDS)


async def _jobs(request: Request) -> AsyncIterator[Jobs]:
    try:
        yield getattr(request.app.state, "jobs", None) or await run_in_threadpool(jobs_of, request.app)
    except SealError as error:
        raise HTTPException(500, str(error)) from None


JobsDep = Annotated[Jobs, Depends(_jobs)]
