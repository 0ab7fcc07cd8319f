"""What a pool makes of the events of its workers."""

from frontend.match import pool
from frontend.match.messages import EnginesLoading


def test_engines_count_as_loading_until_no_worker_waits_for_one(qapp, monkeypatch):
    workers, heard = [], []
    monkeypatch.setattr(pool.Worker, "send", lambda worker, request: workers.append(worker))
    local = pool.LocalPool(2)
    local.reported.connect(lambda event: heard.append(event.text))
    local.open(None)
    for text in ("Lc0 is still loading…", ""):
        for worker in workers[:2]:
            worker.heard.emit(EnginesLoading(text))
    local.close()
    assert heard == ["Lc0 is still loading…"] * 3 + [""]
