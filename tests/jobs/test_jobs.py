"""A job says exactly how it has ended."""

import pytest

from frontend.jobs.idle_task import IdleTask, in_thread
from frontend.jobs.progress import Progress
from frontend.jobs.worker import Worker
from frontend.library.requests import Interrupt, Reply
from frontend.message import Message, PotezaError


@pytest.fixture
def task(qapp):
    task = IdleTask(None)
    task.events = []
    task.done.connect(lambda result: task.events.append(("done", result)))
    task.failed.connect(lambda problem: task.events.append(("failed", str(problem))))
    task.ended.connect(lambda: task.events.append("ended"))
    return task


def work(last_step):
    yield Progress(Message("Starting…"), 0.5)
    return (yield from in_thread(last_step))


def test_work_that_succeeds_reports_its_progress_and_result(task):
    task.start(work(lambda: 7))
    task.finish()
    assert (task.progress.share, task.events) == (0.5, [("done", 7), "ended"])


def test_a_problem_is_no_success(task):
    def refuse():
        raise PotezaError("No room.")

    task.start(work(refuse))
    task.finish()
    assert task.events == [("failed", "No room."), "ended"]


def test_a_mistake_of_ours_is_no_success_and_is_not_swallowed(task):
    task.start(work(lambda: 1 // 0))
    with pytest.raises(ZeroDivisionError):
        task.finish()
    task.run_slice()
    assert task.events == [("failed", "ZeroDivisionError('integer division or modulo by zero')"), "ended"]


def test_cancelled_work_takes_no_further_step_and_ends_once(task):
    task.progressed.connect(task.cancel)
    task.start(work(lambda: task.events.append("went on")))
    task.finish()
    task.cancel()
    assert task.events == ["ended"]


def test_work_may_start_its_task_anew_as_its_last_step(task):
    def first():
        yield
        task.start(work(lambda: "second"))

    task.start(first())
    task.finish()
    assert task.events == [("done", "second"), "ended"]


def test_a_worker_that_cannot_run_says_why(qtbot):
    worker = Worker(None, "frontend.no_such_module", Reply)
    with qtbot.waitSignal(worker.crashed, timeout=60_000) as crash:
        worker.send(Interrupt())
    assert "No module named frontend.no_such_module" in crash.args[0]
