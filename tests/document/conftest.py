import pytest


@pytest.fixture(autouse=True)
def _event_loop(qapp):
    """Storage needs timers, but no window."""
