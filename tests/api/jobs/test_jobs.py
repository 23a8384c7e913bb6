import os
from concurrent.futures import ThreadPoolExecutor

import pytest
from sqlalchemy import func, select
from starlette.exceptions import HTTPException

from sewir.api.authentication import LOCAL
from sewir.api.jobs.tasks import TaskResult
from sewir.api.store import tables
from sewir.api.store.encryption import DecryptionError


def add(jobs, data=b"Zerihun's letter"):
    return jobs.create(LOCAL, "job", {"input": data}, "first", {"known": ["Zerihun"]})


def refusal(action, *arguments):
    try:
        action(*arguments)
    except HTTPException as error:
        return error
    return None


def at_once(action, times=8):
    with ThreadPoolExecutor(times) as pool:
        return list(pool.map(lambda _: action(), range(times)))


def test_a_full_queue_says_when_to_come_back(jobs_with):
    jobs = jobs_with(job_queue=3)
    refusals = list(filter(None, at_once(lambda: refusal(add, jobs))))
    assert [(error.status_code, error.headers) for error in refusals] == [(503, {"Retry-After": "5"})] * 5
    jobs.queue.end(jobs.queue.claim(["first"]), TaskResult())
    assert not refusal(add, jobs)


def test_a_task_goes_to_one_of_those_who_ask_at_once(jobs_with):
    jobs = jobs_with(job_lease_seconds=3600)
    made = [add(jobs).id for _ in range(3)]
    leases = filter(None, at_once(lambda: jobs.queue.claim(["first"])))
    assert sorted(lease.job.id for lease in leases) == sorted(made)


def test_a_server_that_has_lost_its_lease_changes_nothing(jobs_with, until):
    slow, other = jobs_with(job_lease_seconds=1e-6), jobs_with()
    job = add(slow)
    lost, held = slow.queue.claim(["first"]), until(lambda: other.queue.claim(["first"]))
    assert not slow.queue.renew(lost, 0.5)
    assert not slow.queue.end(lost, TaskResult(blobs={"result": b"late"}))
    assert other.queue.end(held, TaskResult(blobs={"result": b"right"}))
    assert not other.queue.end(held, TaskResult(blobs={"result": b"twice"}))
    assert other.read(job, "result").data == b"right"
    assert not other.queue.claim(["first"])


def test_a_later_task_goes_before_new_jobs_and_is_not_queued_twice(jobs_with):
    jobs = jobs_with()
    add(jobs)
    task = jobs.add_task(job := add(jobs), "draw", {"page": 1})
    assert jobs.add_task(job, "draw", {"page": 1}) == task != jobs.add_task(job, "draw", {"page": 2})
    assert jobs.queue.claim(["first", "draw"]).task.arguments == {"page": 1}


def test_of_those_who_replace_one_version_of_a_blob_one_wins(jobs_with):
    job = add(jobs := jobs_with())
    refusals = filter(None, at_once(lambda: refusal(jobs.write, job, "input", b"new", 1)))
    assert [error.status_code for error in refusals] == [409] * 7
    assert jobs.read(job, "input").version == 2


@pytest.mark.parametrize("how", ["deleted", "expired"])
def test_nothing_is_stored_in_the_clear_and_a_key_leaves_the_files_with_its_job(jobs_with, database, on_disk, how):
    jobs = jobs_with()
    job, other = add(jobs, b"Zerihun" + os.urandom(50_000)), add(jobs)
    jobs.queue.end(jobs.queue.claim(["first"]), TaskResult("Zerihun"))
    with database.writing() as connection:
        wrapped = dict(connection.execute(select(tables.job_keys.c.job_id, tables.job_keys.c.wrapped)).all())
        connection.exec_driver_sql("ANALYZE")
    assert wrapped[job.id] in (stored := on_disk()) and b"Zerihun" not in stored

    if how == "deleted":
        jobs.delete(job)
    else:
        with database.writing() as connection:
            connection.execute(tables.jobs.update().where(tables.jobs.c.id == job.id).values(expires=job.created))
        assert refusal(jobs.get, LOCAL, "job", job.id).status_code == 404
    for _ in range(3):  # PostgreSQL's own vacuum may hold a snapshot for a moment
        jobs.sweeper.sweep()
    assert wrapped[job.id] not in (stored := on_disk()) and wrapped[other.id] in stored
    assert jobs.all(LOCAL, "job") == [other]
    with database.reading() as connection:
        assert [connection.scalar(select(func.count()).select_from(t)) for t in (tables.blobs, tables.tasks)] == [1, 1]


def test_a_server_with_another_storage_key_says_so_and_leaves_the_job_alone(jobs_with):
    job, wrong = add(jobs_with()), jobs_with(storage_key="x" * 32)
    error = refusal(wrong.get, LOCAL, "job", job.id)
    assert error.status_code == 503 and "SEWIR_STORAGE_KEY" in error.detail
    assert not wrong.queue.claim(["first"])
    assert jobs_with().queue.claim(["first"]).job.id == job.id


def test_one_blob_cannot_stand_in_for_another(jobs_with, database):
    job = add(jobs := jobs_with())
    with database.writing() as connection:
        connection.execute(tables.blobs.update().values(name="result"))
    with pytest.raises(DecryptionError, match="damaged"):
        jobs.read(job, "result")


def test_a_reader_such_as_a_backup_delays_the_erasure_but_not_the_deletion(jobs_with, database, on_disk):
    job = add(jobs := jobs_with())
    with database.reading() as backup:
        backup.exec_driver_sql("BEGIN")
        wrapped = backup.scalars(select(tables.job_keys.c.wrapped)).one()
        jobs.delete(job)
        assert jobs.all(LOCAL, "job") == [] and not database.erase_deleted()
    for _ in range(3):
        jobs.sweeper.sweep()
    assert wrapped not in on_disk()


@pytest.mark.parametrize("fresh_settings", ["postgresql"], indirect=True)
def test_jobs_go_on_after_postgresql_has_dropped_its_connections(jobs_with, database):
    job = add(jobs := jobs_with())
    with database.reading() as connection:
        with database.reading() as idle:
            pid = idle.scalar(select(func.pg_backend_pid()))
        assert connection.exec_driver_sql(f"SELECT pg_terminate_backend({pid}, 60000)").scalar()
    assert [jobs.all(LOCAL, "job") for _ in range(5)] == [[job]] * 5
