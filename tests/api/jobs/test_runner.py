import sys
from contextlib import ExitStack

import pytest

from sewir.api.authentication import LOCAL
from sewir.api.jobs.runner import MOST_ATTEMPTS, JobRunner
from sewir.api.store.audit import entries

pytestmark = [
    pytest.mark.heavy,
    pytest.mark.usefixtures("odd_tasks"),
    pytest.mark.skipif(sys.platform != "linux", reason="the limits and /proc are Linux's"),
]

ON_ONE_DATABASE = pytest.mark.parametrize("fresh_settings", ["sqlite"], indirect=True)


@pytest.fixture
def jobs(jobs_with):
    return jobs_with()


@pytest.fixture
def run(settings, jobs):
    with ExitStack() as stack:

        def start(own=jobs, **changes):
            runner = JobRunner(own, settings.model_copy(update=changes), None)
            stack.callback(runner.stop)
            return runner

        yield start


@pytest.fixture
def ended(jobs, until):
    return lambda job: until(lambda: (task := jobs.task(job, 1)).finished and task)


def add(jobs, task, **arguments):
    return jobs.create(LOCAL, "job", {"input": b"Zerihun"}, f"test.{task}", arguments)


def pids_in(path):
    return path.exists() and path.read_text("ascii").split()


@ON_ONE_DATABASE
def test_a_reader_that_crashes_swells_or_raises_takes_down_only_its_own_job(jobs, run, ended, caplog, capfd):
    crash, swell, fault, *good = (add(jobs, task) for task in ("crash", "swell", "fault", "echo", "echo"))
    run(job_memory_mb=2000)
    assert "Segmentation fault" in ended(crash).cause
    assert "2,000 MB" in ended(swell).cause
    assert "KeyError" in ended(fault).cause
    assert "odd_tasks.py" in caplog.text and "Zerihun" not in caplog.text + capfd.readouterr().err + ended(fault).cause
    assert [(jobs.read(job, "input").data, jobs.read(job, "half")) for job in (crash, fault)] == [
        (b"Zerihun", None)
    ] * 2
    assert [(ended(job).state, jobs.read(job, "echo").data) for job in good] == [("done", b"nuhireZ")] * 2
    assert jobs.read(good[0], "pid") == jobs.read(good[1], "pid"), "the child is kept warm"


@ON_ONE_DATABASE
def test_a_reader_that_hangs_is_stopped(jobs, run, ended):
    job = add(jobs, "hang")
    run(job_seconds=0.2)
    assert "longer than 0.2 s" in ended(job).cause


def test_deleting_a_running_job_ends_its_processes_and_frees_its_place(jobs, run, ended, until, is_dead, tmp_path):
    hanging, behind = add(jobs, "hang", pids=str(tmp_path / "pids"), program=True), add(jobs, "echo")
    run()
    child, program = until(lambda: pids_in(tmp_path / "pids"))
    until(lambda: jobs.task(hanging, 1).progress == 0.5)
    assert (jobs.task(hanging, 1).state, jobs.task(behind, 1).state) == ("running", "queued")
    jobs.delete(hanging)
    assert ended(behind).state == "done"
    until(lambda: is_dead(child) and is_dead(program))


def test_a_stop_hands_the_running_job_back_and_counts_no_attempt(jobs, run, until, is_dead, tmp_path):
    job, runner = add(jobs, "hang", pids=str(tmp_path / "pids")), run(stop_seconds=300)
    (child,) = until(lambda: pids_in(tmp_path / "pids"))
    runner.stop()
    assert is_dead(child) and jobs.task(job, 1).state == "queued"
    assert jobs.queue.claim(["test.hang"]).attempt == 1


def test_a_job_whose_servers_keep_dying_fails(jobs, jobs_with, run, ended, until):
    job, dying = add(jobs, "echo"), jobs_with(job_lease_seconds=1e-6)
    for _ in range(MOST_ATTEMPTS):
        until(lambda: dying.queue.claim(["test.echo"]))
    run()
    assert f"started {MOST_ATTEMPTS} times" in ended(job).cause


def test_two_servers_share_the_work_and_each_job_ends_once(jobs, jobs_with, run, ended, until, database, tmp_path):
    made = [add(jobs, "gated", gate=str(tmp_path / "gate")) for _ in range(20)]
    run(), run(jobs_with())
    until(lambda: [job.task.state for job in jobs.all(LOCAL, "job")].count("running") == 2)
    (tmp_path / "gate").touch()
    assert {ended(job).state for job in made} == {"done"}
    assert len({jobs.read(job, "pid").data for job in made}) == 2
    with database.reading() as connection:
        log = list(entries(connection))
    assert sorted(entry["job_id"] for entry in log) == sorted(job.id for job in made)
    assert log[0]["counts"] == {"PERSON": 2, "OTHER": 1}


def test_expired_jobs_are_swept_with_no_request(jobs_with, run, until, database):
    job = add(jobs_with(job_hours=1e-5), "that no server knows")
    run(job_hours=1e-5)

    def logged():
        with database.reading() as connection:
            return [(entry["action"], entry["job_id"]) for entry in entries(connection)]

    assert until(logged) == [("job.expired", job.id)]
